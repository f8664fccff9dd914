"""What a model is shown: the report's facts and quotations, each under a short alias."""

import json
import re
from typing import Any

from tieout.domain.display import show
from tieout.domain.facts import Fact, Listing
from tieout.domain.formula.naming import Namer
from tieout.domain.periods import long_date
from tieout.domain.replies import Quotation
from tieout.domain.report import Report
from tieout.render.text import quotations
from tieout.render.text.markdown import escaped
from tieout.research.prose.caveats import Frame, is_a_verdict

MOST_FACTS = 120
MOST_QUOTATIONS = 24
NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")
# A count of 9 is not the 9 of "9 October", "9.5" or "9-day".
_ENDS_A_FIGURE = r"(?![.,]\d|[\w-]| (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec))"


class Material:
    def __init__(self, report: Report, frame: Frame, listings: list[Listing], quoted: list[Quotation]) -> None:
        self._report, self._frame = report, frame
        self._title = Namer(listings, report.as_of)
        # Those that the template printed, the summary's first. The rest are only their inputs.
        by_id = {fact.id: fact for fact in report.facts}
        cited_ids = (each for claim in report.check.claims for each in claim.fact_ids if each in by_id)
        printed = dict.fromkeys(each for each in cited_ids if not is_a_verdict(by_id[each]))
        self.facts = {f"f{place}": by_id[each] for place, each in enumerate(list(printed)[:MOST_FACTS], 1)}
        usable = [each for each in quoted if quotations.fits_a_sentence(each)]
        usable.sort(key=lambda each: each.text not in report.summary)
        self.quotations = {f"q{place}": each for place, each in enumerate(usable[:MOST_QUOTATIONS], 1)}
        self.prints = {alias: cited(each) for alias, each in self.quotations.items()}
        for alias, fact in self.facts.items():
            self.prints |= {alias: show(fact), f"{alias}.size": show(fact).lstrip("+-")}

    def sources(self) -> dict[str, Any]:
        return {
            "facts": [
                {"id": alias, "is": self._described(fact), "value": show(fact)} for alias, fact in self.facts.items()
            ],
            "quotations": [
                {"id": alias, "about": each.symbol, "kind": each.kind, "source": _source(each), "text": each.text}
                for alias, each in self.quotations.items()
            ],
        }

    def brief(self) -> str:
        """As JSON, so that a stranger's words cannot pass for a part of the instructions."""
        asked = {
            "question": self._report.extracted_request.question,
            "today": long_date(self._report.as_of),
            "printed_before": self._frame.before,
            "plain_answer": self._plain_answer(),
            "printed_after": self._frame.after,
        }
        return json.dumps(asked | self.sources(), ensure_ascii=False)

    def numerals(self) -> set[str]:
        """Those that a model may type, since they are parts of dates and names: 2012, S&P 500, 10-K, 50-day."""
        named = [*map(self._described, self.facts.values()), *map(_source, self.quotations.values())]
        plain = re.sub(r"\{[^{}]*\}", "", self._plain_answer())
        return set(NUMERAL.findall(" ".join([*named, plain, long_date(self._report.as_of)])))

    def _described(self, fact: Fact) -> str:
        if fact.metric == "peer_rank":  # its period is of the kind that the ranked metric has
            ranked = fact.model_copy(update={"metric": fact.params["metric"]})
            return f"{self._described(ranked)}: its rank among its peers"
        return self._title(fact).words(dated=True)

    def _plain_answer(self) -> str:
        """The template's sentences with placeholders: an example of wording that the checker can read."""
        end = len(escaped(self._report.summary))
        stated = {each for claim in self._report.check.claims if claim.span[0] < end for each in claim.fact_ids}
        aliases = {self.prints[alias]: alias for alias in self.quotations}
        for alias, fact in self.facts.items():
            if fact.id in stated:
                aliases = {self.prints[f"{alias}.size"]: f"{alias}.size", self.prints[alias]: alias} | aliases
        words = sorted(aliases, key=len, reverse=True)
        text = " ".join(self._frame.replaced)
        if not words:
            return text
        pattern = rf"(?<![\w.,])(?:{'|'.join(map(re.escape, words))}){_ENDS_A_FIGURE}"
        return re.sub(pattern, lambda match: f"{{{aliases[match[0]]}}}", text)


def cited(quotation: Quotation) -> str:
    """A filing's subject and a rating's change are told in our words, so they take no quotation marks."""
    if quotation.kind in ("filing", "rating"):
        return f"{quotation.text} ({_source(quotation)})"
    return quotations.in_a_sentence(quotation)


def _source(quotation: Quotation) -> str:
    return f"{quotation.source}, {long_date(quotation.day)}" if quotation.day else quotation.source
