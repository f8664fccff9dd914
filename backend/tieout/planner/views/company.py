"""Options of the views of filings, estimates, news and economies, with what each leaves of the phrase."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import LATEST, Period
from tieout.english.grammar.senses import says
from tieout.planner.asking import is_upward
from tieout.planner.measures import MOVES
from tieout.planner.outcomes import out_of_scope, unused
from tieout.planner.views.options import Context, Options, words

REPORTS = ("10-K", "10-Q")
NO_COUNTRY = "No country was named, so this is about the United States."


def statements(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    kinds, as_reported = phrase.terms.get("kinds"), "as_reported" in phrase.terms
    if as_reported and (form := phrase.terms.get("forms")):
        unit = "year" if form == "10-K" else "quarter"
        phrase = phrase.without("forms").but(times=phrase.times or (Time.of(Period.last(1, unit)),))
    if phrase.unit in ("year", "quarter") and not phrase.times:
        phrase = phrase.but(times=(Time.of(Period.last(4 if phrase.unit == "quarter" else 3, phrase.unit)),))
    elif phrase.unit == "quarter" and (period := phrase.times[0].meant(True)).form in ("fiscal_year", "trailing"):
        run = (
            f"{period}-Q1..{period}-Q4"
            if period.year
            else Period.last(period.length[0] * (4 if period.length[1] == "year" else 1), "quarter")
        )
        phrase = phrase.but(times=(Time.of(run),))
    options: Options = {
        "kinds": words(list(kinds)) if isinstance(kinds, tuple) else None,
        "as_reported": True if as_reported else None,
    }
    return options, phrase.without("kinds", "as_reported").but(
        unit=None if phrase.unit in ("year", "quarter") else phrase.unit
    )


def valuation(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    usual = [f"{each}_median" for each in names if catalogue.find(f"{each}_median")]
    return {"measures": words([*names, *usual])}, phrase


def comps(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    if term := next((each for each in ("currency", "chart") if phrase.terms.get(each) not in (None, "none")), None):
        raise unused(phrase, term)
    return {"measures": words(names)}, phrase.without("chart")


def recap(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    if term := next((each for each in ("currency", "chart") if phrase.terms.get(each) not in (None, "none")), None):
        raise unused(phrase, term)
    times = tuple(each for each in phrase.times if each.calendar != LATEST)
    return {}, phrase.without("chart", "guidance").but(times=times).marked("fiscal")


def guidance(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    """ "This year" and "this quarter" are those that the company is in, whatever the calendar's are."""
    running = {"ytd": "year", "qtd": "quarter"}
    horizon = next((running[each.calendar] for each in phrase.times if each.calendar in running), phrase.unit)
    times = tuple(each for each in phrase.times if each.calendar not in running)
    if horizon not in (None, "quarter", "year"):
        raise unused(phrase, "unit")
    _, phrase = recap(context, phrase.without("end").but(times=times, unit=None), names)
    return {"horizon": None if phrase.times else horizon}, phrase


def earnings(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    names = [] if phrase.measure == "earnings" and "expected" not in phrase.marks else names
    own = [each for each in names if catalogue.metric(each).topic == "earnings"]
    if phrase.rank or phrase.test or (set(names) - set(own) and "expected" not in phrase.marks):
        if set(names) - {"eps_diluted", "net_income", *own} or says(phrase, "of_revenue"):
            raise out_of_scope("not_computed", "results against estimates, other than of EPS")
        own = own or ["eps_surprise"]
    if "expected" in phrase.marks and not own:
        own = ["revenue_estimate" if "revenue" in names or says(phrase, "of_revenue") else "eps_estimate"]
    phrase = phrase.marked("when") if phrase.unit == "day" else phrase
    is_past = "when" in phrase.marks and not phrase.marks & {"present", "future"} and not says(phrase, "the_next")
    if own in ([], ["next_report_date"]) and "when" in phrase.marks:
        own = ["last_report_date" if is_past else "next_report_date"]
    if (
        own[:1] in (["next_report_date"], ["last_report_date"])
        and any(each.calendar != "latest" for each in phrase.times)
        and "future" not in phrase.marks
    ):
        own = ["report_date"]
    times = phrase.times if own == ["report_date"] else ()
    return {"measures": words(own)}, phrase.without("mean", "ratio").but(
        times=times, unit=None, rank=None, test=None, when=None
    ).marked("fiscal")


def analysts(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    own = [each for each in names if catalogue.find(each) and catalogue.metric(each).topic == "analysts"]
    if set(names) - {*own, "close", "upside"}:
        raise unused(phrase, "measure")
    own += ["target_gap"] if "upside" in names or ("close" in names and "target_mean" in own) else []
    told = (
        "target_median"
        if "median" in phrase.steps
        else {"highest": "target_high", "lowest": "target_low"}.get(phrase.rank or "")
        if len(phrase.subjects) == 1
        else None
    )
    own = [
        each for each in own if not (each.startswith("ratings_") and "bought" in phrase.marks)
    ]  # "buy, hold and sell"
    own = [told if each == "target_mean" and told else each for each in own]
    return {"measures": words(own)}, phrase.without("mean", "median", *MOVES).but(rank=None, times=(), unit=None)


def macro(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    countries = phrase.terms.get("countries")
    context.notes += [] if countries else [NO_COUNTRY]
    names = ["gdp_growth" if each == "gdp" and phrase.steps & MOVES else each for each in names]
    options: Options = {
        "measures": words(names),
        "countries": words(list(countries)) if isinstance(countries, tuple) else None,
    }
    options["rank"] = ("highest" if is_upward(phrase.rank, phrase) else "lowest") if phrase.rank else None
    return options, phrase.without("countries", *MOVES).but(unit=None, rank=None)


def news(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    about = phrase.terms.get("about")
    times = tuple(each for each in phrase.times if each.calendar != LATEST)
    return {"about": words(list(about[:5])) if isinstance(about, tuple) else None}, phrase.but(times=times)


def in_its_report(phrase: Phrase) -> Phrase:
    """A year's figures are explained in its 10-K, and a quarter's in the report that first gave them."""
    periods = [each.meant(True) for each in phrase.times]
    is_of_a_year = any(each.form == "fiscal_year" or each == "last_1_years" for each in periods)
    return phrase.but(terms={"forms": "10-K" if is_of_a_year else REPORTS} | phrase.terms)


def filings(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    if "mentioned" in phrase.terms and any(each.meant(True).is_one_quarter for each in phrase.times):
        phrase = in_its_report(phrase)
    terms = phrase.terms
    forms, item, about = terms.get("forms", ""), str(terms.get("item", "")).replace("_", " "), terms.get("about")
    forms = forms if forms == REPORTS else str(forms).replace("_", " ")
    if forms == "4" and "how_much" in phrase.marks:
        raise out_of_scope("not_computed", "the size of insiders' trades")
    is_a_report = forms in ("", REPORTS, *REPORTS, "20-F")
    if sought := terms.get("mentioned"):
        if left := phrase.steps | phrase.slots & {"measure", "operator", "rank", "test"}:
            raise unused(phrase, min(left))
        action = "mention"
    elif (
        item == "risk factors"
        and (
            phrase.steps & {"move", "gap"}
            or (phrase.marks & {"changed", "versus"} and len(phrase.subjects) == 1)
            or "changed" in phrase.marks
        )
        and not about
    ):
        action, item = "compare", ""
    else:
        action = (
            "search"
            if is_a_report and (about or names) and (about or "search" in phrase.marks)
            else "section"
            if item
            else "list"
        )
    is_of_a_report = is_a_report and (forms or action != "list") and not says(phrase, "by_filing_date")
    is_named = all(
        each.meant(True).form in ("fiscal_year", "fiscal_quarter", "fiscal_run", "range") for each in phrase.times
    )
    query = (
        str(terms["query"])
        if action == "search"
        else " ".join(about)
        if forms == "8-K" and isinstance(about, tuple)
        else None
    )
    options: Options = {
        "action": action if action != "list" else None,
        "forms": words(list(REPORTS)) if forms == REPORTS else forms or None,
        "item": item or None,
        "about": words(list(sought)) if isinstance(sought, tuple) else query,
        "absent": True if terms.get("absent") else None,
        "limit": terms.get("limit"),
        "which": terms.get("which"),
    }
    times = tuple(
        each
        for each in phrase.times
        if (each.calendar != LATEST and not each.fiscal.startswith("last_1_"))
        or (action == "list" and each.calendar != LATEST)
    )
    return options, phrase.but(times=times).marked(*(["fiscal"] if is_of_a_report and is_named else []))


def brief(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    if "figure" in phrase.terms:
        raise unused(phrase, "figure")
    return {}, phrase.but(times=tuple(each for each in phrase.times if each.calendar != LATEST))
