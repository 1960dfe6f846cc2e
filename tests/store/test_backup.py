import lzma
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import select

from isgen.data import content_hash
from isgen.errors import InputError, IsgenError
from isgen.generator import Recipe, Request
from isgen.learners.registry import ON_THE_MAP
from isgen.services import open_services
from isgen.settings import Settings
from isgen.space import measure_dataset
from isgen.store import Database
from isgen.store.backup import back_up, restore
from isgen.store.jobs import claims
from isgen.store.schema import metadata

pytestmark = pytest.mark.slow

FORMATS = Path(__file__).parent.parent / "formats"
"""Files as each released format wrote them. They never change, and every later release must open them."""


@pytest.fixture
def first_format(tmp_path):
    path = tmp_path / "first format?.sqlite"
    path.write_bytes(lzma.decompress((FORMATS / "database-1.sqlite.xz").read_bytes()))
    return path


def check_the_first_formats_content(services):
    made, added = services.datasets.named("generated-258"), services.datasets.named("clean")
    assert (added.rows, made.generation.request.settings.seed, made.generation.reached) == (30, 1, True)
    for record in (made, added):
        assert content_hash(services.datasets.table(record.id)) == record.content_hash
    assert content_hash(Recipe.from_text(services.recipes.text(made.id)).rebuild()) == made.content_hash
    results = {each.algorithm: each for each in services.results.of_dataset(added.id).results}
    assert (results["Elsewhere"].error(), results["Ridged"].status) == (0.25, "ok")
    assert len(services.runs.predictions(results["LDA"].experiment_id).frame) == 30
    chances = services.runs.predictions(results["LDA"].experiment_id).frame.prob_actual
    assert results["LDA"].log_loss == pytest.approx(-np.log(chances).mean())
    assert results["RBF_SVM"].log_loss is None
    assert services.results.table("log_loss").errors[0].min() > 0
    assert services.results.algorithms()[: len(ON_THE_MAP)] == ON_THE_MAP
    assert "brier" in services.runs.extra_scores(results["LDA"].experiment_id)
    assert [space.name for space in services.spaces.list()] == ["paper", "winners", "database"]
    assert [sweep.state for sweep in services.sweeps.recent()] == ["done"]


def test_a_home_of_the_first_format_opens_whole(first_format, tmp_path):
    first_format.rename(tmp_path / "isgen.sqlite")
    with open_services(Settings(tmp_path)) as services:
        check_the_first_formats_content(services)
        made = services.datasets.named("generated-258")
    assert (
        content_hash(Recipe.from_text((FORMATS / "recipe-1.json").read_text()).rebuild()) == made.content_hash
    )


def test_a_home_and_a_recipe_of_the_second_format_open_whole(tmp_path):
    (tmp_path / "isgen.sqlite").write_bytes(lzma.decompress((FORMATS / "database-2.sqlite.xz").read_bytes()))
    with open_services(Settings(tmp_path)) as services:
        check_the_first_formats_content(services)
        plain, lookalike = (services.datasets.named(f"generated-{number}") for number in (515, 516))
        assert content_hash(services.recipes.get(plain.id).rebuild()) == plain.content_hash
    assert (plain.generation.request.settings.skew, plain.generation.quality.sound) == (0.5, True)
    assert lookalike.generation.quality.smallest_class == min(lookalike.class_counts)
    recipe = Recipe.from_text((FORMATS / "recipe-2.json").read_text())
    assert recipe.redrawn
    assert content_hash(recipe.rebuild()) == lookalike.content_hash


def test_a_recipe_of_the_third_format_brings_its_space():
    recipe = Recipe.from_text((FORMATS / "recipe-3.json").read_text())
    table = recipe.rebuild()
    assert content_hash(table) == "d6796970e40d3245af6930eefabf994d8408e48028c52b80e6ef0f8fd7634bed"
    assert recipe.space.name == "ours"
    assert measure_dataset(table, space=recipe.space).z == pytest.approx((0.5024, 0.4656), abs=1e-4)


def test_a_recipe_of_the_fourth_format_lands_on_the_map_of_winners():
    recipe = Recipe.from_text((FORMATS / "recipe-4.json").read_text())
    table = recipe.rebuild()
    assert content_hash(table) == "a3aed72552c19160fb817bc024d86944606378f85e529b026c9559f714b5de96"
    assert (recipe.space.name, len(recipe.redrawn)) == ("winners", 13)
    assert measure_dataset(table, space=recipe.space).z == pytest.approx((1.0306, -0.9685), abs=1e-4)


def everything(database):
    with database.read() as connection:
        return {name: connection.execute(select(table)).all() for name, table in metadata.tables.items()}


@pytest.mark.long
def test_a_backup_moves_to_either_database_and_back(first_format, database, either_database, tmp_path):
    original = first_format.read_bytes()
    restore(first_format, database, replace=False)
    back_up(database, tmp_path / "again.sqlite")
    assert first_format.read_bytes() == original
    with (
        closing(Database(Settings(tmp_path / "a"))) as first,
        closing(Database(Settings(tmp_path / "b"))) as second,
    ):
        restore(first_format, first, replace=False)
        restore(tmp_path / "again.sqlite", second, replace=False)
        assert everything(first) == everything(second)

    with open_services(either_database) as services:
        check_the_first_formats_content(services)
        job_id = services.generator.submit(Request.of(target=(0, 0)))
        assert job_id == max(job.id for job in services.jobs.every())
        with database.write() as connection:
            claims.claim_next(connection, "worker")
        back_up(database, tmp_path / "busy.sqlite")
        with pytest.raises(InputError, match="--replace"):
            restore(tmp_path / "busy.sqlite", database, replace=False)
        restore(tmp_path / "busy.sqlite", database, replace=True)
        assert (services.jobs.get(job_id).state, services.jobs.get(job_id).attempts) == ("queued", 0)


def test_a_damaged_or_newer_file_changes_nothing(first_format, database, tmp_path):
    before = everything(database)
    (tmp_path / "cut").write_bytes(first_format.read_bytes()[:-5000])
    with pytest.raises(InputError, match="damaged"):
        restore(tmp_path / "cut", database, replace=True)
    with closing(sqlite3.connect(first_format)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(IsgenError, match="newer isgen"):
        restore(first_format, database, replace=True)
    assert everything(database) == before

    content = first_format.rename(tmp_path / "isgen.sqlite").read_bytes()
    with pytest.raises(IsgenError, match="newer isgen"):
        Database(Settings(tmp_path))
    assert (tmp_path / "isgen.sqlite").read_bytes() == content


def test_a_disk_that_fills_up_gets_one_message_and_damages_nothing(seeded_sqlite, tmp_path):
    """A limit on the size of files stands in for the end of the disk."""
    rows = "".join(f"{row**0.5},{row**0.3},{row % 2}\n" for row in range(9000))
    (tmp_path / "large.csv").write_text("a,b,class\n" + rows)
    with open_services(Settings.from_environment()) as services:
        before = everything(services.database)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    for arguments in (["datasets", "add", "large.csv"], ["backup", "copy.sqlite"]):
        command = [sys.executable, "-m", "isgen", *arguments]
        done = subprocess.run(command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        assert "full" in done.stderr.splitlines()[-1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "large.csv"]
    with open_services(Settings.from_environment()) as services:
        assert everything(services.database) == before
