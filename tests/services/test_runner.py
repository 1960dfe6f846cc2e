import pytest

from isgen.errors import InputError
from isgen.services.jobs.runner import Runner
from isgen.store import StorageError


def run(services, handler):
    job_id = services.jobs.submit("test", {"n": 3}, priority=0)
    Runner(services.database, "w", {"test": handler}).run_queued()
    return services.jobs.get(job_id)


def raising(error):
    def handler(attempt):
        raise error

    return handler


def test_a_new_kind_of_job_is_one_function(services):
    def count(attempt):
        for number in range(attempt.claim.payload["n"]):
            attempt.report({"number": number})
        return lambda connection: None

    job = run(services, count)
    assert (job.state, job.progress, job.attempts) == ("done", {"number": 2}, 1)


def test_failures_are_stored_with_their_reason(services, caplog):
    assert run(services, raising(InputError("Too few rows."))).error == "Too few rows."
    job = run(services, raising(KeyError("oops")))
    assert job.state == "failed"
    assert "The worker's log has the details" in job.error
    assert "KeyError: 'oops'" in caplog.text


def test_a_database_outage_does_not_fail_the_job(services):
    with pytest.raises(StorageError):
        run(services, raising(StorageError("away")))
    assert services.jobs.every()[0].state == "running"


def test_a_cancel_that_arrives_last_still_stores_nothing(services):
    def cancelled_at_the_end(attempt):
        services.jobs.cancel(attempt.claim.job_id)
        return lambda connection: pytest.fail("stored")

    assert run(services, cancelled_at_the_end).state == "cancelled"


def test_only_an_idle_ready_worker_asks_to_be_woken(services):
    runner = Runner(services.database, "w")
    assert not runner.beat("ready")
    services.jobs.submit("test", {}, priority=0)
    assert not runner.beat("compiling")
    assert runner.beat("ready")
