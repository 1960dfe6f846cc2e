from uuid import uuid4

import pytest

from isgen.settings import Settings
from tests import servers


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch):
    """No test may touch the user's own database or broker."""
    monkeypatch.setenv("ISGEN_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ISGEN_DATABASE_URL", raising=False)
    monkeypatch.delenv("ISGEN_REDIS_URL", raising=False)
    monkeypatch.delenv("ISGEN_TOKEN", raising=False)


@pytest.fixture(scope="session")
def postgresql_server():
    with servers.postgresql() as url:
        yield url


@pytest.fixture
def postgresql_url(postgresql_server):
    """A new, empty database."""
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{postgresql_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgresql_server}/{name}"


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, tmp_path):
    """The settings of a new home, once for each kind of database."""
    url = request.getfixturevalue("postgresql_url") if request.param == "postgresql" else None
    return Settings(tmp_path / "home", url)
