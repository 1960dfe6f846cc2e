"""``isgen recipe``."""

import secrets
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen._support.console import say
from isgen._support.files import check_writable, write_whole
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.measure import measured, print_measurement
from isgen.cli.output import JsonFlag, TableOut, duel_lines, position, print_json, write_table

if TYPE_CHECKING:
    from isgen._support.arrays import Point
    from isgen.generator import Recipe
    from isgen.space import Space
    from isgen.store.records import ModelStudy

RecipeSource = Annotated[
    str, typer.Argument(metavar="RECIPE", help="A recipe's JSON file, or a generated dataset's name.")
]
RecipeSpace = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The space that positions are in. The recipe's own by default."),
]

app = typer.Typer(help="Export, rebuild, sample and describe the model of a generated dataset.")


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A generated dataset.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Standard output by default.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a generated dataset's recipe."""
    with sources.services() as services:
        text = services.recipes.text(services.datasets.named(name).id)
    if out is None:
        sys.stdout.write(text)
        return
    write_whole(out, text.encode())
    if as_json:
        print_json({"name": name, "out": str(out)})
    say(f"Wrote {out}.")


@app.command()
def rebuild(source: RecipeSource, out: TableOut, as_json: JsonFlag = False) -> None:
    """Write the very table that the recipe was made for."""
    check_writable(out)
    table = sources.recipe(source).rebuild()
    write_table(out, table)
    if as_json:
        sizes = {"rows": table.n_rows, "attributes": table.n_attributes, "classes": table.n_classes}
        print_json(sizes | {"out": str(out)})
    say(f"Wrote {out}.")


@app.command()
def sample(
    source: RecipeSource,
    out: TableOut,
    rows: Annotated[int | None, typer.Option(metavar="N", help="The recipe's own by default.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same table.")] = None,
    space: RecipeSpace = None,
    as_json: JsonFlag = False,
) -> None:
    """Draw a fresh table from the recipe's model, and say where it lands. It is not kept on the map."""
    from isgen.generator import SIZE_NOTE

    check_writable(out)
    recipe = sources.recipe(source)
    chosen = _space(recipe, space)
    seed = secrets.randbelow(10**6) if seed is None else seed
    table = recipe.sample(rows, seed)
    write_table(out, table)
    say(f"Wrote {out}, drawn with seed {seed}.")
    measurement, original = measured(table, chosen), measured(recipe.rebuild(), chosen).z
    notes = (*measurement.notes, SIZE_NOTE)
    if as_json:
        more = {"notes": notes, "seed": seed, "original_z": original, "space": chosen.name}
        print_json(measurement.to_json() | more)
        say(f"Note: {SIZE_NOTE}")
    else:
        print_measurement(measurement, notes)
        print(f"The recipe's own table has {counted(recipe.rows, 'row')}, and lies at {position(original)}.")
        print(f"Positions are in the space {chosen.name!r}.")


@app.command()
def show(source: RecipeSource, space: RecipeSpace = None, as_json: JsonFlag = False) -> None:
    """Print what decides the class, the model's sizes and Bayes error, and where fresh samples land."""
    from isgen.generator.model.challenges import CHALLENGE_NAMES

    recipe = sources.recipe(source)
    chosen = _space(recipe, space)
    z, study = _study(source, recipe, chosen)
    table = recipe.rebuild()
    categorical = sum(attribute.labels is not None for attribute in table.attributes)
    sizes = {
        "rows": table.n_rows,
        "continuous": table.n_attributes - categorical,
        "categorical": categorical,
        "classes": table.n_classes,
        "components": recipe.size.components,
    }
    challenges = {name: value for name in CHALLENGE_NAMES if (value := getattr(recipe.challenges, name))}
    if as_json:
        more = {"z": z, "challenges": challenges, "irrelevant_attributes": recipe.irrelevant_attributes}
        more |= {"duel": asdict(recipe.duel)} if recipe.duel else {}
        print_json(sizes | more | asdict(study) | {"space": chosen.name, "explanation": recipe.explanation()})
        return
    z1, z2 = zip(*study.fresh, strict=True)
    place = f"at {position(z)} in the space {chosen.name!r}"
    print(", ".join([*(f"{count:,} {key}" for key, count in sizes.items()), place]))
    if challenges:
        print(
            "Challenges:",
            ", ".join(f"{name.replace('_', ' ')} {each:g}" for name, each in challenges.items()),
        )
    print(*recipe.explanation(), sep="\n")
    if recipe.duel:
        print(
            f"It was made to favour {recipe.duel.favour} over {recipe.duel.over}.",
            *duel_lines(recipe.duel),
            sep="\n",
        )
    if study.bayes_error is not None:
        print(f"Bayes error: {study.bayes_error:.4f}")
    print(
        f"{counted(len(z1), 'fresh sample')} land at z1 {min(z1):.3f} to {max(z1):.3f} and "
        f"z2 {min(z2):.3f} to {max(z2):.3f}, with a median drift of {study.drift:.3f}."
    )


def _space(recipe: "Recipe", name: str | None) -> "Space":
    return recipe.space if name is None else sources.space(name)


def _study(source: str, recipe: "Recipe", space: "Space") -> tuple["Point", "ModelStudy"]:
    """The position of the recipe's own table, and the study of its model."""
    from isgen.store.records import ModelStudy

    if sources.is_file(source):
        z = measured(recipe.rebuild(), space).z
        return z, ModelStudy.around(
            z, space.project(recipe.fresh_features(features=space.features)), recipe.credible_bayes_error()
        )
    with sources.services() as services:
        record = services.datasets.named(source, space)
        return record.z, services.recipes.study(record.id, space)
