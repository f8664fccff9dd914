"""A stand-in for OpenAI's and Anthropic's endpoints, which replies as scripted."""

import json

from support.loopback import Loopback


def plan(*formulas, outcome="answer"):
    return json.dumps({"outcome": outcome, "formulas": formulas or ["performance(AAPL, 2012)"]})


def answer(text):
    return json.dumps({"answer": text})


def plain_answer(brief):
    """The template's own wording, or else the last fact."""
    if brief["plain_answer"]:
        return answer(brief["plain_answer"])
    if not brief["facts"]:
        return answer("One source reads {q1}.")
    last = brief["facts"][-1]
    return answer(f"{last['is']}: {{{last['id']}}}.")


class FakeModel(Loopback):
    """Each reply is the model's text, a status, "refusal", "truncated", "stall" or "rubbish". The last repeats.

    `replies` and `requests` are the planner's. The writer and the judge have `drafts` and `briefs`, and a draft may
    be a function of the brief.
    """

    def __init__(self):
        self.replies, self.requests = [plan()], []
        self.drafts, self.briefs = [plain_answer], []
        super().__init__()

    def respond(self, path, headers, body):
        request = json.loads(body)
        asked = next(turn["content"] for turn in request["messages"] if turn["role"] == "user")
        replies, requests = (self.drafts, self.briefs) if asked.startswith("{") else (self.replies, self.requests)
        requests.append((dict(headers.items()), request))
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if callable(reply):
            reply = reply(json.loads(asked))
        if isinstance(reply, int):
            sent = headers.get("authorization") or headers.get("x-api-key")
            return reply, {"type": "error", "error": {"type": "error", "message": f"failed for {sent}"}}
        if reply == "stall":
            self.stopping.wait(30)
        if reply == "rubbish":
            return 200, "<html>a proxy's page</html>"
        return 200, (_message if path.endswith("/messages") else chat_completion)(reply)


def chat_completion(reply):
    message = {
        "role": "assistant",
        "content": None if reply == "refusal" else reply,
        "refusal": "No." if reply == "refusal" else None,
    }
    choice = {"index": 0, "message": message, "finish_reason": "length" if reply == "truncated" else "stop"}
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}


def _message(reply):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [{"type": "text", "text": reply}],
        "stop_reason": {"refusal": "refusal", "truncated": "max_tokens"}.get(reply, "end_turn"),
        "usage": {"input_tokens": 1000, "output_tokens": 50},
    }
