"""Reading users' files with clear errors, and writing ours so that a crash leaves no half."""

from pharaoh_gym.files.locking import LOCK_FILE, lock_folder
from pharaoh_gym.files.paths import PathLike, as_path, cache_folder
from pharaoh_gym.files.reading import check_format, read_json, read_text
from pharaoh_gym.files.toml import parse_toml
from pharaoh_gym.files.writing import write_atomically

__all__ = [
    "LOCK_FILE",
    "PathLike",
    "as_path",
    "cache_folder",
    "check_format",
    "lock_folder",
    "parse_toml",
    "read_json",
    "read_text",
    "write_atomically",
]
