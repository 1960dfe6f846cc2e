"""Odd addresses and forms, which are quicker to try without a browser."""

import re
from urllib.parse import urlencode

import pytest

from isgen.callbacks.experiments.answering import QUESTION_KEYS
from isgen.generator import Request
from isgen.layouts.map.form import TYPED_SETTINGS
from tests.callbacks.calling import call

ODD_VALUES = ["-1", "1e300", "nan", "'; --", "<b>", "\0", "J48:", ":", "9" * 30, "²"]
MAP_KEYS = ["space", "population", "generated", "metric", "rule", "threshold", "colour", "footprint"]
MAP_KEYS += ["dataset", "highlight", "arrows", "lasso", "move", "aim", "kind", "show", "file", "run"]


def order(client, query="", **typed):
    form = {"favoured": "KNN", "rival": "LDA", "varied": "label_noise", "gap-count": "3"}
    form |= {name.replace("__", "-"): value for name, value in typed.items()}
    return call(client, "spot-submit", {"spot-submit": 1, "query": query, **form})["refusal"]["children"]


@pytest.mark.parametrize(
    "part",
    [
        "map-base",
        "toolbar",
        "..dataset.",
        "layers",
        "footprint-controls",
        "space-list",
        "upload-list",
        "run-dialog.title",
    ],
)
def test_any_address_is_drawn(client, part):
    for value in ODD_VALUES:
        assert call(client, part, {"query": urlencode(dict.fromkeys(MAP_KEYS, value) | {"tab": "layers"})})


@pytest.mark.parametrize("view", ["dataset", "ranking", "parameter", "property"])
def test_odd_values_in_a_question_get_an_answer(client, view):
    for value in ODD_VALUES[2:6]:
        asked = dict.fromkeys((*QUESTION_KEYS, "is1", "value1"), value) | {"view": view, "cuts": ""}
        query = urlencode(asked | {"where1": "min_leaf" if view == "parameter" else "nr_examples"})
        assert call(client, "finding", {"query": query})["finding"]["children"]
        assert call(client, "question", {"query": query})["question"]["children"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT NULL",
        "SELECT 1 AS a, 'x' AS a UNION SELECT 'y', NULL",
        "SELECT name, packed FROM dataset LEFT JOIN content USING (content_hash)",
        "SELECT 9e999 AS eid, -1 AS did, 0 AS label",
        "SELECT 'x' AS did, 2 AS \"a.b\" WHERE false",
    ],
)
def test_any_result_can_be_shown(client, sql):
    assert call(client, "finding", {"query": urlencode({"view": "console", "sql": sql})})["evidence"][
        "children"
    ]


AT_ZERO = {"spot__z1": "0", "spot__z2": "0"}


@pytest.mark.parametrize(
    ("query", "typed", "cause"),
    [
        ("", {}, "both z1 and z2"),
        ("", {"spot__z2": "1"}, "both z1 and z2"),
        ("", {"spot__z1": "nan", "spot__z2": "1"}, "z1 must be a number"),
        ("", {**AT_ZERO, "setting__rows": "1.5"}, "Rows must be a whole number"),
        ("", {**AT_ZERO, "setting__fewest_labels": "5", "setting__most_labels": "3"}, "exceed the most"),
        ("", {**AT_ZERO, "setting__method": "magic"}, "method"),
        ("", {"setting__method": "paper", "setting__label_noise": "0.1"}, "label noise"),
        ("move=999999", AT_ZERO, "no longer on this map"),
        ("aim=duel", {"duel__z1": "1"}, "both z1 and z2"),
        ("aim=duel", {"rival": "Oracle"}, "Oracle"),
        ("aim=gaps", {"gap__count": "some"}, "number of datasets"),
        ("aim=gaps", {"gap__count": ""}, "number of datasets"),
        ("aim=gaps&lasso=0,0,1,1", {}, "three corners"),
        ("aim=gaps&lasso=20,20,21,20,21,21", {}, "within reach"),
        ("aim=series", {}, "different values"),
        ("aim=series", {"series__values": "0, 7"}, "Label noise must be"),
        ("aim=series", {"series__values": "0, 0.1", "setting__label_noise": "0.2"}, "Label noise is fixed"),
        *(("", {**AT_ZERO, f"setting__{name}": "x"}, "not 'x'") for name in TYPED_SETTINGS),
    ],
)
def test_a_bad_order_is_refused_in_the_pages_words(client, services, query, typed, cause):
    before, refusal = services.jobs.version(), order(client, query, **typed)
    assert cause in refusal
    assert not re.search(r"None|`|--|[a-z]_(?!tuned)[a-z]", refusal)
    assert services.jobs.version() == before


@pytest.mark.parametrize("spot", [None, ["", 1], ["1e999", 0], [0, "north"]])
def test_a_bad_point_has_no_recommendation(client, spot):
    assert call(client, "pointer-advice", {"pointer": spot})["pointer-advice"] == {"children": None}


def test_the_pulse_announces_only_what_has_changed(client, services):
    def pulse(seen):
        return call(client, "seen.data", {"pulse": 2000, "seen": seen, "open-page": "/data"})

    seen = pulse({})["seen"]["data"]
    assert pulse(seen) == {}
    assert order(client, spot__z1=" −1", spot__z2="2e-1", setting__fewest_labels="8") is None
    request = services.generator.jobs()[0].request
    assert request == Request.of(target=(-1, 0.2), labels=(8, 8), seed=request.settings.seed)
    assert {"jobs-version", "names-version"} & set(pulse(seen)) == {"jobs-version"}
