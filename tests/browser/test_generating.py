import json
import math
import re
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from isgen.generator import Request
from tests.browser.driver import PLOT, Server

pytestmark = pytest.mark.usefixtures("quick_algorithms")

OUT_OF_REACH = (9, 9)


def measured_download(user, card, folder):
    with user.page.expect_download() as started:
        card.get_by_role("link", name="Download CSV").click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    command = [sys.executable, "-m", "isgen", "measure", str(path), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("zoomed", [False, True])
def test_a_click_gives_a_file_that_lands_there(user, services, tmp_path, zoomed):
    if zoomed:
        user.zoom_in((0.3, 0.2))
    view = user.view()
    clicked = user.click_empty((0.6, 0.4) if zoomed else (-0.4, -0.3))
    expect(user.cards).to_have_attribute("data-status", "reached")

    [job] = services.generator.jobs()
    measured = measured_download(user, user.cards, tmp_path)
    assert job.target == pytest.approx(clicked, abs=6e-4)
    assert np.mean(np.subtract(measured["z"], job.target) ** 2) < 0.001
    assert measured["z"] == pytest.approx(services.datasets.get(job.dataset_id).z, abs=1e-9)
    expect(user.cards).to_contain_text("At ({:z.2f}, {:z.2f})".format(*measured["z"]).replace("-", "−"))
    user.page.wait_for_function(
        f"id => {PLOT}.data.some(t => t.customdata?.includes(id))", arg=job.dataset_id
    )
    assert user.view() == pytest.approx(view)
    expect(user.page.locator(".hint")).to_be_hidden()


def test_progress_is_live_survives_a_reload_and_can_be_cancelled(user, services):
    left, _, bottom, _ = user.view()
    user.page.fill("#setting-rows", "2000")
    # Unlike the default method, the paper's does not give up on a spot that is far out of reach.
    user.page.locator("#setting-method").get_by_text("Paper").click()
    clicked = user.click_empty((left + 0.1, bottom + 0.1))
    expect(user.cards).to_contain_text("from the target")
    user.page.reload()
    user.wait_for_map()

    expect(user.page.locator("#setting-rows")).to_have_value("2000")
    expect(user.cards.locator(".curve")).to_be_visible()
    expect(user.page.locator("#instance-map .legend")).to_contain_text("Best so far")
    user.wait_for_trace("targets", "trace.x.length")
    assert user.points("targets") == [pytest.approx(clicked, abs=6e-4)]

    # A press that spans a redraw of the list must keep its focus and still count.
    cancel = user.cards.get_by_role("button", name="Cancel").element_handle()
    cancel.hover()
    user.page.mouse.down()
    with user.page.expect_response(lambda response: '"redraw"' in (response.request.post_data or "")):
        user.page.evaluate("dash_clientside.set_props('jobs-version', {data: 'redraw'})")
    user.page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    assert cancel.evaluate("button => button === document.activeElement")
    user.page.mouse.up()
    expect(user.cards).to_have_attribute("data-status", "cancelled")
    assert services.generator.jobs()[0].dataset_id is None
    user.cards.get_by_role("button", name="Remove from this list").click()
    expect(user.cards).to_have_count(0)


def test_quick_clicks_give_one_job_each(user, services):
    user.zoom_in((0, 0))
    view = user.view()
    pixels = [user.empty_pixel(z) for z in [(-0.5, 0.5), (0.5, 0.1), (0, -0.4), (-0.6, -0.1)]]
    for pixel in pixels:
        user.page.mouse.click(*pixel)
    expect(user.page.locator("#jobs a[href$='.csv']")).to_have_count(4)
    targets = sorted(job.target for job in services.generator.jobs())
    assert np.array(targets) == pytest.approx(np.array(sorted(map(user.position, pixels))), abs=6e-4)
    assert user.view() == pytest.approx(view)


def test_other_gestures_start_no_job(user, services):
    mouse, home = user.page.mouse, user.view()
    user.zoom_in((0, 0))
    mouse.dblclick(*user.empty_pixel((0.5, 0.5)))
    user.page.wait_for_function(f"{PLOT}.layout.xaxis.autorange === true")
    assert user.view() == pytest.approx(home)
    mouse.click(*user.empty_pixel((1, -1)), button="right")
    x, y = user.empty_pixel((-1, 1))
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 90, y + 40, steps=4)
    mouse.up()
    user.page.locator("#instance-map .legendtoggle").first.click(force=True)
    user.page.locator("#instance-map .modebar-btn[data-title='Zoom in']").click()
    assert user.view() != pytest.approx(home)

    # Any stray job would be in the list ahead of this one, which also proves the coordinates after a pan.
    clicked = user.click_empty((0.2, 0.2))
    expect(user.cards.first).to_have_attribute("data-status", "reached")
    assert [job.target for job in services.generator.jobs()] == [pytest.approx(clicked, abs=6e-4)]


def test_a_miss_is_shown_as_a_miss(user, services):
    view = user.view()
    services.generator.submit(Request.of(target=OUT_OF_REACH, rows=60, max_evals=60, seed=0))
    expect(user.cards).to_have_attribute("data-status", "missed, not sound")
    distance = math.dist(services.generator.jobs()[0].best.z, OUT_OF_REACH)
    expect(user.cards.locator(".notice").first).to_contain_text(f"{distance:.2f}")
    expect(user.cards.get_by_role("link", name="Download CSV")).to_be_visible()
    expect(user.page.locator("#instance-map .legend")).to_contain_text("Missed")
    assert user.view() == pytest.approx(view)


def test_impossible_settings_get_a_message(user, services):
    alert = user.page.locator("#refusal")
    user.type_target("north", 0)
    expect(alert).to_have_text("The target's z1 must be a number, not 'north'.")
    user.type_target(0, 0, rows=10, classes=20)
    expect(alert).to_contain_text("20 classes are too many for 10 rows")
    user.page.fill("#setting-rows", "many")
    user.click_empty((0, 0))
    expect(alert).to_contain_text("Rows must be a whole number")
    user.page.wait_for_function(f"{PLOT}.data.find(trace => trace.uid === 'targets').x.length === 0")
    assert services.generator.jobs() == []
    user.page.get_by_role("button", name="Reset").click()
    expect(user.page.locator("#setting-classes")).to_have_value("")
    expect(alert).to_be_hidden()


def test_a_typed_target_obeys_the_settings_and_its_dataset_can_be_deleted(user, server, services):
    user.page.get_by_text("Equal", exact=True).click()
    user.type_target(0.1, 0.5, rows=120, continuous=3, categorical=2, classes=3, seed=7)
    user.cards.get_by_role("link", name="Details").click()
    record = services.datasets.get(services.generator.jobs()[0].dataset_id)
    assert (record.class_counts, record.attributes, record.categorical) == ((40, 40, 40), 5, 2)
    expect(user.page.locator("#preview .point")).to_have_count(120)
    expect(user.page.get_by_role("row", name="Position z2")).to_contain_text("0.500")

    user.page.get_by_role("button", name="Delete", exact=True).click()
    user.page.get_by_role("button", name="Keep it").click()
    expect(user.page.get_by_role("dialog")).to_be_hidden()
    assert record.id in services.datasets.points().ids
    user.page.get_by_role("button", name="Delete", exact=True).click()
    user.page.get_by_role("button", name="Delete for good").click()
    expect(user.page.locator("#dataset")).to_contain_text("may have been deleted")
    user.page.wait_for_function(f"id => !{PLOT}.data.some(t => t.customdata?.includes(id))", arg=record.id)
    assert user.page.request.get(f"{server.url}/datasets/{record.id}.csv").status == 404


def test_jobs_wait_for_workers_and_datasets_outlive_a_restart(visit, seeded_sqlite, complaints):
    with Server(seeded_sqlite, workers=0) as server:
        user = visit(at=server)
        expect(user.page.locator("#workers-notice")).to_contain_text("No worker is running")
        user.click_empty((0, 0))
        expect(user.cards).to_have_attribute("data-status", "queued")

        server.stop()
        expect(user.page.locator("#offline")).to_be_visible()
        server.workers = 1
        server.start()
        user.wait_for_workers()
        expect(user.cards).to_have_attribute("data-status", "reached")
        link = user.cards.get_by_role("link", name="Download CSV")
        content = user.page.request.get(server.url + link.get_attribute("href")).body()

        user.page.goto("about:blank")
        server.stop()
        server.workers = 0
        server.start()
        user = visit(at=server)
        assert len(user.points("diamond")) == 1
        user.page.mouse.click(*user.pixel(user.points("diamond")[0]))
        link = user.page.locator("#dataset").get_by_role("link", name="Download CSV")
        assert user.page.request.get(server.url + link.get_attribute("href")).body() == content
        user.page.close()
    complaints[:] = [
        complaint for complaint in complaints if not re.search("net::ERR_|did not respond", complaint)
    ]
