"""What the cards of batches and series say of their suite: its soundness, and what its ZIP lacks."""

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button, buttons
from isgen.layouts.downloads import suite_download
from isgen.layouts.parts import Tone, badge, notice, plain_div
from isgen.services.generation.suites import SuiteStatus


def suite_verdict(state: tuple[str, Tone], suite: SuiteStatus) -> tuple[str, Tone]:
    """A job's badge, which also counts its datasets that are not sound."""
    label, tone = state
    if not suite.unsound:
        return label, "quiet" if tone == "good" and not suite.datasets else tone
    return f"{label}, {suite.unsound} not sound", tone if tone in ("busy", "bad") else "warn"


def suite_offer(folder: str, job_id: int, suite: SuiteStatus, evaluating: int = 0) -> list[Component]:
    """The link to the ZIP, after a warning if it would lack baselines.

    What changes with the evaluations has its own ids, since redrawing the link would close its menu.
    """
    warning = plain_div(baselines_warning(suite), "live", id={"suite-warning": folder, "job": job_id})
    work = plain_div(
        evaluation_state(job_id, suite, evaluating), "live", id={"suite-evaluation": folder, "job": job_id}
    )
    return [warning, buttons(suite_download(folder, job_id), work)]


def baselines_warning(suite: SuiteStatus) -> Component | None:
    if not suite.incomplete:
        return None
    return notice([html.B("The ZIP is not complete. "), suite.missing_baselines], "warn")


def evaluation_state(job_id: int, suite: SuiteStatus, evaluating: int = 0) -> list[Component | None]:
    """``evaluating`` counts the datasets that the card awaits any result of, and not only baselines."""
    evaluating = max(evaluating, suite.evaluating)
    return [
        button("Evaluate", "evaluate-suite", job_id) if suite.stopped else None,
        badge(f"Evaluating {evaluating} of {suite.datasets}", "busy") if evaluating else None,
    ]
