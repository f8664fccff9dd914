"""Our own reports on every topic pass, and none does once one figure, sign, company, metric or period is falsified."""

import random
import re

import pytest

from support.data import demo
from tieout.checker import check_against
from tieout.research import orchestrator

QUESTIONS = [
    "Compare Apple with Microsoft during 2012, no chart",
    "Which was less volatile in 2010, IBM or Google? No chart",
    "Apple, IBM, Google, Microsoft and the S&P 500 since 2008, no chart",
    "Did IBM beat the S&P 500 in 2009? No chart",
    "Facebook vs Apple in 2012, no chart",
    "Microsoft's worst drawdown from 2007 to 2012, no chart",
    "Apple's beta, Sharpe and Sortino ratio in 2011",
    "Correlation of Apple, IBM and Google in 2011, no chart",
    "What did $10,000 in Apple or IBM become over the last 5 years? No chart",
    "Google's high, low, average price, best day and worst day in Q4 2008, no chart",
    "IBM's yearly returns since 2007",
    "Did Apple do better in 2009 or 2010?",
    "Weekly closes of Apple and IBM in January 2013, no chart",
    "Is Apple above $400?",
    "Open and volume of Microsoft and IBM on 4 July 2012",
    "By how much did Apple beat IBM in 2010? No chart",
    "Apple's RSI, MACD and 50-day average, no chart",
    "IBM's gaps in 2012, no chart",
    "Zorvane's dividends, no chart",
    "Zorvane against its peers in 2012, no chart",
    "How did 60% Apple and 40% IBM do in 2011? No chart",
    "Which of Apple, IBM and Google have an RSI under 60? No chart",
    "Zorvane's revenue and net margin from 2010 to 2012, no chart",
    "Compare the income statements of Pemvolo and Druvano for 2011, no chart",
    "Is Pemvolo expensive? No chart",
    "DCF of Zorvane",
    "When did Druvano last report?",
    "What changed in Quorbel's risk factors?",
    "Latest news on Zorvane",
    "Why did Druvano fall in November 2012? No chart",
]
OTHER_WORDS = {
    "Total return": "Annualized volatility", "total return": "annualized volatility", "Revenue": "Net income",
    "s revenue was": "s net income was", "P/E": "P/S", "14-day RSI": "20-day RSI", "Market part": "Industry part",
    " beat ": " trailed ", "Yes.": "No.", "No.": "Yes.", ", down ": ", up ",
    " fell ": " rose ", "highest": "lowest",
}  # fmt: skip


def with_another_figure(text, claim, seeded):
    written = claim.text
    if written.startswith("“"):
        wrong = [f"{written[:-1]} not”"]
    elif re.fullmatch(r"[-+]?\$?[\d,.]+(?:%|m| points| [mb]illion)?", written) and not re.search(
        r"(above|below|under) $", text[: claim.span[0]]
    ):
        last = max(match.start() for match in re.finditer(r"\d", written))
        wrong = [f"{written[:last]}{(int(written[last]) + seeded.choice([3, 4, 5, 6, 7])) % 10}{written[last + 1 :]}"]
        if written[0] in "+-" and float(re.sub(r"[^\d.]", "", written)):
            wrong.append({"+": "-", "-": "+"}[written[0]] + written[1:])
        wrong += [written.replace("$", "£")] * ("$" in written)
    else:
        wrong = []
    return [text[: claim.span[0]] + each + text[claim.span[1] :] for each in wrong]


def with_other_words(report):
    """Each change is in a line that holds a claim."""
    text, first = report.text, report.extracted_request.companies[0]
    lines = {text.rfind("\n", 0, claim.span[0]) + 1 for claim in report.check.claims}
    for old, new in OTHER_WORDS.items():
        place = next(
            (
                each.start()
                for each in re.finditer(re.escape(old), text)
                if text.rfind("\n", 0, each.start()) + 1 in lines
            ),
            None,
        )
        if place is not None and not text.startswith(
            (" first", "from a peak", " is given", ", so returns"), place + len(old)
        ):
            yield text[:place] + new + text[place + len(old) :]
    if any(claim.fact_ids for claim in report.check.claims):
        yield text.replace(first.symbol, "TSLA").replace(first.name, "Tesla")
        yield re.sub(r"\b20(\d\d)\b", lambda year: str(int(year[0]) - 1), text).replace("last 5", "last 4")


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_report_passes_and_none_passes_once_it_is_falsified(question, monkeypatch):
    given = []
    monkeypatch.setattr(
        orchestrator, "check_against", lambda text, *rest: given.append(rest) or check_against(text, *rest)
    )
    report, seeded = demo(question), random.Random(question)
    assert report.success and report.check.passed, [each for each in report.check.claims if each.verdict != "supported"]
    wrong = [each for claim in report.check.claims for each in with_another_figure(report.text, claim, seeded)]
    wrong = [*seeded.sample(wrong, min(len(wrong), 12)), *with_other_words(report)]
    passed = [
        set(each.splitlines()) - set(report.text.splitlines())
        for each in wrong
        if check_against(each, *given[0]).passed
    ]
    assert wrong and not passed
