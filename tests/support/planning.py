"""The rule planner, on a fixed day and with no data."""

from datetime import date

from tieout.planner import rules

TODAY = date(2026, 6, 15)


def planned(conversation):
    """The request for the last turn. Turns are set apart by " // "."""
    request = None
    for question in conversation.split(" // "):
        request = rules.plan(question, TODAY, follows=request)
    return request
