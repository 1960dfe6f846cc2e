import pytest

from isgen.services import open_services


@pytest.fixture
def services(either_database):
    with open_services(either_database) as services:
        yield services
