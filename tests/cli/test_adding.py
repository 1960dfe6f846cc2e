import gzip
from pathlib import Path


def added(isgen):
    return [row["name"] for row in isgen("datasets list --json").json if row["origin"] == "added"]


def test_a_folder_is_added_whole_or_not_at_all(isgen):
    Path("data/inner").mkdir(parents=True)
    Path("data/inner/packed.csv.gz").write_bytes(gzip.compress(Path("mine.csv").read_bytes()))
    Path("data/iris.names").write_text("Not a table.")
    Path("data/other.data").write_text("1 2 x\n3 y\n4 5 y\n")
    assert "other.data: The table has 3 columns, but line 2" in isgen("datasets add data", 2).err
    assert added(isgen) == []

    Path("data/other.data").write_text("1 2 x\n3 3 y\n4 5 y\n")
    done = isgen("datasets add data --json")
    assert added(isgen) == ["packed", "other"]
    assert "iris.names" in done.err
    assert (len(done.json[0]["nearest"]), bool(done.json[0]["recommended"])) == (5, True)


def test_a_preview_stores_nothing_and_follows_the_flags(isgen):
    (reading,) = isgen("datasets add mine.csv --preview --drop-column a --json").json
    assert [column["role"] for column in reading["columns"]] == ["dropped", "attribute", "class"]
    assert "separator ','" in isgen("datasets add mine.csv --preview").out
    assert added(isgen) == []


def test_the_class_column_is_named(isgen):
    assert isgen("datasets add mine.csv --json").json[0]["class_column"] == "kind"
    assert " kind " in isgen("datasets add mine.csv").out
