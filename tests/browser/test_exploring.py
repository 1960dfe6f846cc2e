import pytest
from playwright.sync_api import expect

from isgen.generator import Request
from isgen.plots import DARK, LIGHT
from tests.browser.driver import PLOT


def test_a_known_dataset_is_named_opened_and_imitated(user, services):
    iris = services.datasets.named("iris")
    user.zoom_in(iris.z)
    x, y = user.pixel(iris.z)
    user.page.mouse.move(x, y, steps=2)
    expect(user.page.locator("#instance-map .hovertext")).to_contain_text("iris")
    user.page.mouse.click(x, y)
    panel = user.page.locator("#dataset")
    expect(panel.locator("h2")).to_contain_text("iris")
    expect(panel.locator("#preview .point")).to_have_count(150)
    expect(panel.get_by_role("button", name="Delete")).to_have_count(0)
    assert services.generator.jobs() == []

    panel.get_by_role("button", name="Make one like this").click()
    user.page.get_by_role("menuitem", name="At the same position").click()
    expect(user.cards.get_by_role("link", name="Download CSV")).to_be_visible()
    expect(user.cards).to_contain_text("The position of iris")
    assert services.generator.jobs()[0].target == pytest.approx(iris.z, abs=0.05)
    user.cards.get_by_role("link", name="Details").click()
    expect(panel).to_contain_text("The model is iris")
    expect(panel.get_by_role("row", name="Boundary length")).to_contain_text(f"{iris.features['n1']:.3f}")


def test_the_first_way_to_imitate_is_a_lookalike_and_an_unsound_one_says_why(user, services):
    user.page.fill("#setting-rows", "60")
    user.find("iris")
    user.panel.get_by_role("button", name="Make one like this").click()
    expect(user.page.get_by_role("menuitem").first).to_contain_text("A look-alike")
    user.page.get_by_role("menuitem", name="settings").click()
    expect(user.page.get_by_role("dialog")).to_contain_text("from the Generate tab: rows 60.")
    user.press("A look-alike, with the same columns", within=user.page.get_by_role("dialog"))
    expect(user.cards).to_have_attribute("data-status", "made, not sound")
    expect(user.cards).to_contain_text("Look-alike of iris")
    expect(user.cards.locator(".notice")).to_contain_text("Not a sound table. It has only 60 rows")
    made, iris = services.generator.jobs()[0].dataset_id, services.datasets.named("iris").id
    assert services.datasets.table(made).attributes == services.datasets.table(iris).attributes
    user.cards.get_by_role("link", name="Details").click()
    expect(user.panel.locator(".title .badge.warn")).to_have_text("Made, not sound")
    expect(user.panel).to_contain_text("Not a sound table")
    expect(user.panel).to_contain_text("look-alike of iris")


def test_datasets_without_a_target_have_their_cards_and_panels(user, services):
    for aim, title, shown in [
        ({"features": {"n1": 0.321}}, "Features", "aimed at 1 feature"),
        ({"label_noise": 0.1}, "Challenges", "Challenges: label noise 0.1"),
    ]:
        services.generator.submit(Request.of(**aim, rows=120, seed=0))
        user.page.get_by_role("tab", name="Generate").click()
        expect(user.cards.first).to_contain_text(title)
        user.cards.first.get_by_role("link", name="Details").click()
        expect(user.panel).to_contain_text(shown)


def test_a_dark_tablet_gets_equal_scales_and_a_working_switch(visit):
    user = visit(scheme="dark", size=(820, 1100))
    background = f"colour => {PLOT}.layout.plot_bgcolor === colour"
    user.page.wait_for_function(background, arg=DARK.background)
    (left, right, bottom, top), area = user.view(), user.area()
    assert (right - left) / area["width"] == pytest.approx((top - bottom) / area["height"], rel=0.01)
    assert user.page.evaluate("document.documentElement.scrollWidth") == 820
    user.page.emulate_media(color_scheme="light")
    user.page.wait_for_function(background, arg=LIGHT.background)
    user.page.get_by_label("Switch between light and dark").click()
    user.page.wait_for_function(background, arg=DARK.background)


def test_an_idle_page_only_takes_the_pulse(user):
    def is_pulse(request):
        return (request.post_data_json or {}).get("output") == "seen.data"

    for _ in range(2):
        user.page.wait_for_event("requestfinished", is_pulse)
    assert is_pulse(user.page.wait_for_event("request"))
    assert is_pulse(user.page.wait_for_event("request"))
