from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from isgen.services import open_services
from isgen.services.spaces.published import URL_VARIABLE
from isgen.store.experiments import on_the_map
from isgen.workers.app import waker
from tests.browser.driver import PATIENCE_MS, QUIET_BROWSER, Server, User
from tests.needs import SLOW_LEARNERS, chromium
from tests.processes import wait_until


@pytest.fixture(scope="package")
def context(tmp_path_factory):
    """One profile on disk for all tests, whose cache spares each of them compiling megabytes of script."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Fewer collections of garbage, on one thread, leave more of the two cores to the server.
        scripts = "--js-flags=--single-threaded-gc --min-semi-space-size=64"
        profile, flags = tmp_path_factory.mktemp("profile"), [*QUIET_BROWSER, "--disable-gpu", scripts]
        yield playwright.chromium.launch_persistent_context(profile, executable_path=chromium(), args=flags)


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
def server(context, published_file, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served"), workers=2) as running:
        yield running


@pytest.fixture
def services(server):
    """The server's database, as a shell would see it. Every test leaves no job and no fitted space."""
    opened = open_services(server.settings, wake=waker(server.settings))
    yield opened

    def sweeps():
        return [sweep.job for sweep in opened.sweeps.recent()]

    def listed():
        return [*opened.generator.jobs(), *opened.gaps.batches(), *opened.series.recent(), *sweeps()]

    for job in opened.jobs.every():
        if job.active:
            opened.jobs.cancel(job.id)
    for space in opened.spaces.list()[2:]:
        opened.spaces.remove(space.name)
    if opened.spaces.has_published():
        opened.spaces.remove("published")
    wait_until(lambda: not any(job.active for job in listed()))
    for job in listed():
        opened.jobs.dismiss(job.id)
    opened.close()


@pytest.fixture
def quick_algorithms(services):
    """Takes the slowest learners off the map, so that new datasets are evaluated in a second or two."""
    for name in SLOW_LEARNERS:
        services.map_choices.hide(name)
    yield
    with services.database.write() as connection:
        for name in SLOW_LEARNERS:
            on_the_map.choose(connection, name, shown=True)


@pytest.fixture
def complaints():
    """Console errors and outside requests. A test fails if any are left at its end."""
    found = []
    yield found
    assert not found, "\n".join(found)


@pytest.fixture
def visit(context, server, services, complaints):
    """Opens an address in a new tab."""

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            complaints.append(f"outside request: {request.url}")

    def open_tab(address="/", *, at=server, size=(1366, 800), scheme="light"):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=scheme)
        page.add_init_script("if (location.host) sessionStorage.begun ??= String(localStorage.clear())")
        page.on("request", watch)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(f"{error}\n{error.stack}"))
        return User(page, at.url + address)

    yield open_tab
    for page in context.pages[1:]:
        page.close()
    context.clear_cookies()


@pytest.fixture
def user(visit):
    opened = visit()
    opened.wait_for_workers()
    return opened
