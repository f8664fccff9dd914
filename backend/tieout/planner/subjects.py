"""Which companies a question is about, which it leaves out, and which names could not be placed."""

import re
from dataclasses import dataclass, field

from tieout.domain.display import listed, named
from tieout.english import directory
from tieout.english.spans import Group, Mention, Span, Term, Unplaced, When
from tieout.english.words import data_file, lexicon
from tieout.planner.outcomes import NoAnswer, clarify
from tieout.planner.question import Question

THE_MARKET = "^GSPC"
_TO_THE_EXCEPTION = frozenset({"", "-", "the", "for", "counting", "including", "about"})
_ASKS_HOW_IT_DID = re.compile(r"(?:and )?how (?:did|has|is|does) ", re.I)
_TURNS_TO = re.compile(r"(?:and |now )?(?:(?:what|how) about )?", re.I)
_VENUE = re.compile(
    r"\b(?:(?:in|on|on the) (?P<at>hong kong|\w+)(?=\W*$| (?:exchange|stock|in|ytd|over|since|last|this|today"
    r"|for|from)\b)|(?P<of>\w+)[ -](?:listing|listed))",
    re.I,
)
_COMMA_OR_AND = re.compile(r"\s*,\s*(?:(?:and|or)\s+)?|\s+(?:and|or|nor|&)\s+", re.I)
_AND = r"(?:,?\s+(?:and|or|vs\.?|versus|against|&)\s+|\s*/\s*)"
_BESIDE = rf"(?:{_AND}|\s+(?:with|to|than|beat|outperform(?:ed)?)\s+)(?:the\s+)?"
_AFTER_A_COMPANY = re.compile(rf"(?:['’]s)?(?:\s+(?:stock|shares))?(?:{_BESIDE}|(?P<comma>,\s*))$", re.I)
_BEFORE_A_COMPANY = re.compile(rf"(?:['’]s)?(?:{_BESIDE}|(?P<comma>,\s*))", re.I)


@dataclass
class Subjects:
    symbols: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_subjects(question: Question) -> Subjects:
    subjects, excluding = Subjects(), False
    companies = [span for span in question.spans if isinstance(span, Mention | Group)]
    for span in question.spans:
        if isinstance(span, Term) and "market" in span.cues and _means_the_index(question, span, bool(companies)):
            subjects.symbols.append(THE_MARKET)
            subjects.notes.append('"The market" is read as the S&P 500 (^GSPC).')
        if not isinstance(span, Mention | Group) or (len(companies) > 1 and _is_an_exchange(question, span)):
            continue
        before, gap = question.before(span)
        # "Not Apple, Amazon" leaves out only the first.
        runs_on = (
            isinstance(before, Mention) and _COMMA_OR_AND.fullmatch(gap) and not (question.has("not") and gap == ", ")
        )
        excluding = _is_left_out(question, span) or (excluding and bool(runs_on))
        (subjects.excluded if excluding else subjects.symbols).extend(
            span.symbols if isinstance(span, Group) else [span.symbol]
        )
        if isinstance(span, Mention) and not excluding:
            subjects.mentions.append(span)
            subjects.notes += [span.note] if span.note else []
    subjects.symbols = [symbol for symbol in dict.fromkeys(subjects.symbols) if symbol not in subjects.excluded]
    if (
        len(subjects.symbols) > 1
        and THE_MARKET in subjects.symbols
        and "SPY" in subjects.symbols
        and question.has("market")
    ):
        subjects.symbols.remove(THE_MARKET)  # "the market (SPY)"
    return subjects


def _is_left_out(question: Question, span: Mention | Group) -> bool:
    before, gap = question.before(span)
    if isinstance(before, Term) and "except" in before.cues and gap.strip().lower() in _TO_THE_EXCEPTION:
        return True
    opens = re.fullmatch(
        r"(?:(?:now|and|ok|please|what if i|what if we),? )*(?:drop|sell|sold|dropped|lose|replace|swap) ",
        question.text[: span.start][-30:],
        re.I,
    )
    return bool(opens) or (
        question.words_before(span) in ("leave", "leaving", "take", "keep")
        and question.words_after(span) in ("out", "aside")
    )


def listed_where_asked(question: Question, symbols: list[str]) -> list[str]:
    """ "Toyota in Tokyo" is 7203.T."""
    suffixes = data_file("nicknames.toml")["venues"]
    venue = next(
        (each for each in _VENUE.finditer(question.text) if (each["at"] or each["of"]).lower() in suffixes), None
    )
    if not venue:
        return symbols
    suffix = suffixes[(venue["at"] or venue["of"]).lower()]
    meant = next((each.symbol for each in reversed(question.mentions) if each.start < venue.start()), symbols[0])
    if meant.endswith(suffix) or directory.listing_of(meant).kind != "equity":
        return symbols
    if not (there := directory.listing_at(meant, suffix)):
        raise clarify("unknown_venue", question.held.name_of(meant))
    beside_its_receipt = [meant] if re.search(r"\badrs?\b", question.text, re.I) else []
    return list(dict.fromkeys([*(there if symbol == meant else symbol for symbol in symbols), *beside_its_receipt]))


def _means_the_index(question: Question, term: Term, has_companies: bool) -> bool:
    if question.words_after(term) in (
        "price",
        "close",
        "closed",
        "closes",
        "open",
        "opens",
        "opened",
        "for",
        "think",
        "expect",
    ):
        return False
    compared = (
        question.words_before(term) in ("than", "with", "to", "vs", "versus", "against", "and") or "better" in term.cues
    )
    before, gap = question.before(term)
    beaten = isinstance(before, Term) and bool(before.cues & {"better", "worse"}) and gap == " "
    return compared or beaten or not has_companies


def _is_an_exchange(question: Question, span: Mention | Group) -> bool:
    listed_there = question.words_before(span, 2).removesuffix(" the").split()[-1:] in (["on"], ["exchange"])
    marks = question.text[span.end : span.end + 1] == ":" or question.words_after(span) in ("listed", "exchange")
    return question.said(span).lower() == "nasdaq" and (listed_there or marks or question.text[span.start - 1] == "(")


def check_names(question: Question, subjects: Subjects, about_prices: bool) -> None:
    """Ask back about a name that stands where a company would. In other places a name may be a person or a product."""
    missing = [
        span for span in question.unplaced_names if _stands_for_a_company(question, span, subjects, about_prices)
    ]
    if about_prices and not missing:
        missing = _plain_words_among_companies(question)
    if not missing:
        return
    if not subjects.symbols:
        missing.sort(key=lambda span: question.said(span).islower())
    said = question.said(missing[0])[:80]
    if missing[0].reason:
        message = (
            f"{said} is not listed: {missing[0].reason}, and Yahoo keeps no prices for it. Ask about another company."
        )
        raise NoAnswer("clarify", "not_listed", message, unplaced=(said,))
    candidates = missing[0].candidates or tuple(each.symbol for each in directory.search(said, limit=4))
    raise which_company(
        said, [(question.held.name_of(symbol), symbol) for symbol in candidates], bool(missing[0].candidates)
    )


def which_company(said: str, candidates: list[tuple[str, str]], ambiguous: bool = False) -> NoAnswer:
    choices = listed([named(name, symbol) for name, symbol in candidates], "or")
    message = f'Which do you mean by "{said}": {choices}?'
    if not ambiguous:
        guess = f"Did you mean {choices}? If not, give" if choices else "Check the spelling, or give"
        message = f'I could not find a listing called "{said}". {guess} its ticker.'
    reason = "ambiguous_name" if ambiguous else "unknown_name"
    return NoAnswer("clarify", reason, message, tuple(symbol for _, symbol in candidates), (said,))


def _stands_for_a_company(question: Question, span: Unplaced, subjects: Subjects, about_prices: bool) -> bool:
    said, (before, lead), (after, tail) = question.said(span), question.before(span), question.after(span)
    if isinstance(before, Mention) and lead == " " and not span.reason:
        return False  # the rest of that company's name, or its product
    if not subjects.symbols:
        return True
    capital = said[0].isupper()
    if capital and not subjects.mentions:  # the companies are only those of an earlier question
        opening = question.text[: span.start]
        if _ASKS_HOW_IT_DID.fullmatch(opening) or (span.candidates and _TURNS_TO.fullmatch(opening)):
            return True
    if span.reason and about_prices:
        return True
    if capital and question.words_after(span) in ("stock", "shares"):
        return True
    beside = _beside_a_company(question, span)
    return bool(beside and (capital or (about_prices and not beside["comma"]))) or (
        about_prices
        and capital
        and bool(span.candidates or tail.startswith(("'s", "’s")))
        and not (isinstance(after, Mention) and len(tail) <= 3)
    )


def _beside_a_company(question: Question, span: Span) -> re.Match[str] | None:
    text = question.text
    for mention in question.mentions:
        if 0 < span.start - mention.end < 30 and (match := _AFTER_A_COMPANY.match(text, mention.end, span.start)):
            return match
        if 0 < mention.start - span.end < 30 and (match := _BEFORE_A_COMPANY.fullmatch(text, span.end, mention.start)):
            return match
    return None


def _plain_words_among_companies(question: Question) -> list[Unplaced]:
    """In "Acme vs Apple", an ordinary word stands where a company would."""
    starts = {span.start for span in question.spans if isinstance(span, When | Term)}
    for word in list(question.unread())[:40]:
        span = Unplaced(word.start, word.end, "name")
        beside, following = _beside_a_company(question, span), question.words_after(span)
        if not beside:
            continue
        leads = beside.start() == word.end
        is_inside_a_list = beside["comma"] and not leads and following in ("and", "or")
        ends_a_phrase = not following or following in lexicon().function or word.end + 1 in starts or leads
        is_a_verb = following in (
            "the",
            "me",
            "it",
            "them",
            "its",
            "their",
            "a",
            "which",
            "how",
            "what",
            "if",
            "whether",
        )
        is_paired = re.search(r"\b(vs|versus|against|and|or)\b", beside[0], re.I) and (
            not leads or word.text[0].isupper() or "v" in beside[0].lower()
        )
        if is_inside_a_list or (is_paired and ends_a_phrase and not is_a_verb):
            return [span]
    return []
