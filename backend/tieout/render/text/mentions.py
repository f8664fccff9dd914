"""Which companies' filings hold some words, which do not, and which could not be read."""

from tieout.domain.display import listed
from tieout.domain.replies import FilingsReply
from tieout.domain.views import View
from tieout.render.text import quotations
from tieout.render.text.draft import Draft, Results
from tieout.render.text.sheet import Sheet

_NO_MARKS = str.maketrans("", "", '“”"')
HOW = (
    "A mention is those very words, singular or plural, in the report's own text. Exhibits are not read, and a company "
    "may treat the subject in other words."
)


def write(view: View, results: Results) -> Draft:
    draft = Draft()
    for words in view.sought:
        own = [(call, reply) for call, reply in results if call.arguments["query"] == words]
        replies = {call.arguments["symbols"][0]: reply for call, reply in own if isinstance(reply, FilingsReply)}
        _write_one(view, words, replies, draft)
    draft.summary = list(dict.fromkeys(draft.summary))
    return draft


def _write_one(view: View, words: str, replies: dict[str, FilingsReply], draft: Draft) -> None:
    read = {symbol: reply for symbol, reply in replies.items() if reply.read and not reply.errors}
    if not read:
        return
    sheet = Sheet(list(read.values()), list(read), view.as_of).with_the_unanswered()
    found = {symbol: [each for each in reply.quotations if each.kind == "mention"] for symbol, reply in read.items()}
    do, do_not = [each for each in read if found[each]], [each for each in read if not found[each]]
    sought = f"the word{'s' * (' ' in words)} “{' '.join(words.translate(_NO_MARKS).split())}”"
    where = " in the section asked about" if view.filings and view.filings.item else ""
    verdict = _verdict(sought + where, _named(sheet, do), _named(sheet, do_not), view.absent)
    if unread := [each for each in replies if each not in read]:
        verdict += f"; the {'reports' if unread[1:] else 'report'} of {listed(unread)} could not be read"
    draft.summary.append(f"{verdict}.")
    if do and len(replies) == len(view.sought) == 1:
        draft.summary.append(f"One such place is {quotations.in_a_sentence(found[do[0]][0])}.")
    for symbol in do:
        draft.blocks += quotations.quoted(f"{sheet.headers[symbol]}, with {sought}", found[symbol])
    for symbol in do_not:
        title = f"{sheet.headers[symbol]}, without {sought}: the nearest passage"
        draft.blocks += quotations.quoted(title, read[symbol].quotations)
    draft.asides += [HOW, *(f"The words were sought in the {read[each].read[0]}." for each in do_not)]
    if len(view.sought) == 1:
        draft.found = do_not if view.absent else do


def _named(sheet: Sheet, symbols: list[str]) -> list[str]:
    return [sheet.names[each] for each in symbols]


def _verdict(sought: str, do: list[str], do_not: list[str], absent_first: bool) -> str:
    use, lack = "uses" if len(do) == 1 else "use", "does not" if len(do_not) == 1 else "do not"
    if not do:
        return f"{listed(do_not)} {lack} use {sought}"
    if not do_not:
        return f"{listed(do)} {use} {sought}"
    if absent_first:
        return f"{listed(do_not)} {lack} use {sought}; {listed(do)} {'does' if len(do) == 1 else 'do'}"
    return f"{listed(do)} {use} {sought}; {listed(do_not)} {lack}"
