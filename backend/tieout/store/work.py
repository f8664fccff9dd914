"""Briefs in progress: who is writing each, its checkpoints, and the step that publishes it.

Every write names the writer's claim. So a writer that was presumed dead can store nothing more, and a job that is
delivered twice is published once.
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
HEARTBEAT_SECONDS = 5
MOST_ATTEMPTS = 5
_GAVE_UP = Problem(
    code="gave_up", message=f"The brief was cut off {MOST_ATTEMPTS} times. Look at the workers' logs, then resume it."
)
_UNCLAIMED = {"claim": None, "stopping": None}
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class Claim:
    """One writer's exclusive right to a run."""

    run_id: str
    token: str
    order: Order
    source: str
    lock: BaseFileLock | None
    is_job: bool = False
    may_retry: bool = False
    last_heartbeat: float = 0.0


class Work:
    def __init__(self, database: Database, finished: Runs) -> None:
        self._database, self._runs = database, finished

    def enqueue(self, order: Order, source: str, most_waiting: int) -> str:
        """Stores a brief as a job for any worker, and returns its id."""
        row = _new_brief(order, source) | {"status": "queued", "is_job": True}
        with self._database.writing() as connection:
            waiting = connection.execute(sa.select(sa.func.count()).where(runs.c.status == "queued")).scalar_one()
            if waiting >= most_waiting:
                raise Busy("queue_full", f"{waiting} briefs are waiting, which is the limit. Try again in a moment.")
            insert_run(connection, row)
        return str(row["id"])

    def start(self, order: Order, source: str) -> Claim:
        """Stores a brief that the caller will write itself, already claimed."""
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
        """Claims a queued job. None if another worker has it, or it has ended."""
        return self._claim(run_id, ["queued"], {"attempts": runs.c.attempts + 1})

    def resume(self, run_id: str) -> Claim:
        """Claims a stopped brief, for the caller to finish itself."""
        self.reap()
        if claim := self._claim(run_id, [*RESUMABLE, "queued"], {"is_job": False, "error": None}):
            return claim
        raise self._wrong_status(run_id, "resumed")

    def requeue(self, run_id: str) -> None:
        """Puts a stopped brief back in the queue."""
        self.reap()
        changes = {"status": "queued", "is_job": True, "attempts": 0, "error": None}
        if not self._update_if_status(run_id, RESUMABLE, changes):
            raise self._wrong_status(run_id, "resumed")

    def stop(self, run_id: str, how: Stop) -> None:
        """Pauses or cancels a brief. A running one is only flagged, and its writer stops it."""
        self.reap()
        idle = ["queued", "interrupted", "paused", how]
        stop_request = {"stopping": sa.case((runs.c.stopping == "cancelled", "cancelled"), else_=how)}
        if not (
            self._update_if_status(run_id, idle, {"status": how})
            or self._update_if_status(run_id, ["running"], stop_request)
        ):
            raise self._wrong_status(run_id, how)

    def heartbeat(self, claim: Claim) -> Stop | None:
        """Renews the claim's lease, and returns any request to pause or cancel."""
        if time.monotonic() - claim.last_heartbeat > HEARTBEAT_SECONDS:
            with self._database.writing() as connection:
                _touch(connection, claim)
        with self._database.reading() as connection:
            row = connection.execute(sa.select(runs.c.stopping).where(*_held_by(claim))).first()
        if row is None:
            raise _claim_lost(claim)
        stopping: Stop | None = row.stopping
        return stopping

    def checkpoint(self, claim: Claim, section: str, part: BaseModel, done: bool, shown: Report | None = None) -> None:
        """Stores one section. The charts of the report `shown` are indexed under the run."""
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
        """Stores the report, ends the run and deletes its checkpoints, in one transaction."""
        stored = self._runs.report_row(report, inputs)
        with self._database.writing() as connection:
            self._runs.put_report(connection, stored)
            self._runs.index_charts(connection, _touch(connection, claim, outcome_of(report) | _UNCLAIMED), report)
            connection.execute(checkpoints.delete().where(checkpoints.c.run_id == claim.run_id))
        _unlock(claim.lock)

    def release(self, claim: Claim, status: RunStatus | None, error: Problem | None = None) -> None:
        """Gives up the claim. With no status, the run is treated as if its writer had crashed.

        If the store fails now, `reap` frees the run later.
        """
        changes = {"status": status or _status_after_a_crash(), "error": error and error.model_dump_json()}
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
                    update_stale_run = runs.update().where(runs.c.claim == token, runs.c.touched == touched)
                    out_of_attempts = update_stale_run.where(runs.c.is_job, runs.c.attempts >= MOST_ATTEMPTS)
                    connection.execute(
                        out_of_attempts.values(status="failed", error=_GAVE_UP.model_dump_json(), **_UNCLAIMED)
                    )
                    connection.execute(update_stale_run.values(status=_status_after_a_crash(), touched=0, **_UNCLAIMED))
                    self._lock_path(token).unlink(missing_ok=True)

    def waiting(self, source: str | None = None, idle_seconds: float = 0) -> list[str]:
        """Queued jobs, oldest first. With `idle_seconds`, only those idle that long, whose idle time is then reset."""
        chosen = [runs.c.status == "queued", runs.c.touched <= time.time() - idle_seconds]
        if source is not None:
            chosen.append(runs.c.source == source)
        with self._database.reading() as connection:
            found = list(connection.execute(sa.select(runs.c.id).where(*chosen).order_by(runs.c.number)).scalars())
        if found and idle_seconds:
            with self._database.writing() as connection:
                connection.execute(runs.update().where(*chosen, runs.c.id.in_(found)).values(touched=time.time()))
        return found

    def _claim(self, run_id: str, statuses: list[RunStatus], changes: dict[str, Any]) -> Claim | None:
        token, lock = self._new_token()
        row = None
        try:
            row = self._update_if_status(
                run_id, statuses, changes | {"status": "running", "claim": token, "stopping": None}
            )
        finally:
            if row is None:
                _unlock(lock)
        if row is None:
            return None
        may_retry = row.is_job and row.attempts < MOST_ATTEMPTS
        return Claim(run_id, token, unpacked(Order, row.brief_order), row.source, lock, row.is_job, may_retry)

    def _update_if_status(self, run_id: str, statuses: Iterable[str], changes: dict[str, Any]) -> sa.Row[Any] | None:
        update = runs.update().where(runs.c.id == run_id, runs.c.status.in_(list(statuses)))
        with self._database.writing() as connection:
            changing = update.values(changes | {"touched": time.time()})
            return connection.execute(changing.returning(runs)).first()

    def _wrong_status(self, run_id: str, verb: str) -> Conflict:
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
        """A claim's token and file lock. The system frees a dead process's lock well before its lease runs out."""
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


def _status_after_a_crash() -> sa.ColumnElement[str]:
    return sa.func.coalesce(runs.c.stopping, sa.case((runs.c.is_job, "queued"), else_="interrupted"))


def _held_by(claim: Claim) -> list[sa.ColumnElement[bool]]:
    return [runs.c.id == claim.run_id, runs.c.claim == claim.token]


def _touch(connection: sa.Connection, claim: Claim, changes: dict[str, Any] | None = None) -> int:
    """Renews the lease and returns the run's number. Raises ClaimLost, which undoes the transaction."""
    update = runs.update().where(*_held_by(claim)).values((changes or {}) | {"touched": time.time()})
    if (number := connection.execute(update.returning(runs.c.number)).scalar()) is None:
        raise _claim_lost(claim)
    claim.last_heartbeat = time.monotonic()
    return int(number)


def _claim_lost(claim: Claim) -> ClaimLost:
    return ClaimLost(
        "run_taken", f"Run {claim.run_id[:8]} was deleted, or taken over by another process. `tieout runs` tells which."
    )


def _unlock(lock: BaseFileLock | None) -> None:
    if lock:
        lock.release(force=True)
        with suppress(OSError):
            Path(lock.lock_file).unlink()
