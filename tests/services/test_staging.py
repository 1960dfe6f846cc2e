import os

import pytest

from isgen.errors import NotFoundError
from isgen.services.datasets import uploads


def test_a_file_waits_under_its_key_alone(tmp_path):
    (tmp_path / "uploads").mkdir()
    (tmp_path / "other").write_bytes(b"a\nb")
    folder = uploads.Staging(tmp_path / "uploads")
    key = folder.put("größe\n.csv", b"x\n1\n")
    assert folder.get(key) == ("größe .csv", b"x\n1\n")
    for gone in (key, "../other"):
        folder.discard(gone)
        with pytest.raises(NotFoundError, match="no longer waiting"):
            folder.get(gone)
    assert (tmp_path / "other").exists()


def test_old_files_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_BYTES", 250)
    folder = uploads.Staging(tmp_path)
    stale = folder.put("", b"")
    os.utime(tmp_path / stale, (0, 0))
    oldest = folder.put("", bytes(100))
    os.utime(tmp_path / oldest, (0, (tmp_path / oldest).stat().st_mtime - 60))
    keys = [stale, oldest, folder.put("", bytes(100)), folder.put("", bytes(100))]
    assert list(map(folder.has, keys)) == [False, False, True, True]
