"""Dictated text as it would be typed: "fiscal twenty twenty five" is "fiscal 2025", and "R S I" is "RSI"."""

import re

_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(f"zero {_UNITS} {_TEENS}".split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_DAYS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_DAYS += " fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_NTH = {word: n for n, word in enumerate(_DAYS.split(), 1)} | {"thirtieth": 30}
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000}

_UNIT, _TEEN, _TEN = (f"(?:{each.replace(' ', '|')})" for each in (_UNITS, _TEENS, _TENS))
_TWO_DIGITS = rf"(?:{_TEN}(?:[ -]{_UNIT}\b)?|{_TEEN})"
_SMALL = rf"(?:{_TWO_DIGITS}|{_UNIT})"
_HUNDREDS = (
    rf"(?:(?:{_SMALL}|a) hundred(?: (?:and )?{_SMALL})?|{_UNIT} {_TEN}(?: {_UNIT})?(?= dollars| bucks)|{_SMALL})"
)
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_SPOKEN = re.compile(
    rf"\b(?:(?P<century>nineteen|twenty) (?P<year>{_TWO_DIGITS}|oh {_UNIT})"
    rf"|(?P<month>{_MONTH}) (?:the )?(?P<day>(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_NTH)}))(?! quarter| half)"
    rf"|(?P<whole>(?:{_HUNDREDS}|a) (?:thousand|grand)(?: (?:and )?{_HUNDREDS})?|{_HUNDREDS}|zero)"
    rf"(?P<part> point(?: (?:{_UNIT}|zero|oh))+| and a half)?(?P<scale> percent| million| billion| trillion)?)\b",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"\b(?:[A-Z] ){1,4}[A-Z]\b(?!['’&.-])")
_DOTTED = re.compile(r"(?<![\w.])(?:u\.s|u\.k|e\.u)\b\.?(?!\w)", re.I)
_FISCAL_QUARTER = re.compile(
    r"\b(?:f(?:q([1-4])|([1-4])q)(?: ?['’]?(?:20)?([0-3]\d)\b(?![%.,]\d))?|([1-4])q(?![ '’-]*(?:fy)?\d))(?!\w)", re.I
)
_MONTHS_QUARTER = re.compile(r"\b((?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})[ -]q\b(?![1-4&/])", re.I)
_QUARTER_FIRST = re.compile(r"\b([1-4])q(fy\d)", re.I)
_YEAR_SO_FAR = re.compile(
    r"\b(?:ytd|year[ -]to[ -]date)\b([\w -]{0,40}?),? (?:through|thru|as of) Q([23])(?= (?:FY ?)?\d)", re.I
)
_MID_YEAR = re.compile(r"(?<=\bat )mid(?:-?year,? |[ -])(20\d\d)\b", re.I)
_IN_FULL = {"int'l": "international", "int’l": "international", "3p": "third-party", "1p": "first-party"}
_IN_FULL |= {"boe/d": "boed", "pre-tax": "pretax", "company-wide": "overall", "companywide": "overall"}
_SHORTHAND = re.compile(r"\b(?:(?i:int['’]l|boe/d|pre-tax|company-?wide)|(?<![\d.,])[13]P(?= [A-Za-z]))\b")
_AMPERSANDS = re.compile(r"\b(s|sg|s g|pp|md|d|g) (?:and|n) ([pae])\b(?! \w+ (?:of|in)\b)", re.IGNORECASE)
_INNER_COMMAS = re.compile(
    r"(?<=property), (?=plant)|(?<=plant), (?=and equip)"
    r"|(?<=selling), (?=general)|(?<=general), (?=and admin)|(?<=cash), (?=cash equiv)",
    re.IGNORECASE,
)
_ONE_LESS = re.compile(r"\bone(?= (?:minus|less the|plus the) )", re.IGNORECASE)
_MONTH_AND_YEAR = re.compile(r"(?<=\b(?:mar|jun|sep|dec|jan|apr|jul|oct))-(?=\d\d (?:quarter|qtr|q)\b)", re.IGNORECASE)
_EURO_THOUSANDS = re.compile(r"(?:(?<=€\d)|(?<=€\d\d)|(?<=€\d{3}))\.(?=\d{3}\b)")
_ACTUAL = re.compile(r"(?:(?<=\bFY\d\d)|(?<=\bFY20\d\d)|(?<=\b20\d\d))A\b")  # as against FY26E, an estimate
_OWNING_TIMES = re.compile(
    r"(?:(?<=\byesterday)|(?<=\b(?:last|this|that) year)|(?<=\b(?:last|this|that) quarter))s(?= [a-z])", re.IGNORECASE
)
_SPELT = frozenset({
    "RSI", "EPS", "PE", "ROE", "ROA", "ROIC", "FCF", "DCF", "MACD", "SMA", "EMA", "YTD", "TTM", "AMD", "IBM", "SPY",
    "QQQ", "JPM", "EV", "SBC",
})  # fmt: skip


def as_typed(text: str) -> str:
    text = _AMPERSANDS.sub(lambda match: f"{match[1].replace(' ', '')}&{match[2]}", _SPOKEN.sub(_in_digits, text))
    text = _ONE_LESS.sub("1", _INNER_COMMAS.sub(" ", text))
    text = _EURO_THOUSANDS.sub(",", _MONTH_AND_YEAR.sub(" 20", text))
    text = _DOTTED.sub(lambda match: match[0].replace(".", "").upper(), text)
    text = _MONTHS_QUARTER.sub(r"\1 quarter", _FISCAL_QUARTER.sub(_as_a_quarter, text))
    text = _SHORTHAND.sub(lambda match: _IN_FULL[match[0].lower()], _MID_YEAR.sub(r"30 June \1", text))
    text = _YEAR_SO_FAR.sub(_from_the_first_quarter, _QUARTER_FIRST.sub(r"Q\1 \2", text))
    text = _OWNING_TIMES.sub("'s", _ACTUAL.sub("", text))
    return _LETTERS.sub(lambda match: joined if (joined := match[0].replace(" ", "")) in _SPELT else match[0], text)


def _as_a_quarter(match: re.Match[str]) -> str:
    """F3Q24, FQ3 and a bare 3Q."""
    return f"Q{match[1] or match[2] or match[4]}" + (f" FY20{match[3]}" if match[3] else "")


def _from_the_first_quarter(match: re.Match[str]) -> str:
    return f"{match[1].strip()} in the first {'six' if match[2] == '2' else 'nine'} months of".strip()


def _in_digits(match: re.Match[str]) -> str:
    if match["century"]:
        return str(_value(match["century"]) * 100 + _value(match["year"]))
    if match["month"]:
        return f"{match['month']} {_value(match['day'])}"
    whole, part = _value(match["whole"]), (match["part"] or "").lower()
    if not (part or match["scale"]) and whole < 13:
        return match[0]  # "one" and "the two" are as often pronouns
    digits = "5" if "half" in part else "".join(str(_VALUES.get(each, 0)) for each in part.split()[1:])
    return f"{whole}{'.' if digits else ''}{digits}{match['scale'] or ''}"


def _value(words: str) -> int:
    total = group = 0
    for word in words.lower().replace("-", " ").split():
        number = _VALUES.get(word) or _NTH.get(word, 0)
        if word == "hundred":
            group = max(group, 1) * 100
        elif word in _SCALES:
            total, group = max(group, 1) * _SCALES[word], 0
        else:
            group = group * 100 + number if 0 < group < 10 and number >= 20 else group + number  # "two fifty"
    return total + group
