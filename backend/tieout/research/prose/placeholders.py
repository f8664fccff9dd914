"""Prints the figures and quotations that a draft cites, and finds any that the model typed for itself."""

import re
from dataclasses import dataclass, field

from tieout.research.prose.material import NUMERAL, Material

LONGEST_DRAFT = 3_000
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_SENTENCE = re.compile(r"(?<=[.!?])(?<!\bInc\.)(?<!\bU\.S\.)(?<!\bCorp\.)(?<!\bCo\.) (?=[A-Z{])")
_IN_WORDS = (
    r"\b(?:(?:doubl|tripl|trebl|quadrupl|halv)\w+|twice|(?:a|one)[ -](?:half|third|quarter|fifth|tenth)|(?:by|in) half"
    r"|(?<!first )(?<!second )half (?:of|its|as|the)|(?<!the )(?:two|three|four|six|seven|eight|nine|ten|eleven)"
    r"|(?<!the )five(?!-year (?:median|low|high))"
    r"|twelve(?![ -]month)|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_FORBIDDEN = {
    _IN_WORDS: "Write no number, fraction or multiple in words. Cite a fact by its placeholder, or leave it out.",
    r"[%$€£¥₹¼-¾⅐-⅞]|\b(?:per ?cent\w*|(?:hundred|thousand|[mb]illion|trillion)s?|\w+fold)\b": (
        "Write no figure or unit yourself: a placeholder prints both."
    ),
    r"[\"“”„«»‘]|(?<!\w)'\w": "Write no quotation marks: a placeholder prints the quotation and its source.",
    r"^\W*(?:yes|no)\s*[,.:;!—–]": "Do not open with a yes or no: where one is due, code prints it.",
    r"://|\bwww\.": "Write no links.",
    r"[{}]": "A placeholder is one id in single braces, such as {f1}.",
}


@dataclass
class Filled:
    text: str = ""
    placed: list[tuple[str, int, int]] = field(default_factory=list)  # each alias, and where its print stands
    faults: list[str] = field(default_factory=list)


def fill(draft: str, material: Material) -> Filled:
    draft, filled = _tidy(draft), Filled()
    if len(draft) > LONGEST_DRAFT:
        return Filled(faults=[f"Write at most {LONGEST_DRAFT} characters."])
    # One pass, so that braces inside a quotation are never taken for a placeholder.
    for place, part in enumerate(_PLACEHOLDER.split(draft)):
        if place % 2 == 0:
            filled.text += part
        elif printed := material.prints.get(part):
            filled.placed.append((part, len(filled.text), len(filled.text) + len(printed)))
            filled.text += printed
        else:
            filled.faults.append(f"There is no id {part!a:.30}.")
    if not filled.placed:
        filled.faults.append("Cite at least one fact or quotation by its placeholder.")
    filled.faults += _typed(_PLACEHOLDER.sub(" ", draft), material.numerals())
    return filled


def statements(draft: str, material: Material) -> list[str]:
    """The sentences of a sound draft that cite no fact, as they are printed."""
    sentences = [each for each in _SENTENCE.split(_tidy(draft)) if "{f" not in each]
    return [fill(sentence, material).text for sentence in sentences]


def _tidy(draft: str) -> str:
    """One paragraph, with nothing invisible that could hide a word from the checker."""
    return "".join(filter(str.isprintable, " ".join(draft.split())))


def _typed(own_words: str, allowed: set[str]) -> list[str]:
    numerals = [each for each in dict.fromkeys(NUMERAL.findall(own_words)) if each not in allowed]
    return [
        *(f"You typed {numeral:.30}. Cite a fact by its placeholder, or leave it out." for numeral in numerals),
        *(fault for pattern, fault in _FORBIDDEN.items() if re.search(pattern, own_words, re.I)),
    ]
