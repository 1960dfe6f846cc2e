from pathlib import Path

import pytest
from playwright.sync_api import expect

INPUTS = Path(__file__).parent.parent / "data" / "inputs"


@pytest.fixture
def page(user):
    user.page.get_by_role("link", name="Your data").click()
    return user.page


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose or drop tables").click()
    chooser.value.set_files(files)


def test_a_file_is_previewed_corrected_and_placed(user, page, services):
    choose(page, [INPUTS / "semicolons-cp1252.csv", INPUTS / "ragged.csv"])
    preview = page.locator("#upload-preview")
    expect(preview).to_contain_text("30 rows, 3 attributes, 2 classes")
    expect(preview.get_by_label("Separator")).to_have_value(";")
    preview.locator("[data-read-column=pattes]").select_option("dropped")
    expect(preview).to_contain_text("2 attributes")
    preview.get_by_label("Class column").select_option("couleur")
    expect(preview).to_contain_text("3 classes")
    preview.get_by_role("button", name="Add to the map").click()

    expect(preview).to_contain_text("line 18")
    preview.get_by_role("button", name="Discard").click()
    page.locator("#added-datasets").get_by_role("link", name="semicolons-cp1252").click()
    expect(user.panel).to_contain_text("Nearest known datasets")
    expect(user.panel.locator(".ranking tr")).to_have_count(11)
    record = services.datasets.named("semicolons-cp1252")
    assert (record.attributes, record.classes) == (2, 3)
    services.datasets.remove(record.id)


def test_names_stay_text_and_an_oversized_file_gets_a_message(page, services, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    content = f"{name},class\n1,<b>a</b>\n2,=1+1\n3,=1+1\n".encode()
    choose(page, {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.locator("#upload-preview td").nth(1)).to_have_text("<b>a</b>")
    page.get_by_role("button", name="Add to the map").click()
    expect(page.locator("#added-datasets").get_by_role("link").first).to_have_text(name)
    assert page.locator("img[src=x]").count() == 0
    services.datasets.remove(services.datasets.named(name).id)

    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(51 * 2**20)
    choose(page, tmp_path / "large.csv")
    expect(page.locator("#upload-preview")).to_contain_text("larger than 50 MB")
