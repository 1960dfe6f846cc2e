"""The SQL for each view. It is written to be read and edited, and runs alike on SQLite and PostgreSQL."""

import math
from collections.abc import Callable, Iterable
from textwrap import indent

from isgen._support.text import typed_number
from isgen.errors import InputError
from isgen.evaluation.folds import GROUPING, STANDARD_SEED
from isgen.store.questions.terms import PROPERTIES, Constraint, Question, RunState, View

COVERAGE = 0.9
"""A ranking leaves out an algorithm that has results on fewer of the datasets than this."""
_DEFAULT = 'li."default" = true'
_SOURCE = "coalesce(d.source, d.name)"
_LEARNER_AND_DATASET = """JOIN learner_inst li ON li.liid = e.learner_inst JOIN learner l ON l.lid = li.lid
JOIN data_inst di ON di.diid = e.data_inst JOIN dataset d ON d.did = di.did"""
_LATEST = """eid NOT IN (  -- Where several versions have made the same run, the latest run counts.
    SELECT old.eid FROM learner la JOIN learner lb ON lb.name = la.name AND lb.lid <> la.lid
    JOIN learner_inst ia ON ia.lid = la.lid
    JOIN learner_inst ib ON ib.lid = lb.lid AND (ib.settings = ia.settings OR ib."default" AND ia."default")
    JOIN experiment old ON old.learner_inst = ia.liid
    JOIN experiment newer ON newer.learner_inst = ib.liid AND newer.data_inst = old.data_inst
      AND newer.eval_meth = old.eval_meth AND newer.seed = old.seed AND newer.eid > old.eid)"""
_SWEPT_FOLDS = """coalesce((
      SELECT folds FROM (
        SELECT sm.folds, sm.folds = fd.folds AS are_its_own FROM eval_meth_inst sm WHERE EXISTS (
          SELECT 1 FROM experiment se WHERE se.data_inst = fi.diid AND se.eval_meth = sm.emiid
            AND se.learner_inst IN (SELECT liid FROM learner_inst JOIN learner USING (lid)
              WHERE name = {} AND NOT "default"))
      ) swept ORDER BY are_its_own DESC LIMIT 1), fd.folds)"""


def sql_for(question: Question) -> str:
    return _WRITERS[question.view](question)


def unfinished_sql(q: Question) -> str:
    """The runs that belong to a question, but failed or timed out."""
    return f"""SELECT e.eid, l.name AS algorithm, d.name AS dataset, li.settings,
  e.status, e.time_limit, e.reason
FROM experiment e
{_LEARNER_AND_DATASET}{_where(["e.status <> 'ok'", *_on_runs(q), *_on_datasets(q)])}"""


def run_states_sql(q: Question) -> str:
    """For each algorithm and dataset, the best ``RunState`` among the runs that belong to a question."""
    return f"""SELECT l.name, d.did, max(CASE
  WHEN {_score(q)} IS NOT NULL THEN {RunState.SCORED} WHEN e.status <> 'ok' THEN {RunState.UNFINISHED}
  WHEN e.origin = 'external' THEN {RunState.IMPORTED} WHEN v.eid IS NULL THEN {RunState.UNCOMPUTED}
  ELSE {RunState.UNDEFINED} END)
FROM experiment e LEFT JOIN {_scores(q)}
{_LEARNER_AND_DATASET}{_where([*_on_runs(q), *_on_datasets(q)])}
GROUP BY l.name, d.did"""


def datasets_sql(q: Question) -> str:
    """The datasets that a question is about, whether or not they have runs."""
    return f"SELECT d.did, d.name FROM dataset d{_where(_on_datasets(q))}"


def other_origins_sql(q: Question) -> str:
    """By origin, the number of datasets that a question's choice leaves out. Flawed ones count apart."""
    chosen = _of_origin(q) or "true"
    return f"""SELECT CASE WHEN {chosen} THEN 'flawed' ELSE d.origin END, count(*) FROM dataset d
WHERE NOT ({chosen}) OR (d.flawed AND {str(q.spans_datasets and not q.flawed).lower()}) GROUP BY 1"""


def counting_runs(q: Question, table: str = "e") -> list[str]:
    """Conditions that keep the runs on one kind of folds for each dataset, and of one version."""
    folds, which = "fd.folds", "those of its dataset"
    if q.view.startswith("parameter"):
        folds, which = _SWEPT_FOLDS.format(_text(q.algorithm)), "those on which its dataset was swept"
    on_folds = f"""({table}.data_inst, {table}.eval_meth) IN (  -- A run's folds must be {which}.
    SELECT fi.diid, fm.emiid FROM data_inst fi JOIN dataset fd ON fd.did = fi.did
    JOIN eval_meth_inst fm ON fi.role IN ('whole', 'sample') AND fm.folds = {folds})"""
    if q.has_imports:
        on_folds = f"""({on_folds}
    OR {table}.origin = 'external' AND {table}.data_inst IN (
      SELECT diid FROM data_inst JOIN dataset USING (did) WHERE folds = replace(folds, '{GROUPING}', '')))"""
    return [on_folds, *[f"{table}.{_LATEST}"] * q.has_versions]


def _on_runs(q: Question) -> list[str]:
    if q.view == "rivals":
        return _in_contest(q)
    conditions = [_DEFAULT] * q.at_defaults + counting_runs(q)
    if q.view.startswith("pair"):
        conditions.append(f"l.name IN ({_text(q.algorithm)}, {_text(q.rival)})")
    elif q.view not in ("dataset", "ranking"):
        conditions.append(_is(q.algorithm))
    return [*conditions, *_on_parameters(q)] if q.view == "parameter" else conditions


def _on_datasets(q: Question) -> list[str]:
    if not q.spans_datasets:
        return [_on_dataset(q)]
    chosen = [_of_origin(q), "NOT d.flawed" * (not q.flawed)]
    return [*filter(None, chosen), *(_on_properties(q) if q.view == "property" else ())]


def _of_origin(q: Question) -> str:
    if q.origin == "all" or not q.spans_datasets:
        return ""
    if q.origin == "real":  # A generated table is not real, even once it has been uploaded as a file.
        return "d.content_hash NOT IN (SELECT content_hash FROM dataset WHERE origin = 'generated')"
    return f"d.origin = {_text(q.origin)}"


def parameter_settings_sql(q: Question) -> str:
    """The settings that a question on a parameter is about, each with its value of that parameter."""
    return f"{_settings_with_values(q)}\nSELECT liid, settings, value FROM settings"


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
FROM a JOIN b ON b.did = a.did JOIN dataset d ON d.did = a.did{_where(_on_datasets(q))}
ORDER BY d.name"""


def _against_rivals(q: Question) -> str:
    """The runs that the report compares. One that did not finish has no score."""
    conditions = [*_in_contest(q), *_on_datasets(q), f"(e.status <> 'ok' OR {_score(q)} IS NOT NULL)"]
    return f"""SELECT {_SOURCE} AS source, d.name AS dataset, l.name AS algorithm, avg({_score(q)}) AS score
FROM experiment e LEFT JOIN {_scores(q)}
{_LEARNER_AND_DATASET}{_where(conditions)}
GROUP BY d.source, d.name, l.name"""


def _in_contest(q: Question) -> list[str]:
    names = ", ".join(map(_text, (q.algorithm, *q.rivals)))
    return [
        f"l.name IN ({names})",
        f"{_DEFAULT} AND e.seed = {STANDARD_SEED}",
        f"e.eval_meth IN (SELECT emiid FROM eval_meth_inst"
        f" WHERE description = folds || ', seed {STANDARD_SEED}')",
        *counting_runs(q),
    ]


def _ranking(q: Question) -> str:
    best, order = ("max", "DESC") if q.measure.higher_is_better else ("min", "ASC")
    conditions = [f"{_score(q)} IS NOT NULL", *counting_runs(q)]
    if not q.best:
        conditions.append(f"e.learner_inst IN (SELECT liid FROM learner_inst li WHERE {_DEFAULT})")
    if q.dataset:
        conditions.append(
            f"e.data_inst IN (SELECT diid FROM data_inst JOIN dataset d USING (did) WHERE {_on_dataset(q)})"
        )
    return f"""WITH settings AS (
  SELECT e.data_inst, e.learner_inst, avg({_score(q)}) AS score
  FROM experiment e JOIN {_scores(q)}{_inner(_where(conditions))}
  GROUP BY e.data_inst, e.learner_inst
), versions AS (
  SELECT s.data_inst, li.lid, {best}(s.score) AS score, count(*) AS tried
  FROM settings s JOIN learner_inst li ON li.liid = s.learner_inst GROUP BY s.data_inst, li.lid
), scores AS (
  SELECT l.name, di.did, {best}(score) AS score, sum(tried) AS tried
  FROM versions JOIN learner l USING (lid)
  JOIN data_inst di ON di.diid = data_inst JOIN dataset d ON d.did = di.did{_inner(_where(_on_datasets(q)))}
  GROUP BY l.name, di.did
), usual AS (
  SELECT name FROM scores GROUP BY name
  HAVING count(*) >= {COVERAGE} * (SELECT count(DISTINCT did) FROM scores)
), ranked AS (
{_inner(_ranked(q, order))}
), sources AS (
  SELECT r.name, avg(score) AS score, avg(place) AS place, count(*) AS datasets, max(tried) AS tried
  FROM ranked r JOIN dataset d ON d.did = r.did WHERE present = (SELECT count(*) FROM usual)
  GROUP BY r.name, {_SOURCE}
)
SELECT name AS algorithm, avg(score) AS mean,
  abs(avg(score * score) - avg(score) * avg(score)) * count(*) / nullif(count(*) - 1, 0) AS variance,
  avg(place) AS mean_rank, sum(datasets) AS datasets, max(tried) AS most_settings
FROM sources GROUP BY name ORDER BY mean {order}, name"""


def _ranked(q: Question, order: str) -> str:
    """Each algorithm's place on each dataset. Those that tie share their places."""
    if not q.rounding:
        return f"""SELECT name, did, score, tried, count(*) OVER (PARTITION BY did) AS present,
  rank() OVER (PARTITION BY did ORDER BY score {order})
    + (count(*) OVER (PARTITION BY did, score) - 1) / 2.0 AS place
FROM scores WHERE name IN (SELECT name FROM usual)"""
    ties = "".join(
        f"\n  WHEN {_text(name)} IN (a.name, b.name) AND abs(a.score - b.score) <= {difference:.7g} THEN 0.5"
        for name, difference in q.rounding.items()
    )
    return f"""SELECT a.name, a.did, a.score, a.tried, count(*) AS present,
  0.5 + sum(CASE WHEN a.score = b.score THEN 0.5  -- Rounding an import decides nothing.{ties}
  WHEN b.score {">" if q.measure.higher_is_better else "<"} a.score THEN 1 ELSE 0 END) AS place
FROM scores a JOIN scores b ON b.did = a.did
WHERE a.name IN (SELECT name FROM usual) AND b.name IN (SELECT name FROM usual)
GROUP BY a.name, a.did, a.score, a.tried"""


def _settings_with_values(q: Question) -> str:
    conditions = [_is(q.algorithm), f"lp.name = {_text(q.parameter)}", *_on_parameters(q)]
    where = _inner(_where(conditions))
    return f"""WITH settings AS MATERIALIZED (
  SELECT li.liid, li.settings, {_value(q, q.parameter)} AS value
  FROM learner l JOIN learner_inst li ON li.lid = l.lid
  JOIN learner_parval lv ON lv.liid = li.liid JOIN learner_parameter lp ON lp.pid = lv.pid{where}
)"""


def _parameter_effect(q: Question) -> str:
    settings = _settings_with_values(q)
    runs = f"FROM settings s JOIN experiment e ON e.learner_inst = s.liid JOIN {_scores(q)}"
    if q.dataset:
        conditions = [_on_dataset(q), f"{_score(q)} IS NOT NULL", *counting_runs(q)]
        return f"""{settings}
SELECT e.eid, s.value, {_score(q)} AS score, s.settings
{runs}
JOIN data_inst di ON di.diid = e.data_inst JOIN dataset d ON d.did = di.did{_where(conditions)}
ORDER BY e.eid"""
    counting = _where(["runs > 0", *_on_datasets(q)])
    return f"""{settings}, totals AS (
  SELECT e.data_inst, s.value, sum({_score(q)}) AS total, count({_score(q)}) AS runs
  {runs}{_inner(_where(counting_runs(q)))}
  GROUP BY e.data_inst, s.value
)
SELECT d.did, d.name AS dataset, value, sum(total) / sum(runs) AS score, sum(runs) AS runs
FROM totals JOIN data_inst di ON di.diid = data_inst JOIN dataset d ON d.did = di.did{counting}
GROUP BY d.did, d.name, value"""


def _property_effect(q: Question) -> str:
    return f"""WITH a AS (
{_inner(_by_dataset(q, q.algorithm))}
)
SELECT d.did, d.name AS dataset, d.{q.property}, a.score, a.eid
FROM a JOIN dataset d ON d.did = a.did{_where([f"d.{q.property} IS NOT NULL", *_on_datasets(q)])}
ORDER BY d.{q.property}, d.did"""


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


def _runs(q: Question, columns: str, conditions: list[str]) -> str:
    return f"""SELECT {columns}
FROM experiment e JOIN {_scores(q)}
{_LEARNER_AND_DATASET}{_where([*conditions, f"{_score(q)} IS NOT NULL", *counting_runs(q)])}"""


def _scores(q: Question) -> str:
    if q.measure.is_extra:
        return f"metric_value v ON v.eid = e.eid AND v.metric = {_text(q.measure.key)}"
    return "evaluation v ON v.eid = e.eid"


def _on_properties(q: Question) -> list[str]:
    return [f"d.{each.name} {each.operator} {_number(each)}" for each in q.constraints if each.value]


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
    value = typed_number(constraint.value, whole=constraint.name.startswith("nr_"))
    if isinstance(value, int | float) and math.isfinite(value):
        return repr(float(value)).removesuffix(".0")
    name = PROPERTIES.get(constraint.name, constraint.name)
    raise InputError(f"The constraint on {name} needs a number, not {constraint.value!r}.")


_WRITERS: dict[View, Callable[[Question], str]] = {
    "dataset": _on_one_dataset,
    "pair": _pair,
    "rivals": _against_rivals,
    "ranking": _ranking,
    "parameter": _parameter_effect,
    "property": _property_effect,
    "parameter-tree": _settings_with_scores,
    "pair-tree": _pair_with_properties,
}
