"""What a question wants of the filings: a list, a search, a section, or the change in risk factors."""

import re

from tieout.domain.request import FilingsAsk
from tieout.english.spans import When
from tieout.planner.question import Question

_FORMS = {
    "10-K": r"10[- ]?ks?|annual (?:report|filing)s?",
    "10-Q": r"10[- ]?qs?|quarterly (?:report|filing)s?",
    "8-K": r"8[- ]?ks?|current reports?",
    "20-F": r"20[- ]?fs?",
    "6-K": r"6[- ]?ks?",
    "S-1": r"s-?1",
    "13F-HR": r"13[- ]?fs?",
    "4": r"form 4s?|insiders?",
    "DEF 14A": r"def ?14a|proxy",
}
_ITEMS = {
    "risk factors": r"risk factors?|(?:main|key|top|biggest|principal) risks|what (?:are the )?risks",
    "md&a": r"md&a|management['’]s discussion",
    "legal proceedings": r"legal proceedings",
    "business": r"business (?:section|overview|description)|describes? its business|what does .{1,40} do(?=\W*$)",
    "properties": r"properties section",
    "cybersecurity": r"cybersecurity section",
    "market risk": r"market risk (?:section|disclosures?)",
}
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_CHANGED = re.compile(r"\b(?:new|chang\w+|add(?:ed|s)?|drop(?:ped)?|remov\w+|differ\w*|reworded|diff|updated?)\b", re.I)
_SEARCHES = re.compile(
    r"\b(?:says?|said|mention\w*|describes?|disclose[sd]?|discuss\w*|search|about|regarding"
    r"|related to)\b",
    re.I,
)
_EXCEPT = re.compile(r"\b(?:other than|except|excluding|apart from|but not)\b", re.I)
# Words that only frame the request.
_FRAME = frozenset({
    "section", "summarize", "summarise", "summary", "main", "key", "principal", "link", "links", "list", "lists",
    "recent", "newest", "form", "forms", "item", "read", "copy", "document", "documents", "submitted", "face", "faces",
})  # fmt: skip


def _forms(text: str) -> list[str]:
    wanted = _EXCEPT.split(text)[0]
    found = [form for form, pattern in _FORMS.items() if re.search(rf"\b(?:{pattern})\b", wanted, re.I)]
    return [f"{form}/A" for form in found] if re.search(r"[kq]/a\b|\bamend", wanted, re.I) else found


def leaves_some_out(question: Question) -> bool:
    """Ownership notices are left out in any case."""
    left_out = _EXCEPT.split(question.text)[1:]
    return bool(left_out) and _forms(left_out[0]) != ["4"]


def names_a_fiscal_period(question: Question) -> bool:
    """ "The 2023 10-K" is the report of fiscal 2023, and not the one filed in 2023."""
    spans = question.reading.all(When)
    is_of_a_report = set(_forms(question.text)) <= {"10-K", "10-Q"} and (
        _forms(question.text) or find_ask(question).action != "list"
    )
    is_named = any(span.role == "fiscal" or span.period.startswith(("year:", "quarter:", "range:")) for span in spans)
    return bool(is_of_a_report and is_named and not re.search(r"\bfiled?\b", question.text, re.I))


def find_ask(question: Question) -> FilingsAsk:
    ask = _what_of_them(question)
    if which := re.search(
        r"\b(?:(previous|prior)|first|earliest|oldest) (?:10|8|annual|filing|quarterly|form)", question.text, re.I
    ):
        ask.which = "previous" if which[1] and ask.action != "compare" else None if which[1] else "oldest"
    return ask


def _without_dates(question: Question) -> str:
    """They choose the report, and are not looked for in it."""
    text = question.text
    for span in reversed(question.reading.all(When)):
        text = text[: span.start] + text[span.end :]
    return " ".join(text.split())


def _what_of_them(question: Question) -> FilingsAsk:
    text, forms = question.text, _forms(question.text)
    numbered = re.search(r"\bitem (\d\d?[a-c]?)\b", text, re.I)
    items = (item for item, pattern in _ITEMS.items() if re.search(rf"\b(?:{pattern})\b", text, re.I))
    item = numbered[1].upper() if numbered else next(items, None)
    if (
        re.search(r"\brisks?\b", text, re.I)
        and _CHANGED.search(text)
        and not re.search(r"climate change|\bsays?\b", text, re.I)
    ):
        return FilingsAsk(action="compare")
    subject = [word.text for word in question.unknown_words() if word.low not in _FRAME and word.low not in _COUNTS]
    subject += re.findall(r"\b(?:auditor|footnotes)\b", text, re.I)
    about = re.search(r"\b(?:about|regarding|related to|on|mentions?|for)\s+(\S.*)", text, re.I)
    has_a_subject = subject or (
        _SEARCHES.search(text)
        and about
        and (question.metrics or len(question.named("topic")) > 1 or question.mentions[1:])
    )
    if set(forms) <= {"10-K", "10-Q"} and (has_a_subject or (question.has("hint:filings") and not item)):
        return FilingsAsk(action="search", forms=forms, query=_without_dates(question), item=item)
    if item:
        return FilingsAsk(action="section", forms=forms, item=item)
    count = re.search(
        rf"\b(?:last|latest|recent) (\d\d?|{'|'.join(_COUNTS)}) (?!days|weeks|months|years|quarters|k\b|q\b)",
        text,
        re.I,
    )
    limit = (_COUNTS.get(count[1].lower()) or int(count[1]) or None) if count else None
    query = about[1] if forms == ["8-K"] and about and _SEARCHES.search(text) else None
    return FilingsAsk(forms=forms, limit=limit, query=query or None)
