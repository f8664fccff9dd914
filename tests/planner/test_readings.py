"""What the rule planner takes a question to mean.

Each line of readings/*.txt is `question => formulas`, or `question => ?reason` where no answer is due. " // " sets the
turns of a conversation apart, and "; " the formulas. Today is Monday 15 June 2026.
"""

from datetime import date
from pathlib import Path

import pytest

from support.planning import planned
from tieout.domain.request import Holding
from tieout.planner import rules

CASES = [
    pytest.param(*line.split(" => "), id=f"{table.stem}: {line.partition(' => ')[0]}")
    for table in sorted(Path(__file__).with_name("readings").glob("*.txt"))
    for line in table.read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]


@pytest.mark.parametrize(("conversation", "meaning"), CASES)
def test_a_question_is_read_as_it_is_meant(conversation, meaning):
    request = planned(conversation)
    assert ("; ".join(request.formulas) or f"?{request.reason}") == meaning
    assert request.reading if request.outcome == "answer" else request.message


def test_what_holdings_add_up_to_is_their_value_and_not_their_return():
    owned = [Holding(symbol="KO", shares=10), Holding(symbol="NKE", shares=5)]
    request = rules.plan("What does it all add up to at current prices?", date(2026, 6, 15), owned=owned)
    assert request.formulas == ['portfolio(holdings, measures="holding_value")']
