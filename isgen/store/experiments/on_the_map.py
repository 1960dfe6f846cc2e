"""Which algorithms the map shows: those with a position, unless the user has chosen otherwise."""

from sqlalchemy import Connection, func, select

from isgen.store.experiments import run_changes
from isgen.store.schema import learner, map_choice

_AFTER_THE_USUAL = 99
_CHOICE = select(map_choice.c.shown).where(map_choice.c.name == learner.c.name).correlate(learner)
_HAS_POSITION = learner.c.map_position.is_not(None)
# An added algorithm's earlier versions have no position, and stay off the map.
IS_SHOWN = func.coalesce(_CHOICE.scalar_subquery(), _HAS_POSITION) & (
    _HAS_POSITION | (learner.c.origin == "built-in")
)


def map_algorithms(connection: Connection) -> tuple[str, ...]:
    position = func.coalesce(func.min(learner.c.map_position), _AFTER_THE_USUAL)
    query = select(learner.c.name).where(IS_SHOWN).group_by(learner.c.name)
    return tuple(connection.scalars(query.order_by(position, learner.c.name)))


def choose(connection: Connection, name: str, *, shown: bool | None) -> None:
    """None takes an earlier choice back."""
    run_changes.begin_change(connection)
    connection.execute(map_choice.delete().where(map_choice.c.name == name))
    if shown is not None:
        connection.execute(map_choice.insert().values(name=name, shown=shown))
