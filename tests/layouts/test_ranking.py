from dataclasses import replace

from isgen.layouts.map.dataset_ranking import advice, results_section, row_results_section
from isgen.plots import MapPoint, Performance
from isgen.space.selector import Prediction, Recommendation, SelectorScore
from isgen.store.experiments.records import AlgorithmResult, DatasetResults
from tests.layouts.test_states import sent


def test_runs_without_a_number_say_why():
    results = (
        AlgorithmResult(algorithm="QDA", status="timeout", reason="It took over 60 s."),
        AlgorithmResult(algorithm="NB", status="missing"),
    )
    found = DatasetResults(dataset_id=1, results=results, baselines={"error": 0.5}, notes=(), pending=True)
    text = sent(results_section(found, "error", ()))
    assert all(part in text for part in ("Timed out", "It took over 60 s.", "Not yet run: NB", "Evaluating"))
    assert '"evaluate"' not in text
    assert '"evaluate"' in sent(results_section(replace(found, pending=False), "error", ()))


def test_failures_come_after_the_ranking():
    known = Performance({"slow": 0.3, "quick": 0.0}, frozenset(["broken"]))
    text = sent(
        row_results_section(MapPoint("published:0", "a", "published", (0, 0), {}, performance=known), "error")
    )
    assert text.index("quick") < text.index("slow") < text.index("broken")


def test_a_selector_that_loses_says_so():
    score = SelectorScore(
        error=0.2,
        best_single="NB",
        best_single_error=0.1,
        oracle_error=0.05,
        margin=0,
        closed_interval=(-3, -1),
        datasets=20,
        failures=0,
    )
    text = sent(advice(Recommendation((Prediction("KNN", 0.1, 0.08, 0.15),), score), "error", ""))
    assert all(
        part in text for part in ("0.100 (0.080 to 0.150)", "does not beat always choosing NB", "0.050")
    )
