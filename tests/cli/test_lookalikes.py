from pathlib import Path

import numpy as np
import pandas as pd

from isgen.services import open_services
from isgen.settings import Settings

QUICK = "--match table --seed 0 --max-evals 3 --out twin.csv"


def test_generate_takes_the_readers_flags_and_sets_the_lookalike_beside_its_original(isgen):
    rng = np.random.default_rng(0)
    low = rng.normal(10, 8, 120).round(1)
    days = [f"0{day}/0{month}/2024" for day, month in rng.integers(1, 4, (120, 2))]
    columns = {"day": days, "low": low, "high": (low + rng.uniform(1, 4, 120)).round(1), "junk": low**2}
    pd.DataFrame(columns | {"class": np.arange(120) % 2}).to_csv("days.csv", index=False)
    assert "day or the month first" in isgen(f"generate --like days.csv {QUICK}", 2).err
    assert "--drop-column" in isgen("generate --target 0 0 --drop-column junk --out twin.csv", 2).err
    out = isgen(f"generate --like days.csv --categorical-column day --drop-column junk {QUICK}").out
    assert all(part in out for part in ("look-alike", "high is above low", "Decision tree"))
    assert Path("twin.csv").read_text().startswith("day,low,high,class\n0")


def test_a_lookalike_is_named_after_its_original_and_knows_it_by_content(isgen):
    isgen("datasets export wine --out iris")
    made = isgen(f"generate --like iris {QUICK} --json").json
    wide = isgen(f"generate --like hepatitis {QUICK} --json").json
    assert (made["dataset"], wide["dataset"]) == ("iris-lookalike", "hepatitis-lookalike")
    with open_services(Settings.from_environment()) as services:
        twin, wine, iris = map(services.datasets.named, ("iris-lookalike", "wine", "iris"))
        assert (services.datasets.original_of(twin), twin.source) == (wine, wine.source)
        assert [services.datasets.lookalikes_of(each) for each in (wine, iris)] == [[twin], []]
    assert "Bayes error" in isgen("recipe show iris-lookalike").out
    assert "Bayes error" not in isgen("recipe show hepatitis-lookalike").out
