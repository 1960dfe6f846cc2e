"""From a mouse click among the known datasets to its downloaded file, on a warm server.

Run from the checkout as ``python -m benchmarks.click``. Needs ``chromium`` on the PATH.
"""

import argparse
import re
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from isgen.arrays import Floats
from tests.browser.driver import QUIET_BROWSER, Server, User

WARM_UP = 2


def spots(known: Floats, count: int, seed: int) -> Floats:
    """Each spot is a random blend of three known datasets."""
    random = np.random.default_rng(seed)
    corners = known[random.integers(len(known), size=(count, 3))]
    return np.einsum("ij,ijk->ik", random.dirichlet([0.5] * 3, count), corners)


def time_click(user: User, spot: Floats) -> tuple[float, float, float, bool]:
    """The seconds until the link shows, until its file has arrived and beside the search, and if it hit."""
    pixel = user.empty_pixel(spot)
    started = time.perf_counter()
    user.page.mouse.click(*pixel)
    # Checked at every frame: a locator's own retries back off to half a second.
    link = user.page.wait_for_function("document.querySelector('#jobs a[download]')").as_element()
    offered = time.perf_counter() - started
    with user.page.expect_download() as download:
        link.click()
    download.value.path()
    seconds = time.perf_counter() - started
    reached = user.cards.get_attribute("data-status") == "reached"
    searched = float(re.findall(r"(\d+\.\d+) s\b", user.cards.inner_text())[0])
    user.cards.get_by_role("button", name="Remove from this list").click()
    user.cards.wait_for(state="detached")
    return offered, seconds, offered - searched, reached


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=30)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with (
        TemporaryDirectory() as home,
        Server(Path(home), options.workers) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        user = User(browser.new_page(viewport={"width": 1440, "height": 900}), server.url)
        user.wait_for_workers()
        targets = spots(np.array(user.points()), WARM_UP + options.clicks, options.seed)
        *times, reached = zip(*[time_click(user, spot) for spot in targets][WARM_UP:], strict=True)
    print(f"{len(reached)} clicks, {sum(reached)} reached their target")
    for name, seconds in zip(("link", "file", "link, less the search"), times, strict=True):
        median, ninetieth, most = np.percentile(seconds, [50, 90, 100])
        print(f"click to {name}: median {median:.2f} s, 90th percentile {ninetieth:.2f} s, most {most:.2f} s")


if __name__ == "__main__":
    main()
