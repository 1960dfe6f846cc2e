import shutil

import pytest

from isgen.dashboard import create_app
from isgen.services import open_services
from isgen.settings import Settings


@pytest.fixture(scope="module")
def settings(sqlite_template, tmp_path_factory):
    return Settings(shutil.copytree(sqlite_template, tmp_path_factory.mktemp("served") / "home"))


@pytest.fixture(scope="module")
def client(settings):
    return create_app(settings).server.test_client()


@pytest.fixture(scope="module")
def services(settings):
    with open_services(settings) as opened:
        yield opened
