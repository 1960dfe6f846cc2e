from contextlib import closing

import pytest

from isgen.store import Database


@pytest.fixture
def database(either_database):
    with closing(Database(either_database)) as database:
        yield database


@pytest.fixture
def connection(database):
    with database.write() as connection:
        yield connection
