"""The address holds the view: a link, a reload, a second tab and Back all give it."""

import re

import pytest
from playwright.sync_api import expect

from isgen.settings import Settings
from tests.browser.driver import PLOT, Server, User

HOLD_A_REDRAW = """output => {
    const send = fetch;
    fetch = async (url, request) => {
        const response = await send(url, request);
        if (!request?.body?.includes(`"output":"${output}.children"`)) return response;
        fetch = send;
        const answer = await response.json();
        await new Promise((resolve) => { window.release = resolve; });
        return Object.assign(response, { json: async () => answer });
    };
}"""


def test_the_map_follows_its_address_and_its_history(visit, services):
    user = visit("/?colour=qda&footprint=RandF&footprint=J48:best&metric=error&threshold=0.3&dataset=wine")
    page = user.page
    expect(user.colour_title).to_contain_text("QDA, plain error")
    expect(user.legend).to_contain_text(re.compile("RandF is good.*J48 is best"))
    expect(user.panel.locator("h2")).to_have_text("wine")
    expect(user.panel).to_be_visible()

    user.zoom_in((0, 0))
    view = user.view()
    user.colour_by("Boundary length (N1)")
    user.find("iris")
    assert user.view() == pytest.approx(view, abs=1e-5)
    assert (user.query["colour"], user.query["dataset"]) == (
        ["n1"],
        [str(services.datasets.named("iris").id)],
    )

    other = visit(f"/?{page.url.partition('?')[2]}")
    expect(other.colour_title).to_contain_text("N1")
    expect(other.panel.locator("h2")).to_have_text("iris")
    assert other.view() == pytest.approx(view, abs=1e-5)
    other.page.close()

    page.go_back()
    expect(user.panel.locator("h2")).to_have_text("wine")
    page.go_back()
    expect(user.colour_title).to_contain_text("QDA")
    expect(user.field("Algorithm to colour by")).to_have_value("QDA")
    page.go_forward()
    expect(user.field("Colour by")).to_have_value("Boundary length (N1)")

    user.go("Algorithms")
    expect(page.locator("#footprint-maps")).to_contain_text(re.compile("at most 0.3,.*plain error"))
    user.choose("Metric", "Balanced error")
    user.go("Map")
    expect(user.colour_title).to_contain_text("N1")
    assert user.query["metric"] == ["balanced_error"]
    assert user.view() == pytest.approx(view, abs=1e-5)


def test_the_other_pages_follow_theirs(visit):
    user = visit("/algorithms?kind=best&rule=relative")
    page = user.page
    expect(page.locator("#footprint-maps h2")).to_have_text("Where each algorithm is best")
    page.get_by_text("Where good").first.click()
    expect(page.locator("#footprint-maps")).to_contain_text("20% above the best")

    user.go("Experiments")
    user.press("One against another")
    user.choose("Against", "NB")
    expect(page.locator("#finding")).to_contain_text("NB wins")
    page.reload()
    expect(page.locator("#finding")).to_contain_text("NB wins")
    page.go_back()
    expect(page.locator("#finding")).to_contain_text("OneR wins")
    expect(user.field("Against")).to_have_value("OneR")
    page.go_back()
    page.go_back()
    expect(page.locator("#footprint-maps")).to_contain_text("20% above the best")
    page.go_back()
    expect(page.locator("#footprint-maps h2")).to_have_text("Where each algorithm is best")


def test_what_an_address_cannot_have_is_named(visit):
    user = visit("/nowhere")
    user.page.get_by_role("link", name="Open the map").press("Enter")
    user.wait_for_map()
    user = visit("/?space=gone&colour=<b>x&threshold=nan&zoom=a&dataset=0&lasso=1")
    expect(user.message).to_contain_text("space=gone, threshold=nan, colour=<b>x")
    expect(user.colour_title).to_contain_text("Observations")
    expect(user.panel).to_contain_text("This dataset is not here")


def test_the_map_names_its_axes_and_shows_arrows_on_request(user):
    expect(user.page.locator("#instance-map .xtitle")).to_contain_text("z1: higher boundary length")
    expect(user.page.locator("#instance-map .ytitle")).to_contain_text("z2: higher class entropy")
    arrows = user.page.locator("#instance-map .annotation-arrow-g")
    expect(arrows).to_have_count(0)
    user.open_tab("Layers")
    user.page.get_by_role("switch", name="Show the features' directions").check()
    expect(arrows).to_have_count(10)
    assert user.page.evaluate(f"{PLOT}.layout.annotations.find(a => a.text === 'boundary length').x") > 1


def test_everything_works_under_a_prefix_and_behind_a_token(context, visit, seeded_sqlite, complaints):
    settings = Settings(seeded_sqlite.home, token="sesame", url_prefix="/user/ada@lab/isgen")
    with Server(settings, workers=0) as server:
        user, asked = visit("/algorithms?kind=best", at=server), []
        user.page.on("request", lambda request: asked.append(request.url))
        user.page.get_by_label("Access token").fill("sesame")
        user.page.keyboard.press("Enter")
        expect(user.page.locator("#footprint-maps h2")).to_have_text("Where each algorithm is best")
        assert [cookie["path"] for cookie in context.cookies()] == [settings.url_prefix]
        user.go("Your data")
        user.upload(("a.csv", b"x,class\n1,a\n2,b\n3,a\n4,b\n"))
        expect(user.page.locator("#upload-preview")).to_contain_text("4 rows")
        user = User(user.page, server.url)
        user.find("iris")
        assert user.saved(user.panel.get_by_role("link", name="Download CSV")).count(b"\n") == 151
        assert [url for url in asked if url.startswith("http") and not url.startswith(server.url)] == []
        user.page.close()
    complaints[:] = [complaint for complaint in complaints if "401" not in complaint]


def test_a_choice_outlasts_a_redraw_that_arrives_with_it(visit):
    user = visit("/?tab=layers")
    page = user.page

    def choose_during_a_redraw(redrawn, control, choice):
        page.evaluate(HOLD_A_REDRAW, redrawn)
        page.evaluate(f"isgen.change({{threshold: 0.{page.evaluate('history.length')}}})")
        page.wait_for_function("Boolean(window.release)")
        if control:
            control.click()
        choice.evaluate("choice => { choice.click(); setTimeout(release); window.release = null; }")

    arrows = page.get_by_label("Show the features' directions")
    expect(arrows).not_to_be_checked()
    choose_during_a_redraw("layers", None, arrows)
    choose_during_a_redraw("layers", user.field("Footprints"), page.get_by_role("option", name="KNN is good"))
    expect(user.legend).to_contain_text("KNN is good")
    page.keyboard.press("Escape")
    choose_during_a_redraw(
        "toolbar", user.field("Colour by"), page.get_by_role("option", name="Classes", exact=True)
    )
    expect(user.colour_title).to_contain_text("Classes")
    expect(user.field("Colour by")).to_have_value("Classes")
    expect(arrows).to_be_checked()
    page.go_back()
    expect(user.field("Colour by")).to_have_value("Observations")


def test_a_step_of_the_slider_outlasts_a_redraw_that_arrives_with_it(visit):
    user = visit("/?tab=layers")
    slider = user.page.get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuenow", "0.2")
    user.page.evaluate(HOLD_A_REDRAW, "layers")
    user.page.get_by_role("switch", name="Count flawed").first.check(force=True)
    user.page.wait_for_function("Boolean(window.release)")
    slider.evaluate(
        """slider => {
            slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
            release();
        }"""
    )
    expect(user.page.locator(".slider output")).to_have_text("0.21")
    assert user.query == {"tab": ["layers"], "flawed": ["true"], "threshold": ["0.21"]}


def test_a_press_outlasts_a_redraw_that_arrives_with_it(visit, published_file):
    published_file.unlink(missing_ok=True)
    user = visit("/?tab=layers")
    user.wait_for_workers()
    button = user.page.get_by_role("button", name="Fetch the published table")
    expect(button).to_be_visible()
    user.page.evaluate(HOLD_A_REDRAW, "layers")
    user.page.evaluate("isgen.change({threshold: 0.3})")
    user.page.wait_for_function("Boolean(window.release)")
    button.evaluate("button => { button.click(); release(); }")
    expect(user.message).to_contain_text("Cannot download")


def test_the_slider_moves_with_the_pointer_and_a_drag_is_one_step_back(visit):
    user = visit("/?tab=layers")
    page, slider = user.page, user.page.get_by_role("slider")
    user.wait_for_workers()
    slider.hover()
    track = page.locator(".slider .mantine-Slider-trackContainer").bounding_box()
    page.mouse.down()
    for share, value in ((0.5, "0.3"), (1, "0.6")):
        page.mouse.move(track["x"] + share * track["width"], track["y"])
        expect(slider).to_have_attribute("aria-valuenow", value)
    page.mouse.up()
    expect(page.locator(".slider output")).to_have_text("0.6")
    page.go_back()
    expect(slider).to_have_attribute("aria-valuenow", "0.2")
