"""Settles doubtful companies by how they are used, and notices names that the directory does not hold."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from tieout.english import directory
from tieout.english.companies import KNOWN, Candidate, Sureness, span_of
from tieout.english.directory import KnownListings, rank_of
from tieout.english.spans import Group, Mention, Span, Term, Unplaced
from tieout.english.words import Word, lexicon

_AND = r"(?:and|or|vs\.?|versus|v\.?|against|&|/|\+)"
_LISTED_WITH = re.compile(rf"\s*,\s*(?:{_AND}\s+)?|\s*[&/+]\s*|\s+{_AND}\s+(?:the\s+)?", re.I)
_SET_AGAINST = re.compile(
    r"\s+(?:with|to|than|(?:/ )?short|beat|outperform(?:ed)?|trail(?:ed)?|next to|compared? (?:to|with))\s+(?:the\s+)?",
    re.I,
)
_OWNS = re.compile(r"['’]s\b|\s+(?:stock|shares|share(?! of)|ticker|stock's)\b", re.I)
_LEADS_A_SUBJECT = frozenset(
    {
        "of",
        "for",
        "on",
        "is",
        "did",
        "has",
        "does",
        "was",
        "about",
        "compare",
        "chart",
        "plot",
        "in",
        "buy",
        "sell",
        "s",
        "hows",
        "whats",
    }
)
_PICKS_FROM_A_CLASS = frozenset({"performing", "best", "worst", "top", "good", "cheapest", "biggest", "safest"})
_DETERMINERS = frozenset(
    {"a", "an", "the", "my", "its", "their", "any", "this", "that", "your", "our", "these", "those", "of"}
)
_TICKERS_FIRST = frozenset({"spy", "snow", "mu", "dis", "pep", "ma", "coin", "shop", "cat", "uber"})


class Context:
    def __init__(self, text: str, words: list[Word], others: list[Span]) -> None:
        """`others` are the periods, figures and terms."""
        self.text, self.words = text, words
        self._starts = [word.start for word in words]
        self._known_starts = {span.start for span in others}
        self._terms = {(span.start, span.end): span for span in others if isinstance(span, Term)}
        self._known_ends = {span.end for span in others}

    def before(self, span: Span) -> Word | None:
        place = bisect_left(self._starts, span.start) - 1
        return self.words[place] if place >= 0 else None

    def after(self, span: Span) -> Word | None:
        place = bisect_right(self._starts, span.end - 1)
        return self.words[place] if place < len(self.words) else None

    def ends_a_phrase(self, span: Span) -> bool:
        """No plain noun follows that it could be describing, as "risks" follows "key"."""
        word = self.after(span)
        return not word or not word.joins or word.low in lexicon().filler or word.start in self._known_starts

    def is_listed_with(self, first: Span, second: Span, loosely: bool = False) -> bool:
        gap = self.text[first.end : second.start]
        return len(gap) < 30 and bool(_LISTED_WITH.fullmatch(gap) or (loosely and _SET_AGAINST.fullmatch(gap)))

    def accepted(self, candidates: list[Candidate]) -> list[Candidate]:
        """`candidates` are in order and apart."""
        kept = [each.sureness >= Sureness.SURE or self._is_used_as_a_company(each) for each in candidates]
        if not any(kept):
            for level in (Sureness.WEAK, Sureness.FAINT):
                kept = [each.sureness == level and self._can_stand_alone(each) for each in candidates]
                if any(kept):
                    break
        self._keep_tickers_in_lower_case(candidates, kept)
        pairs = list(zip(range(len(candidates) - 1), range(1, len(candidates)), strict=True))
        for one, other in (*pairs, *reversed(pairs)):
            if kept[one] != kept[other]:
                doubtful = candidates[other if kept[one] else one]
                if self._joins(doubtful, candidates[one].span, candidates[other].span):
                    kept[one] = kept[other] = True
        return [each for each, keep in zip(candidates, kept, strict=True) if keep]

    def _keep_tickers_in_lower_case(self, candidates: list[Candidate], kept: list[bool]) -> None:
        """Someone who types "nvda" means a ticker by "spy" too, and by "cost" in "nflx cost lly"."""
        symbols = [each.span.symbol if isinstance(each.span, Mention) else "" for each in candidates]
        typed = [self._written(each.span) == symbol.lower() for each, symbol in zip(candidates, symbols, strict=True)]
        if not any(one and other for one, other in zip(typed, kept, strict=True)):
            return
        for place, candidate in enumerate(candidates):
            span, low = candidate.span, symbols[place].lower()
            beside = [
                typed[other]
                and self.text[min(span.end, candidates[other].span.end) : max(span.start, candidates[other].span.start)]
                in (" ", ", ")
                for other in (place - 1, place + 1)
                if 0 <= other < len(candidates)
            ]
            is_a_word = span.start in self._known_starts or low in lexicon().filler
            is_well_known = len(low) > 1 and rank_of(symbols[place]) < KNOWN
            is_in_a_list = sum(typed) > 2 and any(beside) and (low != "v" or sum(typed) > 3)
            kept[place] |= typed[place] and (
                is_in_a_list
                if is_a_word
                else any(beside) or (is_well_known and (low not in lexicon().english or low in _TICKERS_FIRST))
            )

    def _written(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def _is_our_own_word(self, span: Span) -> bool:
        """A metric, as in "Beta against SPY", or a command, as in "Chart SO and D"."""
        term = self._terms.get((span.start, span.end))
        is_a_command = term and any(
            word in cue
            for cue in term.cues
            for word in ("chart", "hint:brief", "hint:performance", "hint:return", "step:")
        )
        return bool(term and (term.metric or is_a_command)) and not self._written(span).isupper()

    def _is_used_as_a_company(self, candidate: Candidate) -> bool:
        span, before = candidate.span, self.before(candidate.span)
        written = self._written(span)
        if self.text[span.start - 1 : span.start] == "(" and self.text[span.end : span.end + 1] == ")":
            return written.isupper() and written.lower() not in lexicon().jargon
        if not _OWNS.match(self.text, span.end) or (written.lower() in lexicon().jargon):
            return False
        is_described = (
            before and before.joins and before.low not in lexicon().filler and before.end not in self._known_ends
        )
        if (
            written.islower()
            and self.text[span.end] == " "
            and (is_described or (before and before.low in _PICKS_FROM_A_CLASS))
        ):
            return False  # "the best performing bank stock"
        if written.islower() and span.start in self._known_starts and self.text[span.end] == " ":
            return isinstance(span, Mention) and candidate.sureness == Sureness.WEAK and rank_of(span.symbol) < KNOWN
        return not (before and before.low in ("a", "an", "any", "which", "what") and not written.isupper())

    def _can_stand_alone(self, candidate: Candidate) -> bool:
        span, before, after = candidate.span, self.before(candidate.span), self.after(candidate.span)
        written = self._written(span)
        if self._is_our_own_word(span):
            return False
        if written.isupper():
            if written.lower() in lexicon().jargon:
                is_a_term = span.start in self._known_starts
                return (
                    not is_a_term
                    and self.ends_a_phrase(span)
                    and not (after and after.low in ("stocks", "companies", "etfs"))
                )
            opens_a_phrase = after and after.joins and after.low in (_DETERMINERS - {"this"}) | {"stocks", "companies"}
            return not opens_a_phrase and (len(written) > 1 or self.ends_a_phrase(span))
        if before and before.joins and before.low in _DETERMINERS - {"of", "the"} and written.islower():
            return False
        if not self.ends_a_phrase(span) or (after and after.low in ("stock", "stocks", "companies")):
            return False
        if not written.islower():
            return candidate.sureness == Sureness.WEAK or not before or before.low in _LEADS_A_SUBJECT
        led = (
            before is None
            or before.low in _LEADS_A_SUBJECT
            or (before.low == "the" and candidate.sureness == Sureness.WEAK and span.start not in self._known_starts)
        )
        return led or (before is not None and before.end in self._known_ends and span.start not in self._known_starts)

    def _joins(self, doubtful: Candidate, first: Span, second: Span) -> bool:
        span, written = doubtful.span, self._written(doubtful.span)
        if self._is_our_own_word(span):
            return False
        if written.isupper():
            opposed = re.search(r"\b(?:with|vs|versus|against)\b", self.text[first.end : second.start], re.I)
            if (
                written.lower() in lexicon().jargon
                and span.start in self._known_starts
                and not (opposed and span is first)
            ):
                return False
            spaced = (
                self.text[first.end : second.start] == " "
                and self._written(first).isupper()
                and self._written(second).isupper()
            )
            unknown = isinstance(span, Mention) and not span.listed
            return (self.is_listed_with(first, second, loosely=True) and self.ends_a_phrase(span)) or (
                spaced and unknown
            )
        is_a_term = (
            span.start in self._known_starts
            and (doubtful.sureness == Sureness.FAINT or "," in self.text[first.end : second.start])
            and written.islower()
        )
        if is_a_term or (written.lower() in lexicon().filler and "," in self.text[first.end : second.start]):
            return False
        loosely = doubtful.sureness == Sureness.WEAK or span is first
        return self.is_listed_with(first, second, loosely) and (span is first or self.ends_a_phrase(span))

    def unknown_runs(self, taken: bytearray, initial_tells: bool) -> Iterator[list[Word]]:
        """Runs of words outside every span that are not plain English, or that a capital marks as a name."""
        lex, run = lexicon(), list[Word]()
        for word in self.words:
            plain = word.low in lex.english or word.low.removesuffix("s") in lex.jargon
            marked = initial_tells and word.text[0].isupper() and not word.opens_sentence and word.low not in lex.filler
            odd = not taken[word.start] and word.text[0].isalpha() and len(word.text) > 1 and not word.is_clitic
            odd = odd and word.low not in lex.places and word.low not in lex.jargon and (marked or not plain)
            if run and not (odd and word.joins):
                yield run
                run = []
            if odd:
                run.append(word)
        if run:
            yield run

    def placed(self, run: list[Word], held: KnownListings, taken: bytearray) -> Mention | Group | Unplaced:
        """A name with one slip in it, else an unplaced name."""
        span = Span(run[0].start, run[-1].end)
        before, after = self.before(span), self.after(span)
        tries = [run]
        if before and run[0].joins and not taken[before.start]:
            tries.insert(0, [before, *run])
        if after and after.joins and not taken[after.start]:
            tries.insert(0, [*run, after])
        for words in (*tries, *([word] for word in run if len(run) > 1)):
            key = "".join(word.low for word in words)
            misspelt = any(word.low not in lexicon().english for word in words) or len(words) > 1
            padded = words is not run and len(words) > 1 and any(len(word.low) <= 2 for word in words)
            shouted = len(key) <= 5 and words[0].text.isupper()
            if (
                4 <= len(key) <= 40
                and misspelt
                and not padded
                and not shouted
                and (name := directory.one_slip_from(key))
            ):
                start, end = words[0].start, words[-1].end
                return span_of(name, start, end, self.text[start:end], held, slip=True)
        return Unplaced(span.start, span.end, "name")
