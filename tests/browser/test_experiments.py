"""The Experiments page."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from isgen.data import read_dataset
from isgen.learners import LEARNERS
from isgen.reporting import Findings
from isgen.services.experiments.sweeps import SweepPlan


def show(user, view):
    user.press(view)
    expect(user.page.locator("#question h2")).to_have_text(view)


def test_a_question_is_narrowed_exported_and_edited_as_sql(visit):
    user = visit("/experiments?view=parameter")
    page = user.page
    user.choose("Only where", "binary_splits")
    user.choose("Value", "true")
    expect(page.locator(".sql pre")).to_contain_text("lv.text_value = 'true'")
    rows = pd.read_csv(io.BytesIO(user.saved(page.get_by_role("button", name="CSV"))))
    assert list(rows) == ["Run", "min_leaf", "Accuracy", "Settings"]
    assert rows.Settings.str.contains('"binary_splits": true').all()

    page.locator(".sql summary").click()
    user.press("Edit in the console")
    expect(page.locator(".schema")).to_contain_text("learner_parval")
    expect(page.locator("#evidence")).to_contain_text(f"{len(rows)} rows")
    page.fill("#sql", "DROP TABLE experiment")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#finding")).to_contain_text("read-only")
    user.choose("The paper's queries", "Ranking at default settings")
    expect(page.locator("#answer-chart .bars .point")).to_have_count(len(LEARNERS))
    expect(page.locator("#sql")).to_have_value(re.compile("avg_err"))

    page.fill("#sql", "SELECT 'a draft")
    user.go("Spaces")
    user.go("Experiments")
    expect(page.locator("#answer-chart .bars .point")).to_have_count(len(LEARNERS))
    expect(page.locator("#sql")).to_have_value("SELECT 'a draft")


def test_picked_datasets_are_highlighted_on_the_map(visit):
    user = visit("/experiments?view=pair")
    page = user.page
    expect(page.locator("#answer-chart .legend")).to_contain_text("OneR wins")
    expect(page.locator("#answer-grid .ag-header")).to_contain_text(
        re.compile(r"Accuracy of J48\s.*Accuracy of OneR", re.S)
    )
    area = page.locator("#answer-chart .nsewdrag").bounding_box()
    page.mouse.move(area["x"] + 5, area["y"] + 5)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2, steps=5)
    page.mouse.up()
    count = int(page.locator("#picked a").inner_text().split()[1])
    page.locator("#picked a").click()
    expect(user.legend).to_contain_text("Picked in a chart")
    assert len(user.points("highlighted")) == count > 0
    user.press("Clear the highlight")
    expect(user.legend).not_to_contain_text("Picked in a chart")


def test_a_run_is_verified_and_every_view_has_something_to_show(visit):
    user = visit("/experiments")
    page = user.page
    expect(page.locator("#finding")).to_contain_text("by MLP, MLP_tuned, QDA, RBF_SVM and 1 more")
    page.locator("#answer-grid .run").first.press("Enter")
    expect(page.locator("#run")).to_contain_text("monk-2")
    user.press("Rerun to verify")
    expect(page.locator("#run")).to_contain_text("Verified")
    assert user.saved(page.get_by_role("button", name="Predictions")).count(b"\n") > 400
    for _ in range(2):
        page.keyboard.press("Escape")
        expect(page).not_to_have_url(re.compile("run="))
        page.locator("#answer-grid .run").first.click()
        expect(page.locator("#run")).to_contain_text("Verified")
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()

    for view, text in [
        ("Rankings", "where all of these have a result"),
        ("Effect of a dataset property", "Spearman"),
        ("Tree: which parameters decide", "binary_splits"),
        ("Tree: where A beats B", "J48 wins"),
    ]:
        show(user, view)
        expect(page.locator("#finding")).to_contain_text(text)
    for typed, shown in [("some", "Give one or two numbers"), ("0,05", "A gain under 0.05 is a draw")]:
        page.get_by_label("Draw and large win from").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("#finding")).to_contain_text(shown)


def test_an_answer_follows_the_datasets(visit, services):
    user = visit("/experiments?view=console&sql=SELECT count(*) AS added FROM dataset WHERE origin = 'added'")
    cell = user.page.locator("#answer-grid .ag-cell")
    expect(cell).to_have_text("0")
    [record] = services.datasets.add(
        [("mine", read_dataset(Path(__file__).parents[1] / "data/inputs/clean.csv"))]
    )
    expect(cell).to_have_text("1")
    services.datasets.remove(record.id)
    expect(cell).to_have_text("0")


def test_a_sweep_is_started_from_the_form_and_resumed_once(visit, services):
    user = visit("/experiments?view=sweeps")
    page, listed = user.page, user.page.locator("#sweep-list")
    user.press("Start")
    expect(page.locator("#sweep-refusal")).to_contain_text("at least one algorithm")
    for field, name in (("Algorithms", "OneR"), ("Datasets", "iris")):
        user.choose(field, name, typed=True)
        page.keyboard.press("Escape")
    expect(page.locator("#sweep-refusal")).to_be_hidden()
    user.press("Start")
    expect(listed).to_contain_text("5 of 5Done")
    user.press("Worst recall")
    expect(page.locator("#metric-status")).to_contain_text("Computed worst_recall")

    services.jobs.cancel(services.sweeps.submit(["RandF"], None, SweepPlan(design="one-at-a-time")))
    page.get_by_role("button", name="Resume").dblclick(delay=100)
    expect(listed.get_by_role("button", name="Cancel")).to_be_visible()
    assert [sweep.job.active for sweep in services.sweeps.recent()] == [True, False]


def test_chosen_rivals_have_the_reports_figures_and_export_as_latex(visit, services):
    user = visit("/experiments?view=rivals&algorithm=LDA&rivals=NB&measure=weighted_error")
    page = user.page
    expect(page.locator("#answer-chart")).to_contain_text("Mean rank")
    page.get_by_role("combobox", name="Rivals").or_(page.get_by_role("textbox", name="Rivals")).fill("Ridge")
    page.get_by_role("option", name="Ridge", exact=True).click()
    expect(page.locator("#evidence")).to_contain_text("2 rows")
    assert user.query["rivals"] == ["NB", "Ridge"]
    page.keyboard.press("Escape")

    expected = Findings(services, "LDA", "weighted_error", rivals=["NB", "Ridge"]).ranking.table()
    table = pd.read_csv(io.BytesIO(user.saved(page.get_by_role("button", name="CSV"))))
    assert table["Wilcoxon p"].tolist() == pytest.approx(expected.wilcoxon_p.tolist())
    assert table["Wins"].tolist() == expected.wins.tolist()
    assert b"\\toprule\nAlgorithm & " in user.saved(page.get_by_role("button", name="LaTeX"))


def test_a_chart_is_saved_under_its_question_in_the_light_theme(visit):
    user = visit("/experiments?view=ranking&origin=generated", scheme="dark")
    page = user.page
    expect(page.locator("#finding")).to_be_visible()
    user.choose("Datasets from", "The corpus")
    expect(page.locator("#finding")).to_contain_text("EBM (88)")
    saved = {}
    for form in ("SVG", "PNG", "CSV"):
        with page.expect_download() as started:
            user.press(form)
        name = f"ranking-at-default-settings-accuracy-on-the-corpus.{form.lower()}"
        assert started.value.suggested_filename == name
        saved[form] = started.value.path().read_bytes()
    assert b"Ranking at default settings: Accuracy on the corpus" in saved["SVG"]
    assert b">CatBoost<" in saved["SVG"]
    picture = Image.open(io.BytesIO(saved["PNG"])).convert("RGB")
    assert (picture.width, picture.getpixel((0, 0))) == (2700, (255, 255, 255))
