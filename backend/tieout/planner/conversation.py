"""How clauses lean on one another, within a question and from one question to the next.

A clause that has its own company and its own measure inherits nothing.
"""

from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Thread, Time
from tieout.domain.period import LATEST, Period
from tieout.english.grammar.values import operation
from tieout.planner import spans
from tieout.planner.formulas import as_asked, is_a_test
from tieout.planner.measures import BUNDLES, MOVES, as_ranked, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused
from tieout.planner.scenarios import is_a_scenario

_OF_SEVERAL = frozenset({"gap", "ratio", "sum", "mean", "median"})
_OF_ONE_TURN = frozenset({"which", "yes_no", "how_much", "how_many", "when", "it", "them", "continuing", "correcting", "add", "any", "all", "not", "sorted", "then", "run_on", "unjoined", "latest", "picks_time", "versus", "either", "present", "leaving", "points", "basis_points"})  # fmt: skip
_HOLDINGS = ("size", "sizes", "sizes_in", "currencies", "paid", "cash", "rebalance")
_ASSUMED = frozenset({"rates", "years", "discount", "terminal", "exit", "net_cash", "shares"})


def asks(phrase: Phrase) -> bool:
    return bool(phrase.has_value or phrase.views or phrase.hints or phrase.rank or phrase.test or phrase.steps or {"reports", "when"} <= phrase.marks)


def _has_several(phrase: Phrase) -> bool:
    subjects = next((each.subjects for each in phrase.everything() if each.subjects), ())
    return len(subjects) > 1 or any(each.startswith("@") for each in subjects) or bool(phrase.among)


def picks_subjects(phrase: Phrase) -> bool:
    phrase = as_ranked(phrase)
    plain = as_asked(settled(phrase).marked("which"))
    return bool((phrase.rank and "sorted" not in phrase.marks and "picks_time" not in phrase.marks) or is_a_test(plain)) and _has_several(phrase) and not phrase.views


def picks_a_time(phrase: Phrase) -> bool:
    metric = catalogue.find(settled(phrase).measure or "")
    is_dated = bool(metric and (metric.dated_by or metric.unit == "date"))
    return "picks_time" in phrase.marks or is_dated or bool(phrase.rank and not phrase.test and len(phrase.subjects) == 1 and (phrase.unit or is_of_filings(phrase) or "when" in phrase.marks))


def linked(clauses: list[Phrase]) -> list[Phrase]:
    """One question's clauses, each with what it takes from the others. One that only picks for another is folded in."""
    clauses, folded = _without_loose_parts(clauses), set[int]()
    if len(clauses) > 1 and clauses[-2].rank and _only_points_back(clauses[-1], clauses[-2]):
        clauses = clauses[:-1]  # "which is cheapest, and what is its ratio?"
    clauses = _with_averages_folded(clauses)
    if len(clauses) == 2 and not any(map(_names_a_subject, clauses)) and clauses[0].rank and is_a_test(clauses[1]):
        return [clauses[0].but(among=clauses[1].marked("many"))]  # "the top 2 by return with a price under $160"
    for place in range(len(clauses)):
        for other in [*reversed(range(place)), *range(place + 1, len(clauses))]:
            own, theirs = clauses[place], clauses[other]
            if other in folded and other > place:
                continue
            is_joined = "run_on" in clauses[max(place, other)].marks and abs(place - other) == 1
            if _wants_its_time(own, theirs, is_joined, other < place):
                picker = theirs if theirs.has_subject else theirs.but(subjects=own.subjects, among=own.among)
                picker = picker if picker.has_period or not own.times else picker.but(times=own.times)
                clauses[place], clauses[other] = (own.but(when=picker, times=(), unit=None).without("then").placed_like(picker), picker)
                folded |= {other} if not (picker.marks & {"which", "when"} and other < place and "whichever" not in picker.marks) else set()
            elif own.has_subject and _has_several(own) and not theirs.has_subject and not own.rank and not own.test and theirs.rank and is_joined and theirs.has_value | bool(theirs.hints):
                clauses[other] = theirs.but(subjects=own.subjects)  # "among these, the P/E of the largest"
                clauses[place], folded = own.but(subjects=(), among=clauses[other]), folded | {other}
            elif not _names_a_subject(own) and _names_a_subject(theirs) and "macro" not in own.views:
                if picks_subjects(theirs) and not (other > place and (own.rank or own.test) and not is_joined):
                    clauses[place] = own.but(among=theirs)
                    folded |= {other} if own.rank or own.test or "which" not in theirs.marks or other > place else set()
                else:
                    owner = next(each for each in theirs.everything() if each.has_subject)
                    clauses[place] = own.but(subjects=owner.subjects, among=owner.among, terms={name: theirs.terms[name] for name in _HOLDINGS if name in theirs.terms and _is_of_holdings(own)} | own.terms)
                own = clauses[place]
                if not asks_for_a_measure(own) and theirs.has_value and not own.views and (own.rank or own.test or own.steps):
                    clauses[place] = own.but(measure=theirs.measure, operator=theirs.operator, parts=theirs.parts, steps=own.steps | theirs.steps & MOVES)
            own = clauses[place]
            if not _names_a_period(own) and theirs.times and _shares_the_period(own, theirs, other < place):
                clauses[place] = own.but(times=theirs.times, said=theirs.said | own.said)
    kept = [each for place, each in enumerate(clauses) if place not in folded]
    if is_a_scenario(kept):
        return kept
    for first, second in zip(kept, kept[1:], strict=False):
        if "previous" in second.marks and first.has_value and not (first.rank or first.test):  # "what was its revenue, and how much of that went on R&D?"
            whole = _with_previous(second, [first.but(marks=first.marks - _OF_ONE_TURN)]).placed_like(first)
            return [*kept[: kept.index(second)], whole, *kept[kept.index(second) + 1 :]]
        if "portion" in second.marks and first.has_value and second.has_value and not second.operator:
            return [operation("share", second, first)]  # "of its profit, what percentage went on dividends?"
    for first, second in zip(kept, kept[1:], strict=False):
        if first.measure in BUNDLES and second.measure in BUNDLES[first.measure]:  # "its liquidity, by the quick ratio"
            kept.remove(first)
        elif "run_on" in second.marks and "given" not in (first.operator, second.operator) and "versus" not in first.marks and first.has_value and second.has_value and not (first.views or second.views or second.among or second.when or second.marks & {"owner"}):
            raise unused(second, "measure")  # two measures with nothing between them are a name that is not known
        elif second.marks & {"run_on", "unjoined"} and not _may_stand_unjoined(first, second):
            raise clarify("two_things", second.said.get("measure") or next(iter(second.said.values()), "the second part"))
    return kept


def _with_averages_folded(clauses: list[Phrase]) -> list[Phrase]:
    """ "...then the average of those margins" is of the figures just asked for."""
    if len(clauses) < 2:
        return clauses
    *rest, figures, last = clauses
    is_of_them = last.steps and last.steps <= _OF_SEVERAL and last.marks & {"them", "it"} and (not last.has_value or last.measure in BUNDLES)
    if not (is_of_them and figures.has_value) or figures.rank or figures.test or last.has_subject:
        return clauses
    return [*rest, figures.but(steps=figures.steps | last.steps)]


def _may_stand_unjoined(first: Phrase, second: Phrase) -> bool:
    """With no "and" between them, clauses are two requests only as items of a list. Else one bears on the other."""
    is_worked_on = any(each.rank or each.test or each.steps - MOVES or each.marks & {"yes_no", "which", "when", "how_many"} for each in (first, second))
    is_alike = first.subjects == second.subjects or first.measure == second.measure
    picks_for_it = second.among == first or second.when == first
    return bool(picks_for_it or set(first.views + second.views) - {"performance", "statements"} or (is_alike and not is_worked_on))


def _only_points_back(phrase: Phrase, earlier: Phrase) -> bool:
    """It names the earlier measure by its kind alone."""
    is_its_kind = earlier.measure in BUNDLES.get(phrase.measure or "", ()) or (phrase.slots == {"steps"} and phrase.steps == {"ratio"})
    return is_its_kind and not (phrase.has_period or phrase.has_subject)


def asks_for_a_measure(phrase: Phrase) -> bool:
    return phrase.has_value or bool(set(phrase.hints) - {"market_cap"})


def _is_of_holdings(phrase: Phrase) -> bool:
    metric = catalogue.find(settled(phrase.marked("stock")).measure or "")
    return set(phrase.views) <= {"portfolio"} and (not metric or metric.topic in ("quote", "performance", "portfolio"))


def _names_a_subject(phrase: Phrase) -> bool:
    return phrase.has_subject or any(map(_names_a_subject, phrase.parts))


def _names_a_period(phrase: Phrase) -> bool:
    return any(each.has_period for each in (phrase, *phrase.parts, *([phrase.test.other] if phrase.test else [])))


def _wants_its_time(own: Phrase, theirs: Phrase, is_joined: bool, is_after: bool) -> bool:
    if own.when or theirs.when or not picks_a_time(theirs) or ("relative" in own.marks or ("picks_time" in own.marks and "then" not in own.marks)):
        return False
    is_another = own.has_value or own.hints or own.steps or (own.has_subject and own.subjects != theirs.subjects) or "relative" in theirs.marks
    points = "then" in own.marks or "whichever" in theirs.marks or "relative" in theirs.marks or (is_joined and not picks_a_time(own)) or (is_after and "owner" in theirs.marks and not own.times and not picks_a_time(own) and not theirs.marks & {"when"} and own.has_subject and own.subjects != theirs.subjects)
    return bool(is_another and (points or (is_after and "picks_time" in theirs.marks and not own.times and "which" not in theirs.marks)))


def _shares_the_period(own: Phrase, theirs: Phrase, is_after: bool) -> bool:
    if "then" in own.marks or (not is_after and theirs.views and not theirs.has_value and not theirs.has_subject):
        return True
    metric = catalogue.find(settled(own).measure or "")
    is_of_today = bool(metric and metric.scope == "day") or bool(set(own.views) & {"analysts", "earnings", "valuation", "technicals", "brief"})
    if is_of_today or (own.among and "present" in own.marks) or (own.views != theirs.views and "news" in own.views and "why" not in own.marks):
        return False
    return is_after and (is_of_filings(settled(own)) == is_of_filings(settled(theirs))) or not is_after and not own.among and is_of_filings(settled(own)) == is_of_filings(settled(theirs)) and not theirs.among and not picks_subjects(theirs)


def _without_loose_parts(clauses: list[Phrase]) -> list[Phrase]:
    """A clause that names only companies or a period adds them to the nearest that asks something."""
    if any(each.has_value for each in clauses):  # "comparing 2025 with 2022, ..." asks for no return
        clauses = [each.but(hints=()) if "versus" in each.marks and each.slots <= {"hints", "times", "subjects"} and "compar" in each.said.get("hints", "").lower() else each for each in clauses]
    found = [each for each in clauses if asks(each)] or clauses[:1]
    for place, loose in enumerate(clauses):
        if asks(loose) or loose is found[0]:
            continue
        nearest = max(sum(map(asks, clauses[:place])) - 1, 0)
        lacking = [n for n, each in enumerate(found) if not (_names_a_subject(each) and loose.has_subject or _names_a_period(each) and loose.has_period)]
        target = nearest if nearest in lacking or not lacking else lacking[0]
        own = found[target]
        if loose.subjects and loose.times and own.subjects and own.times and loose.subjects != own.subjects:
            found.insert(target + 1, own.but(subjects=loose.subjects, times=loose.times).without("run_on"))  # "Apple in 2023 and IBM in 2024"
            continue
        if loose.subjects and own.subjects and set(loose.subjects) != set(own.subjects):
            if "run_on" in loose.marks and "owner" in own.marks and len(own.subjects) == 1 and not (own.rank or own.test or "versus" in own.marks | loose.marks or own.steps & _OF_SEVERAL or "owner" in loose.marks or (metric := catalogue.find(own.measure or "")) and metric.relative):
                raise clarify("two_things", loose.subjects[0])  # "Morgan Stanley's price target for Nike"
            is_its_place = own.rank and len(own.subjects) == 1 and len(loose.subjects) > 1
            terms = {"own": own.subjects[0]} if is_its_place else {}
            subjects = tuple(dict.fromkeys([*own.subjects, *loose.subjects]))
            own, loose = (own.but(subjects=subjects, terms=own.terms | terms).marked(*([] if "sizes" in own.terms and "versus" not in loose.marks else [f"against {loose.subjects[0]}"])), loose.but(subjects=()))  # type: ignore[arg-type]
        if "rates" in own.terms and loose.times and (year := loose.times[0].meant(True).year) and own.times and (base := own.times[0].meant(True).year) and year > base and own.terms["years"] == (0,):
            own, loose = own.but(terms=own.terms | {"years": (year - base,)}), loose.but(times=())  # "from 2025 ... in 2028"
        if loose.times and own.times and loose.times != own.times:
            times = [*own.times, *loose.times]
            is_now = [each for each in times if each.calendar != LATEST]
            if "size" in own.terms | loose.terms or "bought" in own.marks | loose.marks:
                own, times = own.marked("until_now"), is_now
            elif "run_on" in loose.marks and len(is_now) == 1:
                times = is_now  # "so far this year now"
            elif "run_on" in loose.marks and own.rank and "return" in own.hints and len(own.subjects) > 1 and "which" not in own.marks:
                found[target] = Phrase(hints=("return",), among=own, times=loose.times)  # "how did the best of 2022 do in 2023?"
                continue
            elif "run_on" in loose.marks:
                raise clarify("unknown_period", loose.said.get("times", ""))
            own, loose = own.but(times=tuple(times)), loose.but(times=())
        if not (whole := own.joined(loose.without("run_on", "unjoined").but(subjects=() if own.subjects else loose.subjects))):
            raise unused(loose, next(iter(loose.slots), "times"))
        found[target] = whole
    return found


def following(clauses: list[Phrase], thread: Thread, found: list[str], today: date) -> list[Phrase]:
    """A question's clauses, with what they leave to the conversation."""
    first = clauses[0] if clauses else Phrase()
    if thread.pending and not asks(first) and thread.awaits in first.slots:
        return [each.but(subjects=tuple(dict.fromkeys([*each.subjects, *first.subjects])), times=first.times or each.times) for each in thread.pending]
    earlier = thread.asked
    if thread.figures and (first.marks & {"leaving"} or ("then" in first.marks and not _times_of(earlier[-1])) or (first.measure and first.measure == thread.figures[-1].measure)):
        earlier = thread.figures
    is_whole = _names_a_subject(first) and (asks(first) or first.has_period and first.subjects and not first.marks & {"continuing", "correcting", "add"} and False) and not first.marks & {"continuing", "correcting", "then", "previous", "add", "them"}
    if thread.failed is not None and not first.marks & {"leaving"} and not is_whole:
        if not asks(first) or not (first.has_value or first.hints or first.views) or "previous" in first.marks or (first.hints == ("return",) and "versus" in first.marks):
            raise clarify("after_a_refusal")
        if thread.failed and not _names_a_subject(first) and (not earlier or "it" in first.marks):
            earlier = [Phrase(subjects=tuple(thread.failed))]
    elif not earlier and thread.failed and not _names_a_subject(first):
        earlier = [Phrase(subjects=tuple(thread.failed))]
    if not earlier or (is_whole and not _leans_back(first)) or "macro" in first.views and first.has_value and not first.marks & {"continuing"}:
        return clauses
    if any(each.operator == "given" or each.terms.keys() & _ASSUMED or each.measure == "dcf_value" for each in earlier) and all(each.operator == "given" or not asks(each) or each.terms.keys() & _ASSUMED for each in clauses):
        return _supposed_again(earlier, clauses)
    if len(clauses) <= 1 and not asks(first):
        return [_moved(each, first, today) for each in earlier]
    return [each if _names_a_subject(each) and place else _asked_again(earlier[-1], each, thread, found, today) for place, each in enumerate(clauses)]


def _leans_back(phrase: Phrase) -> bool:
    """ "Is that higher than Microsoft's?" and "how does that compare with Microsoft?" name only the other side."""
    return not phrase.has_value and "it" in phrase.marks and "versus" in phrase.marks


def _supposed_again(earlier: list[Phrase], clauses: list[Phrase]) -> list[Phrase]:
    levels = [each for each in earlier if each.operator == "given" and each.parts[0].test and each.parts[0].test.other.number]
    if len(clauses) == len(levels) == 1 and isinstance(figure := clauses[0].terms.get("figure"), Amount):  # "make it 20"
        line = levels[0].parts[0]
        assert line.test and line.test.other.number
        test = replace(line.test, other=Phrase(number=replace(line.test.other.number, value=figure.value / (100 if (figure.unit, line.test.other.number.unit) == ("plain", "percent") else 1))))
        return [each.but(parts=(line.but(test=test),)) if each is levels[0] else each for each in earlier]
    terms = {name: value for each in clauses for name, value in each.terms.items() if not (name == "years" and value == (0,))}
    replaced = {part.measure for each in clauses for part in each.parts}
    subjects = next((each.subjects for each in clauses if each.subjects), ())
    kept = [each.but(terms={name: value for name, value in each.terms.items() if name not in terms}, subjects=subjects if each.subjects and subjects else each.subjects) for each in earlier]
    kept = [each.but(parts=(), operator=None) if each.operator == "given" and each.parts[0].measure in replaced else each for each in kept]
    years = next((each.terms["years"] for each in earlier if "years" in each.terms), (0,))
    added = [each.but(subjects=(), terms={}) for each in clauses if each.operator == "given"]
    return [*kept, *added, Phrase(terms=({"years": years} if "rates" in terms else {}) | terms, times=next((each.times for each in clauses if each.times), ()))]


def _moved(earlier: Phrase, new: Phrase, today: date) -> Phrase:
    """The same question of another company or period: "and Tesla?", "what about Q3?", "drop Apple"."""
    excluded = new.terms.get("excluded", ())
    if new.subjects or excluded:
        owner = earlier
        while owner.among:
            owner = owner.among
        kept = [each for each in _subjects_of(owner) if each not in excluded]  # type: ignore[operator]
        is_added = "add" in new.marks or "versus" in new.marks and len(new.subjects) == 1 or (excluded and "correcting" not in new.marks) or (excluded and len(kept) > 0)
        if "sizes" in earlier.terms and not (len(new.subjects) == len(excluded) == 1):  # type: ignore[arg-type]
            raise clarify("unknown_weights")
        subjects = [new.subjects[0] if each in excluded else each for each in earlier.subjects] if "sizes" in earlier.terms else [*(kept if is_added else ()), *new.subjects]  # type: ignore[operator]
        earlier = _with_subjects(earlier, tuple(dict.fromkeys(subjects)), excluded)
    if isinstance(figure := new.terms.get("figure"), Amount):  # "sorry, it was $8,000"
        if (metric := catalogue.find(earlier.measure or "")) and metric.length and figure.unit == "plain":
            return earlier.but(measure=f"{metric.family}_{figure.value:g}")
        size, level = earlier.terms.get("size"), earlier.test and earlier.test.other.number
        if isinstance(size, Amount) and size.unit == figure.unit:
            earlier = earlier.but(terms=earlier.terms | {"size": figure})
        elif earlier.test and level and level.unit == figure.unit:
            earlier = earlier.but(test=replace(earlier.test, other=Phrase(number=figure)))
        else:
            raise unused(new, "figure")
    metric, period = catalogue.find(earlier.measure or ""), new.times[0].meant(False) if new.times else None
    if metric and metric.length and period and period.form == "trailing" and period.length[1] == "day":
        return earlier.but(measure=f"{metric.family}_{period.length[0]}")  # "make it 100 days"
    if "then" in new.marks and not new.times and (times := _times_of(earlier)):
        last = times[-1].meant(False)
        since = (Time.of(Period.on(last.window(today).end).until(None)),) if "from_there" in new.marks and not last.is_fiscal else None
        new = new.but(times=since or _widened(times, new))
    if isinstance(count := new.terms.get("shifts"), int):
        for _ in range(count):
            earlier = _moved(earlier, new.without("shifts"), today)
        return earlier
    if shift := new.terms.get("shift"):
        try:
            earlier = _with_times(earlier, tuple(spans.shifted(each, str(shift), today) for each in _times_of(earlier) or [Time.of("latest")]))
        except ValueError:
            if shift not in ("-year", "-quarter") or not is_of_filings(settled(earlier)):
                raise clarify("unknown_period", new.said.get("shift", "")) from None
            earlier = earlier.but(terms=earlier.terms | {"back": earlier.terms.get("back", 0) + (4 if shift == "-year" else 1)})  # type: ignore[operator]
    elif new.times:
        times = tuple(_in_its_year(each, _times_of(earlier), new) for each in new.times)
        earlier = _with_times(earlier.without("back"), (*_times_of(earlier), *times) if "add" in new.marks or "versus" in new.marks else times)
    terms = {name: value for name, value in new.terms.items() if name not in ("shift", "excluded", "figure")}
    if not (new.subjects or new.times or new.terms or new.unit or new.marks & {"percent", "dollars", "points", "basis_points", "when", "continuing", "how_much", "sequential"}):
        raise clarify("no_measure")
    marks = earlier.marks - ({"percent", "dollars"} if new.marks & {"percent", "dollars"} else set()) | new.marks - {"add", "continuing", "correcting", "present"}
    return earlier.but(terms=earlier.terms | terms, unit=new.unit or earlier.unit, marks=marks, said=earlier.said | new.said)


def _in_its_year(time: Time, earlier: tuple[Time, ...], new: Phrase) -> Time:
    """After 2024, "Q3" is that year's."""
    year = earlier[0].meant(True).year if earlier else None
    if not year or Period(time.fiscal).form != "latest_quarter":
        return time
    return Time(f"FY{year}-{time.fiscal}" if earlier[0].meant(False).is_fiscal else f"quarter:{year}-{time.fiscal}", f"FY{year}-{time.fiscal}")


def _widened(times: tuple[Time, ...], new: Phrase) -> tuple[Time, ...]:
    """After a day or a quarter, "that year" is the whole of it."""
    said = new.said.get("then", "").lower()
    if len(times) != 1 or not said.endswith(("year", "month")):
        return times
    period = times[0].meant(False)
    if period.form not in ("on", "month", "quarter", "half", "fiscal_quarter"):
        return times
    if period.is_fiscal:
        return (Time.of(f"FY{period.year}"),)
    return (Time(f"year:{period.value[:4]}", f"FY{period.value[:4]}") if said.endswith("year") else Time.of(f"month:{period.value[:7]}") if period.form == "on" else times[0],)


def _subjects_of(phrase: Phrase) -> tuple[str, ...]:
    return next((each.subjects for each in phrase.everything() if each.subjects), ())


def _times_of(phrase: Phrase) -> tuple[Time, ...]:
    return next((each.times for each in phrase.everything() if each.times), ())


def _with_subjects(phrase: Phrase, subjects: tuple[str, ...], excluded: object = ()) -> Phrase:
    if phrase.among:
        return phrase.but(among=_with_subjects(phrase.among, subjects, excluded))
    old = _subjects_of(phrase)
    parts = tuple(each.but(subjects=()) if each.subjects == old else _with_subjects(each, subjects) if _subjects_of(each) == old else each for each in phrase.parts)
    when = _with_subjects(phrase.when, subjects) if phrase.when and phrase.when.subjects == old else phrase.when
    terms = phrase.terms | ({"excluded": excluded} if excluded and any(each.startswith("@") for each in subjects) else {})
    return phrase.but(subjects=subjects, parts=parts, when=when, terms=terms)  # type: ignore[arg-type]


def _with_times(phrase: Phrase, times: tuple[Time, ...]) -> Phrase:
    def cleared(part: Phrase) -> Phrase:
        return part.but(times=(), parts=tuple(map(cleared, part.parts)))

    if phrase.when and times[0].calendar != LATEST:
        return phrase.but(when=phrase.when.but(times=times))
    if len({each.times for each in phrase.everything() if each.times}) > 1:
        raise clarify("one_period")
    test = phrase.test and replace(phrase.test, other=cleared(phrase.test.other))
    return cleared(phrase).but(times=times, when=None, test=test)


def _asked_again(earlier: Phrase, new: Phrase, thread: Thread, found: list[str], today: date) -> Phrase:
    """Another thing is asked of the same companies: "and its P/E?", "as a % of sales?", "which is lowest?"."""
    if shift := new.terms.get("shift"):
        earlier, new = _moved(earlier, Phrase(terms={"shift": shift}), today), new.without("shift").marked("then")
    if earlier.measure in BUNDLES.get(new.measure or "", ()) and not new.said.get("measure", "").endswith("s"):
        new = new.but(measure=None)  # "at what margin?"
    if "from_there" in new.marks and earlier.measure in ("high", "low", "high_52w", "low_52w") and not new.has_value:
        name = {"high": "below_high", "low": "above_low"}.get(earlier.measure, f"{earlier.measure}_distance")
        return earlier.but(measure=name, marks=frozenset())
    if "from_there" in new.marks and (days := _times_of(earlier)) and days[0].meant(False).form == "on":
        new = new.but(times=(Time.of(days[0].meant(False).until(None)),))
    was_a_pick = picks_subjects(earlier) or "peers" in earlier.views
    is_of_several = bool(new.rank and not new.test and "picks_time" not in new.marks and not new.unit or new.steps & _OF_SEVERAL and not new.times or new.marks & {"them", "which"})
    subjects, among = _subjects_of(earlier) if not earlier.among else (), earlier.among
    if was_a_pick and found and (new.marks & {"it"} or (len(found) > 1 or not is_of_several) and "all" not in new.marks and (new.has_value or new.hints)):
        subjects, among = tuple(found), None
    elif is_of_several and len(subjects) == 1 and len(thread.subjects) > 1:
        subjects = tuple(thread.subjects)
    if not _names_a_subject(new):
        new = new.but(subjects=subjects, among=among)
    elif new.marks & {"add", "them"} or _leans_back(new):
        new = new.but(subjects=tuple(dict.fromkeys([*subjects, *new.subjects])))
    base = earlier.but(rank=None, test=None, sign=0, marks=earlier.marks - _OF_ONE_TURN, steps=earlier.steps - (_OF_SEVERAL if len(_subjects_of(earlier)) > 1 else set()))
    base = base.without("count", "place", "by", "by_side", "order", "own") if base.operator not in ("and", "or") else Phrase(times=_times_of(earlier))
    if new.operator and any("previous" in each.marks for each in new.everything()):
        earlier_two = [each.but(views=(), subjects=(), among=None, marks=each.marks - _OF_ONE_TURN) for each in (*thread.before[-1:], base)]
        return _with_previous(new, earlier_two).but(subjects=new.subjects, among=new.among)
    names_its_own = new.has_value or (new.views and not (new.views == ("performance",) and "chart" in new.terms)) or (set(new.hints) - {"market_cap"} and not ("versus" in new.marks and not new.rank))
    if new.rank in ("cheap", "dear") and catalogue.metric(settled(base).measure if catalogue.find(settled(base).measure or "") else "close").topic != "valuation":  # type: ignore[arg-type]
        names_its_own = True
    is_a_holding = any(name in earlier.terms for name in _HOLDINGS) or "portfolio" in earlier.views
    if is_a_holding and new.subjects == subjects and _is_of_holdings(new):
        held = {name: earlier.terms[name] for name in (*_HOLDINGS, "benchmark") if name in earlier.terms}
        is_of_each = new.rank and not (catalogue.find(new.measure or "") and catalogue.metric(new.measure or "").topic == "portfolio")
        new = new if is_of_each else new.but(terms=held | new.terms, views=earlier.views, marks=new.marks | earlier.marks & {"bought", "mine", "until_now", "equal"}, times=earlier.times if new.times == (Time.of(LATEST),) and "size" in held else new.times)
    if not names_its_own:
        base = base.but(steps=base.steps - MOVES) if new.steps & MOVES else base
        new = new.but(measure=base.measure, operator=base.operator, parts=base.parts, hints=base.hints, steps=new.steps | base.steps, terms=base.terms | new.terms, marks=new.marks | base.marks, said=base.said | new.said, views=new.views or (() if base.views in (("performance",), ("statements",)) else base.views))
        if new.rank and not new.has_value and not new.hints and base.times:
            new = new.but(hints=("return",))
    elif "correcting" in new.marks and new.has_value and not new.steps and not new.rank and not new.test:  # "no, I meant net margin"
        new = new.but(steps=earlier.steps, rank=earlier.rank, test=earlier.test, unit=new.unit or earlier.unit, terms=earlier.terms | new.terms, marks=new.marks | earlier.marks)
    if _names_a_period(new):
        if new.parts and not names_its_own and new.times:
            new = _with_times(new, new.times)
        return new.but(times=tuple(_in_its_year(each, _times_of(earlier), new) for each in new.times))
    if "then" in new.marks and picks_a_time(picker := earlier.but(test=None) if "ever" in earlier.marks else earlier):
        return new.but(when=picker.without("ever"), unit=None).without("then")
    metric = catalogue.find(settled(new).measure or "")
    is_of_today = "present" in new.marks and "then" not in new.marks and names_its_own and (not metric and bool(new.test) or bool(metric and metric.scope == "day") or bool(set(new.views) - {"performance", "portfolio"}))
    is_of_today = is_of_today or "latest" in new.marks or new.measure == "dcf_value" or bool(metric and metric.profile and "then" not in new.marks)
    times = _widened(_times_of(earlier), new)
    if len(subjects) == 1 and len(thread.times) > 1 and not names_its_own and (new.steps & {*MOVES, *_OF_SEVERAL} or new.rank):
        times = tuple(thread.times[-2:] if new.steps & {*MOVES, "gap", "ratio"} else thread.times)
    if is_of_today or (names_its_own and set(new.views) & {"news", "filings", "analysts", "earnings", "brief"} and "then" not in new.marks and "why" not in new.marks):
        return new
    return new.but(times=times, when=earlier.when, unit=new.unit or (earlier.unit if "picks_time" not in earlier.marks else None), said=earlier.said | new.said if not names_its_own else new.said)


def _with_previous(phrase: Phrase, earlier: list[Phrase]) -> Phrase:
    if "previous" in phrase.marks and not phrase.operator:
        if phrase.measure == "former" and len(earlier) < 2:
            raise clarify("no_measure")
        return earlier[0 if phrase.measure == "former" else -1]
    return phrase.without("previous").but(parts=tuple(_with_previous(each, earlier) for each in phrase.parts))


def remembered(thread: Thread, asked: list[Phrase], said: list[Phrase]) -> Thread:
    """`said` are the question's own clauses, and `asked` the same with what they took from the conversation."""
    first, last = said[0] if said else Phrase(), asked[-1]
    subjects, times = list(_subjects_of(last)), list(_times_of(last))
    is_the_same_question = not asks(first) and not first.marks & {"correcting"} and "excluded" not in first.terms
    if is_the_same_question or not _names_a_subject(first) and "excluded" not in first.terms:
        subjects = list(dict.fromkeys([*thread.subjects, *subjects]))
    elif "correcting" in first.marks and first.subjects:
        subjects = list(dict.fromkeys([*thread.subjects[:-1], *subjects]))
    if is_the_same_question:
        times = list(dict.fromkeys([*thread.times, *times]))
    figures = (thread.figures or thread.asked) if set(last.views) & {"news", "filings", "analysts"} else []
    return Thread(asked=asked, before=thread.asked, subjects=subjects, times=times, figures=figures)
