"""The algorithms by name: the catalogue's, and those that users have added."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from isgen._support.text import chosen
from isgen.errors import InputError
from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.foreign import Code, runnable_stored
from isgen.evaluation.naming import built_in, learner_info, runnable_named, runnable_of
from isgen.evaluation.setups import Instantiation, RunnableLearner, Setup, setups_of
from isgen.generator.duel import FitPredict, SandboxedFitPredict, fit_predict_named
from isgen.learners import ALGORITHMS, LEARNERS, Learner, learner_named
from isgen.learners.packages import is_missing
from isgen.services.experiments import availability
from isgen.services.jobs.kinds import JobKind
from isgen.store import Database
from isgen.store.experiments import algorithms, on_the_map
from isgen.store.experiments.algorithms import AddedAlgorithm
from isgen.store.jobs import jobs

MAX_NAME_LENGTH = 60
BUILT_IN = tuple(learner.name for learner in LEARNERS)


@dataclass(frozen=True)
class Algorithms:
    database: Database

    def added(self) -> dict[str, AddedAlgorithm]:
        with self.database.read() as connection:
            return {each.learner.name: each for each in algorithms.added(connection)}

    def add(self, defaults: Instantiation, code: Code | None) -> None:
        """Put a classifier on the map, in place of an earlier one of its name."""
        self.check_free(defaults.learner.name)
        with self.database.write() as connection:
            algorithms.put(connection, defaults, code)

    def check_free(self, name: str) -> None:
        check_name(name)
        if rival := self.rival_of(name, "user"):
            raise InputError(f"The name {name!r} is taken by {rival}. Choose another.")

    def rival_of(self, name: str, origin: str) -> str | None:
        """The algorithm that keeps one of this origin from taking the name.

        A name that the user gave before it was built in stays the user's.
        """
        origins = dict.fromkeys(self.names(), "built-in")
        origins |= {key: each.learner.origin for key, each in self.added().items()}
        alike = (
            pair
            for pair in origins.items()
            if pair[0].casefold() == name.casefold() and pair != (name, origin)
        )
        return next((f"the {whose} algorithm {other}" for other, whose in alike), None)

    def remove(self, name: str) -> str:
        name = self.known(name)
        if name not in self.added():
            raise InputError(
                f"{name} is built in, and cannot be removed.", "`isgen algorithms hide` takes it off the map."
            )
        with self.database.write() as connection:
            stop_map_sweeps(connection, name)
            algorithms.remove(connection, name)
        return name

    def names(self) -> list[str]:
        """The catalogue's, less any that an added algorithm has taken, and then the added ones."""
        added = self.added()
        taken = set(map(str.casefold, added))
        return [*(name for name in BUILT_IN if name.casefold() not in taken), *added]

    def known(self, name: object) -> str:
        """The name as it is stored."""
        if hasattr(name, "fit"):
            raise InputError(
                "Pass an algorithm's name here, not the estimator.",
                "`isgen.evaluate(estimator, name)` runs it and stores its results under that name.",
            )
        return chosen(name, self.names(), "algorithm named")

    def listing(self) -> list[dict[str, object]]:
        """Each one's name, origin, family, version, title and parameters, and where it stands."""
        added, rows, names = self.added(), [], self.names()
        with self.database.read() as connection:
            shown, troubles = on_the_map.map_algorithms(connection), availability.unavailable(connection)
        for name in names:
            info = added[name].learner if name in added else learner_info(learner_named(name))
            parameters = (
                [{"name": key, "default": value, "suggested": []} for key, value in info.defaults.items()]
                if name in added
                else [each._asdict() for each in learner_named(name).parameters]
            )
            about = {key: getattr(info, key) for key in ("name", "origin", "family", "version", "title")}
            can_run = bool(added[name].code) if name in added else name not in troubles
            rows.append(about | {"parameters": parameters, "on_map": name in shown, "can_run": can_run})
        return rows

    def listed(self, given: Sequence[str]) -> list[str]:
        """The stored names of those that a user has listed. Commas part them, unless the whole is a name."""
        known = self.names()
        names = (
            name.strip() for each in given for name in ([each] if each in known else str(each).split(","))
        )
        return list(dict.fromkeys(map(self.known, filter(None, names))))

    def edition(self, name: str) -> str:
        """Text that changes with an algorithm's version and with its settings."""
        added = self.added().get(name)
        info = added.learner if added else learner_info(learner_named(name))
        return f"{info.version} {json.dumps(dict(info.defaults), sort_keys=True)}"

    def can_run(self, name: str) -> bool:
        added = self.added()
        return added[name].code is not None if name in added else not learner_named(name).trouble

    def for_workers(self, name: object) -> RunnableLearner:
        """As ``runnable``, for planning a job: it is the workers that need its package, not this process."""
        name = self.known(name)
        if name in self.added():
            return self.runnable(name)
        if trouble := self._unavailable().get(name):
            raise InputError(trouble)
        return runnable_of(learner_named(name))

    def for_duels(self) -> list[str]:
        """The paper's, the map's and the user's own, less those that the workers cannot run."""
        shown, unavailable = [each.name for each in self.shown_built_in()], self._unavailable()
        added = [name for name, each in self.added().items() if each.code]
        return [name for name in dict.fromkeys([*ALGORITHMS, *shown, *added]) if name not in unavailable]

    def shown_built_in(self) -> list[Learner]:
        """The catalogue's learners that are on the map."""
        with self.database.read() as connection:
            shown = on_the_map.map_algorithms(connection)
        added = self.added()
        return [learner_named(name) for name in shown if name in BUILT_IN and name not in added]

    def runnable(self, name: object) -> RunnableLearner:
        """Safe for a name from a browser: only code that was added from the shell or Python can be run."""
        name = self.known(name)
        if name not in self.added():
            return built_in(name)
        info, code = self.added()[name]
        if info.origin == "external":
            raise InputError(f"{name} is external: isgen has its results, but cannot run it.")
        if code is None:
            raise InputError(
                f"{name} cannot be run from here, because a part of it cannot be imported, such as a "
                "lambda or a notebook's class.",
                "Pass the estimator itself to `isgen.evaluate`, or move that "
                "part into a module and add it again.",
            )
        return runnable_stored(info, code)

    def runnable_or_class(self, name: str) -> RunnableLearner:
        """For the shell and Python, where ``module:Class`` may be named too."""
        return runnable_named(name) if ":" in name else self.runnable(name)

    def map_setups(self) -> list[Setup]:
        """Those that any process can build. A package is not imported, so it may yet fail to load."""
        with self.database.read() as connection:
            shown = on_the_map.map_algorithms(connection)
        installed = [runnable_of(each) for each in self.shown_built_in() if not is_missing(each.package)]
        added = [
            runnable_stored(info, code) for info, code in self.added().values() if code and info.name in shown
        ]
        return setups_of([*installed, *added])

    def fit_predict(self, name: str) -> tuple[str, FitPredict]:
        name = self.known(name)
        if name not in self.added():
            built_in(name)  # Refuses one whose package is missing, before any search.
            return name, fit_predict_named(name)
        return name, SandboxedFitPredict(self.runnable(name).make({}, STANDARD_SEED))

    def _unavailable(self) -> dict[str, str]:
        with self.database.read() as connection:
            return availability.unavailable(connection)


def check_name(name: str) -> None:
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable() and name == name.strip()) or ":" in name:
        raise InputError(
            f"{name[:80]!r} cannot name an algorithm. Use up to {MAX_NAME_LENGTH} characters, and no colon."
        )


def map_sweeps(connection: Connection) -> dict[int, str]:
    """By the id of each that is still active, its algorithm."""
    active = jobs.active(connection, JobKind.SWEEP)
    return {job.id: job.payload["algorithms"][0] for job in active if job.payload.get("for_map")}


def stop_map_sweeps(connection: Connection, algorithm: str) -> None:
    """A sweep of the same runs that the user asked for goes on."""
    for sweep_id, name in map_sweeps(connection).items():
        if name == algorithm:
            jobs.cancel(connection, sweep_id)
