from pathlib import Path

import pytest

from isgen.cli import main


def sql(capsys, query, *flags):
    with pytest.raises(SystemExit) as stop:
        main(["sql", query, *flags])
    return stop.value.code, *capsys.readouterr()


def test_sql_gives_csv_json_or_one_message(capsys):
    query = "SELECT name, nr_examples FROM dataset WHERE name = 'iris'"
    assert sql(capsys, query) == (0, "name,nr_examples\niris,150\n", "")
    assert sql(capsys, query, "--json") == (0, '[{"name": "iris", "nr_examples": 150}]\n', "")
    status, out, err = sql(capsys, "DELETE FROM dataset")
    assert (status, out, err.count("\n"), "read-only" in err) == (2, "", 1, True)


def test_a_sweep_starts_its_own_workers_and_its_runs_take_a_new_metric(isgen, capsys):
    done = isgen("sweep --algorithm OneR --dataset iris --design one-at-a-time --processes 1 --json").json
    assert (done["state"], done["done"], done["total"]) == ("done", 5, 5)
    Path("own_metric.py").write_text("def hits(rows):\n    return (rows.actual == rows.predicted).mean()\n")
    assert "for 4 more" in isgen("experiments metric own_metric:hits --higher-is-better").out
    eid = sql(capsys, "SELECT max(eid) FROM experiment")[1].split()[1]
    record = isgen(f"experiments show {eid} --json").json
    assert record["extra_scores"] == {"hits": pytest.approx(record["scores"]["accuracy"])}
    assert "min_bucket" in isgen(f"experiments show {eid}").out
    assert "Verified" in isgen(f"experiments rerun {eid}").out
