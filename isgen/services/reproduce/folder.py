"""The folder that a reproduction fills, and from which an interrupted one carries on."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from isgen._support.files import write_atomically
from isgen.errors import InputError
from isgen.features.registry import FEATURES_VERSION
from isgen.learners import ALGORITHMS, learner_named
from isgen.services.reproduce.plan import ReproductionPlan
from isgen.services.reproduce.repeat import Finished

REPORT, TABLE_1, HYPERCUBE, QUESTIONS = "report.html", "table1.csv", "hypercube.csv", "questions.csv"
_SETTINGS, _REPEATS = "reproduction.json", "repeats"


class Folder:
    def __init__(self, path: Path, plan: ReproductionPlan) -> None:
        """Claim a new folder, or check that an old one was made by the same plan and the same code."""
        self.path = path
        settings = _settings(plan)
        try:
            if (path / _SETTINGS).exists():
                self._check_same(settings)
            else:
                self._check_free()
                path.mkdir(parents=True, exist_ok=True)
                self.write(_SETTINGS, json.dumps(settings, indent=2).encode())
            (path / _REPEATS).mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot use {path} as the folder: {error.strerror}.") from None

    def write(self, name: str, content: bytes) -> Path:
        write_atomically(self.path / name, content)
        return self.path / name

    def keep(self, finished: Finished, table: bytes) -> None:
        self.write(f"{_REPEATS}/{finished.name}.csv", table)
        self.write(f"{_REPEATS}/{finished.name}.json", json.dumps(asdict(finished)).encode())

    def finished(self, name: str) -> Finished | None:
        """Load a saved repeat. None if it is missing or damaged, so that it is made again."""
        try:
            saved = json.loads((self.path / _REPEATS / f"{name}.json").read_bytes())
            return Finished(**saved | {"z": tuple(saved["z"])})
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None

    def _check_same(self, settings: dict[str, object]) -> None:
        try:
            saved = dict(json.loads((self.path / _SETTINGS).read_bytes()))
        except (ValueError, TypeError):
            raise InputError(f"{self.path / _SETTINGS} is damaged. Choose another folder.") from None
        for key, value in settings.items():
            if saved.get(key) != value:
                is_short = isinstance(saved.get(key), str | int)
                change = f"{key}: {saved[key]}, not {value}" if is_short else key
                raise InputError(
                    f"{self.path} holds a run with other settings ({change}). Choose another folder."
                )

    def _check_free(self) -> None:
        for name in (REPORT, TABLE_1, HYPERCUBE, QUESTIONS, _REPEATS):
            if (self.path / name).exists():
                raise InputError(f"{self.path / name} is not from a reproduction. Choose another folder.")


def _settings(plan: ReproductionPlan) -> dict[str, object]:
    """Everything that decides a repeat's figures."""
    return {
        "run": plan.scale,
        "method": plan.method,
        "seed": plan.seed,
        "trials": str(plan.trials),
        "hypercube": str(plan.hypercube),
        "isgen": version("isgen"),
        "features": FEATURES_VERSION,
        **{name: learner_named(name).version for name in ALGORITHMS},
        "targets": [list(target) for target in plan.targets()],
    }
