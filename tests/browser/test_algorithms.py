"""Moving between pages, and the Algorithms page."""

import csv
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from isgen.learners import ALGORITHMS
from isgen.space.footprints.goodness import GoodRule


def go(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).click()
    expect(page.locator("nav [aria-current=page]")).to_have_text(title)


def expect_areas(page, study, rule, kind="good"):
    found = study.footprints(rule, kind).values()
    captions = ["no footprint" if each.empty else f"area {each.area:.0%}" for each in found]
    expect(page.locator(".small-map figcaption span")).to_have_text(captions)


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("group", name="Export the footprints").get_by_text(label).click()
    return download.value.path().read_bytes()


def test_pages_have_addresses_and_keep_their_state(visit, server):
    user = visit(server)
    page, asked = user.page, []
    page.on("request", lambda request: asked.append(request.post_data or ""))
    user.zoom_in((0.5, 0.5))
    view = user.view()
    page.evaluate("isgen.choose({threshold: 0.3})")
    page.wait_for_timeout(300)
    assert not any("maps-to-paint" in body or "space-list" in body for body in asked)

    go(page, "Algorithms")
    expect(page.locator("#footprint-maps")).to_contain_text("at most 0.30")
    expect(page.locator("#instance-map")).to_be_hidden()
    page.go_back()
    expect(page.locator("#instance-map")).to_be_visible()
    assert user.view() == pytest.approx(view)

    page.go_forward()
    page.reload()
    expect(page.locator("#footprint-maps")).to_contain_text("at most 0.30")
    expect(page).to_have_title("Algorithms · isgen")
    page.goto(f"{server.url}/nowhere")
    page.get_by_role("link", name="Open the map").press("Enter")
    user.wait_for_map()


def test_footprints_follow_the_controls_and_export(visit, server, services):
    page, study = visit(server).page, services.analysis.study()
    go(page, "Algorithms")
    expect(page.locator(".small-map a")).to_have_text(list(ALGORITHMS))
    expect_areas(page, study, GoodRule())
    page.locator(".page[data-open]").get_by_role("slider").press("Home")
    expect_areas(page, study, GoodRule(threshold=0))
    page.locator(".page[data-open]").get_by_role("slider").press("End")
    rule = GoodRule(threshold=0.6)
    expect_areas(page, study, rule)
    j48 = study.footprints(rule, "good")["J48"]
    cells = page.locator("#footprint-scores tbody tr", has_text="J48").locator("td")
    expect(cells.nth(2)).to_have_text(f"{j48.area:.2f}")
    expect(cells.nth(4)).to_have_text(f"{j48.purity:.2f}")
    expect(page.locator("#footprint-scores .notice")).to_have_text(study.selector.feature_score.verdict)

    assert list(csv.reader(saved(page, "CSV").decode().splitlines())) == list(
        csv.reader(study.footprints_csv(rule).decode().splitlines())
    )
    assert set(ALGORITHMS) <= set(ElementTree.fromstring(saved(page, "SVG")).itertext())
    assert saved(page, "PNG").startswith(b"\x89PNG")

    page.locator("#small-map-kind").get_by_text("Where best").click()
    expect_areas(page, study, rule, "best")
    page.locator("#small-map-kind").get_by_text("Where good").click()
    expect_areas(page, study, rule)
    page.locator(".small-map").get_by_role("link", name="J48").click()
    expect(page.locator("#instance-map .tracebeneath-0 .js-fill")).to_be_visible()
    expect(page.locator("#instance-map .legend")).to_contain_text("J48")
