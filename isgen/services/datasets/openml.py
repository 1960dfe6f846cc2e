"""Datasets and benchmark suites from OpenML, through version 1 of its JSON API.

scikit-learn's ``fetch_openml`` does not serve here: it knows no suites, has no limit on size, and turns a
sparse file's labels into numbers.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from isgen._support.downloading import DownloadError, pieces_of
from isgen._support.files import replacement_for
from isgen._support.text import listed
from isgen.data import Reading, ReadOptions, inspect
from isgen.data.reader.limits import ON_DISK
from isgen.errors import Hinted, InputError, IsgenError
from isgen.services.datasets.datasets import described
from isgen.settings import Settings
from isgen.store.records import Description

URL = "https://www.openml.org"
URL_VARIABLE = "ISGEN_OPENML_URL"
DATASET_PREFIX, SUITE_PREFIX = "openml:", "openml-suite:"
TIMEOUT_SECONDS = 60
ATTEMPTS, FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 6, 1, 60

_REFUSED = 412
"""OpenML's status for every error. A code in the answer, which may be JSON or XML, tells them apart."""
_BUSY_CODE = re.compile(r"code\W+107\b")
_MESSAGE = re.compile(r'message(?:"\s*:\s*"|>)([^"<]{1,200})')
_STATUS_NOTES = {
    "deactivated": "OpenML has deactivated this dataset, which usually means that it has faults.",
    "in_preparation": "OpenML lists this dataset as in preparation, so it has not been checked.",
}

Fetched = TypeVar("Fetched")


class OpenMLDownError(IsgenError):
    """OpenML is busy or out of reach, so the next dataset would probably fail too."""


class OpenML:
    """Downloads wait in the home until ``discard_downloads``, so that a second try need not repeat them."""

    def __init__(self, settings: Settings, say: Callable[[str], None]) -> None:
        self._settings, self._say = settings, say
        self._downloads: set[Path] = set()

    def dataset_ids(self, source: str) -> list[str]:
        """Those that ``openml:ID`` or ``openml-suite:ID`` stands for. A suite may go by its alias."""
        kind, _, key = source.partition(":")
        if not re.fullmatch("[0-9]{1,9}" if kind == "openml" else r"\w[\w-]{0,63}", key, re.ASCII):
            raise InputError(
                f"{source!r} needs OpenML's id after the colon, as in openml:61 or openml-suite:99."
            )
        if kind == "openml":
            return [key]
        data = self._answer(f"study/{key}", "study").get("data")
        ids = [str(each) for each in _several(data.get("data_id"))] if isinstance(data, dict) else []
        if not ids or not all(map(str.isdecimal, ids)):
            raise InputError(f"OpenML lists no datasets for the suite {key}.")
        return ids

    def read(self, dataset_id: str, options: ReadOptions) -> tuple[Description, Reading]:
        """With OpenML's default class, and without the columns that it marks as ids or to be ignored."""
        about = self._answer(f"data/{dataset_id}", "data_set_description")
        file = self._file(dataset_id, str(about.get("url")), about.get("md5_checksum"))
        description = described(
            str(about.get("name") or f"openml-{dataset_id}"), _credit(about), f"{URL}/d/{dataset_id}"
        )
        targets = list(_names(about.get("default_target_attribute")))
        class_column = options.class_column or (targets[0] if len(targets) == 1 else None)
        marked = [*_names(about.get("row_id_attribute")), *_names(about.get("ignore_attribute"))]
        dropped = [name for name in marked if name not in (class_column, *options.named_columns)]
        reading = _read_without(dropped, file, description.name, replace(options, class_column=class_column))
        if class_column is None:
            problem = Hinted("OpenML names no single class for it.", "Name one with --class-column.")
            reading = replace(reading, dataset=None, problem=problem)
        elif class_column in targets and _is_regression(reading):
            problem = Hinted(
                f"Its target {class_column!r} is numeric, so it is a dataset for regression.",
                "To take each value as a class all the same, name it with --categorical-column.",
            )
            reading = replace(reading, dataset=None, problem=problem)
        return description, _noting(reading, _STATUS_NOTES.get(str(about.get("status"))))

    def discard_downloads(self) -> None:
        for file in self._downloads:
            file.unlink(missing_ok=True)

    def _file(self, dataset_id: str, address: str, md5: object) -> Path:
        def save() -> None:
            with replacement_for(file) as draft, draft.open("wb") as content:
                content.writelines(pieces_of(address, TIMEOUT_SECONDS, ON_DISK.check_file))

        file = self._settings.folder("openml") / dataset_id
        self._downloads.add(file)
        if not (file.exists() and _md5(file) == md5):
            self._say(f"Downloading {DATASET_PREFIX}{dataset_id}.")
            self._patiently(address, save)
            if md5 and _md5(file) != md5:
                raise IsgenError(
                    f"The download of OpenML's dataset {dataset_id} does not have the checksum that OpenML "
                    "lists, so it may be damaged. Try again."
                )
        return file

    def _answer(self, path: str, key: str) -> dict[str, Any]:
        address = f"{(os.environ.get(URL_VARIABLE) or URL).rstrip('/')}/api/v1/json/{path}"
        pieces = partial(pieces_of, address, TIMEOUT_SECONDS, ON_DISK.check_file)
        content = self._patiently(address, lambda: b"".join(pieces()))
        try:
            return dict(json.loads(content)[key])
        except (ValueError, LookupError, TypeError):
            raise IsgenError(f"OpenML's answer for {path} is not what its API describes.") from None

    def _patiently(self, address: str, fetch: Callable[[], Fetched]) -> Fetched:
        retrying = Retrying(
            retry=retry_if_exception(_is_passing),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_seconds_to_wait,
            before_sleep=lambda state: self._say(
                f"OpenML is busy. Trying again in {state.upcoming_sleep:g} s."
            ),
            reraise=True,
        )
        try:
            return retrying(fetch)
        except DownloadError as error:
            reason = found[1].strip(". ") if (found := _MESSAGE.search(error.answer)) else error.cause
            if _is_passing(error):
                raise OpenMLDownError(
                    f"OpenML is still busy after {ATTEMPTS} tries of {address} ({reason}). Try again later."
                ) from None
            if error.status == _REFUSED:
                raise InputError(f"OpenML refuses {address}: {reason}.") from None
            if not error.status:
                raise OpenMLDownError(str(error)) from None
            raise


def _read_without(marked: list[str], file: Path, name: str, options: ReadOptions) -> Reading:
    """OpenML may mark a column that its file no longer has, which is no reason to refuse the file."""
    reading = inspect(file, name, replace(options, dropped=(*options.dropped, *marked)))
    columns = {column.name for column in reading.columns}
    absent = [each for each in marked if each not in columns]
    if not (columns and absent):
        return reading
    present = [each for each in marked if each in columns]
    reading = inspect(file, name, replace(options, dropped=(*options.dropped, *present)))
    return _noting(reading, f"OpenML says to ignore {listed(absent)}, which the file does not have.")


def _is_passing(error: BaseException) -> bool:
    if not isinstance(error, DownloadError):
        return False
    is_busy = error.status == _REFUSED and bool(_BUSY_CODE.search(error.answer))
    return is_busy or error.status == 429 or error.status >= 500 or error.broke_off


def _seconds_to_wait(state: RetryCallState) -> float:
    asked: int = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
    return min(max(asked, wait_exponential(FIRST_WAIT_SECONDS)(state)), LONGEST_WAIT_SECONDS)


def _md5(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, partial(hashlib.md5, usedforsecurity=False)).hexdigest()


def _is_regression(reading: Reading) -> bool:
    """OpenML declares a class as nominal. A numeric target of two values can only be a class, though."""
    is_numeric = any(column.role == "class" and column.kind == "numeric" for column in reading.columns)
    return is_numeric and (reading.dataset is None or reading.dataset.n_classes > 2)


def _noting(reading: Reading, note: str | None) -> Reading:
    if note is None:
        return reading
    table = reading.dataset and replace(reading.dataset, notes=(note, *reading.dataset.notes))
    return replace(reading, notes=(note, *reading.notes), dataset=table)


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
