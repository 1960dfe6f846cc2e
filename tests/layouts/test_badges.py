"""A badge is green only for sound tables."""

import pytest

from isgen.generator import GeneratorSettings, Request, Series
from isgen.layouts.map.dataset_panel import dataset_panel
from isgen.layouts.map.job_card import job_card
from isgen.layouts.map.suite_cards import batch_card, series_card
from isgen.plots.style import LIGHT
from isgen.services import open_services
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import HANDLERS, Runner


@pytest.fixture
def services(seeded_sqlite):
    with open_services(seeded_sqlite) as opened:
        yield opened


def work(services):
    idle = {JobKind.EVALUATE: lambda attempt: lambda connection: attempt.claim.dataset_id}
    Runner(services.database, "w", HANDLERS | idle).run_queued()


def badge_of(card):
    badge = card.children[0].children[0]
    return badge.children, badge.className.removeprefix("badge ")


@pytest.mark.parametrize(
    ("rows", "expected"), [(150, ("Reached", "good")), (90, ("Reached, not sound", "warn"))]
)
def test_a_table_on_its_target_is_green_only_if_it_is_sound(services, rows, expected):
    services.generator.submit(Request.of(target=(0, 0), rows=rows, seed=0))
    work(services)
    (job,) = services.generator.jobs()
    record = services.datasets.get(job.dataset_id)
    assert badge_of(job_card(job, record)) == expected
    title = dataset_panel(record, record.z, "No preview.", []).children[0].children[0]
    assert (title.children[2].children, title.children[2].className) == (expected[0], f"badge {expected[1]}")
    assert badge_of(job_card(job, None)) == ("Reached", "quiet")


def test_a_series_and_a_batch_count_their_unsound_members(services):
    series_id = services.series.submit(Series.of("rows", [150, 60, 40], {"target": (0, 0), "seed": 0}))
    batch_id = services.gaps.submit(GeneratorSettings(rows=60, max_evals=5, seed=0), 2)
    work(services)
    assert badge_of(series_card(services.series.get(series_id), {}, LIGHT)) == (
        "Reached, 2 not sound",
        "warn",
    )
    assert badge_of(batch_card(services.gaps.get(batch_id))) == ("Done, 2 not sound", "warn")
