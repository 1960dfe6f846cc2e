"""Random spots on the map of winners, checked by real runs: ``python -m benchmarks.steering``."""

import argparse

import numpy as np
import shapely

from benchmarks.winners import run_error
from isgen._support.arrays import Floats
from isgen.generator import Request, search_for, warm_up
from isgen.learners import learner_named
from isgen.learners.families import FAMILY_OF
from isgen.learners.registry import ON_THE_MAP
from isgen.space.winners import WINNERS, winners
from tools.fit_winners import corpus_table

FRESH = 10


def random_spots(count: int, seed: int) -> Floats:
    """Evenly over the convex hull of the corpus."""
    hull = shapely.multipoints(winners().space.project(corpus_table().features)).convex_hull
    spots = np.random.default_rng(seed).uniform(hull.bounds[:2], hull.bounds[2:], (10 * count, 2))
    return spots[shapely.contains_xy(hull, *spots.T)][:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spots", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options, space, outcomes, seconds = parser.parse_args(), winners().space, [], []
    assert space.regions is not None
    algorithms = [name for name in ON_THE_MAP if not learner_named(name).trouble]
    warm_up()
    for seed, spot in enumerate(random_spots(options.spots, options.seed)):
        made = search_for(Request.of(target=tuple(spot), space=WINNERS, seed=seed), space).run()
        family, fresh = space.regions.at(tuple(spot)), made.recipe.fresh_positions()[:FRESH]
        inside = np.mean([space.regions.at(z) == family for z in fresh])
        sample = made.recipe.sample(seed=1)
        errors = {name: run_error(name, sample) for name in algorithms}
        own, rest = (
            min(errors[name] for name in errors if (FAMILY_OF[name] == family) == side)
            for side in (True, False)
        )
        centre = np.linalg.norm(np.mean(fresh, axis=0) - spot)
        print(
            f"({spot[0]:5.2f}, {spot[1]:5.2f}) {family:8} {made.seconds:4.1f} s, reached {made.reached!s:5},",
            f"centre off by {centre:.2f}, {inside:4.0%} inside, lead {rest - own:6.3f},",
            f"best {min(errors, key=errors.__getitem__)}",
            flush=True,
        )
        outcomes.append(
            (made.reached, made.quality.sound, inside > 0.5, own < rest, inside > 0.5 and own < rest)
        )
        seconds.append(made.seconds)
    names = ("reached", "sound", "most fresh samples in the region", "family confirmed", "both")
    print(", ".join(f"{name}: {count}" for name, count in zip(names, np.sum(outcomes, axis=0), strict=True)))
    print(f"Of {len(seconds)} spots, against {len(algorithms)} algorithms.")
    print(f"Median {np.median(seconds):.1f} s, at most {max(seconds):.1f} s.")


if __name__ == "__main__":
    main()
