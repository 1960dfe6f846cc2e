"""A whole home of the third format (revision 0008), left with finished and queued jobs of every kind."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from alembic import command
from alembic.config import Config
from sklearn.metrics import roc_auc_score
from sqlalchemy import create_engine

from isgen.data import content_hash
from isgen.services import open_services
from isgen.services.jobs.runner import Runner
from isgen.settings import Settings
from isgen.store import Database, migrations
from isgen.store.backup import restore
from isgen.store.jobs import claims

pytestmark = pytest.mark.slow

FILE = Path(__file__).parent.parent / "formats" / "database-3.sqlite.xz"
HASHES = {
    "generated-258": "207a43162453",  # A position, with categories and missing values.
    "generated-259": "67d9e6571226",  # Features.
    "generated-260": "1fd0cfbe0dbe",  # A position in a fitted space.
    "generated-261": "ed341cae6095",  # A position on the map of winners.
    "generated-263": "f9008d80f70c",  # A duel.
    "generated-264": "f63a87630465",  # A look-alike.
    "series-7-label-noise-0": "3257882b753c",
    "series-7-label-noise-0.2": "43f1e03b75b6",
    "gap-10": "5a942f5b9f05",
    "gap-11": "098e8c2d334b",
    "gappy": "2e294e1b1db9",
    "interrupted": "33cebe4bafaf",
    "waiting": "b89554d55aa0",
    "watched": "69503d545809",
}
SERIES, BATCH, DONE_SWEEP, CANCELLED_SWEEP, MAP_SWEEP, QUEUED_SWEEP = 8, 9, 12, 26, 31, 303


@pytest.fixture
def home(tmp_path):
    (tmp_path / "isgen.sqlite").write_bytes(lzma.decompress(FILE.read_bytes()))
    return tmp_path


def check_content(services):
    records = {name: services.datasets.named(name) for name in HASHES}
    for name, record in records.items():
        assert content_hash(services.datasets.table(record.id)).startswith(HASHES[name])
        if record.generation:
            assert content_hash(services.recipes.get(record.id).rebuild()) == record.content_hash
            assert record.generation.study is not None
    made = {name: record.generation for name, record in records.items() if record.generation}
    assert len(made) == 10
    assert made["generated-258"].request.settings.missing_share == 0.1
    assert [made[f"generated-{number}"].request.settings.space for number in (260, 261)] == [
        "ours",
        "winners",
    ]
    assert (made["generated-263"].duel.favour, made["generated-264"].request.original) == ("NB", "iris")

    assert made["generated-263"].duel.metric == "weighted_error"
    assert records["generated-264"].source == services.datasets.named("iris").source
    assert (
        records["series-7-label-noise-0"].source == records["series-7-label-noise-0.2"].source == "series-7"
    )
    assert (records["gap-10"].source, records["gap-10"].flawed, services.datasets.named("bupa").flawed) == (
        None,
        False,
        True,
    )

    assert set(services.results.algorithms()) == {"NB", "LDA", "KNN", "OneR", "Ridged", "Elsewhere"}
    results = {each.algorithm: each for each in services.results.of_dataset(records["gappy"].id).results}
    assert (results["Elsewhere"].error(), results["Ridged"].status) == (0.25, "ok")
    assert services.algorithms.runnable("Ridged").learner.defaults["alpha"] == 2.0

    # A new table of this size is cross-validated five times. This one keeps its split, and so its runs.
    earlier = services.results.listed([], ["gappy"], sweeps=True).set_index("algorithm")
    assert (records["gappy"].folding.repeats, earlier.status["Ridged"]) == (1, "ok")
    run = int(earlier.experiment["LDA"])
    assert "brier" in services.runs.extra_scores(run)
    rows = services.runs.predictions(run).frame
    assert len(rows) == 29
    first, chance = rows.actual == rows.actual[0], rows.prob_actual
    rows = rows.assign(first=first, chance=chance.where(first, 1 - chance))
    folds = [fold for _, fold in rows.groupby("fold") if fold["first"].nunique() == 2]
    assert earlier.auc["LDA"] == pytest.approx(np.mean([roc_auc_score(f["first"], f.chance) for f in folds]))
    assert earlier.pooled_auc["LDA"] == pytest.approx(roc_auc_score(rows["first"], rows.chance))
    assert [space.name for space in services.spaces.list()] == ["paper", "winners", "ours"]
    assert len(services.datasets.points(services.spaces.measurable("ours")).ids) >= 257 + len(HASHES)

    members = [records[f"series-7-label-noise-{value}"].id for value in ("0", "0.2")]
    assert list(services.series.get(SERIES).dataset_ids) == members
    later = made["series-7-label-noise-0.2"].request
    assert (later.aim, later.settings.label_noise, later.settings.seed) == (None, 0.2, 7)
    assert services.gaps.get(BATCH).dataset_ids == (records["gap-10"].id, records["gap-11"].id)
    assert services.gaps.batch_archive(BATCH).startswith(b"PK")
    assert [(sweep.job.id, sweep.state, sweep.done) for sweep in services.sweeps.recent()] == [
        (QUEUED_SWEEP, "queued", 0),
        (MAP_SWEEP, "queued", 0),
        (CANCELLED_SWEEP, "cancelled", 0),
        (DONE_SWEEP, "done", 5),
    ]
    assert [job.id for job in services.generator.jobs()] == [310, 7, 6, 5, 4, 3]  # Job 2 was dismissed.


def test_a_home_of_the_third_format_opens_whole(home):
    with open_services(Settings(home)) as services:
        check_content(services)


def test_a_recipe_of_the_first_format_gets_the_fitted_space_that_its_request_names(home):
    with closing(sqlite3.connect(home / "isgen.sqlite")) as connection, connection:
        connection.execute(
            "UPDATE generation SET request = json_set(request, '$.space', 'ours') WHERE did = 259"
        )
    with open_services(Settings(home)) as services:
        recipe = services.recipes.get(259)
        assert recipe.space.name == "ours"
        assert np.array_equal(recipe.space.matrix, services.spaces.measurable("ours").matrix)
        assert content_hash(recipe.rebuild()).startswith(HASHES["generated-259"])


def test_it_is_restored_whole_to_postgresql(home, postgresql_url):
    settings = Settings(home / "lab", postgresql_url)
    with closing(Database(settings)) as database:
        restore(home / "isgen.sqlite", database, replace=False)
    with open_services(settings) as services:
        check_content(services)


def test_its_queued_jobs_go_in_todays_order_and_its_failed_evaluation_runs_again(home):
    with open_services(Settings(home)) as services:
        with services.database.write() as connection:
            order = [claims.claim_next(connection, "worker") for _ in range(9)]
            claims.requeue_from(connection, "worker", crashed=False)
        kinds = ["generate", "add", "sweep-part", "gap", "gap", "score", *["evaluate"] * 3]
        assert [claim.kind for claim in order] == kinds
        names = [services.datasets.get(claim.dataset_id).name for claim in order[6:]]
        assert names == ["watched", "interrupted", "waiting"]

        services.map_choices.hide("OneR")
        with closing(Runner(services.database, "worker")) as runner:
            runner.run_queued()
        assert services.sweeps.get(MAP_SWEEP).state == "cancelled"
        assert {services.jobs.get(claim.job_id).state for claim in order} == {"done"}
        results = services.results.of_dataset(services.datasets.named("interrupted").id).results
        assert {each.algorithm for each in results if each.status == "ok"} == {"NB", "LDA", "KNN", "Ridged"}


def test_a_batchs_searches_get_their_own_kind_when_an_early_database_is_upgraded(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'isgen.sqlite'}")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", migrations.LOCATION)
        command.upgrade(config, "0004")
        connection.exec_driver_sql(
            "INSERT INTO job (kind, parent, state, priority, payload, attempts, cancel_requested, dismissed, "
            "created_at) VALUES (?, ?, 'queued', 0, '{}', 0, 0, 0, 0)",
            [("gaps", None), ("generate", 1), ("generate", None)],
        )
        command.upgrade(config, "head")
        kinds = connection.exec_driver_sql("SELECT kind FROM job ORDER BY jid").scalars().all()
    engine.dispose()
    assert kinds == ["gaps", "gap", "generate"]
