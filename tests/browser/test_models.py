"""A generated dataset's explanation, a series from its model, and the warning of a queued search."""

import io
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from isgen.data import to_csv
from tests.browser.driver import Server

pytestmark = pytest.mark.usefixtures("quick_algorithms")


def test_a_panel_explains_its_model_and_starts_a_series_from_it(user, visit, services):
    user.type_target(0.4, 0.2, rows=120, seed=1)
    user.cards.get_by_role("link", name="Details").click()
    record = services.datasets.get(services.generator.jobs()[0].dataset_id)
    explanation = " ".join(services.recipes.explanation(record.id))
    expect(user.panel).to_contain_text(explanation)
    user = visit(f"/?dataset={record.name}")
    expect(user.panel).to_contain_text(explanation)

    user.press("Start a series", user.panel)
    dialog = user.page.get_by_role("dialog")
    dialog.get_by_label("Its values").fill("0, 3")
    user.page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Label noise must be a number from 0 to 0.9")
    user.choose("Setting", "Missing values")
    dialog.get_by_label("Its values").fill("0, 20%")
    user.press("Start", dialog)
    card = user.cards.filter(has_text=f"Series of missing values from {record.name}")
    files = ZipFile(io.BytesIO(user.saved(card.get_by_role("link", name="Download ZIP"))))
    same, gappy = (files.read(name) for name in files.namelist() if name.startswith("datasets/"))
    assert same == to_csv(services.datasets.table(record.id)) != gappy
    assert b"--vary missing-share=0,0.2 --recipe recipes/" in files.read("README.md")
    card.get_by_role("link", name="0.2", exact=True).click()
    expect(user.panel).to_contain_text("drawn from its model without a search")


def test_a_queued_search_warns_of_its_fixed_sizes(visit, seeded_sqlite):
    with Server(seeded_sqlite, workers=0) as idle:
        user = visit(at=idle)
        user.type_target(0, -2, rows=40, classes=4)
        expect(user.cards).to_have_attribute("data-status", "queued")
        expect(user.cards).to_contain_text("not expected to reach the target")
        user.page.close()
