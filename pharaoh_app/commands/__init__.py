"""One module a subcommand, each with a function named `command`.

These modules import the library only inside their functions, so that `--help` starts at once.
"""
