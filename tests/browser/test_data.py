"""The Data page."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from isgen.services.jobs.kinds import Priority
from isgen.store.jobs import jobs
from tests.browser.driver import Server
from tests.needs import QUICK_LEARNERS
from tests.processes import wait_until

pytestmark = pytest.mark.usefixtures("quick_algorithms")

INPUTS = Path(__file__).parent.parent / "data" / "inputs"


@pytest.fixture
def user(visit, services):
    yield visit("/data")
    points = services.datasets.points()
    services.datasets.remove(
        *(int(did) for did, origin in zip(points.ids, points.origins, strict=True) if origin == "added")
    )


@pytest.fixture
def preview(user):
    return user.page.locator("#upload-preview")


def test_a_file_is_previewed_corrected_and_placed(user, preview, services):
    user.upload(INPUTS / "semicolons-cp1252.csv", INPUTS / "ragged.csv")
    expect(preview).to_contain_text("30 rows, 3 attributes, 2 classes")
    expect(user.field("Separator")).to_have_value("Semicolon")
    user.choose("pattes", "Left out")
    expect(preview).to_contain_text("2 attributes")
    user.choose("Class column", "couleur")
    expect(preview).to_contain_text("3 classes")
    user.page.go_back()
    expect(preview).to_contain_text("2 attributes, 2 classes")
    user.page.go_forward()
    user.page.reload()
    expect(preview).to_contain_text("2 attributes, 3 classes")
    user.press("Add to the map")

    expect(preview).to_contain_text("line 18")
    expect(preview).not_to_contain_text(re.compile("--|`"))
    user.press("Discard")
    expect(preview).to_be_hidden()
    assert user.query == {}
    user.press("semicolons-cp1252")
    expect(user.panel).to_contain_text("Nearest known datasets")
    expect(user.panel.locator(".ranking tr")).to_have_count(len(QUICK_LEARNERS) + 1)
    record = services.datasets.named("semicolons-cp1252")
    assert (record.attributes, record.classes) == (2, 3)


def test_choices_outlast_other_reading_options(user, preview, services):
    cities = ["Genève", "Zürich", "Bern"]
    rows = "".join(f"{row % 7};{row % 4};{cities[row % 3]};{'ab'[row // 15]}\n" for row in range(30))
    user.upload(("towns.csv", f"âge;pièces;siège;status\n{rows}".encode("cp1252")))
    words = preview.locator(".encoding .words")
    expect(words).to_contain_text("Genève")
    user.choose("Encoding", "cp1250")
    expect(words).to_contain_text("Genčve")
    user.choose("Class column", "sičge")
    expect(preview).to_contain_text("3 classes")
    user.choose("pičces", "Left out")
    expect(preview).to_contain_text("2 attributes, 3 classes")

    user.choose("Encoding", "utf-8")
    expect(preview).to_contain_text("The text is not in utf-8")
    user.choose("Encoding", "cp1252")
    expect(user.field("Class column")).to_have_value("siège")
    expect(user.field("pièces")).to_have_value("Left out")
    user.choose("First row", "Data")
    expect(user.field("Class column")).to_have_value("x3")
    user.choose("First row", "Header")
    user.choose("âge", "Labels")
    expect(preview).to_contain_text("30 rows, 2 attributes, 3 classes")
    user.press("Add to the map")
    wait_until(lambda: "towns" in services.datasets.points().names)
    table = services.datasets.table(services.datasets.named("towns").id)
    assert (table.class_name, table.label_counts.tolist()) == ("siège", [7, 2])


def test_the_pickers_show_what_applies_and_are_not_cut(visit):
    user = visit("/data", size=(1280, 720))
    preview = user.page.locator("#upload-preview")
    wide = pd.DataFrame(np.random.default_rng(0).integers(9, size=(30, 10))).add_prefix("v")
    wide = wide.assign(name=[f"p{row}" for row in range(30)], site="north", kind=["ok", "bad", "N/A"] * 10)
    user.upload(("people.csv", wide.to_csv(index=False).encode()))
    expect(preview.locator(".notice.bad")).to_contain_text("In 10 of 30 rows the class 'kind' is 'N/A'")
    user.choose("N/A as the class is", "A class")
    expect(preview).to_contain_text("30 rows, 10 attributes, 3 classes")
    pickers = preview.locator("th [role=combobox]")
    assert pickers.evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)") == [0] * 12
    expect(user.field("site")).to_be_disabled()
    user.choose("name", "Labels")
    expect(preview).to_contain_text("11 attributes")
    user.choose("name", "Numbers")
    expect(preview).to_contain_text("has no numbers")
    expect(user.field("name")).to_have_value("Left out")

    user.upload(("export.csv", b"<!DOCTYPE html>\n<p>Please, sign in.</p>\n"))
    expect(preview).to_contain_text("The file is a web page")
    expect(preview.get_by_role("combobox")).to_have_count(0)


def test_names_stay_text_and_repeated_or_oversized_files_get_a_message(user, preview, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    file = f"{name}.csv", f"{name},class\n1,<b>a</b>\n2,=1+1\n3,=1+1\n".encode()
    user.upload(file)
    expect(preview.locator("td").nth(1)).to_have_text("<b>a</b>")
    user.press("Add to the map")
    expect(user.page.locator("#added-datasets").get_by_role("link").first).to_have_text(name)
    assert user.page.locator("img[src=x]").count() == 0
    user.upload(file)
    expect(preview).to_contain_text(f"on the map already, as {name}")

    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(51 * 2**20)
    user.upload(tmp_path / "large.csv")
    expect(user.message).to_contain_text("large.csv is larger than 50 MB")


def test_a_failed_add_can_be_tried_again_and_a_tie_names_all_winners(user, preview, services):
    with services.database.write() as connection:  # No worker claims a parent while it has a child queued.
        parts = [({}, None)] * (jobs.MAX_QUEUED - 1)
        full = jobs.submit_batch(connection, ("sweep", {}), "sweep-part", parts, Priority.LOWEST)
        connection.exec_driver_sql(f"UPDATE job SET parent = jid WHERE parent = {full} OR jid = {full}")
    user.upload(
        (
            "easy.csv",
            "\n".join(["x,class", *(f"{row + 100 * (row % 2)},{row % 2}" for row in range(40))]).encode(),
        )
    )
    user.press("Add to the map")
    expect(user.message).to_contain_text("easy.csv was not added. The queue is full")
    with services.database.write() as connection:
        connection.exec_driver_sql(f"DELETE FROM job WHERE jid >= {full}")
    user.press("Add to the map")
    expect(user.message).to_be_empty()
    wait_until(lambda: "easy" in services.datasets.points().names)
    added = user.page.locator("#added-datasets")
    expect(added).to_contain_text("Lowest error")
    expect(added).to_contain_text("0.000 by NB, LDA, ")


def test_a_waiting_upload_says_what_it_waits_for(visit, tmp_path):
    with Server(tmp_path, workers=0) as idle:
        user = visit("/data", at=idle)
        user.upload(INPUTS / "clean.csv")
        user.press("Add to the map")
        expect(user.page.locator("#upload-jobs")).to_contain_text(re.compile("Queued.*worker"))
        user.page.close()


def test_any_column_of_a_wide_table_and_any_sheet_can_be_chosen(user, preview):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 400))).add_prefix("v")
    wide.insert(350, "kind", ["a", "b", "c"] * 10)
    user.upload(("wide.csv", wide.assign(last=["x", "y"] * 15).to_csv(index=False).encode()))
    user.choose("Class column", "kind", typed=True)
    expect(preview).to_contain_text("3 classes")

    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.read_csv(INPUTS / "clean.csv").to_excel(writer, sheet_name="Data", index=False)
        pd.DataFrame([["Only a title"]]).to_excel(writer, sheet_name="Notes", index=False, header=False)
    user.upload(("book.xlsx", book.getvalue()))
    user.choose("Sheet", "Notes")
    expect(preview.locator(".notice.bad")).to_be_visible()
    user.choose("Sheet", "Data")
    expect(preview).to_contain_text("30 rows")
