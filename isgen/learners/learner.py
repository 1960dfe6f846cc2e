"""The description of a classifier, from which its pipeline is built."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from isgen.errors import InputError
from isgen.learners.packages import trouble_with

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

Value: TypeAlias = bool | int | float | str | None


class Parameter(NamedTuple):
    """A learner's parameter, with its default and the values that a sweep tries."""

    name: str
    """The estimator's own name for it."""
    default: Value
    suggested: tuple[Value, ...]
    """Values worth trying, the default among them."""


OURS = "isgen 1"  # Raise it whenever a change alters what one of our estimators predicts.
SKLEARN = f"scikit-learn {version('scikit-learn')}"
SKLEARN_SPACED = f"{SKLEARN}, spaced"
GUIDE = "https://scikit-learn.org/stable/modules"
COST = Parameter("C", 1.0, (0.01, 0.1, 1.0, 10.0, 100.0))


@dataclass(frozen=True)
class Learner:
    """The description of a classifier, from which its scikit-learn pipeline is built.

    Examples
    --------
    >>> from isgen.learners import learner_named
    >>> learner = learner_named("KNN")
    >>> learner.defaults
    {'n_neighbors': 3, 'weights': 'uniform'}
    >>> learner.build({"n_neighbors": 1}).fit([[0], [9]], ["a", "b"]).predict([[8]]).tolist()
    ['b']
    """

    name: str
    title: str
    version: str
    family: str
    url: str
    estimator: str
    """The class, as ``module:Class``."""
    parameters: tuple[Parameter, ...]
    takes: Literal["table", "numbers", "standardised", "spaced", "categories"]
    """What the estimator is given: the table, an ``Encoder``'s matrix or a ``FrameCoder``'s frame."""
    fixed: Mapping[str, Value] = field(default_factory=dict, hash=False)
    """Settings that make the estimator this learner, such as an SVM's kernel."""
    randomised: bool = False
    """Whether the seed matters at the default settings, beyond breaking ties."""
    uses_global_random: bool = False
    """Whether it breaks ties with numpy's global random numbers, whatever its seed."""
    exclusive: tuple[str, ...] = ()
    """Switches of which at most one may be on."""
    package: str | None = None
    """One that it needs, and that may be missing."""

    @property
    def defaults(self) -> dict[str, Value]:
        return {parameter.name: parameter.default for parameter in self.parameters}

    @property
    def trouble(self) -> str | None:
        """Why it cannot run here, and how to put that right."""
        cause = self.package and trouble_with(self.package)
        return cause and f"{self.name} cannot run here: {cause}"

    def build(self, params: Mapping[str, object] | None = None, seed: int = 0) -> "Pipeline":
        """Build an unfitted pipeline.

        Parameters
        ----------
        params : mapping, optional
            Values for any parameters of its last step, whether ``parameters`` lists them or not.
        seed : int, default=0
            The last step's ``random_state``, if it has one.
        """
        from sklearn.pipeline import Pipeline

        from isgen.learners.encoder import Encoder, FrameCoder

        if self.trouble:
            raise InputError(self.trouble)
        estimator = resolve_name(self.estimator)()
        known = estimator.get_params(deep=False)
        if unknown := sorted(set(params or ()) - set(known)):
            raise InputError(f"{self.name} has no parameter {unknown[0]!r}. It has {', '.join(known)}.")
        seeded = {"random_state": seed} if "random_state" in known else {}
        estimator.set_params(**{**seeded, **self.fixed, **self.defaults, **(params or {})})
        encoder: Encoder | FrameCoder = Encoder(
            scale=self.takes == "standardised", space=self.takes == "spaced"
        )
        if self.takes == "categories":
            encoder = FrameCoder()
        return Pipeline([*([] if self.takes == "table" else [("encode", encoder)]), ("classify", estimator)])
