"""The Spaces page, and an imported table on the others."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from isgen.features import FEATURE_KEYS
from isgen.layouts.spaces import MOST_UPLOAD_BYTES
from isgen.learners.registry import ON_THE_MAP
from tests.browser.driver import PLOT
from tests.needs import reference

LONG_NAMES = [f"gradient_boosted_trees_with_depth_{depth}_and_early_stopping" for depth in (3, 6)]


@pytest.fixture
def user(visit, published_file):
    yield visit("/spaces")
    published_file.unlink(missing_ok=True)


def remove(user):
    user.press("Remove")
    user.press("Remove", within=user.page.get_by_role("dialog"))
    expect(user.page.locator("#space-detail h2").first).to_have_text("The paper's map")


def metadata(algorithms=("<b>x</b>", "y"), features="abc"):
    columns = [*(f"feature_{name}" for name in features), *(f"algo_{name}" for name in algorithms)]
    values = np.random.default_rng(0).uniform(0.01, 0.3, (40, len(columns))).round(3)
    frame = pd.DataFrame(values.astype(str), columns=columns, index=[f"set{row}" for row in range(40)])
    return frame.rename_axis("Instances")


def test_every_upload_gets_an_answer(user, tmp_path):
    page, broken = user.page, metadata()
    broken.loc["set3", "feature_b"] = "many"
    good, oversized = metadata().to_csv().encode(), bytes(MOST_UPLOAD_BYTES + 1)
    answers = [(broken.to_csv().encode(), "feature_b"), (good, "Fitted mine"), (oversized, "is larger than")]
    for content, answer in [*answers, (good, "Fitted mine")]:
        (tmp_path / "mine.csv").write_bytes(content)
        user.upload(tmp_path / "mine.csv")
        expect(user.message).to_contain_text(answer)
    expect(page.locator("#space-list a")).to_have_count(3)

    page.reload()
    expect(page.locator("#space-detail")).to_contain_text("View only")
    user.press("See footprints")
    expect(page.locator(".small-map a")).to_have_text(["<b>x</b>", "y"])
    user.go("Spaces")
    remove(user)
    user.go("Algorithms")
    expect(page.locator(".small-map")).to_have_count(len(ON_THE_MAP))
    expect(user.message).to_be_empty()


def test_a_space_fitted_to_the_database_becomes_the_map(user, services):
    assert user.saved(user.page.get_by_role("button", name="metadata.csv", exact=True)).startswith(
        b"Instances,"
    )
    user.press("Fit to the datasets in the database")
    expect(user.page.locator("#space-detail tbody tr")).to_have_count(10 + len(ON_THE_MAP))
    user.page.go_back()
    expect(user.page.locator("#space-detail h2").first).to_have_text("The paper's map")
    user.page.go_forward()
    expect(user.page.locator("#space-detail tbody tr")).to_have_count(10 + len(ON_THE_MAP))
    user.press("Use as the map")
    *_, fitted = services.spaces.list()  # Its name has a number if an earlier job refers to "database".
    expect(user.field("Space")).to_have_value(fitted.title)


def test_the_published_table_is_recognised_or_fetched(user, published_file):
    table = reference("published_metadata.csv").read_bytes()
    user.upload(("any name.csv", table))
    expect(user.page.locator("#space-detail")).to_contain_text("Muñoz, Villanova")
    remove(user)

    user.press("Fetch the published table")
    expect(user.message).to_contain_text("Cannot download")
    published_file.write_bytes(table)
    user.press("Fetch the published table")
    user.page.get_by_role("link", name="The published table").click()
    expect(user.page.locator("#space-detail h2").first).to_have_text("The published table")
    user.press("See footprints")
    expect(user.page.locator("#footprint-maps")).to_contain_text("235 datasets of the published table")


def test_remove_hits_only_the_space_that_it_named(visit, services):
    for name in ("first", "second"):
        services.spaces.fit_file(metadata([name]).to_csv().encode(), name)
    user = visit("/spaces?space=second&show=first")
    dialog = user.page.get_by_role("dialog")
    user.page.get_by_role("button", name="Remove").dblclick(delay=100)
    expect(dialog).to_contain_text("first will leave")
    services.spaces.remove("first")
    expect(user.page.locator("#space-detail h2").first).to_have_text("second")
    services.spaces.fit_file(metadata(["another"]).to_csv().encode(), "first")
    user.press("Remove", within=dialog)
    expect(user.message.locator(".bad")).to_contain_text("first")
    assert [space.name for space in services.spaces.list()] == ["paper", "winners", "first", "second"]

    expect(user.page.locator("#space-detail")).to_contain_text("another")
    user.press("Remove", within=user.page.locator("#space-detail"))
    dialog.get_by_role("button", name="Remove").dblclick(delay=100)
    expect(user.message).to_contain_text("Removed first")
    assert [space.name for space in services.spaces.list()] == ["paper", "winners", "second"]


def overflowing(page, selector):
    """The elements that their content or the window's edge cuts off, or that overlap their next sibling."""
    return page.eval_on_selector_all(
        selector,
        """all => all.filter((each, index) => {
            const [box, next] = [each, all[index + 1]].map(one => one?.getBoundingClientRect());
            const overlaps = next?.left < box.right - 1 && next.top < box.bottom - 1;
            return each.scrollWidth > each.clientWidth + 1 || box.right > innerWidth || overlaps;
        }).map(each => each.outerHTML.slice(0, 200))""",
    )


def test_an_imported_table_is_told_apart_and_nothing_is_cut(visit, services):
    services.spaces.fit_file(metadata(LONG_NAMES, FEATURE_KEYS).to_csv().encode(), "theirs")
    user = visit("/?space=theirs&population=table&colour=best&tab=layers")
    page = user.page
    expect(page.locator("#layers")).to_contain_text("no metric to choose")
    expect(user.field("Metric")).to_have_count(0)
    symbols = dict(
        page.evaluate(f"{PLOT}.data.filter(t => t.customdata).map(t => [t.name, t.marker.symbol])")
    )
    assert symbols["Imported table"] == "triangle-down"
    ticks = page.locator("#instance-map .colorbar .ycbcoloraxistick").all_text_contents()
    assert len(set(ticks)) == len(ticks) > 2

    page.goto(page.url.replace("colour=best", "colour=L_SVM:RBF_SVM"))
    expect(user.field("Algorithm to subtract")).to_be_visible()
    for width in (1280, 1024, 360):
        page.set_viewport_size({"width": width, "height": 720})
        assert overflowing(page, ".toolbar input:not([type=hidden])") == []
        assert overflowing(page, "nav a") == overflowing(page, "nav") == []

    page.set_viewport_size({"width": 1280, "height": 720})
    user.go("Algorithms")
    expect(page.locator("#footprint-rows th")).to_have_text(LONG_NAMES)
    for selector in (".scroller", "#footprint-rows th", ".small-map a"):
        assert overflowing(page, selector) == []
    expect(page.locator("aside")).not_to_contain_text(re.compile("Metric|Include generated"))


def test_a_press_that_begins_as_the_dialog_appears_counts(visit, services):
    services.spaces.fit_file(metadata().to_csv().encode(), "first")
    user = visit("/spaces?show=first")
    page, confirm = user.page, "[role=dialog] .danger"
    # On a busy machine the dialog's entrance can stand still for some frames. Here it does until the press.
    page.evaluate("addEventListener('transitionrun', () => document.getAnimations().map(a => a.pause()))")
    page.add_style_tag(content="[role=dialog] { transition-duration: 600s !important }")
    user.press("Remove")
    page.wait_for_function("document.querySelector('[role=dialog]')?.getAnimations().length")
    page.locator(confirm).hover()
    page.mouse.down()
    page.evaluate("document.querySelector('[role=dialog]').getAnimations().map(each => each.finish())")
    page.mouse.up()
    expect(user.message).to_contain_text("Removed first")
