"""The pages of a server that lacks CatBoost's package."""

import shutil

from playwright.sync_api import expect

from isgen.learners.registry import ON_THE_MAP
from isgen.services import open_services
from tests.browser.driver import Server
from tests.needs import starting_without_package

MARKED = "CatBoost (cannot run)"


def test_a_first_point_takes_its_colour_and_counts(visit, sqlite_template, tmp_path):
    server = Server(shutil.copytree(sqlite_template, tmp_path / "bare"), workers=1)
    with open_services(server.settings) as services:
        for name in set(ON_THE_MAP) - {"NB", "LDA", "CatBoost"}:
            services.map_choices.hide(name)
    with starting_without_package("catboost", tmp_path), server:
        user = visit("/?generated=true", at=server)
        page = user.page
        user.wait_for_workers()
        user.colour_by("An algorithm's error", "LDA, plain error")
        user.type_target(0, 0, rows=60)
        user.wait_for_trace("diamond", "trace.marker.color.length === 1")
        user.choose("Algorithm to colour by", MARKED)
        expect(user.legend).to_contain_text("Cannot be run")
        expect(page.locator("#toolbar")).to_contain_text("pip install catboost")

        with open_services(server.settings) as services:
            user.find(services.datasets.points().names[-1])
        expect(user.panel).to_contain_text("this one included")
        expect(user.panel.locator(".advice")).to_contain_text(MARKED)

        user.go("Algorithms")
        expect(page.locator("aside").get_by_role("button", name=MARKED)).to_be_visible()
        expect(page.locator(".small-map", has_text="CatBoost")).to_contain_text("Cannot run")
        expect(page.locator("#footprint-rows tr", has_text=MARKED)).to_contain_text("on 249 of 250")
        expect(page.locator("#selector-summary")).to_contain_text("the same 250 datasets")
        page.close()
