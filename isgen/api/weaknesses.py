"""Finding where a classifier loses, and publishing datasets as a suite, from Python."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isgen._support.console import say, share_bar
from isgen._support.files import check_writable, write_whole
from isgen.api.sources import Source, own_services, stored_names
from isgen.data import format_named
from isgen.evaluation.foreign import estimator_setup
from isgen.generator import Generated, GeneratorSettings
from isgen.learners import ALGORITHMS
from isgen.suites.writing import Provenance, check_author

if TYPE_CHECKING:
    from isgen.services import Services


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Weakness(Generated):
    """A generated table on which a classifier loses for one cause, or wins if strengths were asked for.

    Attributes
    ----------
    name : str
        What the table is stored as.
    cause : str
        A short key, such as "irrelevant".
    explanation : str
        What turning that ingredient off does to the gap, in a sentence.
    gap : float
        The loser's error less the winner's. ``duel`` has all the figures.
    real_datasets : tuple of str
        Those of the corpus that share the trait.
    evidence : str
        Whether the same algorithm loses on those.
    """

    name: str
    cause: str
    explanation: str
    gap: float
    real_datasets: tuple[str, ...]
    evidence: str

    def __repr__(self) -> str:
        return f"{self.name}: {self.explanation}"


def weaknesses(
    algorithm: Any,
    *,
    rivals: str | Sequence[str] = (),
    count: int = 5,
    strengths: bool = False,
    frame: bool = False,
    **settings: Any,
) -> tuple[Weakness, ...]:
    """Find tables on which a classifier loses to the best of its rivals, each for another cause.

    They are kept on the map, and the clearest comes first. It takes a few minutes.

    Parameters
    ----------
    algorithm : str or estimator
        A built-in or added algorithm's name, or a classifier with ``fit`` and ``predict``.
    rivals : str or sequence of str, optional
        Algorithms' names. LightGBM, LogReg and RBF_SVM by default.
    count : int, default=5
        The most tables to find.
    strengths : bool, default=False
        Find where it beats all of its rivals instead.
    frame : bool, default=False
        Give an estimator the table as a frame, not as a filled, one-hot matrix.
    **settings
        The keywords of ``generate`` other than its aims.

    Examples
    --------
    >>> import isgen
    >>> (found,) = isgen.weaknesses("LDA", rivals="QDA", count=1, rows=200, seed=0)
    >>> found.gap > 0.1, found.X.shape[0]
    (True, 200)
    """
    checked, made = GeneratorSettings.of(**settings), dict[int, Generated]()
    setup = None if isinstance(algorithm, str) else estimator_setup(algorithm, None, takes_frame=frame)[0]
    with own_services() as services:
        name = (setup or services.algorithms.runnable(algorithm)).learner.name
        request = services.weaknesses.request(name, _listed(rivals), checked, count, strengths=strengths)
        with share_bar("Searching") as show:
            notes = services.weaknesses.find(
                request, lambda share, _doing: show(share), made.__setitem__, setup
            )
        if notes or not made:
            say(" ".join([request.summary(len(made)), *notes]))
        if setup:  # Nothing else could run it later, for a suite's baselines.
            for dataset_id in made:
                services.evaluator.evaluate(dataset_id, [setup], processes=1)
        return tuple(
            Weakness(
                **vars(made[record.id]),
                name=record.name,
                cause=str(duel.cause),
                explanation=duel.explanation,
                gap=duel.gap,
                real_datasets=real.datasets,
                evidence=real.words,
            )
            for record, duel, real in services.weaknesses.found(list(made))
        )


def save_suite(
    datasets: Source | Generated | Iterable[Source | Generated] | Mapping[str, Source],
    out: str | os.PathLike[str],
    *,
    baselines: str | Sequence[str] = ALGORITHMS,
    author: str | None = None,
    format: str = "csv",
) -> None:
    """Write datasets as a suite, and run the baselines that they lack.

    Parameters
    ----------
    datasets : table, list of tables or dict of tables by name
        Stored names, generated datasets, frames, files or pairs (X, y). Any that is not stored yet is added.
    out : str or Path
        The ZIP file to write.
    baselines : str or sequence of str, default the paper's ten
        Algorithms' names. A duel's own algorithms are always among them.
    author : str, optional
        Who is cited for the suite.
    format : {"csv", "arff", "parquet"}, default="csv"
        Of the tables in the ZIP.

    Examples
    --------
    >>> import isgen
    >>> isgen.save_suite(["iris", "wine"], "mine.zip", baselines=["LDA"], author="Our lab")
    >>> [member.name for member in isgen.load_suite("mine.zip")]
    ['iris', 'wine']
    """
    check_writable(path := Path(out))
    origin, file_format = Provenance(None, author=check_author(author), about=""), format_named(format)
    with own_services() as services:
        algorithms = services.algorithms.listed(_listed(baselines))
        names = services.suites.names(_stored_ids(services, datasets))
        services.suites.run_baselines(list(names), algorithms)
        write_whole(path, services.suites.pack(names, origin, file_format, algorithms).archive)


def _stored_ids(services: Services, given: Any) -> list[int]:
    """A generated dataset is stored with its recipe, and not as a table of the user's own."""
    if isinstance(given, Generated):
        return [services.generator.stored(given)]
    if isinstance(given, list | tuple) and any(isinstance(each, Generated) for each in given):
        return [dataset_id for each in given for dataset_id in _stored_ids(services, each)]
    return [services.datasets.named(name).id for name in stored_names(services, given, None)]


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
