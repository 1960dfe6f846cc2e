"""Pages with more datasets than they can draw at every change."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.filler import add_datasets
from isgen.data import from_arrays
from isgen.generator import Request
from isgen.plots.instance_map import WEBGL_FROM
from isgen.services import open_services
from isgen.services.spaces.spaces import Selection
from isgen.space.footprints import GoodRule
from tests.browser.driver import PLOT, Server

LIVE_PLOT = "document.getElementById('map-live')"


@pytest.fixture
def crowded(seeded_sqlite, context):
    with open_services(seeded_sqlite) as services:
        add_datasets(services, WEBGL_FROM)
        with Server(seeded_sqlite, workers=0) as server:
            yield server, services
            for page in context.pages:  # Before the server stops, or they would complain of it.
                page.close()


def holds(plot, record):
    return f"{plot}.data.some(trace => trace.customdata?.includes({record.id}))"


def expect_on_the_live_plot(user, uid, z):
    user.page.wait_for_function(
        """([selector, x, y]) => [...document.querySelectorAll(selector)].some(mark => {
            const box = mark.getBoundingClientRect();
            return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 1.5;
        })""",
        arg=[f"#map-live .trace{uid} .point", *user.pixel(z)],
    )


@pytest.mark.exhaustive
def test_a_large_map_shows_new_datasets_before_it_is_drawn_again(visit, crowded):
    server, services = crowded
    services.generator.submit(Request.of(target=(-1, 2)))
    user, held = visit("/?generated=true&flawed=true", at=server), []
    page = user.page
    expect_on_the_live_plot(user, "targets", (-1, 2))

    def hold_the_map(route):
        is_map = route.request.post_data_json["output"] == "map-base.data"
        return held.append(route) if is_map else route.continue_()

    page.route("**/_dash-update-component*", hold_the_map)
    X = np.random.default_rng(0).normal(size=(60, 2))
    tables = {"gone": from_arrays(X, X[:, 0] > X[:, 1] ** 2), "kept": from_arrays(X, X[:, 0] > X[:, 1])}
    gone, kept = services.datasets.add(tables.items())
    expect_on_the_live_plot(user, "square", gone.z)
    services.datasets.remove(gone.id)
    page.wait_for_function(f"!{holds(LIVE_PLOT, gone)}")
    user.zoom_in(kept.z)
    expect_on_the_live_plot(user, "square", kept.z)
    page.mouse.click(*user.pixel(kept.z))
    expect(page.locator("#dataset h2")).to_have_text(kept.name)
    assert not page.evaluate(holds(PLOT, kept))

    for route in held:
        route.continue_()
    page.unroute_all()
    page.wait_for_function(f"{holds(PLOT, kept)} && !{holds(PLOT, gone)} && !{holds(LIVE_PLOT, kept)}")

    user.go("Algorithms")
    expect(page.locator("#footprint-maps")).to_contain_text("a sample of up to 1,000 datasets")
    hits = services.analysis.study(population=Selection(True, True)).good(GoodRule("noise"))[:, 0].sum()
    expect(page.locator(".small-map img").first).to_have_attribute(
        "alt", f"NB is good on {hits} of 3000 datasets"
    )
