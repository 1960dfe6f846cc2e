"""Challenges, series and moves, and what keeps an order in sight and repeatable."""

import re

import pytest
from playwright.sync_api import expect

from isgen import load_suite
from tests.needs import QUICK_LEARNERS

pytestmark = pytest.mark.usefixtures("quick_algorithms")


def test_a_clicked_target_can_be_typed_again_and_its_card_is_in_sight(visit, services):
    user = visit(size=(1366, 650))
    user.page.fill("#setting-seed", "3")
    user.page.get_by_label("Target z1").fill("2")
    user.click_empty((0.31, -0.27))
    download = user.cards.first.get_by_role("link", name="Download CSV")
    clicked = user.saved(download)
    expect(user.page.get_by_label("Target z1")).to_have_value("")

    shown = re.findall(r"−?\d+\.\d+", user.cards.locator(".card-head b").inner_text())
    for axis, typed in zip(("z1", "z2"), shown, strict=True):
        user.page.get_by_label(f"Target {axis}").fill(typed)
    user.page.get_by_role("button", name="Generate").dblclick(delay=100)
    expect(user.cards.get_by_role("link", name="Download CSV")).to_have_count(2)
    expect(download).to_be_in_viewport(ratio=1)
    assert user.saved(download) == clicked
    assert len(services.generator.jobs()) == 2

    user.cards.first.get_by_role("button", name="Remove from this list").dblclick(delay=600)
    expect(user.cards).to_have_count(1)
    user.aim("duel")
    user.press("Generate")
    expect(user.cards).to_have_count(2)
    assert [job.target is None for job in services.generator.jobs()] == [True, False]


def test_challenges_need_no_target_and_numbers_are_read_as_typed(user, services):
    refusal = user.page.locator("#refusal")
    user.page.get_by_text("Challenges").click()
    user.page.fill("#setting-rows", "1,000")
    for name, typed in (("label_noise", "0,05"), ("imbalance", "1,500")):
        user.page.fill(f"#setting-{name}", typed)
    user.press("Generate")
    expect(refusal).to_contain_text("1,500 could mean 1.500 or 1500")
    user.page.fill("#setting-imbalance", "4")
    expect(refusal).to_be_hidden()
    expect(user.page.locator("#challenges summary")).to_contain_text("imbalance 4, label noise 0,05")
    user.press("Generate")
    expect(user.cards).to_have_attribute("data-status", "made")
    record = services.datasets.get(services.generator.jobs()[0].dataset_id)
    assert (record.rows, record.generation.request.settings.label_noise) == (1000, 0.05)
    assert max(record.class_counts) / min(record.class_counts) == pytest.approx(4, rel=0.05)


def test_a_series_shows_its_error_curves(visit, services, tmp_path):
    user = visit("/?aim=series")
    user.page.fill("#setting-rows", "120")
    user.page.fill("#setting-seed", "0")
    user.page.get_by_label("Values", exact=True).fill("0, 0.3")
    user.page.keyboard.press("Enter")
    expect(user.cards.locator(".scatterlayer .point")).to_have_count(2 * len(QUICK_LEARNERS))
    [job] = services.series.recent()
    drawn = user.cards.locator(".js-plotly-plot").evaluate("plot => plot.data.map(t => [t.name, t.y])")
    assert dict(drawn) == services.series.errors(job.id)
    assert dict(drawn)["LDA"][0] < dict(drawn)["LDA"][1]
    (tmp_path / "suite.zip").write_bytes(user.saved(user.cards.get_by_role("link", name="Download ZIP")))
    assert [len(member.y) for member in load_suite(tmp_path / "suite.zip")] == [120, 120]
    user.press("0.3", within=user.cards)
    expect(user.panel).to_contain_text("label noise 0.3")


def test_a_dataset_is_moved_by_a_click(visit, services):
    user, iris = visit("/?dataset=iris"), services.datasets.named("iris")
    user.press("Move it to…")
    expect(user.page.locator("#moving")).to_contain_text("Move iris to")
    clicked = user.click_empty((iris.z[0] + 0.4, iris.z[1]))
    expect(user.cards).to_contain_text("Look-alike of iris at")
    expect(user.page.locator("#moving")).to_be_hidden()
    expect(user.cards.get_by_role("link", name="Download CSV")).to_be_visible()
    [job] = services.generator.jobs()
    assert job.target == pytest.approx(clicked, abs=6e-4)
    assert services.datasets.table(job.dataset_id).attributes == services.datasets.table(iris.id).attributes


def test_a_batch_shows_its_search_and_its_targets(visit, services):
    user = visit("/?aim=gaps&zoom=-0.5,0.5,-0.5,0.5")
    user.page.fill("#setting-rows", "2000")
    user.page.locator("#setting-method").get_by_text("Paper").click()
    user.press("Fill")
    expect(user.cards).to_contain_text(re.compile("Searching at.*from the target"))
    user.wait_for_trace("bests", "trace.x.length")
    left, right, bottom, top = user.view()
    assert all(left < z1 < right and bottom < z2 < top for z1, z2 in services.gaps.batches()[0].waiting)
    user.press("Cancel")
    expect(user.cards).to_have_attribute("data-status", "cancelled")
    user.wait_for_trace("planned", "!trace.x.length")
