"""Briefs as jobs, while each part of the team is killed in turn and the sources misbehave. See faults.py."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

from faults_rig import Figure, Rig, is_about, tally
from tieout.sources.web import in_background

MOST_UNFINISHED = 16  # so that jobs are still arriving during each outage
DOWN_SECONDS = 4
SILENCE_SECONDS = 180  # for which no job ends, before the rest count as lost
COMPLETE_SHARE = 0.8
# One reply in so many. The SEC's 429 comes only at the end, since the whole team then leaves it alone for ten minutes.
FAULTS = {
    "yahoo": {"429": 37, "stall": 59, "rubbish": 23},
    "sec": {"stall": 149, "rubbish": 41},
    "gdelt": {"429": 5, "stall": 3, "rubbish": 2},
    "model": {"429": 31, "stall": 307, "rubbish": 43},
}
OUR_OWN_FAULTS = ("internal", "tool_failed")


def _blows(rig: Rig) -> list[tuple[float, str, Callable[[], object]]]:
    """Each falls once that share of the jobs has ended."""

    def restart(part: Any) -> None:
        part.kill()
        time.sleep(DOWN_SECONDS)
        part.start()

    return [
        (0.10, "a worker", lambda: restart(rig.workers[0])),
        (0.25, "an MCP child", rig.workers[1].kill_children),
        (0.40, "Redis", lambda: restart(rig.redis)),
        (0.55, "PostgreSQL", lambda: restart(rig.postgres)),
    ]


class _Jobs:
    """As a client sees them, through the API alone."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self.unsent = rig, list(rig.briefed)
        self.accepted: dict[str, str] = {}
        self.endings: dict[str, set[tuple[str, str | None]]] = {}
        self.statuses = Counter[int]()
        self.running = 0

    @property
    def unfinished(self) -> int:
        return len(self.accepted) - len(self.endings)

    def submit(self) -> None:
        while self.unsent and self.unfinished < min(MOST_UNFINISHED, len(self._rig.briefed) // 3 + 1):
            reply = self._send("/research/async", {"ticker": self.unsent[0], "provider": "openai"})
            if reply is None:
                return
            self.accepted[reply["job_id"]] = self.unsent.pop(0)

    def look(self) -> None:
        runs = [run for run in self._send("/runs?kind=brief&limit=500") or () if run["id"] in self.accepted]
        self.running = sum(run["status"] == "running" for run in runs)
        for run in runs:
            if run["status"] not in ("queued", "running") or run["id"] in self.endings:
                self.endings.setdefault(run["id"], set()).add((run["status"], run["content_hash"]))

    def _send(self, path: str, body: dict[str, Any] | None = None) -> Any:
        reply = self._rig.send(self.statuses.total(), path, body)
        self.statuses[reply.status_code] += 1
        return reply.json() if reply.is_success else None


def outages(rig: Rig) -> Iterator[Figure]:
    jobs, total = _Jobs(rig), len(rig.briefed)
    blows, struck = _blows(rig), list[str]()
    rig.world.faults, rig.world.latency = dict(FAULTS), 0.05
    blow: Future[object] | None = None
    ended, last_ending = 0, time.monotonic()
    while (jobs.unsent or jobs.unfinished) and time.monotonic() - last_ending < SILENCE_SECONDS:
        jobs.submit()
        jobs.look()
        if len(jobs.endings) > ended:
            ended, last_ending = len(jobs.endings), time.monotonic()
        if blow and blow.done():
            blow.result()
            blow = None
        if blows and not blow and jobs.running and ended >= blows[0][0] * total:
            _, name, strike = blows.pop(0)
            struck.append(f"{name} ({jobs.running} briefs running)")
            blow = in_background(strike)
        if total - len(jobs.unsent) > 0.95 * total and ended > 0.85 * total:
            rig.world.faults["sec"] = {"429": 1}
        time.sleep(0.3)
    if blow:
        blow.result()
    rig.world.faults, rig.world.latency = {}, 0
    jobs.look()
    given = rig.world.faults_given
    yield "killed and restarted", ", ".join(struck), not blows
    yield "faults upstream", tally({" ".join(key): n for key, n in given.items()}), len({k for _, k in given}) == 3
    yield "replies (503 while the store is down)", tally(jobs.statuses), set(jobs.statuses) <= {200, 202, 503}
    yield from _outcomes(rig, jobs)
    yield from _afterwards(rig)


def _outcomes(rig: Rig, jobs: _Jobs) -> Iterator[Figure]:
    total = len(rig.briefed)
    found = {job: rig.send(turn, f"/research/status/{job}").json() for turn, job in enumerate(jobs.endings)}
    reports = {job: each["report"] for job, each in found.items() if each.get("report")}
    complete = [each for each in reports.values() if each["success"] and each["check"]["passed"]]
    others = [each["run"]["error"] for each in found.values() if each.get("report") not in complete]
    problems = [*others, *(problem for each in complete for problem in each["errors"])]
    unclear = [each for each in problems if not (each and each["message"]) or each["code"] in OUR_OWN_FAULTS]
    published = Counter(each["request_id"] for each in _logged(rig) if each.get("outcome") == "published")
    twice = sum(len(jobs.endings[job]) > 1 or published[job] > 1 for job in jobs.endings)
    wrong = sum(not is_about(rig, report, jobs.accepted[job]) for job, report in reports.items())
    yield "accepted", f"{len(jobs.accepted)} of {total}", len(jobs.accepted) == total
    yield "lost", jobs.unfinished, not jobs.unfinished
    yield "ended more than once", twice, not twice
    yield (
        f"complete and checked (at least {COMPLETE_SHARE:.0%})",
        len(complete),
        len(complete) >= COMPLETE_SHARE * total,
    )
    yield "of those, naming a source that failed", sum(bool(each["errors"]) for each in complete), None
    yield "ended with an error", tally(Counter(each["code"] if each else "no error" for each in others)), None
    yield "errors that are unclear, or Tieout's own fault", unclear[:3] or 0, not unclear
    yield "with another company's name or a wrong close", wrong, not wrong


def _afterwards(rig: Rig) -> Iterator[Figure]:
    """A worker that never took a job again would go unnoticed, since the other would do its share."""
    before, deadline = [len(worker.log) for worker in rig.workers], time.monotonic() + 60

    def at_work() -> int:
        return sum('"published"' in each.log[start:] for each, start in zip(rig.workers, before, strict=True))

    while at_work() < len(rig.workers) and time.monotonic() < deadline:
        rig.send(0, "/research/async", {"ticker": rig.briefed[0], "sections": ["news"]})
        time.sleep(0.5)
    yield "workers that take jobs afterwards", at_work(), at_work() == len(rig.workers)


def _logged(rig: Rig) -> Iterator[dict[str, Any]]:
    for worker in rig.workers:
        lines = (worker.folder / "log").read_text(errors="replace").splitlines()
        yield from (json.loads(line) for line in lines if line.startswith("{") and line.endswith("}"))
