"""What a page says around a report's own text. `verify` reads a page for these words too.

So a change to them needs a line under `reworded` for each earlier layout, in `verify/released.toml`.
"""

import re
from collections import Counter
from collections.abc import Mapping

from tieout.domain.checks import Check, Claim, Flag
from tieout.domain.display import capitalized, listed, named
from tieout.domain.facts import Fact, Listing
from tieout.domain.parts import is_a_part, owner_of
from tieout.domain.periods import long_date
from tieout.domain.report import NOT_ADVICE, Report
from tieout.domain.symbols import MADE_OF_OTHERS

HINT = "Select a marked figure to see where it comes from."
PLACE, TO_THE_PLACE, TO_THE_DOCUMENT = "In the filing", "Open the filing at this figure", "Open the filing's document"
OWN_MEASURE = "The company's own, by its own definition"
MEANING = "Taken to mean:"
VERDICTS = {
    "supported": "Ties out",
    "contradicted": "Wrong",
    "unchecked": "Not checked",
    "flagged": "Advice or a forecast",
}
_LINK = re.compile(r"https?://[^\s<>\"]+")


def kicker(report: Report) -> tuple[str, str]:
    return f"Tieout {'research brief' if report.kind == 'brief' else 'answer'}", f"As of {long_date(report.as_of)}"


def title(report: Report, listings: Mapping[str, Listing]) -> str:
    request = report.extracted_request
    if report.kind != "brief" or not request.tickers:
        return capitalized(request.question) or "Answer"
    return company(request.tickers[0], listings)


def company(symbol: str, listings: Mapping[str, Listing]) -> str:
    if not (listing := listings.get(symbol)):
        return symbol
    is_unlisted = listing.kind in ("composite", "economy") or is_a_part(symbol)
    return listing.name if is_unlisted else named(listing.name, symbol)


def verdict(check: Check, is_answered: bool = True) -> str:
    counts, total = Counter(claim.verdict for claim in check.claims), len(check.claims)
    if check.status == "no_claims":
        return "No figures to check" if is_answered else "Not answered"
    if check.status == "passed":
        return f"Check passed: all {total:,} claims tie out" if total > 1 else "Check passed: its one claim ties out"
    tally = [f"{counts[each]:,} {each}" for each in ("supported", "contradicted", "unchecked") if counts[each]]
    if check.flags:
        tally.append(f"{len(check.flags)} flagged")
    return f"Check {check.status}: {', '.join(tally)}"


def cautions(report: Report, listings: Mapping[str, Listing]) -> list[str]:
    """What a reader must know before any figure."""
    symbols = [each.symbol for each in listings.values() if each.invented and each.kind not in MADE_OF_OTHERS]
    symbols = symbols or sorted({fact.symbol for fact in report.facts if fact.kind == "invented"})
    invented = [f"The data of {listed(symbols)} is invented, and describes no real company."] if symbols else []
    return invented + [each for each in report.warnings if "sample data" in each]


def doubts(check: Check) -> list[Claim | Flag]:
    return [*(claim for claim in check.claims if claim.verdict != "supported"), *check.flags]


def remarks(report: Report) -> dict[str, str]:
    """The other warnings, and the errors that the summary does not give, each with its tone."""
    warnings = {each: "warning" for each in report.warnings if "sample data" not in each}
    return warnings | {each.message: "error" for each in report.errors if each.message not in report.summary}


def authorship(report: Report) -> str:
    if report.writing and report.writing.accepted:
        return f"A model ({report.writing.provider}) worded the summary, and code supplied its figures."
    return ""


def small_print(report: Report) -> str:
    proof = (
        "The HTML file carries its inputs. tieout verify FILE computes the figures again from them, and shows that "
        "the report follows from those inputs. It cannot show that they are the source’s."
    )
    return " ".join(filter(None, ["" if NOT_ADVICE in report.text else NOT_ADVICE, authorship(report), proof]))


def link(url: str | None) -> str | None:
    """Only to the web."""
    return url if url and _LINK.fullmatch(url) else None


def source(fact: Fact) -> tuple[str, str | None]:
    """Its name, and its link."""
    name, _, rest = fact.source.partition(": ")
    return (name, rest) if link(rest) else (fact.source, None)


def documents(report: Report) -> dict[str, str]:
    """The label of each document that a fact gives as its source."""
    found: dict[str, str] = {}
    for fact in report.facts:
        name, url = source(fact)
        if url and not fact.method:
            day = f", {long_date(fact.published)}" if fact.published else ""
            found.setdefault(url.partition("#")[0], f"{name}: {owner_of(fact.symbol)}{day}")
    return found
