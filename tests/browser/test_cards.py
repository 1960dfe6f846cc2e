"""What a glance at the page tells: which card is new, which settings apply, and whether a ZIP is whole."""

import io
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from isgen.generator import GeneratorSettings, Request
from isgen.learners import ALGORITHMS
from isgen.services import open_services
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import HANDLERS, Runner
from tests.browser.driver import Server

pytestmark = pytest.mark.usefixtures("quick_algorithms")


def scroll_to_the_oldest(user):
    user.cards.last.scroll_into_view_if_needed()
    expect(user.cards.first).not_to_be_in_viewport()


def test_a_new_card_comes_into_sight_and_a_lookalike_takes_no_unseen_setting(user, services):
    for seed in range(5):
        services.generator.submit(Request.of(target=(0, 0), rows=40, max_evals=5, seed=seed))
    links = user.cards.get_by_role("link", name="Download CSV")
    expect(links).to_have_count(5)
    scroll_to_the_oldest(user)
    user.type_target(0.3, -0.3, rows=60)
    expect(links).to_have_count(6)
    expect(links.first).to_be_in_viewport(ratio=1)
    expect(user.cards.first.locator(".badge.warn")).to_contain_text("not sound")

    scroll_to_the_oldest(user)
    user.page.wait_for_function(
        "id => dash_component_api.getLayout('find').props.data.some(option => option.value === id)",
        arg=str(services.generator.jobs()[0].dataset_id),
    )
    user.find("iris")
    user.press("Make one like this")
    user.page.get_by_role("menuitem", name="A look-alike").click()
    expect(links).to_have_count(7)
    expect(links.first).to_be_in_viewport(ratio=1)
    job = services.generator.jobs()[0]
    assert (job.request.original, services.datasets.get(job.dataset_id).rows) == ("iris", 150)


@pytest.mark.exhaustive
def test_a_batch_says_before_its_download_that_baselines_are_missing(visit, seeded_sqlite):
    def work(**instead):
        Runner(services.database, "w", HANDLERS | instead).run_queued()

    def files():
        return ZipFile(io.BytesIO(user.saved(user.cards.get_by_role("link", name="Download ZIP"))))

    def run_baselines(attempt):
        services.suites.run_baselines([attempt.claim.dataset_id])
        return lambda connection: attempt.claim.dataset_id

    with Server(seeded_sqlite, workers=0) as idle, open_services(seeded_sqlite) as services:
        services.gaps.submit(GeneratorSettings(rows=60, continuous=3, max_evals=5, seed=5), 1)
        work(**{JobKind.EVALUATE: lambda attempt: lambda connection: attempt.claim.dataset_id})
        user = visit(at=idle)
        warning = user.cards.locator(".notice")
        expect(user.cards.locator(".card-head .badge.warn")).to_have_text("Done, 1 not sound")
        expect(warning).to_contain_text("Baselines are missing for 1 of 1 dataset.")
        assert b"there was no `baselines.csv`" in files().read("README.md")

        user.press("Evaluate", within=user.cards)
        expect(warning).to_contain_text("The evaluation of 1 has yet to end.")
        user.press("Other formats")
        other_format = user.page.get_by_role("link", name="ZIP of ARFF files")
        expect(other_format).to_be_visible()
        work(**{JobKind.EVALUATE: run_baselines})
        expect(warning).to_have_count(0)
        assert other_format.is_visible()
        assert files().read("baselines.csv").count(b",ok") == len(ALGORITHMS)
        user.page.close()


def test_the_last_rival_can_be_removed(visit):
    user = visit("/experiments?view=rivals&algorithm=J48&rivals=NB")
    pills = user.page.locator("#question .mantine-Pill-root")
    expect(pills).to_have_text(["NB"])
    pills.locator("button").click()
    expect(user.page.locator("#finding")).to_contain_text("Choose one or more rivals")
    user.page.reload()
    expect(user.page.locator("#finding")).to_contain_text("Choose one or more rivals")
    expect(pills).to_have_count(0)
    expect(user.message).to_be_empty()

    user.page.get_by_label("Rivals").first.click()
    user.page.get_by_role("option", name="KNN", exact=True).click()
    expect(user.page.locator("#finding")).to_contain_text("of 2")
    assert user.query["rivals"] == ["KNN"]


def test_a_long_number_stays_on_one_line(visit):
    user = visit("/?dataset=iris")
    expect(user.panel.locator("#preview .point")).to_have_count(150)
    count_lines = """selector => {
        const cell = document.querySelector(`#dataset ${selector}`);
        cell.textContent = "5.9e−07";
        const range = document.createRange();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    }"""
    for cells in (".ranking td:nth-child(3)", ".table.numbers td:nth-child(2)"):
        assert user.page.evaluate(count_lines, cells) == 1
