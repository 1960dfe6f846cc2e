"""The Algorithms page."""

import io
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from isgen.learners.registry import ON_THE_MAP
from isgen.services.spaces.spaces import Selection
from isgen.space.footprints import GoodRule


def expect_areas(page, study, rule, kind="good"):
    found = study.footprints(rule, kind).values()
    captions = ["no footprint" if each.empty else f"area {each.area:.0%}" for each in found]
    expect(page.locator(".small-map figcaption span")).to_have_text(captions)


def test_footprints_follow_the_controls_and_export(visit, services):
    user, study = visit("/algorithms"), services.analysis.study()
    page = user.page

    def saved(label):
        return user.saved(page.get_by_role("button", name=label))

    expect(page.locator(".small-map a")).to_have_text(list(ON_THE_MAP))
    expect(page.locator(".small-map", has_text="LDA")).to_contain_text(re.compile(r"\d+% good, \d+% weak"))
    user.choose("Good means", "Low error, beats the majority")
    expect_areas(page, study, GoodRule())
    page.get_by_role("slider").press("Home")
    expect_areas(page, study, GoodRule(threshold=0))
    page.keyboard.press("End")  # The slider has kept the focus through its redraw.
    rule = GoodRule(threshold=0.6)
    expect_areas(page, study, rule)
    j48 = study.footprints(rule, "good")["J48"]
    cells = page.locator("#footprint-scores tbody tr", has_text="J48").locator("td")
    expect(cells.nth(3)).to_have_text(f"{j48.area:.2f}")
    expect(cells.nth(5)).to_have_text(f"{j48.purity:.2f}")
    expect(page.locator("#footprint-scores .notice")).to_have_text(study.selector.feature_score.verdict)

    table = pd.read_csv(io.BytesIO(saved("Save this table as CSV")), index_col="algorithm")
    assert list(table.index) == list(ON_THE_MAP)
    assert table.loc["J48", ["good_area", "good_purity"]].tolist() == pytest.approx([j48.area, j48.purity])
    assert table.mean_plain_error.tolist() == pytest.approx(study.mean_errors.tolist())
    outlines = saved("Outlines")
    assert outlines == study.footprints_csv(rule)
    for export in (table, pd.read_csv(io.BytesIO(outlines))):
        conditions = export[["rule", "threshold", "space", "metric", "population"]].drop_duplicates()
        assert conditions.values.tolist() == [["baseline", 0.6, "paper", "error", Selection().words]]
    for _ in range(2):
        assert set(ON_THE_MAP) <= set(ElementTree.fromstring(saved("SVG")).itertext())
    assert saved("PNG").startswith(b"\x89PNG")

    page.locator("aside").get_by_text("Where best").click()
    expect_areas(page, study, rule, "best")
    page.locator("aside").get_by_text("Where good").click()
    expect_areas(page, study, rule)
    page.locator(".small-map").get_by_role("link", name="J48").click()
    expect(page.locator("#instance-map .tracebeneath-0 .js-fill")).to_be_visible()
    expect(user.legend).to_contain_text("J48")


def test_algorithms_go_on_and_off_the_map_and_votes_have_no_log_loss(visit):
    user = visit("/algorithms")
    titles = user.page.locator(".small-map a")
    for expected in ([*ON_THE_MAP, "OneR"], list(ON_THE_MAP)):
        user.page.locator("aside").get_by_role("button", name="OneR").dblclick(delay=100)
        expect(titles).to_have_text(expected)
        user.page.reload()  # So that the next press is no part of this one.
    user.choose("Metric", "Log loss")
    expect(titles).to_have_text([name for name in ON_THE_MAP if "SVM" not in name])
    expect(user.page.locator("#footprint-maps")).to_contain_text("L_SVM, which gives no probabilities")


def test_the_runs_that_a_new_algorithm_lacks_show_their_progress_until_it_is_taken_off(visit, services):
    user = visit("/algorithms")
    row = user.page.locator("#map-runs .waiting-row")
    user.press("GP", user.page.locator("aside"))
    expect(row).to_contain_text(re.compile(r"The missing runs of GP.*[1-9]\d* of \d+ datasets"))
    ((_, sweep),) = services.map_choices.under_way()
    user.press("Take it off the map")
    expect(row).to_have_count(0)
    expect(user.page.locator(".small-map a")).to_have_text(list(ON_THE_MAP))
    assert services.sweeps.get(sweep.job.id).state == "cancelled"


def test_an_algorithm_on_few_datasets_stands_apart_and_has_a_report(visit, services):
    names = services.analysis.study().names[:40]
    rows = "".join(f"{name},Few,0.3\n" for name in names)
    services.external.import_results(f"dataset,algorithm,error\n{rows}".encode())
    try:
        user = visit("/algorithms")
        page = user.page
        expect(page.locator(".small-maps").last).to_contain_text("Fewon 40 of ")
        expect(page.locator("#footprint-rows tr", has_text="Few")).to_contain_text("too few datasets")
        report = user.saved(page.get_by_role("button", name="Download the report")).decode()
        assert "We compared Few with 21 other classifiers on 40 datasets" in report

        page.get_by_role("link", name="Compare all on the 40 datasets of Few").click()
        expect(page.locator(".small-maps")).to_have_count(1)
        expect(page.locator("#footprint-rows tr td:first-of-type")).to_have_text(["40"] * 17)
        page.get_by_role("link", name="Count all datasets again").click()
        expect(page.locator(".small-maps")).to_have_count(2)
    finally:
        services.algorithms.remove("Few")
