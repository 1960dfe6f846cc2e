"""What describes a suite to other programs: its citation, its columns and its Croissant metadata."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from isgen.data import Dataset, Format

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
