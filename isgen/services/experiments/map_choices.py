"""Putting algorithms on the map, and taking them off."""

from dataclasses import dataclass

from isgen.errors import InputError
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.results import Results
from isgen.services.experiments.sweeps import SweepPlan, Sweeps
from isgen.store import Database
from isgen.store.experiments import on_the_map


@dataclass(frozen=True)
class MapChoices:
    database: Database
    algorithms: Algorithms
    results: Results
    sweeps: Sweeps

    def show(self, name: object) -> tuple[str, int | None]:
        """Gives its stored name, and the sweep that makes its missing runs, if any can be made here."""
        name = self.algorithms.known(name)
        with self.database.write() as connection:
            on_the_map.choose(connection, name, shown=True)
        if self.results.table().has_all_of(name) or not self.algorithms.can_run(name):
            return name, None
        return name, self.sweeps.submit([name], None, SweepPlan())

    def hide(self, name: object) -> str:
        """Its runs stay in the database. Gives its stored name."""
        name = self.algorithms.known(name)
        with self.database.write() as connection:
            on_the_map.choose(connection, name, shown=False)
            if not on_the_map.map_algorithms(connection):
                raise InputError(f"{name} is the last algorithm on the map. Put another there first.")
        return name
