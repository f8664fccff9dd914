"""Words whose sense depends on their place in a clause: "is" that asks, "say" that supposes, "no" that denies."""

from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english.grammar.tokens import Token

_AUXILIARIES = ("is", "are", "was", "were", "did", "do", "does", "has", "have", "had", "am")
_PRESENT = ("is", "are", "whats", "does")


def with_moods(tokens: list[Token]) -> list[Token]:
    """A clause that opens with "is" or "did" asks for a yes or no."""
    found, opens = list[Token](), True
    for place, token in enumerate(tokens):
        before, after = tokens[place - 1] if place else None, tokens[place + 1] if place + 1 < len(tokens) else None
        is_asking = opens and token.has(*_AUXILIARIES) and not (after and after.has("you", "there", "same", "the_same")) and not (token.has("do") and after and after.has("NAMED", "#it") and place + 3 > len(tokens))
        is_present = token.has(*_PRESENT) or (token.has("s") and before is not None and before.has("what", "how", "where"))
        is_the_verb = token.has("do", "did", "does") and not opens and not (before and before.has("what", "how", "#how_much", "#when", "#which", "where", "VALUE", "#how_many", "PERSON", "UNIT", "MOVE")) and (not after or not after.has("NAMED", "#it", "#them", "PERSON", "#not"))
        marks = {mark for mark, is_so in (("yes_no", is_asking), ("present", is_present)) if is_so}
        if marks or is_the_verb:
            found.append(Token(token.start, token.start, "", phrase=Phrase(marks=frozenset(marks), hints=("return",) if is_the_verb else ()), own_tags=frozenset({"MOOD"})))
        is_a_command = opens and token.has("return") and after is not None and after.has("the", "DURATION", "only", "those", "me", "just")
        is_a_command |= token.word == "now" and token.has("NOW") and after is not None and not after.has("STOP", "COMMA", "AND", "VERSUS", "than") and not (before and before.has("VALUE", "#worth", "to", "until"))
        if opens and token.has("say") and after is not None and not after.has("COMMA"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"supposing"})))
        if token.has("at") and before and before.has("NAMED") and (not after or after.has("COMMA", "STOP", "NOW")):
            token = replace(token, phrase=Phrase(hints=("close",)))  # "what's it at?"
        if token.has("then") and not opens and (not after or after.has("STOP")) and before and before.has("VALUE"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"then"})))
        if token.has("latest", "newest") and after and after.has("VALUE"):
            tokens[place + 1] = replace(after, phrase=after.meaning.marked("latest"))
        if token.has("no") and not opens and after and after.has("VALUE", "UNIT"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"not"})))
        if token.has("GROWTH") and token.has("MOVE") and any(each.has("did", "does", "do", "saw", "see", "seen", "watched") for each in tokens[:place]) and before and before.has("VALUE", "NAMED", "#it", "#stock") and not (after and after.has("VALUE")):
            token = replace(token, own_tags=token.own_tags - {"GROWTH"})  # "did its revenue rise?"
        if token.has("order") and opens and after and after.has("NAMED", "#them"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(rank="better", marks=frozenset({"sorted"})))
        if not is_asking and not is_a_command:
            found.append(token)
        opens = token.has("STOP", "COMMA", "ASKS") or (opens and token.has("FILLER", "BREAK", "#leaving") and not token.has("what", "how", "PERSON"))
    # A mood belongs to the next phrase, and must not part the words that a rule looks for.
    moods = [each for each in found if each.has("MOOD")]
    kept = [each for each in found if not each.has("MOOD")]
    for mood in moods:
        near = sorted((n for n, each in enumerate(kept) if each.has("NAMED", "#it", "#them", "VALUE", "#which", "TIME", "HAS_RANK", "MOVE", "SIDE", "HAS_TEST")), key=lambda n: (kept[n].start < mood.start, abs(kept[n].start - mood.start)))
        if mood.meaning.hints:
            kept.insert(next((n for n, each in enumerate(kept) if each.start > mood.start), len(kept)), mood)
        elif near:
            kept[near[0]] = replace(kept[near[0]], phrase=kept[near[0]].meaning.marked(*mood.meaning.marks))
    return kept
