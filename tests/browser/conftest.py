import re
import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from isgen.services import open_services
from isgen.services.spaces.published import URL_VARIABLE
from isgen.workers.app import waker
from tests.browser.driver import PATIENCE_MS, QUIET_BROWSER, MapPage, Server
from tests.needs import missing_program
from tests.processes import wait_until


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or missing_program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET_BROWSER, "--disable-gpu"])


@pytest.fixture(scope="package")
def published_file(tmp_path_factory):
    """Servers download the published table from a local host, which has it while this file exists."""
    folder = tmp_path_factory.mktemp("published")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with HTTPServer(("127.0.0.1", 0), handler) as host, pytest.MonkeyPatch.context() as patch:
        patch.setenv(URL_VARIABLE, f"http://127.0.0.1:{host.server_port}/table.csv")
        Thread(target=host.serve_forever, daemon=True).start()
        yield folder / "table.csv"
        host.shutdown()


@pytest.fixture(scope="package")
def server(browser, published_file, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served"), workers=2) as running:
        yield running


@pytest.fixture
def services(server):
    """The server's database, as a shell would see it. Every test leaves no job and no fitted space."""
    opened = open_services(server.settings, wake=waker(server.settings))
    yield opened

    def listed():
        return [*opened.generator.jobs(), *opened.gaps.batches()]

    for job in opened.jobs.every():
        if job.active:
            opened.jobs.cancel(job.id)
    for space in opened.spaces.list()[1:]:
        opened.spaces.remove(space.name)
    wait_until(lambda: not any(job.active for job in listed()))
    for job in listed():
        opened.jobs.dismiss(job.id)
    opened.close()


@pytest.fixture
def complaints():
    """Console errors and outside requests. A test fails if any are left at its end."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, complaints):
    contexts = []

    def open_page(server, **options):
        def refuse(route):
            complaints.append(f"outside request: {route.request.url}")
            route.abort()

        context = browser.new_context(**{"viewport": {"width": 1366, "height": 800}, **options})
        contexts.append(context)
        context.route(re.compile(f"^(?!{re.escape(server.url)}/)"), refuse)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        return MapPage(page, server.url)

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def user(visit, server, services):
    opened = visit(server)
    opened.wait_for_workers()
    return opened
