"""Log loss for every run with probabilities, and the user's choice of algorithms on the map."""

import math

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "map_choice",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("shown", sa.Boolean, nullable=False),
    )
    op.execute("UPDATE learner SET map_position = 10 WHERE origin = 'built-in' AND name = 'LogReg'")
    op.execute("UPDATE learner SET map_position = 11 WHERE origin = 'built-in' AND name = 'MLP'")

    op.add_column("evaluation", sa.Column("log_loss", sa.Double))
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":  # Not every build of it has logarithms.
        connection.connection.create_function("ln", 1, math.log)
    # A run that was certain of every row gave votes, not probabilities.
    op.execute(
        "UPDATE evaluation SET log_loss = ("
        "  SELECT CASE WHEN min(p.prob_predicted) < 1"
        "    THEN -avg(ln(CASE WHEN p.prob_actual < 1e-15 THEN 1e-15 ELSE p.prob_actual END)) END"
        "  FROM prediction p WHERE p.eid = evaluation.eid)"
    )
