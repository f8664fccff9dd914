"""Reads finished text back, with no help from its writer, and holds each figure against the facts. Pure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from tieout.checker import reported_tables
from tieout.checker.advice import flags_in
from tieout.checker.claims import About, TextClaim, Unread
from tieout.checker.document import claims_in
from tieout.checker.evidence import Evidence
from tieout.checker.labels import Labels
from tieout.checker.named_facts import NamedFacts
from tieout.checker.quotations import Lookup, take_out
from tieout.checker.verdicts import Judge
from tieout.domain import reported
from tieout.domain.checks import Check, CheckStatus, Claim, Flag
from tieout.domain.facts import Fact, Listing
from tieout.domain.replies import Quotation
from tieout.domain.symbols import UNLISTED, Kind
from tieout.english.directory import KnownListings


@dataclass(frozen=True)
class ReadText:
    """A text's claims, before any is held against a fact."""

    text: str
    as_of: date
    listings: list[Listing]
    claims: list[TextClaim]
    quotations: list[Claim]  # and the figures of statements as reported, which are settled as they are read
    flags: list[Flag]

    def judge(self, facts: Iterable[Fact], gaps: Mapping[About, str] | None = None) -> Judge:
        """With `gaps` it is other people's text, and the facts were fetched for it."""
        return Judge(self.text, Evidence(facts, self.as_of, self.listings), gaps)

    def check(self, judged: Iterable[Claim], is_a_template: bool = False) -> Check:
        """`judged` has a verdict for each of the claims, in their order."""
        # A template is held to its words by tests. Anyone else's comparison that was not read must not pass.
        pairs = zip(self.claims, judged, strict=True)
        wanted = (verdict for claim, verdict in pairs if not (is_a_template and isinstance(claim, Unread)))
        claims = sorted([*self.quotations, *wanted], key=lambda claim: claim.span[0])
        verdicts = {claim.verdict for claim in claims}
        status: CheckStatus = "incomplete" if "unchecked" in verdicts else "passed" if claims else "no_claims"
        if self.flags or "contradicted" in verdicts:
            status = "failed"
        return Check(status=status, passed=status == "passed", claims=claims, flags=self.flags)


@lru_cache(maxsize=32)
def _known(listings: tuple[tuple[str, str, Kind], ...]) -> KnownListings:
    """The same object for the same companies, since the reader's cache goes by it."""
    return KnownListings(
        (Listing(symbol=symbol, name=name, kind=kind) for symbol, name, kind in listings), certain=True
    )


def read_text(
    text: str,
    as_of: date,
    listings: Iterable[Listing],
    facts: Iterable[Fact] = (),
    quotations: Iterable[Quotation] = (),
    lookup: Lookup | None = None,
) -> ReadText:
    """The facts lend their names and labels. `lookup` judges a quotation that is not among those given."""
    listings, facts = list(listings), list(facts)
    held = _known(tuple((each.symbol, each.name, each.kind) for each in listings if each.kind not in UNLISTED))
    rest, cells = reported_tables.take_out(text, facts)
    facts = [each for each in facts if each.metric != reported.METRIC]
    own_words, quoted = take_out(rest, quotations, lookup)
    claims = claims_in(own_words, as_of, held, Labels(facts, listings), NamedFacts(facts, listings, as_of))
    return ReadText(text, as_of, listings, claims, [*cells, *quoted], list(flags_in(own_words)))


def check_against(
    text: str,
    facts: Iterable[Fact],
    listings: Iterable[Listing],
    as_of: date,
    quotations: Iterable[Quotation] = (),
    is_a_template: bool = True,
) -> Check:
    facts = list(facts)
    read = read_text(text, as_of, listings, facts, quotations)
    return read.check(map(read.judge(facts), read.claims), is_a_template)
