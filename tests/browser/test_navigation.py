"""Every page draws its plots, however the user gets there."""

import itertools

import pytest
from playwright.sync_api import expect

from isgen.generator import Request
from isgen.learners.registry import ON_THE_MAP
from tests.browser.driver import PLOT

OTHER_PAGES = ["Algorithms", "Experiments", "Your data", "Spaces"]


def expect_drawn(user, title):
    page = user.page
    expect(page).to_have_title("isgen" if title == "Map" else f"{title} · isgen")
    if title == "Map":
        expect(page.locator("#instance-map .scatterlayer .point").nth(200)).to_be_attached()
    elif title == "Algorithms":
        expect(page.locator(".small-map img")).to_have_count(len(ON_THE_MAP))
        page.wait_for_function("[...document.querySelectorAll('.small-map img')].every(i => i.naturalWidth)")
    elif title == "Experiments":
        expect(page.locator("#answer-chart .point").first).to_be_attached()
    elif title == "Spaces":
        expect(page.locator("#space-detail h2").first).to_have_text("The paper's map")
    else:
        expect(page.locator("[data-upload]")).to_be_visible()


@pytest.mark.parametrize(
    "with_job", [pytest.param(False, marks=pytest.mark.exhaustive), True], ids=["idle", "searching"]
)
def test_links_back_and_forward_lead_to_drawn_pages(user, services, with_job):
    if with_job:
        # The paper's method does not give up on a spot that is out of reach.
        services.generator.submit(Request.of(target=(-9, -9), method="paper", rows=2000, max_evals=10**6))
        user.wait_for_trace("bests", "trace.x.length")

    def expect_page(title):
        expect_drawn(user, title)
        if title == "Map" and with_job:
            user.wait_for_trace("targets", "trace.x.length === 1")

    # The search leaves the browser one core, and each page is visited once more below.
    for title in OTHER_PAGES[: 1 if with_job else None]:
        for move, arrival in [(lambda title=title: user.go(title), title), (user.page.go_back, "Map")]:
            move()
            expect_page(arrival)
        user.page.go_forward()
        expect_page(title)
        user.go("Map")
        expect_page("Map")

    route = ["Map", *OTHER_PAGES]
    for title in route[1:]:
        user.go(title)
        expect_page(title)
    for title in reversed(route[:-1]):
        user.page.go_back()
        expect_page(title)
    assert all(job.active for job in services.generator.jobs())


def test_the_map_returns_with_its_zoom_after_hasty_moves(user):
    user.zoom_in((0, 0))
    view = user.view()
    for title, _ in itertools.product(OTHER_PAGES, range(2)):
        user.page.get_by_role("navigation").get_by_role("link", name=title).click()
        user.page.go_back()
    user.go("Spaces")
    expect_drawn(user, "Spaces")
    user.page.go_back()
    expect_drawn(user, "Map")
    assert user.view() == pytest.approx(view, abs=1e-3)
    user.page.mouse.dblclick(*user.empty_pixel((0.5, 0.5)))
    user.page.wait_for_function(f"{PLOT}.layout.xaxis.autorange === true")
