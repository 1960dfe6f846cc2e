import re
import shutil

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from isgen.services.spaces.spaces import Selection
from isgen.space.footprints import GoodRule
from tests.browser.driver import PLOT
from tests.needs import reference

FOOTPRINT = f"{PLOT}.data.find(trace => trace.uid === 'beneath-0')"


def show_footprint(user, algorithm):
    user.open_tab("Layers")
    user.choose("Footprints", f"{algorithm} is good")
    user.page.keyboard.press("Escape")
    expect(user.legend).to_contain_text(f"{algorithm} is good")


def errors_of(services, algorithm, metric="error"):
    table = services.results.table(metric)
    column = table.errors[:, table.algorithms.index(algorithm)]
    return {
        int(id_): error for id_, error in zip(table.dataset_ids, column, strict=True) if not np.isnan(error)
    }


def test_colours_are_the_stored_errors_and_the_panel_ranks_them(user, services):
    iris = services.datasets.named("iris")
    user.colour_by("An algorithm's error", "plain error")
    user.choose("Algorithm to colour by", "QDA")
    user.open_tab("Layers")
    user.choose("Metric", "Weighted error")
    expect(user.colour_title).to_contain_text("QDA, weighted error")
    qda, bayes = errors_of(services, "QDA", "weighted_error"), errors_of(services, "NB", "weighted_error")
    known = {id_ for id_ in qda if services.datasets.get(id_).origin == "corpus"}
    assert user.shades()[iris.id] == qda[iris.id]
    assert known <= user.shades().keys() <= errors_of(services, "QDA").keys()
    user.colour_by("Difference of two", "QDA − NB")
    assert user.shades()[iris.id] == pytest.approx(qda[iris.id] - bayes[iris.id])
    user.colour_by("Best algorithm")
    expect(user.page.locator("#instance-map .colorbar")).to_contain_text("RBF_SVM")

    user.find("iris")
    ranked = [
        result.algorithm
        for result in services.results.of_dataset(iris.id).ranked("weighted_error")
        if result.scores
    ]
    expect(user.panel.locator(".ranking th")).to_have_text([*ranked, "Majority class"])
    score = services.analysis.study(metric="weighted_error").selector.feature_score
    expect(user.panel.locator(".advice")).to_contain_text(f"always {score.best_single}")


def test_a_click_in_a_footprint_generates_and_the_dataset_takes_its_colour(user, services):
    user.colour_by("An algorithm's error", "plain error")
    user.choose("Algorithm to colour by", "J48")
    show_footprint(user, "RandF")
    user.page.get_by_role("switch", name="Count flawed").first.check(force=True)
    user.page.get_by_role("slider").press("ArrowRight")
    found = services.analysis.study(population=Selection(flawed=True)).footprints(
        GoodRule(threshold=0.21), "good"
    )["RandF"]
    corners = [z1 for polygon in found.polygons for ring in (polygon.shell, *polygon.holes) for z1, _ in ring]
    user.page.wait_for_function(
        f"corners => String({FOOTPRINT}?.x.filter(x => x !== null)) === String(corners)", arg=corners
    )
    expect(user.page.locator("#footprint-figures")).to_contain_text(f"{found.purity:.0%}")

    island = max((shapely.Polygon(each.shell, each.holes) for each in found.polygons), key=shapely.area)
    clicked = user.click_empty(shapely.maximum_inscribed_circle(island).coords[0])
    assert island.contains(shapely.Point(clicked))
    expect(user.cards.get_by_role("link", name="Download CSV")).to_be_visible()
    made = services.generator.jobs()[0].dataset_id
    user.page.wait_for_function(
        f"id => {PLOT}.data.some(t => t.marker?.coloraxis && t.customdata.includes(id))",
        arg=made,
    )
    assert user.shades()[made] == errors_of(services, "J48")[made]


def test_a_bare_point_has_a_recommendation_without_a_job(user, services):
    user.open_tab("Layers")
    user.page.get_by_role("switch", name="Count flawed").first.check(force=True)
    expect(user.page).to_have_url(re.compile("flawed=true"))
    user.open_tab("Generate")
    user.page.get_by_label("Target z1").fill("1")
    user.page.get_by_label("Target z2").fill("−1")
    first = (
        services.analysis.study(population=Selection(flawed=True)).selector.for_point((1, -1)).predictions[0]
    )
    expected = (
        f"{first.algorithm}, predicted plain error {first.error:.3f} ({first.low:.3f} to {first.high:.3f})"
    )
    expect(user.page.locator("#target-advice")).to_contain_text(expected)
    user.page.mouse.move(*user.pixel((0, 0)))
    expect(user.page.locator("#pointer-advice")).to_contain_text(
        re.compile(r"error [\d.]+ \([\d.]+ to [\d.]+\)")
    )
    assert services.generator.jobs() == []


def test_the_published_layer_is_fetched_opened_and_imitated(user, services, published_file, request):
    user.open_tab("Layers")
    user.press("Fetch the published table")
    expect(user.message).to_contain_text("Cannot download")
    expect(user.message).not_to_contain_text("isgen space")
    shutil.copy(reference("published_metadata.csv"), published_file)
    request.addfinalizer(published_file.unlink)
    user.press("Fetch the published table")
    expect(user.page.locator("#instance-map .legend2")).to_contain_text("no sizes, measured by other code")

    user.choose("Datasets", "Published table")
    show_footprint(user, "J48")
    study = services.analysis.study(population="published")
    area = study.footprints(GoodRule(), "good")["J48"].area
    expect(user.page.locator("#footprint-figures")).to_contain_text(f"{area:.0%}")
    row = int(study.z[:, 1].argmax())
    user.page.mouse.click(*user.pixel(study.z[row]))
    expect(user.panel.locator("h2")).to_have_text(study.names[row])
    expect(user.panel).to_contain_text("Smith-Miles")
    expect(user.panel.locator(".ranking tr").first).to_contain_text(f"{study.errors[row].min():.3f}")
    user.panel.get_by_role("button", name="Make one like this").click()
    user.page.get_by_role("menuitem", name="At the same position").click()
    expect(user.cards).to_have_count(1)
    assert services.generator.jobs()[0].target == pytest.approx(study.z[row])


def test_clicks_follow_the_chosen_space(user, services):
    expect(user.field("Space")).to_have_value("The paper's map")
    rows = np.random.default_rng(0).random((40, 4))
    lines = [f"<i>row {index},{','.join(map(str, row))}" for index, row in enumerate(rows)]
    table = "\n".join(["Instances,feature_rows,feature_b,feature_c,algo_mine", *lines])
    foreign, fitted = services.spaces.fit_file(table.encode(), "foreign"), services.spaces.fit_database()

    user.choose("Space", foreign.title)
    expect(user.legend).to_have_text("Imported tableBoundary of the known ranges")
    user.click_empty((0, 0))
    expect(user.page.locator("#view-only")).to_contain_text("for viewing only")
    user.colour_by("An algorithm's error", "mine, error")
    user.find("<i>row 3", " (imported)")
    expect(user.panel.locator(".ranking")).to_contain_text(f"mine{rows[3, 3]:.3f}")
    assert services.generator.jobs() == []

    user.choose("Space", fitted.title)
    expect(user.legend).to_contain_text("Known")
    clicked = user.click_empty((0.2, 0.2))
    expect(user.cards).to_have_attribute("data-status", "reached")
    made = services.datasets.get(services.generator.jobs()[0].dataset_id)
    z = fitted.projection.position(np.array(list(made.features.values())))
    assert z == pytest.approx(clicked, abs=0.05)
    user.cards.get_by_role("link", name="Details").click()
    expect(user.panel.get_by_role("row", name="Position z1")).to_contain_text(f"{abs(z[0]):.3f}")
