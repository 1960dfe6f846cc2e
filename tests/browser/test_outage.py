"""The page while PostgreSQL is stopped or frozen, and afterwards."""

import pytest
from playwright.sync_api import expect

from isgen.settings import Settings
from tests import servers
from tests.browser.driver import Server


@pytest.fixture(scope="module")
def cluster():
    with servers.postgresql_cluster() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def lab(cluster, tmp_path_factory):
    with Server(Settings(tmp_path_factory.mktemp("lab"), f"{cluster.url}/postgres"), workers=0) as server:
        yield server


def health(user, lab):
    response = user.page.request.get(f"{lab.url}/healthz", timeout=0)
    return response.status, response.text()


def test_a_page_opened_during_an_outage_says_why_and_opens_afterwards(cluster, lab, visit):
    with cluster.stopped():
        user = visit("/data", at=lab)
        expect(user.page.get_by_role("alert")).to_have_text(
            f"Cannot use the database at {cluster.url}/postgres: Connection refused."
        )
        assert health(user, lab) == (503, "isgen cannot use its database.\n")
    expect(user.page.locator("[data-upload]")).to_be_visible()
    assert health(user, lab) == (200, "ok\n")


def test_an_open_page_says_that_the_database_is_frozen_and_then_catches_up(cluster, lab, visit):
    user = visit("/data", at=lab)
    status = user.page.locator("#workers")
    expect(status).to_have_text("No workers")
    with cluster.frozen():
        expect(status).to_contain_text("it does not answer")
        assert health(user, lab)[0] == 503
        user.go("Map")
        expect(user.message).to_contain_text("it does not answer")
    expect(user.message).to_contain_text("The database is back.")
    expect(status).to_have_text("No workers")
    user.wait_for_map()


def test_a_part_that_follows_no_data_is_drawn_after_an_outage_too(cluster, lab, visit):
    user = visit("/data", at=lab)
    expect(user.page.locator("[data-upload]")).to_be_visible()
    rows = "".join(f"{row},{row * row % 7},{'ab'[row % 2]}\n" for row in range(40))
    with cluster.stopped():
        user.upload(("mine.csv", f"x,y,class\n{rows}".encode()))
        user.page.wait_for_url("**file=*")
        expect(user.message).to_contain_text("Cannot use the database")
    expect(user.page.locator("#upload-list")).to_contain_text("mine")
