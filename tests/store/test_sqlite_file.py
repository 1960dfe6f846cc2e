import sqlite3
from contextlib import closing

import pytest

from isgen.settings import Settings
from isgen.store import Database
from isgen.store.backup import back_up, restore_home

pytestmark = pytest.mark.slow


def test_sqlite_is_given_its_options_by_keyword_as_python_3_15_demands(tmp_path, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda database, **options: connect(database, **options))
    with closing(Database(Settings(tmp_path))) as database:
        written = back_up(database, tmp_path / "copy.sqlite")
    (tmp_path / "isgen.sqlite").write_text("damaged " * 512)
    restored, aside = restore_home(tmp_path / "copy.sqlite", Settings(tmp_path), replace=True)
    assert (restored, aside.exists()) == (written, True)
