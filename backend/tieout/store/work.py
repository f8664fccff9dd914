"""Briefs in progress: who is writing each, its checkpoints, and the step that publishes it.

Every write names the writer's claim, so that one who was taken for dead can store nothing more, and a job that is
delivered twice publishes once.
"""

import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock
from pydantic import BaseModel

from tieout.domain.errors import Busy, ClaimLost, Conflict, StoreError
from tieout.domain.facts import Problem
from tieout.domain.inputs import Inputs
from tieout.domain.report import Report
from tieout.domain.runs import ACTIVE, RESUMABLE, Order, RunStatus, Stop, new_run_id
from tieout.store.database import Database
from tieout.store.packing import packed, unpacked
from tieout.store.runs import Runs, insert_run, new_row, outcome_of
from tieout.store.tables import checkpoints, runs

LEASE_SECONDS = 30  # a writer on another machine that is silent for so long is taken for dead
BEAT_SECONDS = 5
MOST_ATTEMPTS = 5
_GAVE_UP = Problem(
    code="gave_up", message=f"The brief was cut off {MOST_ATTEMPTS} times. Look at the workers' logs, then resume it."
)
_UNCLAIMED = {"claim": None, "stopping": None}
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class Claim:
    run_id: str
    token: str
    order: Order
    source: str
    lock: BaseFileLock | None
    is_job: bool = False
    may_retry: bool = False
    beat: float = 0.0


class Work:
    def __init__(self, database: Database, finished: Runs) -> None:
        self._database, self._runs = database, finished

    def enqueue(self, order: Order, source: str, most_waiting: int) -> str:
        """For any worker."""
        row = _new_brief(order, source) | {"status": "queued", "is_job": True}
        with self._database.writing() as connection:
            waiting = connection.execute(sa.select(sa.func.count()).where(runs.c.status == "queued")).scalar_one()
            if waiting >= most_waiting:
                raise Busy("queue_full", f"{waiting} briefs are waiting, which is the limit. Try again in a moment.")
            insert_run(connection, row)
        return str(row["id"])

    def start(self, order: Order, source: str) -> Claim:
        """For the caller to write."""
        token, lock = self._new_token()
        row = _new_brief(order, source) | {"status": "running", "claim": token}
        claim = Claim(row["id"], token, order, source, lock)
        try:
            with self._database.writing() as connection:
                insert_run(connection, row)
        except BaseException:
            _unlock(lock)
            raise
        return claim

    def take(self, run_id: str) -> Claim | None:
        """A queued job. Null where another worker has it, or it has ended."""
        return self._claim(run_id, ["queued"], {"attempts": runs.c.attempts + 1})

    def resume(self, run_id: str) -> Claim:
        """For the caller to write."""
        self.reap()
        if claim := self._claim(run_id, [*RESUMABLE, "queued"], {"is_job": False, "error": None}):
            return claim
        raise self._refusal(run_id, "resumed")

    def requeue(self, run_id: str) -> None:
        """Resume it as a job."""
        self.reap()
        changes = {"status": "queued", "is_job": True, "attempts": 0, "error": None}
        if not self._change(run_id, RESUMABLE, changes):
            raise self._refusal(run_id, "resumed")

    def stop(self, run_id: str, how: Stop) -> None:
        """One that is running is only asked: its writer stops it."""
        self.reap()
        idle = ["queued", "interrupted", "paused", how]
        asked = {"stopping": sa.case((runs.c.stopping == "cancelled", "cancelled"), else_=how)}
        if not (self._change(run_id, idle, {"status": how}) or self._change(run_id, ["running"], asked)):
            raise self._refusal(run_id, how)

    def pulse(self, claim: Claim) -> Stop | None:
        """Keeps the claim alive, and tells what has been asked of the run."""
        if time.monotonic() - claim.beat > BEAT_SECONDS:
            with self._database.writing() as connection:
                _touch(connection, claim)
        with self._database.reading() as connection:
            row = connection.execute(sa.select(runs.c.stopping).where(*_held_by(claim))).first()
        if row is None:
            raise _lost(claim)
        stopping: Stop | None = row.stopping
        return stopping

    def checkpoint(self, claim: Claim, section: str, part: BaseModel, done: bool, shown: Report | None = None) -> None:
        """The charts of `shown` count as the run's from now on."""
        row = {"run_id": claim.run_id, "section": section, "done": done, "body": packed(part)}
        with self._database.writing() as connection:
            number = _touch(connection, claim)
            if shown:
                self._runs.index_charts(connection, number, shown)
            connection.execute(self._database.upsert(checkpoints, "done", "body"), row)

    def checkpoints(self, run_id: str, kind: type[Model], only: Iterable[str] | None = None) -> dict[str, Model]:
        query = sa.select(checkpoints.c.section, checkpoints.c.body).where(checkpoints.c.run_id == run_id)
        if only is not None:
            query = query.where(checkpoints.c.section.in_(list(only)))
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        return {row.section: unpacked(kind, row.body) for row in rows}

    def publish(self, claim: Claim, report: Report, inputs: Inputs) -> None:
        """The report appears, the run ends and its checkpoints go, in one transaction."""
        stored = self._runs.report_row(report, inputs)
        with self._database.writing() as connection:
            self._runs.put_report(connection, stored)
            self._runs.index_charts(connection, _touch(connection, claim, outcome_of(report) | _UNCLAIMED), report)
            connection.execute(checkpoints.delete().where(checkpoints.c.run_id == claim.run_id))
        _unlock(claim.lock)

    def release(self, claim: Claim, status: RunStatus | None, error: Problem | None = None) -> None:
        """With no status, as if its writer had died. Where the store fails, `reap` comes to the same end later."""
        changes = {"status": status or _after_a_death(), "error": error and error.model_dump_json()}
        try:
            with suppress(ClaimLost), self._database.writing() as connection:
                _touch(connection, claim, changes | _UNCLAIMED)
        except StoreError:
            if claim.lock:
                claim.lock.release(force=True)
        else:
            _unlock(claim.lock)

    def reap(self) -> None:
        """Frees the runs of dead writers. A job goes back in the queue; any other run waits to be resumed."""
        with self._database.reading() as connection:
            running = connection.execute(
                sa.select(runs.c.claim, runs.c.touched).where(runs.c.status == "running")
            ).all()
        for token, touched in running:
            if time.time() - touched > LEASE_SECONDS or self._is_abandoned(token):
                with suppress(StoreError), self._database.writing() as connection:  # reading goes on, on a full disk
                    theirs = runs.update().where(runs.c.claim == token, runs.c.touched == touched)
                    spent = theirs.where(runs.c.is_job, runs.c.attempts >= MOST_ATTEMPTS)
                    connection.execute(spent.values(status="failed", error=_GAVE_UP.model_dump_json(), **_UNCLAIMED))
                    connection.execute(theirs.values(status=_after_a_death(), touched=0, **_UNCLAIMED))
                    self._lock_path(token).unlink(missing_ok=True)

    def waiting(self, source: str | None = None, quiet_for: float = 0) -> list[str]:
        """Queued jobs, oldest first. With `quiet_for`, those untouched for so long; they count as touched again."""
        chosen = [runs.c.status == "queued", runs.c.touched <= time.time() - quiet_for]
        chosen += [] if source is None else [runs.c.source == source]
        with self._database.reading() as connection:
            found = list(connection.execute(sa.select(runs.c.id).where(*chosen).order_by(runs.c.number)).scalars())
        if found and quiet_for:
            with self._database.writing() as connection:
                connection.execute(runs.update().where(*chosen, runs.c.id.in_(found)).values(touched=time.time()))
        return found

    def _claim(self, run_id: str, statuses: list[RunStatus], changes: dict[str, Any]) -> Claim | None:
        token, lock = self._new_token()
        row = None
        try:
            row = self._change(run_id, statuses, changes | {"status": "running", "claim": token, "stopping": None})
        finally:
            if row is None:
                _unlock(lock)
        if row is None:
            return None
        may_retry = row.is_job and row.attempts < MOST_ATTEMPTS
        return Claim(run_id, token, unpacked(Order, row.brief_order), row.source, lock, row.is_job, may_retry)

    def _change(self, run_id: str, statuses: Iterable[str], changes: dict[str, Any]) -> sa.Row[Any] | None:
        update = runs.update().where(runs.c.id == run_id, runs.c.status.in_(list(statuses)))
        with self._database.writing() as connection:
            changing = update.values(changes | {"touched": time.time()})
            return connection.execute(changing.returning(runs)).first()

    def _refusal(self, run_id: str, verb: str) -> Conflict:
        run = self._runs.get(run_id)
        status = run.status
        if run.stopping:
            return Conflict("wrong_status", f"Run {run_id[:8]} is still being {run.stopping}. Try again in a moment.")
        remedy = (
            "It needs nothing." if status in ACTIVE else "Resume it." if status in RESUMABLE else "Read its report."
        )
        return Conflict("wrong_status", f"Run {run_id[:8]} cannot be {verb}: its status is {status}. {remedy}")

    def _lock_path(self, token: str) -> Path:
        return self._database.home / "claims" / f"{token}.lock"

    def _new_token(self) -> tuple[str, BaseFileLock | None]:
        """The system drops a dead process's lock, which tells others on this machine at once. The lease is slower."""
        token = uuid.uuid4().hex
        lock = FileLock(self._lock_path(token), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except OSError:
            return token, None
        return token, lock

    def _is_abandoned(self, token: str) -> bool:
        if not self._lock_path(token).exists():
            return False
        try:
            with FileLock(self._lock_path(token), blocking=False):
                return True
        except OSError:  # filelock's Timeout is one
            return False


def _new_brief(order: Order, source: str) -> dict[str, Any]:
    row = new_row(new_run_id(), "brief", order.request, source)
    return row | {"provider": order.provider, "brief_order": packed(order)}


def _after_a_death() -> sa.ColumnElement[str]:
    return sa.func.coalesce(runs.c.stopping, sa.case((runs.c.is_job, "queued"), else_="interrupted"))


def _held_by(claim: Claim) -> list[sa.ColumnElement[bool]]:
    return [runs.c.id == claim.run_id, runs.c.claim == claim.token]


def _touch(connection: sa.Connection, claim: Claim, changes: dict[str, Any] | None = None) -> int:
    """Gives the run's number. It raises, which undoes the transaction, where the claim has been lost."""
    update = runs.update().where(*_held_by(claim)).values((changes or {}) | {"touched": time.time()})
    if (number := connection.execute(update.returning(runs.c.number)).scalar()) is None:
        raise _lost(claim)
    claim.beat = time.monotonic()
    return int(number)


def _lost(claim: Claim) -> ClaimLost:
    return ClaimLost(
        "run_taken", f"Run {claim.run_id[:8]} was deleted, or taken over by another process. `tieout runs` tells which."
    )


def _unlock(lock: BaseFileLock | None) -> None:
    if lock:
        lock.release(force=True)
        with suppress(OSError):
            Path(lock.lock_file).unlink()
