"""Generated datasets as a ZIP, with their recipes and a manifest."""

import csv
import io
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from isgen.data import Format
from isgen.errors import InputError
from isgen.services.recipes import Recipes
from isgen.services.space_records import measurable_space
from isgen.store.records import Json


def manifest(recipes: Recipes, dataset_ids: Sequence[int], file_format: Format) -> list[Json]:
    return [_entry(recipes, dataset_id, file_format) for dataset_id in dataset_ids]


def archive(recipes: Recipes, dataset_ids: Sequence[int], file_format: Format) -> bytes:
    if not dataset_ids:
        raise InputError("The batch has no datasets to download.")
    entries = manifest(recipes, dataset_ids, file_format)
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as files:
        files.writestr("manifest.csv", _as_csv(entries))
        for dataset_id, entry in zip(dataset_ids, entries, strict=True):
            files.writestr(entry["file"], file_format.write(recipes.datasets.table(dataset_id)))
            files.writestr(entry["recipe"], recipes.text(dataset_id))
    return content.getvalue()


def _entry(recipes: Recipes, dataset_id: int, file_format: Format) -> Json:
    record = recipes.datasets.get(dataset_id)
    made = record.generation
    if made is None or made.target is None:
        raise InputError(f"{record.name!r} was not generated for a spot on the map.")
    z1, z2 = recipes.datasets.get(dataset_id, measurable_space(recipes.database, made.request.space)).z
    return {
        "name": record.name,
        "file": f"datasets/{record.name}{file_format.suffix}",
        "recipe": f"recipes/{record.name}.json",
        "space": made.request.space,
        "target_z1": made.target[0],
        "target_z2": made.target[1],
        "z1": z1,
        "z2": z2,
        "mse": made.mse,
        "reached": made.reached,
        "rows": record.rows,
        "continuous": record.attributes - record.categorical,
        "categorical": record.categorical,
        "classes": record.classes,
        "seed": made.request.seed,
        **record.features,
    }


def _as_csv(entries: Sequence[Json]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(entries[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(entries)
    return text.getvalue()
