"""Writing files safely, and keeping other runs out of a folder."""

import errno
import os
import stat

import pytest

from pharaoh_gym import ArgumentError, files


def test_a_folder_has_one_writer_at_a_time(tmp_path):
    folder = tmp_path / "new" / "run"
    with (
        files.lock_folder(folder),
        pytest.raises(ArgumentError, match="Another run"),
        files.lock_folder(folder),
    ):
        pass
    with files.lock_folder(folder):
        assert folder.is_dir()


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_named_as_the_cause(code, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    with pytest.raises(ArgumentError, match="without locks"), files.lock_folder(tmp_path):
        pass


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder.")
@pytest.mark.parametrize("old", ["old", None])
def test_the_content_is_on_the_disk_before_it_gets_its_name(old, tmp_path, monkeypatch):
    path, synced = tmp_path / "checkpoint", []
    if old:
        path.write_text(old)

    def note(descriptor):
        status = os.fstat(descriptor)
        what = "folder" if stat.S_ISDIR(status.st_mode) else status.st_size
        synced.append((what, path.read_text() if path.exists() else None))

    monkeypatch.setattr(os, "fsync", note)
    files.write_atomically(path, "newer", durable=old is None)
    assert synced == [(5, old), ("folder", "newer")]
