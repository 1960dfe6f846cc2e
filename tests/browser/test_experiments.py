import pandas as pd
import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(user):
    user.page.get_by_role("link", name="Experiments").click()
    expect(user.page.locator("#finding")).to_contain_text("majority class")
    return user.page


def show(page, view):
    page.get_by_role("button", name=view).click()
    expect(page.locator("#question h2")).to_have_text(view)


def test_a_question_is_narrowed_exported_and_edited_as_sql(page):
    show(page, "Effect of a parameter")
    page.get_by_label("Only where").select_option("binary_splits")
    page.locator("[data-part=value]").select_option("true")
    expect(page.locator(".sql pre")).to_contain_text("lv.text_value = 'true'")
    with page.expect_download() as download:
        page.locator("#evidence").get_by_role("button", name="CSV").click()
    rows = pd.read_csv(download.value.path())
    assert rows.settings.str.contains('"binary_splits": true').all()

    page.locator(".sql summary").click()
    page.get_by_role("button", name="Edit in the console").click()
    expect(page.locator("#schema")).to_contain_text("learner_parval")
    expect(page.locator("#evidence")).to_contain_text(f"{len(rows)} rows")
    page.fill("#sql", "DROP TABLE experiment")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#finding")).to_contain_text("read-only")
    page.get_by_label("The paper's queries").select_option(label="Ranking at default settings")
    expect(page.locator("#answer-chart .bars .point")).to_have_count(26)
    assert "avg_err" in page.input_value("#sql")


def test_picked_datasets_are_highlighted_on_the_map(user, page):
    show(page, "One against another")
    expect(page.locator("#answer-chart .legend")).to_contain_text("OneR wins")
    area = page.locator("#answer-chart .nsewdrag").bounding_box()
    page.mouse.move(area["x"] + 5, area["y"] + 5)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2, steps=5)
    page.mouse.up()
    count = int(page.locator("#picked button").inner_text().split()[1])
    page.locator("#picked button").click()
    expect(user.legend).to_contain_text("Picked in a chart")
    assert len(user.points("highlighted")) == count > 0
    page.get_by_role("button", name="Clear the highlight").click()
    expect(user.legend).not_to_contain_text("Picked in a chart")


def test_an_experiment_is_verified_and_every_view_has_something_to_show(page):
    page.locator("#answer-grid .eid").first.click()
    expect(page.locator("#record")).to_contain_text("monk-2")
    page.get_by_role("button", name="Rerun to verify").click()
    expect(page.locator("#record")).to_contain_text("Verified")
    expect(page.locator("#record").get_by_role("link", name="Predictions")).to_be_visible()
    page.keyboard.press("Escape")

    for view, text in [
        ("Rankings", "where all of these have a result"),
        ("Effect of a dataset property", "Spearman"),
        ("Tree: which parameters decide", "binary_splits"),
        ("Tree: where A beats B", "J48 wins"),
    ]:
        show(page, view)
        expect(page.locator("#finding")).to_contain_text(text)


def test_a_sweep_from_the_form(user, page):
    page.get_by_role("button", name="Run more experiments").click()
    page.click("#start-sweep")
    expect(page.locator("#sweep-refusal")).to_contain_text("at least one algorithm")
    for field, name in (("algorithms", "OneR"), ("datasets", "iris")):
        page.locator(f"#sweep-{field}").fill(name)
        page.get_by_role("option", name=name, exact=True).click()
        page.keyboard.press("Escape")
    page.click("#start-sweep")
    expect(page.locator("#sweep-list")).to_contain_text("5 of 5Done")
    page.get_by_role("button", name="worst_recall").click()
    expect(page.locator("#metric-status")).to_contain_text("Computed worst_recall")
