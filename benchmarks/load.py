"""The dashboard under load, in Chromium: ``python -m benchmarks.load [idle] [crowd] [large]``."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.filler import add_datasets
from isgen.generator import Request
from isgen.services import open_services
from isgen.settings import Settings
from isgen.workers.app import waker
from tests.browser.driver import QUIET_BROWSER, Server, User

PAGES, JOBS, DATASETS, IDLE_SECONDS = 20, 200, 20_000, 20
PATIENCE_MS = 300_000


def idle(browser: Browser, settings: Settings) -> None:
    with Server(settings, workers=1) as server:
        user = User(browser.new_page(), server.url)
        user.wait_for_workers()
        user.page.wait_for_timeout(5000)
        sent = []
        user.page.on("requestfinished", lambda request: sent.append(request))
        user.page.wait_for_timeout(IDLE_SECONDS * 1000)
        size = sum(sum(request.sizes().values()) for request in list(sent))
        user.page.close()
    print(f"idle: {len(sent) / IDLE_SECONDS:.2f} requests and {size / IDLE_SECONDS:.0f} bytes a second")


def crowd(browser: Browser, settings: Settings) -> None:
    problems: list[str] = []
    with Server(settings, workers=2) as server, open_services(settings, wake=waker(settings)) as services:
        pages = [watched(browser, server, problems) for _ in range(PAGES)]
        started, rng = time.perf_counter(), np.random.default_rng()
        waiting = [services.generator.submit(Request.of(target=z)) for z in rng.uniform(-1, 1, (JOBS, 2))]
        while any(services.jobs.get(job_id).active for job_id in waiting[-5:]):
            pages[0].wait_for_timeout(500)
        states = [(job.state, job.attempts) for job in map(services.jobs.get, waiting)]
        seconds = time.perf_counter() - started
        for page in pages:
            page.close()
    print(f"{PAGES} pages, {JOBS} jobs: {states.count(('done', 1))} done at once, in {seconds:.0f} s")
    print(f"{len(problems)} errors or refusals in the pages", *sorted(set(problems)), sep="\n")


def watched(browser: Browser, server: Server, problems: list[str]) -> Page:
    page = browser.new_page()
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("requestfailed", lambda request: problems.append(f"{request.url}: {request.failure}"))
    User(page, server.url)
    return page


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{DATASETS:,} datasets, {what}: {time.perf_counter() - started:.1f} s", flush=True)


def large(browser: Browser, settings: Settings) -> None:
    with open_services(settings) as services:
        add_datasets(services, DATASETS)
    expect.set_options(timeout=PATIENCE_MS)
    with Server(settings, workers=1) as server:
        page = browser.new_page(viewport={"width": 1366, "height": 800})
        for what in ("first visit", "reload"):
            with timed(what):
                user = User(page, server.url)
            user.wait_for_workers()
            page.wait_for_timeout(5000)
        with timed("another colouring"):
            user.colour_by("Classes")
        with timed("three steps of zoom, with 0.4 s of waiting"):
            user.zoom_in((0, 0))
        with timed("opening a dataset"):
            user.find("iris")
        user.open_tab("Generate")
        with timed("from a typed target to its download"):
            user.type_target(0.5, 0.5)
            page.wait_for_function("document.querySelector('#jobs a[download]')")
        page.close()


def main(*parts: str) -> None:
    every = {part.__name__: part for part in (idle, crowd, large)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        for name in parts or every:
            with TemporaryDirectory() as home:
                every[name](browser, Settings(Path(home)))


if __name__ == "__main__":
    main(*sys.argv[1:])
