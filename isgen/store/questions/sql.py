"""The SQL for each view. It is written to be read and edited, and runs alike on SQLite and PostgreSQL."""

import math
from collections.abc import Callable, Iterable
from textwrap import indent

from isgen.errors import InputError
from isgen.store.questions.terms import PROPERTIES, Constraint, Question, View

COVERAGE = 0.9
"""A ranking leaves out an algorithm that has results on fewer of the datasets than this."""
_DEFAULT = 'li."default" = true'


def sql_for(question: Question) -> str:
    return _WRITERS[question.view](question)


def _on_one_dataset(q: Question) -> str:
    columns = f'e.eid, l.name AS algorithm, {_score(q)} AS score, li."default" AS is_default, li.settings'
    return _runs(q, columns, [_on_dataset(q)]) + "\nORDER BY l.name, e.eid"


def _pair(q: Question) -> str:
    return _paired(q, "a.score AS score_a, b.score AS score_b, a.eid AS eid_a, b.eid AS eid_b")


def _pair_with_properties(q: Question) -> str:
    properties = ", ".join(f"d.{name}" for name in PROPERTIES)
    return _paired(q, f"a.score AS score_a, b.score AS score_b, d.source,\n  {properties}")


def _paired(q: Question, columns: str) -> str:
    return f"""WITH a AS (
{_inner(_by_dataset(q, q.algorithm))}
), b AS (
{_inner(_by_dataset(q, q.rival))}
)
SELECT d.did, d.name AS dataset, {columns}
FROM a JOIN b ON b.did = a.did JOIN dataset d ON d.did = a.did
ORDER BY d.name"""


def _ranking(q: Question) -> str:
    conditions = [*[_on_dataset(q)] * bool(q.dataset), *[_DEFAULT] * (not q.best)]
    settings = (
        _runs(q, f"l.name, di.did, avg({_score(q)}) AS score", conditions)
        + "\nGROUP BY e.data_inst, e.learner_inst, l.name, di.did"
    )
    best, order = ("max", "DESC") if q.measure.higher_is_better else ("min", "ASC")
    return f"""WITH settings AS (
{_inner(settings)}
), scores AS (
  SELECT name, did, {best}(score) AS score, count(*) AS tried FROM settings GROUP BY name, did
), usual AS (
  SELECT name FROM scores GROUP BY name
  HAVING count(*) >= {COVERAGE} * (SELECT count(DISTINCT did) FROM scores)
), ranked AS (
  SELECT name, did, score, tried, count(*) OVER (PARTITION BY did) AS present,
    rank() OVER (PARTITION BY did ORDER BY score {order})
      + (count(*) OVER (PARTITION BY did, score) - 1) / 2.0 AS place
  FROM scores WHERE name IN (SELECT name FROM usual)
)
SELECT name AS algorithm, avg(score) AS mean,
  abs(avg(score * score) - avg(score) * avg(score)) * count(*) / nullif(count(*) - 1, 0) AS variance,
  avg(place) AS mean_rank, count(*) AS datasets, max(tried) AS most_settings
FROM ranked WHERE present = (SELECT count(*) FROM usual)
GROUP BY name ORDER BY mean {order}"""


def _parameter_effect(q: Question) -> str:
    joins = ["learner_parval lv ON lv.liid = li.liid", "learner_parameter lp ON lp.pid = lv.pid"]
    conditions = [_is(q.algorithm), f"lp.name = {_text(q.parameter)}", *_on_parameters(q)]
    value = _value(q, q.parameter)
    if q.dataset:
        columns = f"e.eid, {value} AS value, {_score(q)} AS score, li.settings"
        return _runs(q, columns, [*conditions, _on_dataset(q)], joins)
    columns = f"d.did, d.name AS dataset, {value} AS value, avg({_score(q)}) AS score, count(*) AS runs"
    return _runs(q, columns, conditions, joins) + f"\nGROUP BY d.did, d.name, {value}"


def _property_effect(q: Question) -> str:
    conditions = [f"d.{each.name} {each.operator} {_number(each)}" for each in q.constraints if each.value]
    return f"""WITH a AS (
{_inner(_by_dataset(q, q.algorithm))}
)
SELECT d.did, d.name AS dataset, d.{q.property}, a.score, a.eid
FROM a JOIN dataset d ON d.did = a.did{_where(conditions)}
ORDER BY d.{q.property}"""


def _settings_with_scores(q: Question) -> str:
    """A row for each setting, since its seeds in different folds would flatter a tree."""
    values = "".join(
        f",\n  max(CASE WHEN lp.name = {_text(name)} THEN {_value(q, name)} END) AS {_name(name)}"
        for name, each in q.parameters.items()
        if len(each.values) > 1
    )
    scores = _runs(
        q, f"li.liid, min(e.eid) AS eid, avg({_score(q)}) AS score", [_is(q.algorithm), _on_dataset(q)]
    )
    return f"""WITH scores AS (
{_inner(scores)}
  GROUP BY li.liid
)
SELECT s.eid, s.score{values}
FROM scores s JOIN learner_parval lv ON lv.liid = s.liid JOIN learner_parameter lp ON lp.pid = lv.pid
GROUP BY s.eid, s.score ORDER BY s.eid"""


def _by_dataset(q: Question, algorithm: str) -> str:
    columns = f"di.did, avg({_score(q)}) AS score, min(e.eid) AS eid"
    return _runs(q, columns, [_is(algorithm), _DEFAULT]) + "\nGROUP BY di.did"


def _runs(q: Question, columns: str, conditions: list[str], joins: Iterable[str] = ()) -> str:
    scores = "evaluation v ON v.eid = e.eid"
    if q.measure.is_extra:
        scores = f"metric_value v ON v.eid = e.eid AND v.metric = {_text(q.measure.key)}"
    tables = [
        "experiment e",
        scores,
        "learner_inst li ON li.liid = e.learner_inst",
        "learner l ON l.lid = li.lid",
        "data_inst di ON di.diid = e.data_inst",
        "dataset d ON d.did = di.did",
        *joins,
    ]
    joined = "\nJOIN ".join(tables)
    return f"SELECT {columns}\nFROM {joined}{_where([*conditions, f'{_score(q)} IS NOT NULL'])}"


def _on_parameters(q: Question) -> Iterable[str]:
    for each in q.constraints:
        if each.value:
            compared = f"lv.text_value {each.operator} {_text(each.value)}"
            if q.parameters[each.name].is_numeric:
                compared = f"lv.value {each.operator} {_number(each)}"
            yield (
                "li.liid IN (\n"
                "    SELECT lv.liid FROM learner_parval lv JOIN learner_parameter lp ON lp.pid = lv.pid"
                f"\n    WHERE lp.name = {_text(each.name)} AND {compared})"
            )


def _score(q: Question) -> str:
    return "v.value" if q.measure.is_extra else f"v.{q.measure.key}"


def _value(q: Question, parameter: str) -> str:
    return "lv.value" if q.parameters[parameter].is_numeric else "lv.text_value"


def _is(algorithm: str) -> str:
    return f"l.name = {_text(algorithm)}"


def _on_dataset(q: Question) -> str:
    return f"d.name = {_text(q.dataset)}"


def _where(conditions: list[str]) -> str:
    return "\nWHERE " + "\n  AND ".join(conditions) if conditions else ""


def _inner(sql: str) -> str:
    return indent(sql, "  ")


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _number(constraint: Constraint) -> str:
    try:
        if math.isfinite(value := float(constraint.value)):
            return repr(value).removesuffix(".0")
    except ValueError:
        pass
    raise InputError(f"The constraint on {constraint.name} needs a number, not {constraint.value!r}.")


_WRITERS: dict[View, Callable[[Question], str]] = {
    "dataset": _on_one_dataset,
    "pair": _pair,
    "ranking": _ranking,
    "parameter": _parameter_effect,
    "property": _property_effect,
    "parameter-tree": _settings_with_scores,
    "pair-tree": _pair_with_properties,
}
