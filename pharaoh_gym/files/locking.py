"""One writer at a time for a folder."""

import contextlib
import errno
from collections.abc import Iterator

from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.files.paths import PathLike, as_path

LOCK_FILE = ".lock"
_NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}


@contextlib.contextmanager
def lock_folder(folder: PathLike) -> Iterator[None]:
    """Keep other runs out of a folder for the length of a `with` block.

    The system releases the lock if the process dies. The empty file `LOCK_FILE` may stay behind.

    Args:
        folder: The folder to write. It is made if need be.

    Raises:
        ArgumentError: Another run holds the folder, in this process or another. Or its
            file system has no locks.
        OSError: The folder cannot be made or written.
    """
    import filelock  # It brings asyncio, which would slow every start.

    lock = filelock.FileLock(as_path(folder).absolute() / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ArgumentError(
            f"Another run is writing to {folder}. Wait for it to end, or choose another folder."
        ) from None
    except (OSError, NotImplementedError) as failure:  # Older filelock raises the second.
        if isinstance(failure, OSError) and failure.errno not in _NO_LOCKS:
            raise
        raise ArgumentError(
            f"{folder} is on a file system without locks, so other runs cannot be kept out of it. "
            "Choose a folder on a local disk, or mount this one with locking turned on."
        ) from failure
    try:
        yield
    finally:
        lock.release()
