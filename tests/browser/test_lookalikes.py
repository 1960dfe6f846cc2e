from playwright.sync_api import expect


def test_a_dataset_is_made_harder_and_set_beside_its_original(visit, quick_algorithms):
    user = visit("/?dataset=wine")
    page = user.page
    user.press("Make it harder")
    page.get_by_label("Rise in balanced error").fill("much")
    user.press("Start")
    expect(page.locator("#harder-refusal")).to_contain_text("number")
    page.get_by_label("Rise in balanced error").fill("0.1")
    user.press("Start")
    user.press("Details")

    expect(user.panel).to_contain_text("A look-alike of wine.")
    expect(user.panel.locator(".likeness .histogram")).to_have_count(14)
    user.panel.get_by_role("link", name="wine", exact=True).click()
    expect(user.panel.locator("h2")).to_have_text("wine")
    expect(user.panel.get_by_role("link", name="wine-harder")).to_be_visible()
