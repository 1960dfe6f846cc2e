"""What the cards of batches and series say of their suite: its soundness, and what its ZIP lacks."""

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button, buttons
from isgen.layouts.downloads import suite_download
from isgen.layouts.parts import Tone, badge, notice
from isgen.services.generation.suites import SuiteStatus


def suite_verdict(state: tuple[str, Tone], suite: SuiteStatus) -> tuple[str, Tone]:
    """A job's badge, which also counts its datasets that are not sound."""
    label, tone = state
    if not suite.unsound:
        return label, "quiet" if tone == "good" and not suite.datasets else tone
    return f"{label}, {suite.unsound} not sound", tone if tone in ("busy", "bad") else "warn"


def suite_offer(folder: str, job_id: int, suite: SuiteStatus, evaluating: int = 0) -> list[Component]:
    """The link to the ZIP, after a warning if it would lack baselines.

    ``evaluating`` counts the datasets that the card awaits any result of, and not only baselines.
    """
    evaluating = max(evaluating, suite.evaluating)
    link = buttons(
        suite_download(folder, job_id),
        button("Evaluate", "evaluate-suite", job_id) if suite.stopped else None,
        badge(f"Evaluating {evaluating} of {suite.datasets}", "busy") if evaluating else None,
    )
    if not suite.incomplete:
        return [link]
    return [notice([html.B("The ZIP is not complete. "), suite.missing_baselines], "warn"), link]
