"""A warning with a code, so that no code has to read its wording."""

from dataclasses import dataclass
from typing import Literal, Self

from tieout.domain.errors import TieoutError

NoticeCode = Literal[
    "general",  # only for the reader: nothing acts on it
    "capital_gains",  # a fund's payouts include some, which are not dividends
    "events_partly_counted",  # some days of the window lack the data to detect an event
    "odd_split",  # probably a spin-off
    "older_filings_missing",
    "predecessor_not_listed",  # earlier filings are under another CIK
    "remark",  # a figure is derived, repaired or does not foot, which the answer itself must say
    "routine_filings_hidden",
    "sec_contact",  # the SEC was not asked, for lack of a usable contact
    "stale_cache",  # a source is down, and an old copy stands in
    "unconfirmed_date",  # the next report date is an estimate
]


@dataclass(frozen=True)
class Notice:
    """A caveat on an answer. `message` is meant for people, and `code` for programs."""

    message: str
    code: NoticeCode = "general"

    @classmethod
    def of(cls, error: TieoutError) -> Self:
        """The notice for a failure that costs only a part of the answer."""
        match error.code:
            case "sec_contact" | "older_filings_missing" as code:
                return cls(error.message, code)
        return cls(error.message)
