"""Waits on the map, in Chromium: ``python -m benchmarks.click``."""

import os
import re
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, expect, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from benchmarks.timing import isgen, print_median
from isgen._support.arrays import Floats
from tests.browser.driver import PATIENCE_MS, PLOT, QUIET_BROWSER, Server, User

WORKERS, WARM_UP, CLICKS = 2, 1, 11
PAUSE_MS = 4000
"""Before each click. The earlier datasets are often still being evaluated."""
GIVE_UP_MS = 15_000
"""On a colour."""
WINDOW = {"width": 1440, "height": 900}
COLOUR = "RandF"
_COLOURED = f"id => {PLOT}.data.some(trace => trace.marker?.coloraxis && trace.customdata?.includes(id))"


def spots(known: Floats, count: int, seed: int) -> Floats:
    """Each spot is a random blend of three known datasets."""
    random = np.random.default_rng(seed)
    corners = known[random.integers(len(known), size=(count, 3))]
    return np.einsum("ij,ijk->ik", random.dirichlet([0.5] * 3, count), corners)


def time_click(user: User, spot: Floats, database: sqlite3.Connection) -> dict[str, float]:
    user.page.wait_for_timeout(PAUSE_MS)
    pixel = user.empty_pixel(spot)
    started = time.time()
    user.page.mouse.click(*pixel)
    # Checked at every frame: a locator's own retries back off to half a second.
    link = user.page.wait_for_function("document.querySelector('#jobs a[download]')").as_element()
    offered = time.time() - started
    with user.page.expect_download() as download:
        link.dispatch_event("click")
    download.value.path()
    arrived = time.time() - started
    [(dataset, stored)] = database.execute("SELECT max(did), created_at FROM dataset")
    with suppress(PlaywrightTimeoutError):
        user.page.wait_for_function(_COLOURED, arg=dataset, timeout=GIVE_UP_MS)
    coloured = time.time() - stored
    searched = float(re.findall(r"(\d+\.\d+) s\b", user.cards.inner_text())[0])
    user.cards.get_by_role("button", name="Remove from this list").click()
    user.cards.wait_for(state="detached")
    return {
        "A click to its file": arrived,
        "A click to its file, less the search": arrived - searched,
        "A click to its link, less the search": offered - searched,
        f"The dataset to its colour by {COLOUR}": coloured,
    }


def time_clicks(browser: Browser, home: Path) -> list[dict[str, float]]:
    with (
        Server(home, WORKERS) as server,
        closing(sqlite3.connect(home / "isgen.sqlite")) as database,
        browser.new_page(viewport=WINDOW) as page,
    ):
        user = User(page, f"{server.url}/?colour={COLOUR}")
        user.wait_for_workers()
        targets = spots(np.array(user.points()), WARM_UP + CLICKS, seed=0)
        return [time_click(user, spot, database) for spot in targets][WARM_UP:]


def time_new_home(browser: Browser, folder: Path) -> float:
    with browser.new_page(viewport=WINDOW) as page:
        started = time.time()
        with Server(Path(mkdtemp(dir=folder)), WORKERS) as server:
            User(page, server.url)
            return time.time() - started


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        folder = Path(name)
        with patch.dict(os.environ, ISGEN_HOME=str(folder / "home")):
            isgen("corpus", "load")  # Or else the server would load the sweeps while it is being timed.
        clicks = pd.DataFrame(time_clicks(browser, folder / "home"))
        print(clicks.agg(["median", "max"]).T.round(2))
        print_median("From serve in a new home to its map", lambda _: time_new_home(browser, folder), 3)


if __name__ == "__main__":
    main()
