from concurrent.futures import ThreadPoolExecutor

import pytest

from isgen.store import stamps
from isgen.store.jobs import claims, jobs, workers
from isgen.store.records import WorkerStatus
from isgen.store.schema import job, worker

pytestmark = pytest.mark.slow


def submit(connection, priority=0):
    return jobs.submit(connection, "test", {"text": "'; DROP TABLE job; --"}, priority)


def state(connection, job_id):
    record = jobs.by_id(connection, job_id)
    return record.state, record.attempts


def expire(connection):
    connection.execute(job.update().values(lease_until=0))
    claims.requeue_expired(connection)


def never(connection):
    pytest.fail("this result must not be stored")


def test_claims_go_by_priority_and_then_by_age(connection):
    batch, first, second = (submit(connection, priority) for priority in (0, 100, 100))
    assert [claims.claim_next(connection, "w").job_id for _ in range(3)] == [first, second, batch]
    assert claims.claim_next(connection, "w") is None


def test_racing_workers_claim_each_job_once(database):
    with database.write() as connection:
        ids = [submit(connection) for _ in range(40)]

    def claim(_):
        with database.write() as connection:
            return claims.claim_next(connection, "w")

    with ThreadPoolExecutor(6) as pool:
        assert sorted(found.job_id for found in pool.map(claim, range(60)) if found) == ids


def test_a_frozen_worker_loses_its_job_and_cannot_store_a_result(connection):
    job_id = submit(connection)
    frozen = claims.claim_next(connection, "frozen")
    expire(connection)
    fresh = claims.claim_next(connection, "fresh")
    assert not claims.report(connection, frozen, {"step": 1})
    assert not claims.finish(connection, frozen, None, never)
    claims.end(connection, frozen, "failed", "too late")
    assert state(connection, job_id) == ("running", 2)
    assert claims.finish(connection, fresh, {"step": 2}, lambda _: None)
    assert not claims.finish(connection, fresh, None, never)
    assert state(connection, job_id) == ("done", 2)
    assert jobs.by_id(connection, job_id).progress == {"step": 2}


def test_a_renewed_lease_survives_the_sweeper(connection):
    job_id = submit(connection)
    claim = claims.claim_next(connection, "w")
    connection.execute(job.update().values(lease_until=0))
    claims.renew(connection, claim)
    claims.requeue_expired(connection)
    assert state(connection, job_id) == ("running", 1)


def test_a_job_that_keeps_killing_workers_fails_with_a_reason(connection):
    job_id = submit(connection)
    for _ in range(claims.MAX_ATTEMPTS):
        assert claims.claim_next(connection, "w")
        expire(connection)
    assert state(connection, job_id) == ("failed", claims.MAX_ATTEMPTS)
    assert "died" in jobs.by_id(connection, job_id).error


@pytest.mark.parametrize(("crashed", "attempts"), [(True, 1), (False, 0)])
def test_only_a_crash_uses_up_an_attempt(connection, crashed, attempts):
    mine, theirs = submit(connection), submit(connection)
    claims.claim_next(connection, "me")
    claims.claim_next(connection, "them")
    claims.requeue_from(connection, "me", crashed=crashed)
    assert (state(connection, mine), state(connection, theirs)) == (("queued", attempts), ("running", 1))


def test_the_result_and_done_are_one_transaction(database):
    with database.write() as connection:
        job_id = submit(connection)
        claim = claims.claim_next(connection, "w")

    def half_a_result(connection):
        stamps.write(connection, "corpus", "half")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), database.write() as connection:
        claims.finish(connection, claim, None, half_a_result)
    with database.read() as connection:
        assert (state(connection, job_id), stamps.read(connection, "corpus")) == (("running", 1), "")


def test_cancelling_in_each_state(connection):
    done, running, queued = ids = [submit(connection) for _ in range(3)]
    claims.finish(connection, claims.claim_next(connection, "w"), None, lambda _: None)
    claim = claims.claim_next(connection, "w")
    for job_id in ids:
        jobs.cancel(connection, job_id)
    assert [state(connection, job_id)[0] for job_id in (done, running, queued)] == [
        "done",
        "running",
        "cancelled",
    ]
    assert not claims.finish(connection, claim, None, never)
    expire(connection)
    assert state(connection, running) == ("cancelled", 1)


def test_a_batch_waits_for_its_children_and_is_cancelled_with_them(connection):
    batch, other = submit(connection, 100), submit(connection, 100)
    child, doomed = (jobs.submit(connection, "test", {}, 0, parent) for parent in (batch, other))
    jobs.cancel(connection, other)
    assert state(connection, doomed) == ("cancelled", 0)
    claim = claims.claim_next(connection, "w")
    assert (claim.job_id, jobs.any_queued(connection)) == (child, False)
    claims.finish(connection, claim, None, lambda _: None)
    assert claims.claim_next(connection, "w").job_id == batch
    assert [record.id for record in jobs.recent(connection, "test", 5)] == [batch, other]


def test_the_least_urgent_job_is_the_first_to_give_way(connection, monkeypatch):
    for priority in (75, 10):
        submit(connection, priority)
    duel, _ = (claims.claim_next(connection, name) for name in "ab")
    click = submit(connection, 100)
    monkeypatch.setattr(claims, "GRACE_SECONDS", 1000)
    assert claims.give_way(connection, duel, 76) is None
    connection.execute(job.update().values(created_at=0))
    assert claims.give_way(connection, duel, 76).job_id == click


def test_recent_jobs_are_all_active_ones_and_the_last_finished(connection):
    active, *ended = [submit(connection) for _ in range(5)]
    jobs.submit(connection, "other", {}, 0, parent_id=active)
    for job_id in ended:
        jobs.cancel(connection, job_id)
    jobs.dismiss(connection, ended[-1])
    jobs.dismiss(connection, active)
    assert [record.id for record in jobs.recent(connection, "test", 2)] == [active, *ended[1:3]]
    assert [record.parent_id for record in jobs.every(connection)] == [None] * 5 + [active]


@pytest.mark.parametrize("job_id", [-1, 7, 2**31, 10**30])
def test_an_unknown_id_finds_nothing(connection, job_id):
    assert jobs.by_id(connection, job_id) is None


def test_workers_count_until_they_fall_silent(connection):
    for name, worker_state in [("a", "compiling"), ("b", "compiling"), ("a", "ready")]:
        workers.beat(connection, name, worker_state)
    assert workers.status(connection) == WorkerStatus(ready=1, compiling=1)
    connection.execute(worker.update().values(seen_at=0))
    assert not workers.status(connection).alive
