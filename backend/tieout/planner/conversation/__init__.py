"""How clauses lean on one another, within a question and from one question to the next."""

from tieout.planner.conversation.clauses import asks
from tieout.planner.conversation.links import linked
from tieout.planner.conversation.turns import following, remembered

__all__ = ["asks", "following", "linked", "remembered"]
