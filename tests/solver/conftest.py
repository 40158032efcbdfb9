from tests.solver.helpers import table_folder  # noqa: F401
