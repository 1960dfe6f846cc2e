"""The Data page's frame, and the list of files that wait to be added."""

from collections.abc import Mapping
from typing import NamedTuple

from dash import dcc, html
from dash.development.base_component import Component

from isgen.data.reader.limits import UPLOADED
from isgen.layouts.controls import button, drop_zone, view_link
from isgen.layouts.downloads import suite_download
from isgen.layouts.parts import plain_div, section, small_print, with_code

_FORMATS = "CSV, TSV, ARFF, KEEL, LIBSVM, JSON Lines, Excel or Parquet, compressed or not, up to 50 MB each."
_CONTRASTS = "Datasets that are each built for one algorithm to win, with folds, recipes and baselines."
_CLASSIFIER = (
    "A classifier is code, so it cannot be uploaded. Add it from the shell with "
    "`isgen algorithms add NAME module:Class`, or from Python with `isgen.evaluate(estimator)`."
)


class WaitingFile(NamedTuple):
    name: str
    summary: str
    ready: bool


def data_page() -> Component:
    drop = drop_zone("Choose or drop tables", "uploaded-tables", UPLOADED.file_bytes, several=True)
    aside = [
        section("Your data", drop, small_print(_FORMATS), plain_div(None, "listing", id="upload-list")),
        section("Your classifier", small_print(with_code(_CLASSIFIER))),
        section("The suite contrasts", small_print(_CONTRASTS), suite_download("suites", "contrasts")),
    ]
    sheet = [
        plain_div(None, "stack", id=part) for part in ("upload-preview", "upload-jobs", "added-datasets")
    ]
    parts = [
        html.Aside(aside, disable_n_clicks=True),
        plain_div(sheet, "sheet"),
        dcc.Store(id="uploaded-tables"),
    ]
    return html.Main(parts, className="workbench wide", disable_n_clicks=True)


def file_list(files: Mapping[str, WaitingFile], shown: str) -> list[Component]:
    entries = [
        view_link(
            [html.B(each.name), html.Small(each.summary, className="" if each.ready else "bad")],
            "/data",
            "button entry",
            about={"aria-current": str(key == shown).lower()},
            show=key,
        )
        for key, each in files.items()
    ]
    ready = [key for key, each in files.items() if each.ready]
    add_all = button(f"Add {len(ready)} files", "add-tables", " ".join(ready), "primary")
    return [*entries, add_all] if len(ready) > 1 else entries
