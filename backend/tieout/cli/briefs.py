"""The commands brief and worker."""

import os
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from tieout.cli import common, startup
from tieout.domain.errors import Busy, InvalidRequest, NotFound, StoreError, TieoutError
from tieout.domain.limits import MAX_OUTLINE_BYTES, MAX_WAITING_BRIEFS
from tieout.settings import Settings

if TYPE_CHECKING:
    from tieout.domain.report import Report
    from tieout.domain.runs import Order
    from tieout.jobs.runner import Jobs
    from tieout.research.briefs.orders import BriefAsk
    from tieout.research.researcher import Researcher

POLL_SECONDS = 0.1
HINT_SECONDS = 10
STORE_PATIENCE_SECONDS = 60


def brief(arguments: Namespace) -> int:
    if arguments.print_sections:
        from tieout.research.briefs.outline import BUILT_IN

        print(BUILT_IN.read_text(encoding="utf-8"), end="")
        return 0
    symbols = list(
        dict.fromkeys(filter(None, (each.strip() for word in arguments.symbols for each in word.split(","))))
    )
    if not 0 < len(symbols) <= MAX_WAITING_BRIEFS:
        raise InvalidRequest("bad_symbol", f"Name from 1 to {MAX_WAITING_BRIEFS} symbols, as in: tieout brief AAPL")
    settings = common.settings_of(arguments)
    if len(symbols) > 1:
        return _write_several(symbols, arguments, settings)

    async def write(researcher: "Researcher") -> "Report":
        from tieout.cli.progress import Progress

        with Progress() as progress:
            return await researcher.brief(_brief_requests(symbols, arguments)[0], progress)

    return common.show(common.researched(arguments, settings, write), arguments)


def worker(arguments: Namespace) -> int:
    settings = Settings.load()
    if not settings.redis_url:
        raise InvalidRequest(
            "bad_setting", "A worker needs TIEOUT_REDIS_URL. Without it, `tieout serve` runs its own jobs."
        )
    from tieout import logs
    from tieout.jobs.queue import Queue
    from tieout.research import background

    logs.start(settings)
    startup.resume_collector()
    queue = Queue(settings)

    def finish_up(*_: object) -> None:
        queue.stop()
        _on_stop_signals(lambda number, _: os._exit(128 + number))  # the store frees what it had in hand
        os.write(sys.stderr.fileno(), b"Finishing the briefs in hand. Ctrl-C again leaves them to other workers.\n")

    def announce() -> None:
        print(f"Tieout's worker is ready for {settings.jobs} briefs at once. Ctrl-C stops it.", file=sys.stderr)

    with common.open_store() as store:
        try:
            store.database.prepare()
        except StoreError as error:
            if error.code != "store_unavailable":
                raise
            print(f"tieout: {error} The worker will keep trying.", file=sys.stderr)
        background.submit(settings, lambda researcher: researcher.client.tools()).result()
        _on_stop_signals(finish_up)
        return queue.work(store, announce)


def _on_stop_signals(handler: Callable[[int, object], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _brief_requests(symbols: list[str], arguments: Namespace) -> list["BriefAsk"]:
    from tieout.llm.providers import Choice
    from tieout.research.briefs import outline
    from tieout.research.briefs.orders import BriefAsk

    own = None
    if arguments.sections is not None:
        own = outline.parse(common.text_of(arguments.sections, MAX_OUTLINE_BYTES), arguments.sections)
    without: dict[str, list[str]] = {}
    for section, _, tool in (each.rpartition(":") for each in arguments.without):
        without.setdefault(section or outline.EVERY_SECTION, []).append(tool)
    only = None if arguments.only is None else arguments.only.replace(",", " ").split()
    return [BriefAsk(each, common.as_of(arguments), Choice(arguments.provider), own, only, without) for each in symbols]


def _write_several(symbols: list[str], arguments: Namespace, settings: Settings) -> int:
    """Writes several briefs. One that fails does not stop the others."""

    async def write(researcher: "Researcher") -> list["Report | None"]:
        import asyncio

        orders = [await researcher.order(ask) for ask in _brief_requests(symbols, arguments)]
        if settings.redis_url:
            return await _write_by_workers(researcher, orders)
        return list(await asyncio.gather(*(_write_in_process(researcher, order) for order in orders)))

    startup.resume_collector()
    reports = list(filter(None, common.researched(arguments, settings, write, uses_tools=not settings.redis_url)))
    if arguments.json:
        common.print_json(reports)
    for report in () if arguments.json else reports:
        common.show(report, arguments)
        print()
    return 0 if len(reports) == len(symbols) and all(each.success and each.check.passed for each in reports) else 1


async def _write_in_process(researcher: "Researcher", order: "Order") -> "Report | None":
    try:
        report = await researcher.fulfil(order)
    except TieoutError as error:
        _print_status(order, error.message)
        return None
    _print_status(order, f"{'done' if report.success else 'no answer'} (run {report.request_id[:8]})")
    return report


async def _write_by_workers(researcher: "Researcher", orders: list["Order"]) -> list["Report | None"]:
    """Queues the briefs and waits for them. Ctrl-C ends only the wait: the jobs go on."""
    import asyncio

    from tieout.jobs.runner import Jobs

    jobs = Jobs(researcher)
    sweeper = asyncio.create_task(jobs.serve())
    try:
        ids = [await _submit_when_there_is_room(jobs, order) for order in orders]
        print(f"{len(ids)} briefs are queued. `tieout runs` lists them.", file=sys.stderr)
        return [await _wait_for_report(researcher, order, run_id) for order, run_id in zip(orders, ids, strict=True)]
    finally:
        sweeper.cancel()
        await asyncio.wait([sweeper])


async def _submit_when_there_is_room(jobs: "Jobs", order: "Order") -> str:
    """Waits out a full queue, since giving up would leave the batch half queued."""
    import asyncio

    has_warned = False
    while True:
        try:
            return await jobs.submit(order)
        except Busy:
            if not has_warned:
                _print_status(order, "the queue is full. Waiting for room.")
            has_warned = True
            await asyncio.sleep(1)


async def _wait_for_report(researcher: "Researcher", order: "Order", run_id: str) -> "Report | None":
    import asyncio

    from tieout.domain.runs import ACTIVE

    last_read, hint_at = time.monotonic(), time.monotonic() + HINT_SECONDS
    while True:
        try:
            run, last_read = await researcher.stored(lambda store: store.runs.get(run_id)), time.monotonic()
            if run.status not in ACTIVE:
                _print_status(
                    order,
                    f"{run.status.replace('_', ' ')} (run {run_id[:8]}){f'. {run.error.message}' if run.error else ''}",
                )
                return await researcher.stored(lambda store: store.runs.report(run_id)) if run.content_hash else None
            if run.status == "queued" and last_read > hint_at:
                _print_status(order, "still queued. Is a `tieout worker` running, with the same store and Redis?")
                hint_at = float("inf")
        except NotFound:
            _print_status(order, f"deleted (run {run_id[:8]})")
            return None
        except StoreError:
            if time.monotonic() - last_read > STORE_PATIENCE_SECONDS:
                raise
        await asyncio.sleep(POLL_SECONDS)


def _print_status(order: "Order", status: str) -> None:
    print(f"{order.subject.symbol}: {status}", file=sys.stderr)
