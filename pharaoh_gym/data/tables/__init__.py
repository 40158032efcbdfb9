"""Games as Parquet tables, with a row for each game, for each move and for each offer of trade."""

from pharaoh_gym.errors import require_extra

require_extra("data", "pyarrow")

from pharaoh_gym.data.tables.dataset import Dataset  # noqa: E402
from pharaoh_gym.data.tables.records import save_tables, tabulate  # noqa: E402

__all__ = ["Dataset", "save_tables", "tabulate"]
