"""Pages with many datasets, in Chromium and beside the first release: ``python -m benchmarks.crowd``."""

import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.release import HEADER, RELEASE, ROOT, SITES, isgen, python, report, using
from tests.browser.driver import PATIENCE_MS, QUIET_BROWSER, Server, User

STUDIED, MAPPED = (1000, 10_000), 20_000
TARGETS = ((0.5, 0.5), (-0.5, 0.5), (0, 0), (0.5, -0.5), (-0.5, -0.5))
PAUSE_MS = 3000
"""Between a point and the next target, so that later points meet the work that earlier ones have caused."""

_FILL = """
from isgen.services import open_services
from isgen.settings import Settings
with open_services(Settings.from_environment()) as services:
    add_datasets(services, {})
"""
_TRACES = "[...document.querySelectorAll('.js-plotly-plot')].flatMap(plot => plot._fullData ?? [])"
_MAPS_SHOWN = "document.querySelector('.small-map') && [...document.images].every(image => image.complete)"
_ALL_SHOWN = "document.querySelector('#footprint-scores tbody td') && document.querySelector('.tiles')"


def filler_of(version: str) -> str:
    """Each version is filled by its own code, which knows its tables."""
    if version != RELEASE:
        return (ROOT / "benchmarks/filler.py").read_text()
    return subprocess.check_output(["git", "show", f"{RELEASE}:benchmarks/filler.py"], cwd=ROOT, text=True)


@contextmanager
def serving(version: str, folder: Path, datasets: int, workers: int) -> Iterator[Server]:
    """A new server on a filled copy of the version's empty home."""
    place = folder / str(datasets)
    shutil.copytree(folder / version, place / version)
    with using(version, place):
        python("-c", filler_of(version) + _FILL.format(datasets))
        with Server(place / version, workers) as server:
            yield server


def painted(page: Page, condition: str) -> float:
    """The time of the first frame after the one in which the condition holds."""
    page.wait_for_function(condition, timeout=PATIENCE_MS)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.time()


def algorithms_page(page: Page, server: Server) -> dict[str, float]:
    """From another page's link, with nothing read or worked out before."""
    page.goto(f"{server.url}/nowhere")
    link = page.get_by_role("navigation").get_by_role("link", name="Algorithms")
    link.wait_for()
    started = time.time()
    link.click()
    return {
        "Algorithms page, the footprints": painted(page, _MAPS_SHOWN) - started,
        "Algorithms page, all of it": painted(page, _ALL_SHOWN) - started,
    }


def new_points(page: Page, server: Server) -> dict[str, float]:
    """From the moment at which a search stores its dataset."""
    user, waits = User(page, server.url), []
    user.wait_for_workers()
    with closing(sqlite3.connect(server.settings.folder() / "isgen.sqlite")) as database:
        for target in TARGETS:
            page.wait_for_timeout(PAUSE_MS)
            [(newest,)] = database.execute("SELECT max(did) FROM dataset")
            user.type_target(*target)
            shown = painted(page, f"{_TRACES}.some(trace => trace.customdata?.at(-1) > {newest})")
            [(stored,)] = database.execute("SELECT created_at FROM dataset WHERE did > ?", [newest])
            waits.append(shown - stored)
    return {
        f"a new point, median of {len(waits)}": median(waits),
        f"a new point, slowest of {len(waits)}": max(waits),
    }


def measure(browser: Browser, folder: Path, datasets: int) -> None:
    visit, workers = (new_points, 1) if datasets == MAPPED else (algorithms_page, 0)
    found = []
    for version in SITES:
        with (
            serving(version, folder, datasets, workers) as server,
            browser.new_page(viewport={"width": 1366, "height": 800}) as page,
        ):
            found.append(visit(page, server))
    for wait in found[0]:
        report(f"{datasets:,} datasets: {wait}", *(seconds[wait] for seconds in found))


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        with using(RELEASE, Path(folder)):
            isgen("datasets", "list")
        with using("today", Path(folder)):
            isgen("corpus", "load")  # Or else each server would load the sweeps while it is being timed.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        print(HEADER)
        for datasets in (*STUDIED, MAPPED):
            measure(browser, Path(folder), datasets)


if __name__ == "__main__":
    main()
