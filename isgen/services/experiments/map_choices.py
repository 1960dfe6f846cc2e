"""Putting algorithms on the map, and taking them off."""

from dataclasses import dataclass

from isgen.errors import InputError
from isgen.services.experiments.algorithms import Algorithms, map_sweeps, stop_map_sweeps
from isgen.services.experiments.results import Results
from isgen.services.experiments.sweeps import Sweep, SweepPlan, Sweeps
from isgen.store import Database
from isgen.store.experiments import on_the_map


@dataclass(frozen=True)
class MapChoices:
    database: Database
    algorithms: Algorithms
    results: Results
    sweeps: Sweeps

    def show(self, name: object) -> tuple[str, int | None]:
        """Gives its stored name, and the sweep that makes its missing runs, if any can be made."""
        name = self.algorithms.known(name)
        with self.database.write() as connection:
            on_the_map.choose(connection, name, shown=True)
        has_code = self.results.added_algorithms().get(name, True)
        if not has_code or self.results.unavailable([name]) or self.results.table().has_all_of(name):
            return name, None
        sweep_id = self.sweeps.submit([name], None, SweepPlan(), for_map=True)
        with self.database.write() as connection:
            if name not in on_the_map.map_algorithms(connection):  # It was taken off while this was planned.
                stop_map_sweeps(connection, name)
        return name, sweep_id

    def under_way(self) -> list[tuple[str, Sweep]]:
        """The algorithms whose missing runs are being made, each with its sweep."""
        with self.database.read() as connection:
            active = map_sweeps(connection)
        return [(name, self.sweeps.get(sweep_id)) for sweep_id, name in active.items()]

    def hide(self, name: object) -> str:
        """Stop the runs that showing it began. Those that were made stay. Gives its stored name."""
        name = self.algorithms.known(name)
        with self.database.write() as connection:
            on_the_map.choose(connection, name, shown=False)
            if not on_the_map.map_algorithms(connection):
                raise InputError(f"{name} is the last algorithm on the map. Put another there first.")
            stop_map_sweeps(connection, name)
        return name
