"""Format 2: a thesis holds a formula, where it held a list of tests. Its reading and its verdict stay as they are."""

import json
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula import parse, text_of
from tieout.domain.symbols import kind_of

revision = "2"
down_revision = "1"
Json = dict[str, Any]


def upgrade() -> None:
    theses, connection = sa.table("theses", sa.column("id"), sa.column("body", sa.LargeBinary)), op.get_bind()
    for key, body in connection.execute(sa.select(theses)).all():
        try:
            thesis = json.loads(zlib.decompress(body))
            thesis["formula"] = text_of(parse(" and ".join(map(_comparisons, thesis.pop("tests")))))
        except (zlib.error, ValueError, KeyError, TypeError, InvalidRequest):
            continue  # a damaged record is named when it is read, and must not lock the rest away
        packed = zlib.compress(json.dumps(thesis).encode(), 1)
        connection.execute(theses.update().where(theses.c.id == key).values(body=packed))


def _comparisons(test: Json) -> str:
    """A test put a value between two levels. With a rival, the value was the lead over it."""
    sides = [_measure(each) for each in (test["measure"], test["rival"]) if each]
    sides = [f"abs({each})" for each in sides] if test["by_size"] else sides
    ends = [
        (f"{sign}=" if test[f"includes_{end}"] else sign, test[end])
        for sign, end in ((">", "low"), ("<", "high"))
        if test[end] is not None
    ]
    return " and ".join(
        f" {sign} ".join(sides) if len(sides) == 2 and not level else f"{' - '.join(sides)} {sign} {level!r}"
        for sign, level in ends
    )


def _measure(measure: Json) -> str:
    metric, name = catalogue.metric(measure["metric"]), measure["metric"]
    # These pay nothing, so the two are one. In a formula, their total return would put the rival on price too.
    if name == "total_return" and kind_of(measure["symbol"]) in ("currency", "commodity"):
        name = "price_return"
    parts = [json.dumps(measure["symbol"]), json.dumps(measure["period"])]
    if measure["benchmark"] and metric.relative:
        parts.append(f"benchmark={json.dumps(measure['benchmark'])}")
    if not measure["dividends"] and {"performance", "like_pair"} & set(metric.inputs):
        parts.append("dividends=False")
    if measure["convert_to"] and metric.topic == "valuation":  # a formula converts these through the close
        own, close = f"{name}({', '.join(parts)})", measure | {"metric": "close"}
        converted = f"({own} / {_measure(close | {'convert_to': None})} * {_measure(close)})"
        return converted if metric.unit in ("money", "price") else own
    if measure["convert_to"]:
        parts.append(f"currency={json.dumps(measure['convert_to'])}")
    return f"{name}({', '.join(parts)})"
