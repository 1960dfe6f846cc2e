"""Datasets and benchmark suites from OpenML, through version 1 of its JSON API.

scikit-learn's ``fetch_openml`` does not serve here: it knows no suites, has no limit on size, and turns a
sparse file's labels into numbers.
"""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import urlopen

from isgen.data import Dataset, ReadOptions, read_file
from isgen.data.reader.content import read_within
from isgen.data.reader.limits import ON_DISK
from isgen.errors import InputError, IsgenError
from isgen.services.datasets.datasets import described
from isgen.store.records import Description

URL = "https://www.openml.org"
URL_VARIABLE = "ISGEN_OPENML_URL"
TIMEOUT_SECONDS = 60
PREFIXES = ("openml:", "openml-suite:")


def dataset_ids(source: str) -> list[str]:
    """Those that ``openml:ID`` or ``openml-suite:ID`` stands for. A suite may go by its alias."""
    kind, _, key = source.partition(":")
    if not re.fullmatch("[0-9]{1,9}" if kind == "openml" else r"\w[\w-]{0,63}", key, re.ASCII):
        raise InputError(f"{source!r} needs OpenML's id after the colon, as in openml:61 or openml-suite:99.")
    if kind == "openml":
        return [key]
    data = _answer(f"study/{key}", "study").get("data")
    ids = [str(each) for each in _several(data.get("data_id"))] if isinstance(data, dict) else []
    if not ids or not all(map(str.isdecimal, ids)):
        raise InputError(f"OpenML lists no datasets for the suite {key}.")
    return ids


def fetch(dataset_id: str, options: ReadOptions) -> tuple[Description, Dataset]:
    """With OpenML's default class, and without the columns that it marks as ids or to be ignored."""
    about = _answer(f"data/{dataset_id}", "data_set_description")
    content = _download(str(about.get("url")))
    if about.get("md5_checksum") not in (None, hashlib.md5(content, usedforsecurity=False).hexdigest()):
        raise IsgenError(f"The download of OpenML's dataset {dataset_id} is damaged. Try again.")
    class_column = options.class_column or about.get("default_target_attribute")
    if not class_column or ("," in class_column and not options.class_column):
        raise InputError("OpenML names no single class for it. Name one with --class-column.")
    marked = [*_names(about.get("row_id_attribute")), *_names(about.get("ignore_attribute"))]
    dropped = [name for name in marked if name not in (class_column, *options.named_columns)]
    options = replace(options, class_column=class_column, dropped=(*options.dropped, *dropped))
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "table")).write_bytes(content)
        table = read_file(file, options)
    name = str(about.get("name") or f"openml-{dataset_id}")
    return described(name, _credit(about), f"{URL}/d/{dataset_id}"), table


def _credit(about: dict[str, Any]) -> str:
    people = [str(each) for role in ("creator", "contributor") for each in _several(about.get(role))]
    if not people and (author := re.search(r"\*\*Author\*\*:(.+)", str(about.get("description")))):
        people = [author[1].strip()]
    parts = [
        ", ".join(people),
        about.get("citation"),
        f"through OpenML, licence: {about.get('licence', 'not stated')}",
    ]
    return "".join(filter(str.isprintable, "; ".join(str(part)[:400] for part in parts if part)))


def _several(value: object) -> list[object]:
    """The API gives a list of one as that one."""
    return value if isinstance(value, list) else [value] if value else []


def _names(value: object) -> Iterator[str]:
    for text in _several(value):
        yield from filter(None, (name.strip(' "') for name in str(text).split(",")))


def _answer(path: str, key: str) -> dict[str, Any]:
    content = _download(f"{(os.environ.get(URL_VARIABLE) or URL).rstrip('/')}/api/v1/json/{path}")
    try:
        return dict(json.loads(content)[key])
    except (ValueError, LookupError, TypeError):
        raise IsgenError(f"OpenML's answer for {path} is not what its API describes.") from None


def _download(address: str) -> bytes:
    if not address.startswith(("http://", "https://")):
        raise IsgenError(f"{address[:80]!r} is not a web address.")
    try:
        with urlopen(address, timeout=TIMEOUT_SECONDS) as response:
            ON_DISK.check_file(response.length or 0)
            return read_within(response, ON_DISK)
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, InputError):
            raise
        if isinstance(error, HTTPError) and error.code == 412:  # OpenML's status for every refusal.
            reason = re.search(r'"message"\s*:\s*"([^"]{1,200})"', error.read(2000).decode(errors="replace"))
            raise InputError(
                f"OpenML refuses {address}: {reason[1] if reason else 'no reason given'}."
            ) from None
        raise IsgenError(f"Cannot download {address} ({getattr(error, 'reason', error)}).") from None
