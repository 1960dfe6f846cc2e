import os
import shutil
import subprocess
import sys
from uuid import uuid4

import pytest

from isgen._support.processes import start_quickly
from isgen.evaluation.sandbox.processes import use_fork_server
from isgen.evaluation.setups import globally_seeded
from isgen.generator import warm_up
from isgen.services import open_services
from isgen.services.experiments.shipped_loading import SWEEPS_VARIABLE
from isgen.settings import Settings
from tests import servers
from tests.needs import ROOT

# Every new home would otherwise spend some twenty seconds on them. Their own tests turn them on.
os.environ[SWEEPS_VARIABLE] = "no"
start_quickly()
use_fork_server()
_FIRST = {"browser": 0, "workers": 1, "tests": 2}


def pytest_xdist_setupnodes():
    """Compile the kernels once, before several processes would each do so."""
    commands = (
        [sys.executable, "-c", f"from isgen.{part} import warm_up; warm_up()"]
        for part in ("generator", "learners")
    )
    for process in list(map(subprocess.Popen, commands)):
        process.wait()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, and so its fixtures. So do all that need the browser and its server.

    Those that mostly wait run beside the browser's, which can use their core meanwhile. The long ones in
    this folder come next, so that both processes end together.
    """
    items.sort(key=lambda item: _FIRST.get(item.path.parent.name, len(_FIRST)))
    for item in items:
        if (
            item.path.parent.name in ("browser", "workers")
            or "postgresql" in f"{item.name}{item.fixturenames}"
        ):
            item.add_marker(pytest.mark.slow)
        if item.path.parent.name == "browser" and item.path.name != "test_generating.py":
            item.add_marker(pytest.mark.long)
        item.add_marker(
            pytest.mark.xdist_group(
                "browser" if item.path.parent.name == "browser" else str(item.path.relative_to(ROOT))
            )
        )


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch):
    """No test may touch the user's own database or broker."""
    monkeypatch.setenv("ISGEN_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ISGEN_DATABASE_URL", raising=False)
    monkeypatch.delenv("ISGEN_REDIS_URL", raising=False)
    monkeypatch.delenv("ISGEN_TOKEN", raising=False)


@pytest.fixture(autouse=True)
def _seeded():
    """As in a run, so that no verdict depends on which tests came before."""
    with globally_seeded():
        yield


@pytest.fixture(scope="session")
def compiled():
    """For a test that reads standard error, where compiling is announced."""
    warm_up()


@pytest.fixture(scope="session")
def postgresql_server():
    with servers.postgresql() as url:
        yield url


def new_postgresql_database(server, template="template1"):
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return f"{server}/{name}"


@pytest.fixture
def postgresql_url(postgresql_server):
    """A new, empty database."""
    return new_postgresql_database(postgresql_server)


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    settings = Settings(tmp_path_factory.mktemp("template"))
    open_services(settings).close()
    return settings.home


@pytest.fixture(scope="session")
def postgresql_template(postgresql_server, tmp_path_factory):
    url = new_postgresql_database(postgresql_server)
    open_services(Settings(tmp_path_factory.getbasetemp(), url)).close()
    return url.rpartition("/")[2]


@pytest.fixture
def seeded_sqlite(sqlite_template, tmp_path):
    """The test's own home, with the corpus and its runs. Copying them is quicker than storing them."""
    return Settings(shutil.copytree(sqlite_template, tmp_path / "home"))


@pytest.fixture
def seeded_postgresql(postgresql_server, postgresql_template, tmp_path):
    return Settings(tmp_path / "home", new_postgresql_database(postgresql_server, postgresql_template))


@pytest.fixture(params=["sqlite", "postgresql"])
def either_seeded(request):
    return request.getfixturevalue(f"seeded_{request.param}")


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, tmp_path):
    """The settings of a new home, once for each kind of database."""
    url = request.getfixturevalue("postgresql_url") if request.param == "postgresql" else None
    return Settings(tmp_path / "home", url)
