"""Finds where a date is that of an event, and the period meant lies before or after it: "since the vote in May"."""

import re

from tieout.english.points import COUNT

# Another clause or period ends the event's name.
_WORD = r"(?!(?:and|or|vs|versus|than|against|compared|then|how|what|which|show|give|tell|(?:19|20)\d\d)\b)[\w'’&-]+ "
_DATED = rf"(?:{_WORD}){{1,7}}(?:in|on|of|at) "
_OWNED = r"(?:the|its|their) "
# "Before the open on 5 May" is that day, and "before taxes in 2024" is that year.
_EVENT = rf"{_OWNED}(?!(?:market |opening |closing )?(?:open|close|bell)\b)(?:{_DATED})?"
_OCCASION = re.compile(
    rf"(?<!has )(?<!have )(?<!had )\b(?P<since>since) (?:{_DATED}|{_OWNED})$"
    rf"|\b(?:the )?(?:(?P<count>{COUNT}) )?(?P<unit>day|week|month|year)(?P<several>s)? (?:after|following) "
    rf"(?:{_EVENT})?$"
    rf"|\b(?P<between>between) {_EVENT}$"
    rf"|\b(?:before|until|prior to) {_EVENT}$"
    rf"|\b(?:(?:run|lead|build)[- ]?up to|leading up to) (?:{_EVENT})?$"
    r"|\b(?:outside(?: of)? |(?:rest|remainder) of |(?:pre|post)-)$",
    re.I | re.A,
)


def occasion_before(text: str, place: int) -> re.Match[str] | None:
    """With none of its groups, the period ends at the date or leaves it out, and so has no known start."""
    return _OCCASION.search(text, max(0, place - 80), place)
