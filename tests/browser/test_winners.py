"""The map of winners, a space in three dimensions, and the suite's button."""

import io
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from isgen.space.winners import WINNERS, winners


@pytest.mark.exhaustive
def test_one_switch_shows_who_wins_and_a_click_generates_there(user, services):
    user.choose("Space", "The map of winners")
    expect(user.colour_title).to_have_text("Winning family")
    for words in ("Trees win", "Linear models win", "trees lead"):
        expect(user.page.locator("#instance-map")).to_contain_text(words)
    user.page.fill("#setting-seed", "0")
    clicked = user.click_empty((2, 0.5))
    expect(user.cards).to_contain_text("the region of Trees holds")
    user.cards.get_by_role("link", name="Details").click()
    expect(user.panel).to_contain_text("Forest landmarker")
    user.wait_for_trace("fresh", "trace.x.length > 2")
    [job] = services.generator.jobs()
    assert job.request.settings.space == WINNERS
    assert services.datasets.get(job.dataset_id, winners().space).z == pytest.approx(clicked, abs=0.05)


def test_a_fit_can_choose_its_features_and_have_three_dimensions(visit):
    user = visit("/spaces")
    user.choose("Fit it to", "Differences: who wins on it")
    user.choose("Dimensions", "3")
    user.choose("Or use the database's", "Features of all kinds")
    user.page.fill("#fit-select", "2")
    user.press("Fit to the datasets in the database")
    expect(user.message).to_contain_text("3 dimensions need 3 features")
    user.page.fill("#fit-select", "4")
    user.press("Fit to the datasets in the database")
    expect(user.page.locator("table.kept tbody tr")).to_have_count(4)
    user.page.wait_for_function(
        "document.querySelector('#solid-map .js-plotly-plot')?.data?.[0].z.length > 200"
    )
    user.press("Use as the map")
    expect(user.legend).to_contain_text("Boundary of the known ranges")


def test_the_suite_contrasts_is_one_button(visit):
    user = visit("/data")
    archive = ZipFile(io.BytesIO(user.saved(user.page.get_by_role("link", name="Download ZIP"))))
    assert {"baselines.csv", "datasets/threads-plain.csv"} < set(archive.namelist())
