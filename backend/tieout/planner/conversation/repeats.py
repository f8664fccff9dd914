"""The same question again, with another company, period or assumption."""

from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Time
from tieout.domain.period import LATEST, Period
from tieout.english.grammar.senses import says
from tieout.planner import spans
from tieout.planner.conversation.clauses import subjects_of, times_of
from tieout.planner.measures import MULTIPLES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused
from tieout.planner.spans import widened


def supposed_again(earlier: list[Phrase], clauses: list[Phrase]) -> list[Phrase]:
    levels = [
        each for each in earlier if each.operator == "given" and each.parts[0].test and each.parts[0].test.other.number
    ]
    if len(clauses) == len(levels) == 1 and isinstance(
        figure := clauses[0].terms.get("figure"), Amount
    ):  # "make it 20"
        line = levels[0].parts[0]
        assert line.test and line.test.other.number
        test = replace(
            line.test,
            other=Phrase(
                number=replace(
                    line.test.other.number,
                    value=figure.value
                    / (100 if (figure.unit, line.test.other.number.unit) == ("plain", "percent") else 1),
                )
            ),
        )
        return [each.but(parts=(line.but(test=test),)) if each is levels[0] else each for each in earlier]
    rates = [each for each in earlier if len(each.terms.get("rates", ())) == 1]
    figure = clauses[0].terms.get("figure") if len(clauses) == len(rates) == 1 else None
    if (
        figure
        and figure.unit in ("percent", "plain")
        and not levels
        and not any("discount" in each.terms for each in earlier)
    ):
        rate = figure.value / (100 if figure.unit == "plain" else 1)  # "make it 15"
        return [each.but(terms=each.terms | {"rates": (rate,)}) if each in rates else each for each in earlier]
    terms = {
        name: value for each in clauses for name, value in each.terms.items() if not (name == "years" and value == (0,))
    }
    replaced = {part.measure for each in clauses for part in each.parts}
    replaced |= {line for line, multiple in MULTIPLES.items() if multiple in replaced}
    subjects = next((each.subjects for each in clauses if each.subjects), ())
    kept = [
        each.but(
            terms={name: value for name, value in each.terms.items() if name not in terms},
            subjects=subjects if each.subjects and subjects else each.subjects,
        )
        for each in earlier
    ]
    kept = [
        each.but(parts=(), operator=None) if each.operator == "given" and each.parts[0].measure in replaced else each
        for each in kept
    ]
    years = next((each.terms["years"] for each in earlier if "years" in each.terms), (0,))
    added = [each.but(subjects=(), terms={}) for each in clauses if each.operator == "given"]
    return [
        *kept,
        *added,
        Phrase(
            terms=({"years": years} if "rates" in terms else {}) | terms,
            times=next((each.times for each in clauses if each.times), ()),
        ),
    ]


def moved(earlier: Phrase, new: Phrase, today: date) -> Phrase:
    """The same question of another company or period: "and Tesla?", "what about Q3?", "drop Apple"."""
    excluded = new.terms.get("excluded", ())
    if "benchmark" in earlier.terms and len(new.terms.get("versus", ())) == 1:  # "and against SPY?"
        new = new.but(terms=new.terms | {"benchmark": new.terms["versus"][0]}).without("versus")
    if new.subjects or excluded:
        owner = earlier
        while owner.among:
            owner = owner.among
        kept = [each for each in subjects_of(owner) if each not in excluded]
        if new.times and times_of(earlier) and new.times != times_of(earlier) and len(kept) == len(new.subjects) == 1:
            new = new.without("add")  # each has its own period
        is_added = (
            "add" in new.marks
            or ("versus" in new.marks and len(new.subjects) == 1)
            or (excluded and "correcting" not in new.marks)
            or (excluded and len(kept) > 0)
        )
        if "sizes" in earlier.terms and not (len(new.subjects) == len(excluded) == 1):
            raise clarify("unknown_weights")
        subjects = (
            [new.subjects[0] if each in excluded else each for each in earlier.subjects]
            if "sizes" in earlier.terms
            else [*(kept if is_added else ()), *new.subjects]
        )
        earlier = _with_subjects(earlier, tuple(dict.fromkeys(subjects)), excluded)
    if isinstance(figure := new.terms.get("figure"), Amount):  # "sorry, it was $8,000"
        if (metric := catalogue.find(earlier.measure or "")) and metric.length and figure.unit == "plain":
            return earlier.but(measure=f"{metric.family}_{figure.value:g}")
        window = times_of(earlier)[0].meant(False) if len(times_of(earlier)) == 1 else None
        if figure.unit == "plain" and window and window.form == "trailing" and figure.value in range(1, 100):
            return with_times(earlier, (Time.of(Period.last(int(figure.value), window.length[1])),))  # "make it 6"
        size, level = earlier.terms.get("size"), earlier.test and earlier.test.other.number
        if (
            figure.unit == "shares"
            and not size
            and earlier.measure in (None, "close", "dividends", "dividends_per_share")
        ):
            earlier, new = (
                earlier.but(terms=earlier.terms | {"size": figure}),
                new.without("currency", "mine"),
            )  # "I have 85 shares"
        elif figure.unit == "money" and not size and settled(earlier).measure in (None, *catalogue.RETURNS):
            earlier = earlier.but(terms=earlier.terms | {"size": figure}).marked("at_end")  # "and on $5,000?"
        elif isinstance(size, Amount) and figure.unit in (size.unit, "plain"):
            earlier = earlier.but(terms=earlier.terms | {"size": replace(size, value=figure.value)})
        elif earlier.test and level and level.unit == figure.unit:
            earlier = earlier.but(test=replace(earlier.test, other=Phrase(number=figure)))
        else:
            raise unused(new, "figure")
    metric, period = catalogue.find(earlier.measure or ""), new.times[0].meant(False) if new.times else None
    if metric and metric.length and period and period.form == "trailing" and period.length[1] == "day":
        return earlier.but(measure=f"{metric.family}_{period.length[0]}")  # "make it 100 days"
    if "then" in new.marks and not new.times and (times := times_of(earlier)):
        last = times[-1].meant(False)
        since = (
            (Time.of(Period.on(last.window(today).end).until(None)),)
            if "from_there" in new.marks and not last.is_fiscal
            else None
        )
        new = new.but(times=since or widened(times, new))
    if isinstance(count := new.terms.get("shifts"), int):
        for _ in range(count):
            earlier = moved(earlier, new.without("shifts"), today)
        return earlier
    if shift := new.terms.get("shift"):
        try:
            earlier = with_times(
                earlier,
                tuple(spans.shifted(each, str(shift), today) for each in times_of(earlier) or [Time.of("latest")]),
            )
        except ValueError:
            if shift not in ("-year", "-quarter") or not is_of_filings(settled(earlier)):
                raise clarify("unknown_period", new.said.get("shift", "")) from None
            earlier = earlier.but(
                terms=earlier.terms | {"back": earlier.terms.get("back", 0) + (4 if shift == "-year" else 1)}
            )
    elif new.times:
        times = tuple(in_its_year(each, times_of(earlier), new) for each in new.times)
        earlier = with_times(
            earlier.without("back"),
            (*times_of(earlier), *times) if "add" in new.marks or "versus" in new.marks else times,
        )
    if new.slots == {"unit"} and new.unit == "year" and "each" not in new.marks and not says(new, "each_period"):
        whole = widened(times_of(earlier), new.but(said={"then": "year"}).marked("then"))  # "and the full year?"
        if whole != times_of(earlier):
            return with_times(earlier, whole)
    if (
        new.slots == {"unit"}
        and "each" not in new.marks
        and not says(new, "each_period")
        and not says(new, "that_year")
        and {each.meant(False).form.removeprefix("fiscal_") for each in times_of(earlier)} == {new.unit}
    ):
        raise unused(new, "unit")  # "and the year following?" names another, in words that were passed over
    terms = {name: value for name, value in new.terms.items() if name not in ("shift", "excluded", "figure")}
    if not (
        new.subjects
        or new.times
        or new.terms
        or new.unit
        or new.marks & {"percent", "dollars", "points", "basis_points", "when", "continuing", "how_much", "sequential"}
    ):
        raise clarify("no_measure")
    marks = earlier.marks - ({"percent", "dollars"} if new.marks & {"percent", "dollars"} else set()) | new.marks - {
        "add",
        "continuing",
        "correcting",
        "present",
    }
    return earlier.but(
        terms=earlier.terms | terms, unit=new.unit or earlier.unit, marks=marks, said=earlier.said | new.said
    )


def in_its_year(time: Time, earlier: tuple[Time, ...], new: Phrase) -> Time:
    """After 2024, "Q3" is that year's."""
    first = earlier[0].meant(True) if earlier else None
    year = first and (int(first.value[:4]) if first.form in ("month", "on") else first.year)
    is_bare = "no_year" in new.marks and not says(new, "the_past")
    if year and is_bare and (period := time.meant(False)).form in ("month", "half", "on"):
        return Time.of(period.replace(period.value[:4], str(year)))
    is_since_a_month = (period := time.meant(False)).form == "since" and period.ends[0].form == "month"
    if year and is_since_a_month and not any(map(str.isdigit, new.said.get("times", "0"))):
        raise clarify("unknown_period", new.said["times"])  # "from March": of that year, or of this one?
    if not year or Period(time.fiscal).form != "latest_quarter":
        return time
    return Time(
        f"FY{year}-{time.fiscal}" if earlier[0].meant(False).is_fiscal else f"quarter:{year}-{time.fiscal}",
        f"FY{year}-{time.fiscal}",
    )


def _with_subjects(phrase: Phrase, subjects: tuple[str, ...], excluded: object = ()) -> Phrase:
    if phrase.among:
        return phrase.but(among=_with_subjects(phrase.among, subjects, excluded))
    old = subjects_of(phrase)
    parts = tuple(
        each.but(subjects=())
        if each.subjects == old
        else _with_subjects(each, subjects)
        if subjects_of(each) == old
        else each
        for each in phrase.parts
    )
    when = _with_subjects(phrase.when, subjects) if phrase.when and phrase.when.subjects == old else phrase.when
    terms = phrase.terms | (
        {"excluded": excluded} if excluded and any(each.startswith("@") for each in subjects) else {}
    )
    return phrase.but(subjects=subjects, parts=parts, when=when, terms=terms)


def with_times(phrase: Phrase, times: tuple[Time, ...]) -> Phrase:
    def cleared(part: Phrase) -> Phrase:
        return part.but(times=(), parts=tuple(map(cleared, part.parts)))

    if phrase.when and times[0].calendar != LATEST:
        return phrase.but(when=phrase.when.but(times=times))
    if len({each.times for each in phrase.everything() if each.times}) > 1:
        raise clarify("one_period")
    test = phrase.test and replace(phrase.test, other=cleared(phrase.test.other))
    return cleared(phrase).but(times=times, when=None, test=test)
