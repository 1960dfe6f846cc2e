"""A look-alike makes sense row by row: its columns' forms, the rules between them, and nobody's address."""

import io
import re
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import isgen
from isgen import Recipe
from isgen.data import ReadOptions, from_arrays, pack, read_file, to_csv, unpack
from isgen.generator.lookalike.rule_finding import find_rules

ROWS = 400


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def with_class(rng, **columns):
    y = rng.integers(2, size=ROWS)
    return pd.DataFrame({"x": rng.normal(y).round(2), "target": y, **columns})


def lookalike(original, *target, **settings):
    return isgen.generate(*target, like=original, match="table", **{"seed": 0, "max_evals": 3} | settings)


def through_a_file(frame, **writing):
    """The CSV of its look-alike, from the stored table and by way of the recipe."""
    original = unpack(pack(read_file(frame.to_csv(index=False, **writing).encode(), ReadOptions())))
    return to_csv(Recipe.from_text(lookalike(original).recipe.to_text()).rebuild()).decode()


def moments(rng, unit):
    steps = pd.Timedelta(days=900) // pd.Timedelta(1, unit)
    return pd.Series(pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(steps, size=ROWS), unit))


@pytest.mark.parametrize(
    ("pattern", "unit"),
    [
        ("%Y-%m-%d", "D"),
        ("%d.%m.%Y", "D"),
        ("%m/%d/%y", "D"),
        ("%a, %d %b %Y", "D"),
        ("%B %d, %Y", "D"),
        ("%Y-%m-%dT%H:%M:%SZ", "s"),
        ("%Y-%m-%d %H:%M:%S+02:00", "min"),
        ("%d/%m/%Y %I:%M %p", "min"),
        ("%H:%M", "min"),
        ("%Y%m%d", "D"),
        ("%Y%m", "D"),
    ],
)
def test_dates_and_times_are_written_as_the_original_writes_them(rng, pattern, unit):
    own = moments(rng, unit)
    text = through_a_file(with_class(rng, when=own.dt.strftime(pattern)))
    written = pd.read_csv(io.StringIO(text), dtype=str).when
    parsed = pd.to_datetime(written, format=pattern)
    assert parsed.dt.strftime(pattern).tolist() == written.tolist()
    assert parsed.dt.second.any() == (unit == "s")
    assert parsed.min() == pd.to_datetime(own.dt.strftime(pattern), format=pattern).min()


@pytest.mark.parametrize(
    ("write", "form", "separator"),
    [
        (lambda value: f"${value:,.2f}", r"\$\d{1,3}(,\d{3})*\.\d\d", ","),
        (lambda value: f"{value / 100:.1f}%", r"\d+\.\d%", ","),
        (lambda value: f"{value:.2f} €".replace(".", ","), r"\d+,\d\d €", ";"),
        (lambda value: f"{value:06.0f}", r"\d{6}", "\t"),
        (lambda value: f"{value // 25 * 25:.0f}", r"\d*(00|25|50|75)|0", ","),
        (lambda value: "NA" if value < 300 else f"{value:.3f}", r"NA|\d+\.\d{3}", "|"),
    ],
)
def test_numbers_are_written_as_the_original_writes_them(rng, write, form, separator):
    frame = with_class(rng, amount=list(map(write, rng.lognormal(6.5, 1, ROWS)))).drop(columns="x")
    twin = pd.read_csv(
        io.StringIO(through_a_file(frame, sep=separator)), sep=separator, dtype=str, na_filter=False
    )
    assert twin.columns.tolist() == ["target", "amount"]
    assert twin.amount.str.fullmatch(form).all()


def test_a_frame_comes_back_with_its_dtypes(rng):
    def choice(*values):
        return [values[index] for index in rng.integers(len(values), size=ROWS)]

    frame = with_class(
        rng,
        flag=choice(True, False),
        maybe=pd.array(choice(True, False, None), "boolean"),
        small=rng.integers(100, size=ROWS).astype("uint8"),
        single=rng.normal(size=ROWS).astype("float32"),
        count=pd.array(choice(*range(40), None), "Int64"),
        size=pd.Categorical(choice("S", "M", "L"), ["S", "M", "L", "XL"], ordered=True),
        code=pd.Categorical(choice(3, 10, 200)),
        text=choice("a", "b"),
        digits=choice("007", "010"),
        when=moments(rng, "s"),
        zoned=moments(rng, "min").dt.tz_localize("UTC").dt.tz_convert("Europe/Paris"),
        day=moments(rng, "D").dt.date,
        span=pd.to_timedelta(rng.integers(5000, size=ROWS), "min"),
        price=[Decimal(f"{each:.2f}") for each in rng.lognormal(3, 1, ROWS)],
    )
    made = lookalike(frame)
    for twin in (made.frame, Recipe.from_text(made.recipe.to_text()).sample(ROWS, seed=1).to_frame()):
        pd.testing.assert_series_equal(twin.dtypes, frame.dtypes)
        assert (twin.target == 1).sum() == frame.target.sum()
        assert twin.flag.mean() == pytest.approx(0.5, abs=0.1)
        assert (type(twin.day[0]), type(twin.price[0]), set(twin.digits)) == (date, Decimal, {"007", "010"})
        assert (twin.zoned.dt.second.any(), frame.span.max() - twin.span.max() < pd.Timedelta("1D")) == (
            False,
            True,
        )
    assert (made.y.name, "target" in made.X) == ("target", False)
    assert lookalike((frame[["x"]].to_numpy(), frame.target.to_numpy())).y.dtype == np.int64


def test_codes_and_sentinels_get_nothing_between_them(rng):
    level = np.where(rng.random(ROWS) < 0.1, -999, rng.normal(200, 30, ROWS).round(1))
    level[0] = 9999
    frame = with_class(rng, pack=rng.choice([1, 2, 6, 12, 24, 48, 144, 500], ROWS), level=level)
    twin = lookalike(frame).recipe.sample(5000, seed=1).to_frame()
    assert set(twin.pack) == set(frame.pack)
    assert (twin.level.isin([-999, 9999]) | twin.level.between(*np.sort(level[level > 0])[[0, -2]])).all()
    assert (twin.level == -999).mean() == pytest.approx((level == -999).mean(), abs=0.04)


def ruled(rng):
    goods, shipping = rng.lognormal(4, 1, ROWS).round(2), rng.integers(60, size=ROWS)
    start, weeks, city = (
        rng.integers(700, size=ROWS),
        rng.normal(38, 3, ROWS).round(),
        rng.integers(12, size=ROWS),
    )
    has_loan, colour = rng.random(ROWS) < 0.6, rng.integers(3, size=ROWS)
    price, quantity = rng.lognormal(2, 0.5, ROWS).round(2), rng.integers(1, 9, ROWS)
    frame = with_class(
        rng,
        total=(goods + shipping).round(2),
        goods=goods,
        shipping=shipping,
        start=start,
        end=start + rng.integers(1, 12, ROWS),
        term=np.where(weeks < 37, "early", "full"),
        weeks=weeks,
        country=np.array(list("ABCD"))[city // 3],
        city=[f"town {each}" for each in city],
        has_loan=np.where(has_loan, "yes", "no"),
        loan=np.where(has_loan, rng.lognormal(8, 1, ROWS).round(), np.nan),
        fee=np.where(has_loan, rng.lognormal(3, 1, ROWS).round(2), 0),
        price=price,
        quantity=quantity,
        amount=(price * quantity).round(2),
        **{name: (colour == number) * 1 for number, name in enumerate(("red", "green", "blue"))},
    )
    frame.loc[0, "total"], frame.loc[1, "country"], frame.loc[2, "end"] = 1, "D" if city[1] < 9 else "A", 0
    return frame


def broken(twin):
    kept = {
        "sum": np.isclose(twin.total, twin.goods + twin.shipping),
        "product": np.isclose(twin.amount, twin.price * twin.quantity),
        "order": (twin.end - twin.start).between(1, 11),
        "threshold": (twin.term == "early") == (twin.weeks < 37),
        "label": twin.country == np.array(list("ABCD"))[twin.city.str[5:].astype(int) // 3],
        "gap": twin.loan.isna() == (twin.has_loan == "no"),
        "zero": (twin.fee == 0) == (twin.has_loan == "no"),
        "flags": twin.red + twin.green + twin.blue == 1,
    }
    return [name for name, rows in kept.items() if np.mean(rows) < 0.99]


@pytest.mark.parametrize("settings", [{}, {"target": (1, 0), "max_evals": 25}, {"skew": 1, "irrelevant": 2}])
def test_rules_hold_in_the_table_in_fresh_samples_and_after_a_move(rng, settings):
    made = lookalike(ruled(rng), **settings)
    fresh = Recipe.from_text(made.recipe.to_text()).sample(2000, seed=1).to_frame()
    assert (broken(made.frame), broken(fresh)) == ([], [])
    listed = {"total = goods + shipping", "amount = price × quantity", "end is above start"}
    listed |= {
        "term follows from weeks",
        "country follows from city",
        "exactly one of red, green, blue is set",
    }
    assert listed <= set(made.likeness.rules)


def test_shares_of_a_whole_stay_positive_and_a_class_keeps_its_threshold(rng):
    shares = (100 * rng.dirichlet([1, 1, 1], ROWS)).round()
    weight = rng.normal(7, 1.3, ROWS).round(2)
    frame = pd.DataFrame(
        {
            "sand": shares[:, 0],
            "silt": shares[:, 1],
            "clay": 100 - shares[:, :2].sum(axis=1),
            "weight": weight,
        }
    )
    frame = frame[frame.clay >= 0].assign(label=lambda rows: np.where(rows.weight < 5.505, "low", "not low"))
    twin = lookalike(frame).recipe.sample(2000, seed=1).to_frame()
    assert (twin.iloc[:, :3].sum(axis=1).eq(100).all(), twin.iloc[:, :3].min(axis=None)) == (True, 0)
    assert ((twin.weight < 5.505) == (twin.label == "low")).mean() > 0.99


@pytest.mark.parametrize("rows", [12, 25, 60, 300])
def test_chance_is_not_taken_for_a_rule(rows):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        columns = {f"n{each}": rng.normal(each / 2, 1, rows).round(each % 3) for each in range(8)}
        columns |= {f"c{each}": rng.geometric(0.9 - each / 10, rows).astype(str) for each in range(8)}
        columns |= {f"f{each}": 1 * (rng.random(rows) < 0.15) for each in range(4)}
        frame = pd.DataFrame(columns).mask(lambda own, rng=rng: rng.random(own.shape) < 0.03)
        *_, rules = find_rules(from_arrays(frame, np.arange(rows) % 2))
        assert rules == ()


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("owner", "person{}@example.org".format),
        ("reach", "+44 20 7946 {:04}".format),
        ("reach", "(202) 555-{:04}".format),
        ("ref", "CUST-{:05}".format),
        ("host", "192.0.2.{}".format),
        ("phone", lambda number: 2025550100 + 7 * number),
        ("account_no", lambda number: 81234567 + 13 * number),
    ],
)
def test_nobodys_address_is_in_the_table_the_recipe_or_the_comparison(rng, name, write):
    values = [write(100 + each) for each in rng.integers(60, size=ROWS).tolist()]
    frame = with_class(rng, **{name: values})
    for original in (frame, frame.astype({name: "category"})):
        made = lookalike(original)
        shared = f"{to_csv(made.dataset).decode()} {made.recipe.to_text()} {made.to_json()} {made.frame}"
        assert not [each for each in set(values) if re.search(rf"(?<![\d.]){re.escape(str(each))}", shared)]
        assert made.frame[name].nunique() > 40
        assert any("neutral codes" in note for note in made.notes)


def test_ordinary_labels_are_kept(rng):
    labels = ["10-19", "2020-2024", "1000.5", "S", "1,000-5,000", "2024-01", "10000-20000", "B12"]
    made = lookalike(with_class(rng, band=rng.choice(labels, ROWS)))
    assert set(made.frame.band) == set(labels)
