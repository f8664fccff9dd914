"""Theses, the watchlist, and the diff of two briefs."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from tieout.api.common import TheResearcher
from tieout.domain.changes import Diff, Look, Watched
from tieout.domain.errors import InvalidRequest
from tieout.domain.theses import Scorecard, Thesis
from tieout.research.tracking import briefs, theses, watch

Symbol = Annotated[str, Path(examples=["IBM"])]
router = APIRouter(tags=["Tracking"])


class NewThesis(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"statement": "IBM beats MSFT in 2012", "probability": 0.7}]}
    )

    statement: str = Field(description="One that can turn out false.")
    probability: float | None = Field(default=None, description="From 0 to 1.")
    by: date | None = Field(default=None, description="Its date, where the statement names none.")
    as_of: date | None = Field(default=None, description="The day from which relative dates count.")


class LookAsk(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"peek": True}]})

    as_of: date | None = Field(default=None, description="The cutoff: nothing later is used.")
    since: date | None = Field(default=None, description="Look from this day, and move no mark.")
    peek: bool = Field(default=False, description="Move no mark.")


@router.post("/theses")
async def add_thesis(new: NewThesis, researcher: TheResearcher) -> Thesis:
    """Record a thesis. One that cannot be read whole, has no date or could never be false is a 422."""
    return await theses.record(researcher, new.statement, new.probability, new.by, new.as_of)


@router.get("/theses")
async def scorecard(researcher: TheResearcher, as_of: date | None = None) -> Scorecard:
    """Score every thesis of this server's source of data."""
    return await theses.scorecard(researcher, as_of)


@router.delete("/theses/{id}", status_code=204)
async def delete_thesis(
    id: Annotated[str, Path(description="Or its first characters.")], researcher: TheResearcher
) -> None:
    """With its verdict."""
    await researcher.stored(lambda store: store.theses.delete(id))


@router.get("/watch")
async def watchlist(researcher: TheResearcher) -> list[Watched]:
    """The symbols that are watched, with no look at them."""
    return await watch.watched(researcher)


@router.post("/watch/look")
async def look(researcher: TheResearcher, ask: LookAsk | None = None) -> Look:
    """What changed since the last look, and who reports next. A part that failed is a 200 with `complete: false`."""
    ask = ask or LookAsk()
    return await watch.look(researcher, ask.as_of, ask.since, ask.peek)


@router.put("/watch/{symbol}")
async def watch_symbol(
    symbol: Symbol,
    researcher: TheResearcher,
    since: Annotated[date | None, Query(description="The day from which the first look reports.")] = None,
) -> list[Watched]:
    """Watch a symbol. One that is watched already keeps its mark."""
    return await watch.add(researcher, [symbol], since)


@router.delete("/watch/{symbol}", status_code=204)
async def unwatch_symbol(symbol: Symbol, researcher: TheResearcher) -> None:
    """Stop watching a symbol, and forget its mark."""
    await watch.remove(researcher, [symbol])


@router.get("/diff")
async def diff(
    researcher: TheResearcher,
    old: Annotated[str | None, Query(description="A brief's run id, or its first characters.")] = None,
    new: Annotated[str | None, Query(description="Another's, of the same company.")] = None,
    ticker: Annotated[str | None, Query(description="Instead: a symbol, for its two newest briefs.")] = None,
) -> Diff:
    """What changed between two briefs of a company."""
    if ticker and not (old or new):
        return await researcher.stored(
            lambda store: briefs.of_symbol(store, ticker, researcher.settings.source or None)
        )
    if old and new and not ticker:
        return await researcher.stored(lambda store: briefs.of_runs(store, old, new))
    raise InvalidRequest("bad_request", "Give `old` and `new`, which are the ids of two briefs; or `ticker` alone.")
