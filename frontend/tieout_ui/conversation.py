"""A thread of questions and answers. Each is fetched in the background, so a click elsewhere does not lose it."""

import threading
import uuid
from dataclasses import dataclass, field

import streamlit as st

from tieout_ui import actions, page, report, sec_contact, sheet, visitor, words
from tieout_ui.api import Api, ApiError, Json

LONGEST_QUESTION = 2_000


@dataclass
class Turn:
    question: str
    cutoff: str | None = None
    prompt: str | None = None  # what was sent, which a chosen company's name may stand for. None if it was reopened
    key: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    steps: list[str] = field(default_factory=list)
    parts: list[Json] = field(default_factory=list)
    report: Json | None = None
    error: str = "The API closed the connection before it answered. Ask again, or run: tieout doctor"
    done: threading.Event = field(default_factory=threading.Event)

    def fetch(self, api: Api, body: Json, provider_key: str | None) -> None:
        try:
            for name, data in api.events("/analyze/stream", body, provider_key):
                if name == "step":
                    self.steps.append(actions.doing(data))
                elif name == "brief":
                    self.steps.append(f"Writing a brief of {words.counted(len(data['sections']), 'section')}")
                elif name == "section":
                    self.parts.append(data)
                elif name == "report":
                    self.report = data
        except ApiError as error:
            self.error = str(error)
        finally:
            self.done.set()


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    holdings: Json | None = None

    @classmethod
    def reopened(cls, stored: Json) -> "Conversation":
        turn = Turn(stored["extracted_request"]["question"], report=stored)
        turn.done.set()
        return cls([turn])

    @property
    def run_ids(self) -> list[str]:
        return [turn.report["request_id"] for turn in self.turns if turn.report]

    def ask(self, question: str, shown: str | None = None) -> None:
        turn = Turn(shown or question, visitor.cutoff(), question)
        body: Json = {"prompt": question, "as_of": turn.cutoff, "follows": self._followed(), "holdings": self.holdings}
        body |= visitor.model_choice() | {"critic": visitor.critic()}
        arguments = visitor.api(), body, visitor.key_for(body["provider"])
        threading.Thread(target=turn.fetch, args=arguments, daemon=True).start()
        self.turns.append(turn)

    def _followed(self) -> Json | None:
        """A follow-up inherits the earlier cutoff, so one that has since been cleared is taken off."""
        for turn in reversed(self.turns):
            if turn.report:
                return dict(turn.report["extracted_request"]) | ({"as_of": None} if turn.cutoff else {})
        return None

    def _ask_again(self) -> None:
        turn = self.turns.pop()
        self.ask(turn.prompt or turn.question, turn.question)

    def input(self, placeholder: str, key: str) -> None:
        def submit() -> None:
            if question := (st.session_state[key] or "").strip():
                self.ask(question)

        is_busy = bool(self.turns) and not self.turns[-1].done.is_set()
        st.chat_input(placeholder, key=key, max_chars=LONGEST_QUESTION, on_submit=submit, disabled=is_busy)

    def draw(self) -> None:
        for place, turn in enumerate(self.turns):
            is_last = turn is self.turns[-1]
            with st.container(key=f"turn-{place}"):
                sheet.title(
                    f"{turn.key}-question", turn.question, ("start" if place else "nearest") if is_last else None
                )
                if turn.done.is_set():
                    self._outcome(turn, is_last)
                else:
                    _progress(turn)

    def _outcome(self, turn: Turn, is_last: bool) -> None:
        if not turn.report:
            page.note(turn.error, "error")
            if is_last:
                st.button("Ask again", on_click=self._ask_again, icon=":material/refresh:")
            return
        if is_last and turn.prompt and sec_contact.was_given(turn.report):
            st.query_params.pop("run", None)  # or the link would reopen the answer that is being replaced
            self._ask_again()
            st.rerun()
        report.draw(turn.report, turn.key)
        if is_last and (candidates := turn.report["extracted_request"]["candidates"]):
            with st.container(horizontal=True):
                for each in candidates:
                    name = words.named(each)
                    st.button(words.plain(name), on_click=self.ask, args=(f"ticker {each['symbol']}", name))


@st.fragment(run_every=0.25)
def _progress(turn: Turn) -> None:
    if turn.done.is_set():
        st.rerun()
    page.steps(list(dict.fromkeys(["Reading the question", *turn.steps])))
    if turn.parts:
        report.draw_parts(list(turn.parts), turn.key)
