"""Celery on Redis. A message holds a run's id and nothing else."""

import logging
import ssl
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tieout.domain.errors import InvalidRequest, NotFound, StoreError, TieoutError
from tieout.domain.facts import Problem
from tieout.domain.limits import MAX_WAITING_BRIEFS
from tieout.settings import Settings

try:
    from celery import Celery
    from celery.exceptions import Reject
except ImportError:
    raise InvalidRequest(
        "missing_extra", 'TIEOUT_REDIS_URL needs the extra "team". In the clone, run: pip install ".[team]"'
    ) from None

if TYPE_CHECKING:
    from tieout.store.store import Store

QUEUE, TASK = "tieout", "tieout.brief"
RESEND_SECONDS = 20  # a job that has waited so long is announced again, in case its message was lost
SWEEP_SECONDS = 2
LAST_SWEEP_SECONDS = 5  # a store that is down must not hold up a stop
log = logging.getLogger("tieout")


class Queue:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._app = Celery("tieout", set_as_current=False)
        self._app.conf.update(
            # Each by name, since another project's CELERY_BROKER_URL would be preferred to `broker_url`.
            broker_read_url=settings.redis_url,
            broker_write_url=settings.redis_url,
            # Left alone, kombu accepts any certificate.
            broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if _uses_tls(settings) else None,
            task_default_queue=QUEUE,
            task_acks_late=True,
            task_reject_on_worker_lost=True,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
        )
        try:
            self._app.connection_for_write()  # which reads the URL, and does not connect
        except (ValueError, TypeError):
            raise InvalidRequest(
                "bad_setting", "TIEOUT_REDIS_URL cannot be read. Write it as redis://:PASSWORD@HOST:6379/0."
            ) from None
        self._sender = ThreadPoolExecutor(1, thread_name_prefix="queue")
        self._down_until = 0.0

    def send(self, run_id: str) -> None:
        """Queues the job without waiting. If that fails the job is still stored, and the next sweep resends it."""
        self._sender.submit(self._send, run_id)

    def sweep(self, store: "Store") -> None:
        """Requeues the jobs of dead workers, and resends those that have waited too long."""
        store.work.reap()
        for run_id in store.work.waiting(idle_seconds=RESEND_SECONDS):
            self._sender.submit(self._send, run_id, again=True)

    def close(self) -> None:
        self._sender.shutdown()
        self._app.close()

    def work(self, store: "Store", on_ready: Callable[[], None]) -> int:
        """Runs a worker until `stop`, finishes the briefs in progress, and returns the exit status."""

        def brief(run_id: str) -> None:
            # Celery acknowledges the message when this returns, and by then the store holds the outcome.
            try:
                self._write(store, run_id)
                store.work.reap()  # its own claim too, if the store was down when that was to be given up
                if store.runs.get(run_id).status != "queued":
                    return
            except NotFound:
                return
            except StoreError as error:
                log.warning(error.message)
            time.sleep(1)
            raise Reject(requeue=True)

        self._app.task(name=TASK, shared=False)(brief)
        self._app.set_default()  # the pool's threads look for the task there
        stopped = threading.Event()
        sweeper = threading.Thread(target=self._keep_sweeping, args=(store, stopped), daemon=True)
        sweeper.start()
        options: dict[str, Any] = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        # Not Celery's own program, whose handlers of signals cannot end a pool of threads.
        worker = self._app.WorkController(
            pool="threads", concurrency=self._settings.jobs, ready_callback=lambda _: on_ready(), **options
        )
        worker.start()
        # A sweep during the exit would use a store that is closed, and a sender that takes no more work.
        stopped.set()
        sweeper.join(LAST_SWEEP_SECONDS)
        return int(worker.exitcode or 0)

    @staticmethod
    def stop() -> None:
        """Asks the worker to stop. Safe to call from a signal handler."""
        from celery.worker import state

        # The flag that Celery's own signal handlers set, whose value is the exit status. It has no public setter.
        state.should_stop = 0

    def _write(self, store: "Store", run_id: str) -> None:
        from tieout.jobs.runner import log_outcome
        from tieout.research import background

        if not (claim := store.work.take(run_id)):
            return
        try:
            settings = self._settings.with_source(claim.source)
        except InvalidRequest as error:
            store.work.release(claim, "failed", Problem(code=error.code, message=error.message))
        else:
            background.submit(settings, lambda researcher: log_outcome(run_id, researcher.write(claim))).result()

    def _keep_sweeping(self, store: "Store", stopped: threading.Event) -> None:
        while not stopped.is_set():
            with suppress(TieoutError):
                self.sweep(store)
            stopped.wait(SWEEP_SECONDS)

    def _send(self, run_id: str, again: bool = False) -> None:
        if time.monotonic() < self._down_until:
            return
        try:
            with self._app.pool.acquire(block=True) as connection:
                # While no worker runs, the repeats would fill Redis.
                if not again or connection.default_channel.queue_declare(QUEUE).message_count < MAX_WAITING_BRIEFS:
                    self._app.send_task(TASK, [run_id], ignore_result=True, connection=connection)
        except Exception as error:  # kombu and redis raise several kinds
            self._down_until = time.monotonic() + SWEEP_SECONDS
            log.warning("Redis cannot be reached (%s). Jobs wait in the store.", type(error).__name__)


def _uses_tls(settings: Settings) -> bool:
    return (settings.redis_url or "").startswith("rediss:")
