"""The queries of Vanschoren and Blockeel's section 4, with names filled in, and the tables to ask."""

from isgen.store.schema import metadata

_ON_MONK = "AND e.data_inst = di.diid AND di.did = d.did AND d.name = 'monk-2'"
_RUNS = "WHERE v.eid = e.eid AND e.learner_inst = li.liid AND li.lid = l.lid"
_TABLES = "FROM experiment e, learner_inst li, learner l, data_inst di, dataset d, evaluation v"
_PARAMETER = f"""SELECT v.pred_acc, lv.value
{_TABLES},
  learner_parameter lp, learner_parval lv
{_RUNS}
  AND l.name = 'J48' AND lv.liid = li.liid AND lv.pid = lp.pid AND lp.name = 'min_leaf'
  {_ON_MONK}"""

EXAMPLES = {
    "All algorithms on one dataset": f"SELECT l.name, v.pred_acc\n{_TABLES}\n{_RUNS}\n  {_ON_MONK}",
    "Ranking at default settings": f"""SELECT l.name, avg(v.mn_abs_err) AS avg_err
{_TABLES}, eval_meth_inst m
{_RUNS}
  AND li."default" = true
  AND e.data_inst = di.diid AND di.did = d.did AND e.eval_meth = m.emiid AND m.folds = d.folds
GROUP BY l.name ORDER BY avg_err ASC""",
    "The effect of a parameter": _PARAMETER,
    "…under a constraint on another": f"""{_PARAMETER}
  AND lv.liid IN (
    SELECT lv.liid FROM learner_parval lv, learner_parameter lp
    WHERE lv.pid = lp.pid AND lp.name = 'binary_splits' AND lv.value > 0)""",
    "The effect of a dataset's size": f"""SELECT v.pred_acc, d.nr_examples
{_TABLES}
{_RUNS}
  AND l.name = 'J48' AND e.data_inst = di.diid AND di.did = d.did AND d.nr_attributes > 5""",
}

_SHOWN = (
    *(
        "experiment",
        "evaluation",
        "prediction",
        "learner",
        "learner_inst",
        "learner_parameter",
        "learner_parval",
    ),
    *(
        "dataset",
        "data_inst",
        "testset_of",
        "eval_meth_inst",
        "eval_meth_parval",
        "machine",
        "metric",
        "metric_value",
    ),
)


def schema() -> dict[str, dict[str, str]]:
    """For each table, its columns with their types, or with what they refer to."""
    return {
        name: {
            column.name: next(
                (f"→ {key.target_fullname}" for key in column.foreign_keys), str(column.type).lower()
            )
            for column in metadata.tables[name].columns
        }
        for name in _SHOWN
    }
