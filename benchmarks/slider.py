"""How long the Algorithms page takes to answer its threshold slider, in a real browser."""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.browser.driver import QUIET_BROWSER, Server

STEPS = 15

# From the key press to the frame after each part of the page has changed. Every threshold is a new one.
_STEP = """async () => {
  const start = performance.now();
  const changed = (id, change) => new Promise((resolve) => {
    const watcher = new MutationObserver(async () => {
      watcher.disconnect();
      await Promise.all([...document.querySelectorAll(`#${id} img`)].map((image) => image.decode()));
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    watcher.observe(document.getElementById(id), { subtree: true, ...change });
  });
  const answers = [
    changed("footprint-maps", { characterData: true }),
    changed("footprint-rows", { characterData: true }),
  ];
  const slider = document.querySelector("[role=slider]");
  slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
  return Promise.all(answers);
}"""


def step_times(page: Page, url: str) -> list[list[float]]:
    page.goto(f"{url}/algorithms")
    page.locator("#selector-summary .tiles").wait_for()
    page.locator("#footprint-rows tr").first.wait_for()
    return [page.evaluate(_STEP) for _ in range(STEPS)]


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        Server(Path(home), workers=0) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        times = step_times(browser.new_page(viewport={"width": 1366, "height": 800}), server.url)
    for part, column in zip(("Small maps", "Table"), zip(*times, strict=True), strict=True):
        print(f"{part}: median {statistics.median(column):.0f} ms, slowest {max(column):.0f} ms")


if __name__ == "__main__":
    main()
