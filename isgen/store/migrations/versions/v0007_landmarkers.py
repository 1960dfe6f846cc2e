"""The landmarkers of each dataset. They stay null until a worker has measured them."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name in ("linear", "kernel", "neighbours", "forest", "tree", "lda", "qda", "bayes", "median"):
        op.add_column("dataset", sa.Column(f"lm_{name}", sa.Double))
