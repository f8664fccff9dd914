"""Format 1: runs, reports, checkpoints, the watch list and theses."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("hash", sa.String(64), primary_key=True),
        sa.Column("format_version", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("inputs", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.String(32), nullable=False, unique=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("stopping", sa.String(16)),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("tickers", sa.Text, nullable=False),
        sa.Column("as_of", sa.Date, nullable=False),
        sa.Column("provider", sa.String(32), nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
        sa.Column("touched", sa.Float, nullable=False),
        sa.Column("is_job", sa.Boolean, nullable=False),
        sa.Column("claim", sa.String(32)),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("check_status", sa.String(16)),
        sa.Column("error", sa.Text),
        sa.Column("report_hash", sa.String(64), sa.ForeignKey("reports.hash")),
        sa.Column("brief_order", sa.LargeBinary),
        sa.Column("own", sa.LargeBinary),
    )
    op.create_index("runs_by_status", "runs", ["status"])
    op.create_index("runs_by_kind", "runs", ["kind", "number"])
    op.create_index("runs_by_report", "runs", ["report_hash"])
    for table, key, length in (("symbols", "symbol", 64), ("charts", "name", 128)):
        op.create_table(
            f"run_{table}",
            sa.Column(key, sa.String(length), primary_key=True),
            sa.Column("run", sa.Integer, sa.ForeignKey("runs.number", ondelete="CASCADE"), primary_key=True),
        )
        op.create_index(f"{table}_by_run", f"run_{table}", ["run"])
    op.create_table(
        "checkpoints",
        sa.Column("run_id", sa.String(32), sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("section", sa.String(64), primary_key=True),
        sa.Column("done", sa.Boolean, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "watched",
        sa.Column("symbol", sa.String(64), primary_key=True),
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("added", sa.Float, nullable=False),
        sa.Column("look", sa.LargeBinary),
    )
    op.create_table(
        "theses",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("recorded", sa.Float, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
