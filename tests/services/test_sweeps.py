import pytest

from isgen.errors import InputError
from isgen.evaluation.designs import variations
from isgen.evaluation.naming import built_in
from isgen.generator import Request
from isgen.services.experiments.sweeps import SweepPlan
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import HANDLERS, Runner
from isgen.store.jobs import jobs

PART = JobKind.SWEEP_PART


def design(name, kind, count=0, repeats=1):
    return variations(built_in(name).learner, kind, count=count, repeats=repeats, seed=0)


def test_the_three_designs():
    assert design("J48", "defaults", repeats=5) == [({}, 0)]
    assert design("RandF", "defaults", repeats=2) == [({}, 0), ({}, 1)]
    assert [params for params, _ in design("OneR", "one-at-a-time")] == [
        {},
        *({"min_bucket": n} for n in (1, 3, 12, 24)),
    ]
    drawn = [params for params, _ in design("J48", "random", 5000)]
    assert len(set(map(repr, drawn))) == len(drawn) == 5 * 6 * 2 * 3 * 2 * 4
    assert not any(params.get("unpruned") and params.get("reduced_error_pruning") for params in drawn)
    assert [params for params, _ in design("J48", "random", 10)] == drawn[:11]


def local_runs(services):
    return services.questions.query("SELECT eid FROM experiment WHERE origin = 'local' ORDER BY eid").rows


def test_a_sweep_is_cancelled_and_resumed_without_running_anything_twice(services):
    first = services.sweeps.submit(["oner", "NB"], ["iris", "wine"], SweepPlan(design="one-at-a-time"))
    map_version = services.results.version()

    def cancelling(attempt):
        keep = HANDLERS[PART](attempt)
        services.jobs.cancel(first)
        return keep

    for handlers, state, count in [({**HANDLERS, PART: cancelling}, "cancelled", 10), (HANDLERS, "done", 20)]:
        before, sweep_id = local_runs(services), services.sweeps.resume(first)
        runner = Runner(services.database, "worker", handlers)
        runner.run_queued()
        runner.close()
        assert services.sweeps.get(sweep_id).state == state
        assert (len(local_runs(services)), local_runs(services)[: len(before)]) == (count, before)
    (listed,) = services.sweeps.recent()
    assert (listed.done, listed.total, services.results.version()) == (24, 24, map_version)


def test_asking_again_for_a_resumed_sweep_carries_on_with_the_last_one(services):
    sweeps = services.sweeps
    first = sweeps.submit(["NB"], ["iris"], SweepPlan())
    services.jobs.cancel(first)
    second = sweeps.resume(first)
    services.jobs.cancel(second)
    third = sweeps.resume(first)
    runner = Runner(services.database, "worker")
    runner.run_queued()
    runner.close()
    assert first < second < third == sweeps.resume(first) == sweeps.resume(second)
    assert [(sweep.job.id, sweep.state) for sweep in sweeps.recent()] == [(third, "done")]


def test_timed_out_runs_are_counted_and_a_longer_limit_makes_them(services):
    def finished(sweep_id):
        runner = Runner(services.database, "worker")
        runner.run_queued()
        runner.close()
        return services.sweeps.get(sweep_id)

    short = finished(services.sweeps.submit(["RandF"], ["iris"], SweepPlan(repeats=2, time_limit=0.001)))
    assert (short.state, short.done, short.shortfall) == ("incomplete", 2, "1 run timed out.")
    question = services.questions.understand({"view": "dataset", "dataset": "iris"})
    assert services.questions.unfinished(question)[:2] == (1, 0)
    before = local_runs(services)
    assert finished(services.sweeps.resume(short.job.id)).timed_out == 1
    assert local_runs(services) == before

    longer = finished(services.sweeps.resume(short.job.id, time_limit=600))
    assert (longer.state, longer.shortfall) == ("done", "")
    assert services.questions.unfinished(question)[:2] == (0, 0)


def test_what_cannot_be_run_queues_nothing(services, monkeypatch):
    for algorithms, plan, message in [
        ([], {}, "at least one"),
        (["os:system"], {}, "no algorithm named"),
        (["J48"], {"repeats": "many"}, "number of seeds"),
        (["J48"], {"design": "all"}, "no design 'all'"),
        (["J48"], {"time_limit": 0}, "The time limit in seconds must be a number above 0"),
        (["MLP"], {"design": "random", "count": 100, "repeats": 100}, "may have 500,000"),
    ]:
        with pytest.raises(InputError, match=message):
            services.sweeps.submit(algorithms, None, SweepPlan.from_json(plan))
    monkeypatch.setattr(jobs, "MAX_QUEUED", 2)
    with pytest.raises(InputError, match="queue is full"):
        services.sweeps.submit(["J48"], None, SweepPlan())
    assert not services.jobs.every()
    for _ in range(2):
        services.generator.submit(Request.of(target=(0, 0)))
    with pytest.raises(InputError, match=r"queue is full.*limit is 2"):
        services.generator.submit(Request.of(target=(0, 0)))
