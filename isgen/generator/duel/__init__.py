"""Build a dataset on which one algorithm beats another. docs/telling-apart.md describes the method."""

from isgen.generator.duel.contestants import Contestant, Guarded, contestant_named
from isgen.generator.duel.search import Duel

__all__ = ["Contestant", "Duel", "Guarded", "contestant_named"]
