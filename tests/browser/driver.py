"""A real ``isgen serve``, and a user of its page. The click benchmark drives the page with these too."""

from contextlib import ExitStack, suppress
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import numpy as np
from playwright.sync_api import expect
from scipy.spatial import KDTree

from isgen.layouts.map.aims import AIMS
from isgen.settings import Settings
from tests.processes import PATIENCE, free_port, running, wait_until

PATIENCE_MS = 1000 * PATIENCE
PLOT = "document.querySelector('#instance-map .js-plotly-plot')"
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Server:
    def __init__(self, place, workers):
        """``place`` is a home's path, or whole settings."""
        self.settings = place if isinstance(place, Settings) else Settings(home=place)
        self.workers = workers
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{self.settings.url_prefix}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        flags = ["--port", str(self.port), "--workers", str(self.workers), "--no-browser"]
        with ExitStack() as stack:
            self.process = stack.enter_context(running("serve", *flags, settings=self.settings))
            wait_until(self._healthy)
            self.stop = stack.pop_all().close

    def _healthy(self):
        assert self.process.poll() is None, "isgen serve has exited"
        with suppress(OSError), urlopen(f"{self.url}/healthz", timeout=5) as response:
            return response.status == 200
        return False


class User:
    def __init__(self, page, url):
        self.page = page
        self.cards = page.locator(".card")
        self.panel = page.locator("#dataset")
        self.legend = page.locator("#instance-map .legend")
        self.colour_title = page.locator("#instance-map .cbtitle")
        page.set_default_timeout(PATIENCE_MS)
        self.message = page.locator("#message")
        page.goto(url)
        if not urlsplit(url).path.endswith(
            ("/algorithms", "/experiments", "/data", "/spaces", "/suites", "/nowhere")
        ):
            self.wait_for_map()

    @property
    def query(self):
        return parse_qs(urlsplit(self.page.evaluate("location.href")).query)

    def go(self, title):
        self.page.get_by_role("navigation").get_by_role("link", name=title).click()
        expect(self.page).to_have_title("isgen" if title == "Map" else f"{title} · isgen")

    def press(self, name, within=None):
        place = within or self.page
        place.get_by_role("button", name=name, exact=True).or_(
            place.get_by_role("link", name=name, exact=True)
        ).click()

    def saved(self, control):
        with self.page.expect_download() as started:
            control.click()
        return started.value.path().read_bytes()

    def upload(self, *files):
        """Each file is a path, or a name with its content."""
        with self.page.expect_file_chooser() as chooser:
            self.page.locator("[data-upload]").click()
        chooser.value.set_files(
            [
                {"name": f[0], "mimeType": "text/csv", "buffer": f[1]} if isinstance(f, tuple) else f
                for f in files
            ]
        )

    def wait_for_trace(self, uid, condition):
        self.page.wait_for_function(
            f"(trace => trace && ({condition}))({PLOT}?.data?.find(t => t.uid === '{uid}'))"
        )

    def wait_for_map(self):
        self.page.wait_for_function(f"{PLOT}?._fullData?.some(trace => trace.customdata)")
        self.page.locator("#workers .badge").wait_for(state="attached")

    def wait_for_workers(self):
        expect(self.page.locator("#workers")).to_contain_text("ready")

    def view(self):
        """Left, right, bottom and top, in the map's units."""
        return self.page.evaluate(f"[...{PLOT}._fullLayout.xaxis.range, ...{PLOT}._fullLayout.yaxis.range]")

    def area(self):
        return self.page.locator("#instance-map .nsewdrag").bounding_box()

    def pixel(self, z):
        (left, right, bottom, top), area = self.view(), self.area()
        x = area["x"] + area["width"] * (z[0] - left) / (right - left)
        return round(x), round(area["y"] + area["height"] * (top - z[1]) / (top - bottom))

    def position(self, pixel):
        (left, right, bottom, top), area = self.view(), self.area()
        z1 = left + (right - left) * (pixel[0] - area["x"]) / area["width"]
        return z1, top - (top - bottom) * (pixel[1] - area["y"]) / area["height"]

    def points(self, trace=None):
        """The positions in one trace, or those of all datasets."""
        return self.page.evaluate(
            f"""uid => {PLOT}.data.filter(trace => uid ? trace.uid === uid : trace.customdata)
                .flatMap(trace => trace.x.map((x, index) => [x, trace.y[index]]))""",
            trace,
        )

    def empty_pixel(self, z):
        """The nearest pixel to a position that is clear of every dataset."""
        (left, right, bottom, top), area = self.view(), self.area()
        scale = area["width"] / (right - left), area["height"] / (bottom - top)
        taken = KDTree((np.array(self.points()) - z) * scale)
        steps = np.mgrid[-200:201:2, -200:201:2].reshape(2, -1).T
        clear = steps[taken.query(steps)[0] > 13]
        return tuple((self.pixel(z) + clear[np.hypot(*clear.T).argmin()]).tolist())

    def click_empty(self, z):
        """Click near a position, and return exactly where."""
        pixel = self.empty_pixel(z)
        self.page.mouse.click(*pixel)
        return self.position(pixel)

    def zoom_in(self, z):
        before = self.view()
        self.page.mouse.move(*self.pixel(z))
        for _ in range(3):
            address = self.page.evaluate("location.search")
            self.page.mouse.wheel(0, -300)
            self.page.wait_for_function("address => location.search !== address", arg=address)
        assert self.view()[1] - self.view()[0] < before[1] - before[0]

    def aim(self, aim):
        """Each aim has a button of the same name, so wait until its own fields show."""
        self.page.get_by_text(AIMS[aim]).click()
        expect(self.page.locator(f"#{aim}-submit")).to_be_visible()

    def type_target(self, z1, z2, **settings):
        for name, value in settings.items():
            self.page.fill(f"#setting-{name}", str(value))
        self.page.get_by_label("Target z1").fill(str(z1))
        self.page.get_by_label("Target z2").fill(str(z2))
        self.page.keyboard.press("Enter")

    def find(self, name, mark=""):
        self.page.get_by_placeholder("Find a dataset").fill(name)
        self.page.get_by_role("option", name=name + mark, exact=True).click()
        expect(self.page.locator("#dataset h2")).to_have_text(name)

    def field(self, label):
        return self.page.get_by_role("combobox", name=label, exact=True)

    def choose(self, label, option, typed=False):
        self.field(label).click()
        if typed:
            self.field(label).fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def colour_by(self, label, title=None):
        self.choose("Colour by", label)
        expect(self.colour_title).to_contain_text(title or label)

    def open_tab(self, name):
        self.page.locator("#panel").get_by_role("tab", name=name).click()

    def shades(self):
        """The number behind each coloured point, by id."""
        return dict(
            self.page.evaluate(
                f"""{PLOT}.data.filter(trace => trace.marker?.coloraxis)
                    .flatMap(trace => trace.customdata.map((id, index) => [id, trace.marker.color[index]]))"""
            )
        )
