"""The reach, duels, batches, and what a generated dataset's model adds to its panel."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import shapely
from playwright.sync_api import expect

from isgen.data import to_csv
from isgen.generator import GeneratorSettings, Recipe, Request
from isgen.services import open_services
from tests.browser.driver import PLOT, Server
from tests.needs import QUICK_LEARNERS

pytestmark = pytest.mark.usefixtures("quick_algorithms")


def shade(user):
    return shapely.MultiPoint([z for z in user.points("reachAny") if None not in z]).convex_hull


def test_the_shade_follows_the_settings(user, services):
    user.wait_for_trace("reachAny", "trace.x.length")
    view, automatic = user.view(), shade(user)
    user.page.fill("#setting-rows", "many")
    user.wait_for_trace("reachAny", "!trace.x.length")
    expect(user.page.locator("#refusal")).to_be_hidden()
    user.page.fill("#setting-rows", "1000")
    user.wait_for_trace("reachAny", "trace.x.length")
    expected = services.generator.reach(GeneratorSettings(rows=1000)).any.convex_hull
    assert shade(user).area == pytest.approx(expected.area, rel=0.01)
    assert shade(user).area < automatic.area
    assert user.view() == pytest.approx(view)

    user.legend.locator(".traces", has_text="Reach of sound tables").click(force=True)
    user.wait_for_trace("reachAny", "trace.visible === 'legendonly'")
    user.colour_by("Classes")
    expect(user.page.locator("#instance-map .scatterlayer .js-fill")).to_have_count(0)
    assert services.generator.jobs() == []


def test_two_algorithms_are_told_apart(user, services):
    user.aim("duel")
    user.choose("Favour", "LDA")
    user.page.get_by_role("button", name="Generate").click()
    expect(user.page.locator("#refusal")).to_contain_text("cannot be told apart from itself")
    user.choose("Over", "KNN")
    user.page.get_by_role("button", name="Swap the two").click()
    expect(user.field("Favour")).to_have_value("KNN")

    clicked = user.click_empty((0.5, -1))
    expect(user.cards).to_contain_text("has a gap of")
    assert services.generator.jobs()[0].target == pytest.approx(clicked, abs=6e-4)
    user.cards.get_by_role("button", name="Cancel").click()
    expect(user.cards).to_have_attribute("data-status", "cancelled")

    user.page.fill("#setting-seed", "0")
    user.page.fill("#setting-rows", "300")
    user.page.get_by_role("button", name="Generate").click()
    expect(user.cards.first).to_have_attribute("data-status", "told apart")
    job = services.generator.jobs()[0]
    assert (job.request.duel.favour, job.request.duel.over, job.target) == ("KNN", ("LDA",), None)
    gap = f"{job.duel.gap:.3f} ± {job.duel.standard_error:.3f}"
    expect(user.cards.first).to_contain_text(gap)
    user.cards.get_by_role("link", name="Details").click()
    expect(user.panel).to_contain_text(gap)

    # A dataset made like this one is no duel, though that aim is still chosen.
    user.panel.get_by_role("button", name="Make one like this").click()
    user.page.get_by_role("menuitem", name="With the same ten features").click()
    expect(user.cards.first).to_contain_text(f"The features of {services.datasets.get(job.dataset_id).name}")
    assert services.generator.jobs()[0].request.features == services.datasets.get(job.dataset_id).features


def test_a_lasso_is_filled_as_one_batch(visit, services):
    user = visit(scheme="dark")
    user.aim("gaps")
    user.page.get_by_role("button", name="Draw a lasso").click()
    user.page.wait_for_function(f"{PLOT}._fullLayout.dragmode === 'lasso'")
    corners = [(-1.5, -1), (0.5, -1), (0.5, 1), (-1.5, 1), (-1.5, -1)]
    user.page.mouse.move(*user.pixel(corners[0]))
    user.page.mouse.down()
    for corner in corners[1:]:
        user.page.mouse.move(*user.pixel(corner), steps=4)
    user.page.mouse.up()
    user.wait_for_trace("lasso", "trace.x.length")
    user.page.wait_for_function(f"{PLOT}._fullLayout.dragmode === 'pan' && !{PLOT}.layout.selections?.length")
    user.page.reload()
    user.wait_for_map()
    user.wait_for_trace("lasso", "trace.x.length")

    user.page.fill("#gap-count", "3")
    user.page.get_by_role("button", name="Fill", exact=True).click()
    expect(user.cards).to_have_attribute("data-status", "done")
    [batch] = services.gaps.batches()
    assert services.generator.jobs() == []
    assert batch.coverage_after > batch.coverage_before
    expect(user.cards).to_contain_text(f"{batch.coverage_after:.1%}")
    targets = [services.datasets.get(each).generation.target for each in batch.dataset_ids]
    assert shapely.Polygon(corners).buffer(0.05).contains(shapely.MultiPoint(targets))

    user.cards.get_by_role("button", name="Other formats").click()
    content = user.saved(user.page.get_by_role("link", name="ZIP of ARFF files"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert sum(name.endswith(".arff") for name in archive.namelist()) == 3
        assert len(list(csv.DictReader(io.StringIO(archive.read("manifest.csv").decode())))) == 3

    user.press("Clear lasso")
    user.wait_for_trace("lasso", "!trace.x.length")
    services.datasets.remove(batch.dataset_ids[0])
    expect(user.cards).to_contain_text("1 of them deleted since")
    expect(user.cards).to_contain_text("3 of 3made")


def test_a_generated_dataset_comes_with_its_model(user, services):
    user.type_target(0.4, 0.2, rows=120, seed=1)
    user.cards.get_by_role("link", name="Details").click()
    expect(user.panel.locator(".excess tr")).to_have_count(len(QUICK_LEARNERS) + 1)
    record = services.datasets.get(services.generator.jobs()[0].dataset_id)
    study, table = record.generation.study, services.datasets.table(record.id)
    expect(user.panel.get_by_role("row", name="Bayes error")).to_contain_text(f"{study.bayes_error:.3f}")
    expect(user.panel).to_contain_text(f"median drift from this dataset is {study.drift:.2f}")
    user.wait_for_trace("fresh", "trace.x.length")
    assert np.array(user.points("fresh")) == pytest.approx(np.array(study.fresh))

    recipe = Recipe.from_text(user.saved(user.panel.get_by_role("link", name="Recipe")))
    assert to_csv(recipe.rebuild()) == to_csv(table)
    user.panel.get_by_role("button", name="Other formats").click()
    parquet = user.saved(user.page.get_by_role("link", name="Parquet"))
    assert len(pd.read_parquet(io.BytesIO(parquet))) == 120

    user.panel.get_by_role("button", name="Draw a fresh sample").click()
    dialog = user.page.get_by_role("dialog")
    expect(dialog.get_by_label("Rows")).to_have_value("120")
    dialog.get_by_label("Rows").fill("lots")
    user.page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Rows must be a whole number")
    dialog.get_by_label("Rows").fill("1,500")
    expect(dialog).not_to_contain_text("Rows must be")
    dialog.get_by_label("Seed").fill("4")
    assert user.saved(dialog.get_by_role("button", name="Download")) == to_csv(recipe.sample(1500, 4))
    user.find("iris")
    user.wait_for_trace("fresh", "!trace.x.length")


@pytest.mark.exhaustive
def test_a_cancelled_evaluation_is_offered_again(visit, seeded_sqlite):
    with Server(seeded_sqlite, workers=0) as idle, open_services(idle.settings) as services:
        table = services.generator.search(Request.of(target=(0, 0), seed=0)).run().dataset
        [record] = services.datasets.add([("mine", table)])
        user = visit(at=idle)
        user.find("mine")
        expect(user.panel).to_contain_text("Evaluating")
        services.jobs.cancel(services.evaluator.submit(record.id))
        user.panel.get_by_role("button", name="Evaluate").click()
        expect(user.panel).to_contain_text("Evaluating")
        expect(user.panel).to_contain_text(services.evaluator.waits_for(record.id).partition(". ")[0])

        user.panel.get_by_role("button", name="Make one like this").click()
        user.page.get_by_role("menuitem", name="At the same position").click()
        expect(user.cards).to_have_attribute("data-status", "queued")
        expect(user.cards).to_contain_text(services.generator.jobs()[0].waits_for.partition(". ")[0])
        assert services.generator.jobs()[0].target == pytest.approx(record.z)
        user.page.close()
