"""Write a suite. The same tables give the same bytes, whenever and wherever they are packed."""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from isgen._support.text import counted
from isgen.data import Dataset, Format
from isgen.data.write import write_csv
from isgen.errors import InputError
from isgen.evaluation.folds import STANDARD_SEED, Folding

Row = Mapping[str, Any]
MAX_AUTHOR_LENGTH = 500


class Provenance(NamedTuple):
    """What the README says of how the suite came about."""

    command: str | None
    """None where no one command makes these datasets, as with a part of a batch."""
    varied: str | None = None
    """The setting of a series."""
    original: str | None = None
    """The table that its datasets are look-alikes of."""
    built_in: str | None = None
    """The name of a suite that isgen ships."""
    planned: int = 0
    """How many datasets its batch or series was to have, if that may be more than the suite holds."""
    left_out: str = ""
    """Why the others are not in it."""
    table_commands: Sequence[str] = ()
    """For a batch, the command that makes each table alone."""
    missing_baselines: str = ""
    """Which baselines it lacks, and why."""
    from_recipe: bool = False
    """Whether it is a series that varies a given model. Its command then reads a recipe of the suite."""
    author: str = "anonymous"
    about: str | None = None
    """What datasets that were chosen, or found as weaknesses, have in common. None for any other suite."""
    evidence: Sequence[str] = ()
    """For each weakness, what the real datasets say of it."""


def check_author(author: str | None) -> str:
    text = " ".join((author or "").split())
    if len(text) > MAX_AUTHOR_LENGTH or not text.isprintable():
        raise InputError(f"The author must be plain text of up to {MAX_AUTHOR_LENGTH} characters.")
    return text or Provenance(None).author


def why_left_out(*, unfinished: int = 0, failed: int = 0, deleted: int = 0) -> str:
    """Why a suite has fewer datasets than were planned."""
    counts = {"cancelled or not yet made": unfinished, "failed": failed, "deleted since": deleted}
    return f"Of the others: {', '.join(f'{count} {fate}' for fate, count in counts.items() if count)}."


class PackedSuite(NamedTuple):
    manifest: list[dict[str, Any]]
    archive: bytes


def pack_suite(
    manifest: Sequence[Row],
    contents: Iterable[tuple[Dataset, Folding, str | None]],
    baselines: Sequence[Row],
    provenance: Provenance,
    file_format: Format,
) -> bytes:
    """Pack a suite as a ZIP. ``contents`` gives the table, folds and recipe for each row of the manifest."""
    from jinja2 import Template

    facts = provenance._asdict() | {"manifest": manifest, "baselines": baselines, "version": version("isgen")}
    real, title = [row for row in manifest if not row.get("recipe")], _title(provenance, len(manifest))
    facts |= {"real": real, "title": title, "suffix": file_format.suffix}
    packed, tables, is_cc0 = io.BytesIO(), [], not (real or provenance.original)
    with ZipFile(packed, "w") as archive:

        def add(name: str, content: str | bytes) -> None:
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)

        for name in ("README.md", "LICENSE"):
            template = (files(__package__) / f"{name}.jinja").read_text("utf-8")
            add(name, Template(template, trim_blocks=True, keep_trailing_newline=True).render(facts))
        add("manifest.csv", _as_csv(manifest))
        if baselines:
            add("baselines.csv", _as_csv(baselines))
        for row, (table, folding, recipe) in zip(manifest, contents, strict=True):
            # The folds stand for the groups, whose ids another tool would learn from.
            # Look-alikes are written plainly too, so that one piece of code reads every member.
            add(row["file"], content := file_format.write(replace(table, groups=None, style=None)))
            add(row["folds"], folds_csv(table, folding))
            if recipe:
                add(row["recipe"], recipe)
            tables.append(PackedTable.of(row, table, content))
        columns = ((each.entry["name"], *column) for each in tables for column in each.columns)
        add("columns.csv", write_csv([("dataset", "column", "type"), *columns]))
        add("CITATION.cff", citation(title, provenance.author, is_cc0=is_cc0))
        add("croissant.json", croissant(title, provenance.author, tables, file_format, is_cc0=is_cc0))
    return packed.getvalue()


def _title(provenance: Provenance, count: int) -> str:
    datasets = counted(count, "classification dataset")
    if provenance.built_in:
        return f"Contrasts: {datasets} on which different algorithms win"
    if provenance.varied:
        return f"{datasets} from a series that varies {provenance.varied.replace('_', ' ')}"
    return datasets if provenance.about is not None else f"{datasets} from the gaps of the instance space"


def folds_csv(table: Dataset, folding: Folding) -> bytes:
    """The folds of the map's runs, with a column for each repeat. Rows and folds are counted from 1."""
    splits = folding.splits(table, STANDARD_SEED)
    header = ["row", "fold", *(f"fold_{repeat}" for repeat in range(2, len(splits) + 1))]
    return write_csv(
        [header, *(np.column_stack([splits[0].rows, *(each.folds for each in splits)]) + 1).tolist()]
    )


def _as_csv(rows: Sequence[Row]) -> bytes:
    keys = list(dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row))
    return write_csv([keys, *(map(row.get, keys) for row in rows)])


CC0 = "https://creativecommons.org/publicdomain/zero/1.0/"
_MEDIA_TYPES = {".csv": "text/csv", ".arff": "text/x-arff", ".parquet": "application/x-parquet"}
_CROISSANT_TERMS = (
    "citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset jsonPath key "
    "md5 parentField path recordSet references regex repeated replace samplingRate separator source subField "
    "transform equivalentProperty"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _CROISSANT_TERMS.split()},
}


class PackedTable(NamedTuple):
    entry: Mapping[str, Any]
    """Its row of the manifest."""
    columns: list[tuple[str, str]]
    """Each one's name, and whether it is numeric, categorical or the class."""
    sha256: str

    @classmethod
    def of(cls, entry: Mapping[str, Any], table: Dataset, content: bytes) -> "PackedTable":
        kinds = [(name, "numeric" if labels is None else "categorical") for name, labels in table.attributes]
        return cls(entry, [*kinds, (table.class_name, "class")], hashlib.sha256(content).hexdigest())


def citation(title: str, author: str, *, is_cc0: bool) -> str:
    """In the Citation File Format. Text in JSON's quotes is valid YAML, whatever it holds."""
    lines = [
        "cff-version: 1.2.0",
        "message: If you use this suite, cite it as below, and the tables' makers that README.md names.",
        "type: dataset",
        f"title: {json.dumps(title, ensure_ascii=False)}",
        "authors:",
        f"  - name: {json.dumps(author, ensure_ascii=False)}",
        f'abstract: "Made with isgen {version("isgen")}."',
        *["license: CC0-1.0"] * is_cc0,
    ]
    return "\n".join([*lines, ""])


def croissant(title: str, author: str, tables: Sequence[PackedTable], form: Format, *, is_cc0: bool) -> str:
    """Names may hold anything, so the ids are numbers."""
    metadata = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": title,
        "description": f"Made with isgen {version('isgen')}. README.md describes the suite.",
        "creator": {"@type": "sc:Person", "name": author},
        "citeAs": f"{author}. {title}.",
        "license": CC0 if is_cc0 else "Each real table keeps its own terms. See LICENSE.",
        "version": "1.0.0",
        "distribution": [_file(number, table, form) for number, table in enumerate(tables, 1)],
        "recordSet": [_records(number, table) for number, table in enumerate(tables, 1)],
    }
    return json.dumps(metadata, indent=1) + "\n"


def _file(number: int, table: PackedTable, form: Format) -> dict[str, Any]:
    return {
        "@type": "cr:FileObject",
        "@id": f"file-{number}",
        "name": table.entry["file"],
        "contentUrl": table.entry["file"],
        "encodingFormat": _MEDIA_TYPES[form.suffix],
        "sha256": table.sha256,
    }


def _records(number: int, table: PackedTable) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"table-{number}/column-{place}",
            "name": name,
            "dataType": "sc:Float" if kind == "numeric" else "sc:Text",
            "source": {"fileObject": {"@id": f"file-{number}"}, "extract": {"column": name}},
        }
        for place, (name, kind) in enumerate(table.columns, 1)
    ]
    about = table.entry.get("explanation") or table.entry.get("credit") or "A classification dataset."
    names = {"@id": f"table-{number}", "name": table.entry["name"], "description": about}
    return {"@type": "cr:RecordSet", **names, "field": fields}
