import io
from zipfile import ZipFile

import pandas as pd
from playwright.sync_api import expect


def test_a_weakness_is_found_from_the_page_and_published_with_ticked_datasets(visit, quick_algorithms):
    user = visit("/algorithms?report=LDA")
    page = user.page
    user.press("Find its weaknesses")
    expect(page.locator("#weakness-searches")).to_contain_text("found so far")
    expect(page.locator(".finding").first).to_contain_text("the gap falls from")
    expect(page.locator(".finding").first).to_contain_text("real datasets have this trait")
    user.press("Cancel")
    expect(page.locator("#weakness-searches")).to_contain_text("found, and kept")
    user.press("Dismiss")

    user.press("Make a suite of these")
    page.get_by_text("The corpus", exact=True).click()
    page.get_by_role("checkbox", name="iris", exact=True).check()
    page.get_by_label("Author").fill("Our lab")
    expect(page.locator("#suite-status h2")).to_contain_text("datasets chosen")
    suite = ZipFile(io.BytesIO(user.saved(page.get_by_role("button", name="Download ZIP"))))
    names = pd.read_csv(suite.open("manifest.csv")).name.tolist()
    assert (names[0].startswith("LDA-weakness-"), names[-1]) == (True, "iris")
    assert b"Our lab" in suite.read("CITATION.cff")


def test_a_lasso_chooses_a_suites_datasets(visit, services):
    z1, z2 = services.datasets.named("iris").z
    corners = [z1 - 1e-3, z2 - 1e-3, z1 + 1e-3, z2 - 1e-3, z1, z2 + 1e-3]
    user = visit(f"/?aim=gaps&lasso={','.join(map(str, corners))}")
    user.press("make a suite of the 1 dataset in the lasso")
    expect(user.page.locator("#suite-status h2")).to_have_text("1 dataset chosen")
    assert user.query["dataset"] == ["iris"]
