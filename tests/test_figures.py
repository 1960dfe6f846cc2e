"""Figures and tables for a paper, and the notebook that makes them."""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import isgen
from isgen.data.latex_writer import write_latex
from isgen.plots.printing import for_print
from tests.needs import ROOT, chromium
from tests.processes import PATIENCE

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _home(seeded_sqlite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def _browser(monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", chromium())


@pytest.mark.usefixtures("_browser")
def test_the_map_fits_a_column_with_legible_type():
    figure = isgen.plot("J48", footprint="RandF", out="map.svg")
    drawing = ElementTree.parse("map.svg").getroot()
    assert float(drawing.get("width")) * 25.4 / 96 == pytest.approx(85, abs=0.2)
    texts = [each for each in drawing.iter("{http://www.w3.org/2000/svg}text") if each.text]
    assert "RandF is good" in {each.text for each in texts}
    assert min(0.75 * float(re.search(r"font-size: ([\d.]+)px", each.get("style"))[1]) for each in texts) >= 7
    isgen.save_figure(figure, "wide.png", width=127)
    assert Image.open("wide.png").width == 3000


@pytest.mark.parametrize(
    ("footprint", "keys"),
    [(None, {"Trees win most often", "Linear models win most often"}), ("J48", {"J48 is good"})],
)
def test_a_printed_comparison_leaves_the_map_its_room_and_names_every_wash(footprint, keys):
    printed = for_print(isgen.plot(("J48", "RandF"), footprint=footprint, space="winners"), 320)
    assert printed.layout.margin.r < 100
    washes = printed.select_traces({"fill": "toself"})
    assert {each.name for each in washes} == keys


@pytest.mark.parametrize(
    ("missing", "advice"), [("kaleido", r"\.\[figures\]"), ("browser", "needs Chrome or Chromium")]
)
def test_what_saving_lacks_is_named(missing, advice, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", str(Path("no-browser").absolute()))
    if missing == "kaleido":
        monkeypatch.setitem(sys.modules, "kaleido", None)
    with pytest.raises(isgen.IsgenError, match=advice):
        isgen.plot(out="map.pdf")
    assert not Path("map.pdf").exists()


def test_latex_keeps_text_as_text():
    table = write_latex([["name", "p"], [r"[a]_b & \input{c} 5%", 1.5e-7], ["−", float("nan")]]).decode()
    assert table.startswith(r"\begin{tabular}{lr}")
    assert r"{[}a{]}\_b \& \textbackslash{}input\{c\} 5\% & $1.5 \times 10^{-7}$ \\" in table
    assert r"$-$ & -- \\" in table


@pytest.mark.usefixtures("_browser")
@pytest.mark.usefixtures("compiled")
@pytest.mark.exhaustive
def test_the_example_notebook():
    notebook = nbformat.read(ROOT / "examples" / "classifier-to-figure.ipynb", as_version=4)
    NotebookClient(notebook, timeout=int(PATIENCE)).execute()
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", [])]
    streams = [each.text for each in outputs if each.output_type == "stream"]
    assert any("%|" in text for text in streams)
    assert all(text.startswith("\r") for text in streams), "Only progress may be printed."
    assert any("with seed 0" in each.get("data", {}).get("text/html", "") for each in outputs)
    assert all(Path(name).read_bytes().startswith(b"%PDF") for name in ("map.pdf", "ranks.pdf"))
    assert "RandF &" in Path("rivals.tex").read_text()
    errors = isgen.results(["Mine", "Forest"], "harder").set_index("algorithm").error
    assert errors["Mine"] > errors["Forest"] + 0.05
