import pytest

from isgen.services import open_services


@pytest.fixture
def services(either_seeded):
    with open_services(either_seeded) as services:
        yield services
