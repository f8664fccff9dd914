"""A slip that is put right in the same breath: "Apple's revenue in 2023, no wait, 2024"."""

from dataclasses import replace

from tieout.english.grammar.asides import EDGES
from tieout.english.grammar.tokens import Token, holds

_RETRACTS = "i_meant|i_mean|rather|actually_no|no_wait|make_that|scratch_that|strike_that"
_BETWEEN = f"{EDGES}|FILLER|LINK|OWNER|OR|its"


def without_slips(tokens: list[Token]) -> list[Token]:
    """What is said last takes the place of the company, period or measure before it."""
    place = next((n for n, each in enumerate(tokens) if each.has(_RETRACTS)), 0)
    said, after = tokens[:place], [each for each in tokens[place + 1 :] if not each.has(_BETWEEN)]
    kind = next((each for each in ("NAMED", "TIME", "VALUE") if holds(after[:1], each)), None)
    if not kind or not holds(said, kind) or (tokens[place].has("rather") and not said[-1].has("OR")):
        return tokens
    meant, *rest = after
    if holds(rest, kind) or not all(each.has("TIME") for each in rest):
        return tokens  # a whole question follows
    while said[-1].has(_BETWEEN):
        said.pop()
    *others, slip = (each for each in said if each.has(kind))
    if (others and slip is not said[-1]) or _forms(slip) != _forms(meant):  # "in 2024? I mean March" may narrow it
        return [
            replace(each, own_tags=frozenset({"UNKNOWN"}), phrase=None) if each is tokens[place] else each
            for each in tokens
        ]
    right = replace(meant, start=slip.start, end=slip.end)
    return [
        *(right if each is slip else each for each in said),
        *rest,
        *(each for each in tokens[-1:] if each.has("STOP")),
    ]


def _forms(token: Token) -> list[str]:
    return [each.meant(False).form.removeprefix("fiscal_") for each in token.meaning.times]
