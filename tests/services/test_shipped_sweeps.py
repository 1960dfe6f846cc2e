"""The sweeps that are loaded behind the map."""

import json
import random
from collections import Counter

import pytest
from sqlalchemy import text

from isgen.data.corpus import entry_named
from isgen.evaluation.shipped import SHIPPED, VARIED, count_shipped_parts, shipped_part, swept_tables
from isgen.services import open_services
from isgen.services.experiments import shipped_loading
from isgen.services.experiments.shipped_loading import SWEEPS_VARIABLE, lacks_sweeps, load_sweeps
from tests.processes import free_port, running, wait_until

pytestmark = pytest.mark.slow


def stored(services):
    with services.database.read() as connection:
        return connection.scalar(text("SELECT count(*) FROM experiment"))


@pytest.mark.exhaustive
def test_an_interrupted_loading_carries_on_and_its_runs_reproduce(services, monkeypatch):
    monkeypatch.delenv(SWEEPS_VARIABLE)
    monkeypatch.setattr(shipped_loading, "count_shipped_parts", lambda: 3)
    parts, map_version = [shipped_part(number) for number in range(3)], services.results.version()

    def interrupted(number):
        if number == 2:
            raise KeyboardInterrupt
        return parts[number]

    monkeypatch.setattr(shipped_loading, "shipped_part", interrupted)
    with pytest.raises(KeyboardInterrupt):
        load_sweeps(services.database)
    assert lacks_sweeps(services.database)
    assert stored(services) == len(parts[0].runs) + len(parts[1].runs)
    monkeypatch.setattr(shipped_loading, "shipped_part", parts.__getitem__)
    load_sweeps(services.database)
    assert not lacks_sweeps(services.database)
    assert stored(services) == sum(len(part.runs) for part in parts)
    assert services.results.version() == map_version

    table = next(iter(parts[1].runs)).dataset
    runs = services.results.listed(["J48", "RBF_SVM"], [table], sweeps=True).query("status == 'ok'")
    for experiment in runs.groupby("algorithm").sample(3, random_state=0).experiment:
        assert services.runs.rerun(int(experiment)).reproduced
    question = services.questions.understand({"view": "parameter", "dataset": table, "parameter": "folds"})
    means = services.questions.parameter_means(question)
    assert (sorted(means.means), means.is_matched) == (list(range(2, 11)), True)


@pytest.mark.exhaustive
def test_a_server_loads_them_all(seeded_sqlite, monkeypatch):
    monkeypatch.delenv(SWEEPS_VARIABLE)
    flags = "--port", str(free_port()), "--workers", "0", "--no-browser"
    with open_services(seeded_sqlite) as services, running("serve", *flags, settings=seeded_sqlite):
        wait_until(lambda: not lacks_sweeps(services.database))
        assert stored(services) >= 250_000


def test_the_sweeps_follow_the_papers_design():
    assert SHIPPED.stat().st_size < 20_000_000
    assert count_shipped_parts() - 1 == len({entry_named(name).source for name in swept_tables()}) >= 86
    for number in random.Random(0).sample(range(1, count_shipped_parts()), 5):
        runs = shipped_part(number).runs
        counts = Counter(key.learner for key in runs)
        assert (set(counts), counts["J48"] > 500) == (set(VARIED), True)
        assert all(len(json.loads(key.params)) == 1 for key in runs if key.learner != "J48")
