"""What a report was computed and checked from. It is stored with the report, so that both can be done again."""

from pydantic import BaseModel

from tieout.domain.facts import Listing
from tieout.domain.replies import Quotation

SERIES_META = "tieout/series"  # in a tool call's `_meta` it asks for the series, and in the result's it holds them


class PackedSeries(BaseModel):
    """Base64 of little-endian arrays, which travel and store many times faster than lists."""

    symbol: str
    column: str
    days_a_year: int | None
    days: str  # int32, counted from 1970-01-01
    values: str  # float64


class Inputs(BaseModel):
    series: dict[str, PackedSeries] = {}  # by URI
    listings: list[Listing] = []
    quotations: list[Quotation] = []
