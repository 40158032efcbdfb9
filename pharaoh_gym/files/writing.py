"""Writing a file so that a crash leaves no half of it."""

import contextlib
import os
import secrets
from pathlib import Path

from pharaoh_gym.files.paths import PathLike, as_path


def write_atomically(
    path: PathLike, data: str | bytes | memoryview, *, durable: bool = False
) -> None:
    """Write a file in one step: a reader finds the old content or the new.

    An old file is replaced only once the new content is on the disk, so that a power cut cannot
    lose both. That takes milliseconds, so a new file waits for the disk only if it is `durable`.
    """
    target, content = as_path(path), data.encode() if isinstance(data, str) else data
    if target.exists() and not target.is_file():  # A device or a pipe must stay what it is.
        target.write_bytes(content)
        return
    target = Path(os.path.realpath(target))  # So must a link.
    target.parent.mkdir(parents=True, exist_ok=True)
    syncs = durable or target.exists()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if syncs:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
        if syncs:
            _sync_folder(target.parent)
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _sync_folder(folder: Path) -> None:
    """Make a renaming in it last. Windows and some file systems have no way to ask for that."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
