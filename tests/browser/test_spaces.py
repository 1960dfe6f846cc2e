"""The Spaces page."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from isgen.layouts.spaces_page import MOST_UPLOAD_BYTES
from isgen.services.spaces.spaces import PUBLISHED
from tests.browser.test_algorithms import go
from tests.needs import reference


@pytest.fixture
def page(visit, server, services, published_file):
    """Starts and ends with the paper's space alone, and nothing to download."""

    def clear():
        published_file.unlink(missing_ok=True)
        for space in services.spaces.list()[1:]:
            services.spaces.remove(space.name)
        if services.spaces.has_published():
            services.spaces.remove(PUBLISHED)

    clear()
    opened = visit(server).page
    go(opened, "Spaces")
    yield opened
    opened.close()
    clear()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, content, button="Choose or drop a metadata.csv"):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": content})


def remove(page):
    press(page, "Remove")
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator("#space-detail h2").first).to_have_text("The paper's map")


def metadata():
    values = np.random.default_rng(0).uniform(0, 0.3, (40, 5)).round(3)
    columns = ["feature_a", "feature_b", "feature_c", "algo_<b>x</b>", "algo_y"]
    frame = pd.DataFrame(values.astype(str), columns=columns, index=[f"set{row}" for row in range(40)])
    return frame.rename_axis("Instances")


def test_every_upload_gets_an_answer(page):
    outcome, broken = page.locator("#space-outcome"), metadata()
    broken.loc["set3", "feature_b"] = "many"
    upload(page, broken.to_csv().encode())
    expect(outcome).to_contain_text("feature_b")
    good, oversized = metadata().to_csv().encode(), bytes(MOST_UPLOAD_BYTES + 1)
    for content, answer in ((good, "Fitted mine"), (oversized, "is larger than"), (good, "Fitted mine")):
        upload(page, content)
        expect(outcome).to_contain_text(answer)
    expect(page.locator("#space-list button")).to_have_count(2)

    expect(page.locator("#space-detail")).to_contain_text("View only")
    press(page, "See footprints")
    expect(page.locator(".small-map a")).to_have_text(["<b>x</b>", "y"])
    go(page, "Spaces")
    remove(page)
    go(page, "Algorithms")
    expect(page.locator(".small-map")).to_have_count(10)


def test_a_space_fitted_to_the_database_becomes_the_map(page, services):
    with page.expect_download() as download:
        page.get_by_role("link", name="metadata.csv").click()
    assert download.value.path().read_text().startswith("Instances,")
    press(page, "Fit to the datasets in the database")
    expect(page.locator("#space-detail tbody tr")).to_have_count(20)
    press(page, "Use as the map")
    _, fitted = services.spaces.list()  # Its name has a number if an earlier job still refers to "database".
    expect(page.locator("#space-picker").get_by_label("Space").first).to_have_value(fitted.title)
    go(page, "Spaces")
    remove(page)


def test_the_published_table_is_fetched_or_uploaded(page, published_file):
    press(page, "Fetch the published table")
    expect(page.locator("#space-outcome")).to_contain_text("Cannot download")
    table = reference("published_metadata.csv").read_bytes()
    upload(page, table, "Upload the published table by hand")
    expect(page.locator("#space-detail")).to_contain_text("Muñoz, Villanova")
    remove(page)

    published_file.write_bytes(table)
    press(page, "Fetch the published table")
    expect(page.locator("#space-detail h2").first).to_have_text("The published table")
    press(page, "See footprints")
    expect(page.locator("#footprint-maps")).to_contain_text("235 datasets of the published table")
