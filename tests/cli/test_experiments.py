from contextlib import closing
from pathlib import Path

import pytest

from isgen.cli import main
from isgen.settings import Settings
from isgen.store import Database
from isgen.store.schema import worker


def sql(capsys, query, *flags):
    with pytest.raises(SystemExit) as stop:
        main(["sql", query, *flags])
    return stop.value.code, *capsys.readouterr()


def test_sql_gives_csv_json_or_one_message(capsys, seeded_sqlite):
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


def test_a_sweep_says_what_it_waits_for(isgen):
    line = "sweep --algorithm OneR --dataset iris --no-wait"
    assert "Waiting for a worker, since none is running." in isgen(line).err
    isgen("generate --target 0 0 --seed 0 --max-evals 20 --out new.csv")
    with closing(Database(Settings.from_environment())) as database, database.write() as connection:
        connection.execute(worker.insert().values(name="busy", state="ready", seen_at=1e10))
    assert "Waiting for the next free worker." in isgen(line).err
    assert "Waiting behind 1 sweep." in isgen("jobs list").out.splitlines()[-1]
    isgen("jobs submit --target 0 0")
    assert "Waiting behind 1 search." in isgen(line).err


def test_a_report_and_the_map_go_to_files(isgen):
    line = "report RandF --rivals NB,Ridge --rivals MLP --table t.tex --table t.csv --diagram d.html --json"
    rivals = isgen(line).json["rivals"]
    assert set(rivals) == {"NB", "Ridge", "MLP"}
    assert rivals["NB"]["interval"][0] < rivals["NB"]["mean_difference"] < rivals["NB"]["interval"][1] < 0
    assert Path("t.tex").read_text().count(r"\\") == 6  # With the heading, RandF itself and the footer.
    assert len(Path("t.csv").read_text().splitlines()) == 4
    wins, ties, losses = (rivals["NB"][each] for each in ("wins", "ties", "losses"))
    difference = f"$-${-rivals['NB']['mean_difference']:.3f}"
    assert f" & {wins}/{ties}/{losses} & $<$0.001 & {difference} " in Path("t.tex").read_text()
    assert "Mean rank" in Path("d.html").read_text(encoding="utf-8")
    isgen("plot --colour J48:NB --footprint RandF:best --out map.html")
    assert "RandF is best" in Path("map.html").read_text(encoding="utf-8")
    assert "End its name in .pdf" in isgen("plot --out map.doc", 2).err
    assert "millimetres" in isgen("plot --out map.pdf --width 3", 2).err
    assert ".csv or .tex" in isgen("report NB --table t.doc", 2).err
    assert not Path("NB-report.html").exists()
