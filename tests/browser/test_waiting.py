"""The order of the queue with real workers, and what the page says of a job that waits."""

from playwright.sync_api import expect

from isgen.generator import Request
from isgen.services.experiments.sweeps import SweepPlan
from tests.processes import wait_until

SMALL = Request.of(target=(0, 0), rows=60, continuous=3, max_evals=20, seed=1)
ENDLESS = Request.of(target=(30, 30), rows=200, continuous=5, classes=3, max_evals=10_000_000)


def test_waiting_jobs_say_what_for_and_short_ones_end_before_a_long_sweep(visit, services):
    user = visit()
    searches = [services.generator.submit(ENDLESS) for _ in range(2)]
    wait_until(lambda: all(services.jobs.get(each).state == "running" for each in searches))
    long = services.sweeps.submit(["MLP"], None, SweepPlan(design="random", count=20, seed=77))
    short = services.sweeps.submit(["NB"], ["iris", "wine", "tae"], SweepPlan(design="one-at-a-time"))
    batch = user.page.locator(f"#job-{services.gaps.submit(SMALL.settings, 2)}")
    services.run_jobs.score("brier")
    expect(batch).to_contain_text("Waiting behind 2 searches and 2 sweeps.")

    page = visit("/experiments?view=sweeps").page
    row = page.locator("#sweep-list .waiting-row", has_text="NB on iris")
    expect(row).to_contain_text("Waiting behind 2 searches and 1 sweep.")
    expect(page.locator("#metric-status")).to_contain_text("Waiting behind 2 searches, 2 sweeps and 1 batch.")

    for each in searches:
        services.jobs.cancel(each)
    expect(row).to_contain_text("Done")
    expect(batch).to_contain_text("2 of 2")
    assert (services.sweeps.get(short).state, services.sweeps.get(long).job.active) == ("done", True)
