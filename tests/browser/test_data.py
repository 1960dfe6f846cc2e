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
from tests.needs import RUNNABLE
from tests.processes import wait_until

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
    expect(user.panel.locator(".ranking tr")).to_have_count(len(RUNNABLE) + 1)
    record = services.datasets.named("semicolons-cp1252")
    assert (record.attributes, record.classes) == (2, 3)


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
    expect(added).to_contain_text("Lowest weighted error")
    expect(added).to_contain_text("0.000 by NB, LDA, ")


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
