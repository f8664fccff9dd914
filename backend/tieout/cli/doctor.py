"""The command doctor: tries each part for real, and says what is wrong and how to mend it."""

import asyncio
import importlib
import json
import tempfile
from argparse import Namespace
from collections.abc import Awaitable
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from tieout import contact
from tieout.cli import terminal
from tieout.domain.errors import TieoutError
from tieout.domain.replies import Reply
from tieout.english.reader import NOTHING_HELD
from tieout.llm import providers
from tieout.llm.providers import ProviderInfo
from tieout.planner.planner import Planner
from tieout.research.researcher import Ask, Researcher
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.store.store import Store
from tieout.store.tables import runs
from tieout.trace import Trace

Status = Literal["ok", "failed", "skipped"]
PROBE_SYMBOL = "AAPL"
REDIS_SECONDS = 3


@dataclass(frozen=True)
class Finding:
    name: str
    status: Status
    detail: str


def doctor(arguments: Namespace) -> int:
    findings = asyncio.run(_run_checks(arguments))
    if arguments.json:
        print(json.dumps({"checks": [asdict(finding) for finding in findings]}, indent=2))
    else:
        out = terminal.console()
        for finding in findings:
            colour = {"ok": "green", "failed": "red", "skipped": "dim"}[finding.status]
            terminal.say(out, f"{finding.name}: {finding.detail}", colour, f"{finding.status:<8}")
    return 1 if any(finding.status == "failed" for finding in findings) else 0


async def _run_checks(arguments: Namespace) -> list[Finding]:
    try:
        settings = Settings.load(arguments.data).replace(provider=arguments.provider)
        known = providers.describe(settings)
    except TieoutError as error:
        return [Finding("Settings", "failed", error.message)]
    findings = [
        _check_writable("Cache folder", settings.home, "TIEOUT_HOME"),
        _check_writable("Output folder", settings.output, "TIEOUT_OUTPUT"),
        *await asyncio.gather(_as_finding("Store", asyncio.to_thread(_check_store, settings)), _check_queue(settings)),
    ]
    # In an empty home and without Redis, so that no cached reply can hide a dead source, and no probe is kept.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        isolated = settings.replace(home=Path(scratch), output=Path(scratch), redis_url=None, database_url=None)
        isolated = isolated.replace(sec_contact=contact.current(settings))
        source = (
            _as_finding("Data folder", _check_data_folder(isolated))
            if settings.data
            else _as_finding("Yahoo Finance", _check_yahoo(isolated))
        )
        findings += await asyncio.gather(
            _as_finding("Tool server, charts and checker", _check_sample(isolated)), source, _check_sec(isolated)
        )
    if settings.data:
        findings.append(Finding("Yahoo Finance", "skipped", "a data folder replaces it."))
    findings += await asyncio.gather(*(_check_provider(info, settings) for info in known))
    return findings


async def _as_finding(name: str, attempt: Awaitable[str]) -> Finding:
    try:
        return Finding(name, "ok", await attempt)
    except TieoutError as error:
        return Finding(name, "failed", error.message)


def _check_writable(name: str, folder: Path, variable: str) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"probe")
    except OSError as error:
        return Finding(
            name, "failed", f"{folder} cannot be written ({error.strerror}). Set {variable} to a writable folder."
        )
    return Finding(name, "ok", f"{folder} is writable.")


def _check_store(settings: Settings) -> str:
    with closing(Store(settings)) as store:
        with store.database.writing() as connection:
            connection.execute(runs.delete().where(runs.c.id == ""))  # changes nothing, and needs the right to
        waiting = len(store.work.waiting())
    detail = f"{store.database.place} can be read and written."
    if waiting:
        detail += f" Jobs waiting for `tieout {'worker' if settings.redis_url else 'serve'}`: {waiting}."
    return detail


async def _check_queue(settings: Settings) -> Finding:
    if not settings.redis_url:
        return Finding("Redis", "skipped", "only a team needs it (TIEOUT_REDIS_URL).")
    return await _as_finding("Redis", asyncio.to_thread(_check_redis, settings.redis_url, bool(settings.database_url)))


def _check_redis(url: str, has_a_shared_store: bool) -> str:
    importlib.import_module("tieout.jobs.queue")  # which says so where the extra is missing
    from redis import Redis, exceptions

    # No error's own text is shown, since it may hold a part of the address.
    remedies: dict[type[Exception], str] = {
        exceptions.AuthenticationError: "It refused the password. Mend that in TIEOUT_REDIS_URL.",
        exceptions.OutOfMemoryError: "It is full. Raise its maxmemory, or set maxmemory-policy to volatile-lru.",
        exceptions.ResponseError: "It refused a write. Name a primary, one of its databases, and a user who may write.",
        ValueError: "TIEOUT_REDIS_URL cannot be read. Write it as redis://:PASSWORD@HOST:6379/0.",
        Exception: "It cannot be reached. Start it, or mend TIEOUT_REDIS_URL. Until then jobs wait in the store.",
    }
    try:
        with Redis.from_url(url, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS) as redis:
            redis.set("tieout:doctor", "probe", ex=1)
    except (exceptions.RedisError, OSError, ValueError) as error:
        raise TieoutError("redis", next(text for kind, text in remedies.items() if isinstance(error, kind))) from None
    detail = "it can be reached and written."
    if not has_a_shared_store:
        detail += " Without TIEOUT_DATABASE_URL, only workers with this TIEOUT_HOME can take its jobs."
    return detail


async def _check_sample(settings: Settings) -> str:
    async with Researcher(settings.replace(data=SAMPLE_FOLDER)) as researcher:
        report = await researcher.ask(Ask("Chart Apple and Microsoft in 2012", provider="mock"))
        if not (report.check.passed and report.chart_path):
            cause = report.errors[0].message if report.errors else f"Its check was {report.check.status}."
            raise TieoutError("broken", f"A question on the sample failed. {cause} Install Tieout again.")
        return (
            f"{len(await researcher.client.tools())} tools; a question on the sample was answered, drawn and checked."
        )


async def _quotes(researcher: Researcher, symbols: list[str]) -> Reply:
    arguments = {"symbols": symbols, "as_of": str(date.today()), "detail": "full"}
    return (await researcher.client.call("get_quote", arguments, Reply, Trace())).reply


async def _check_yahoo(settings: Settings) -> str:
    async with Researcher(settings) as researcher:
        reply = await _quotes(researcher, [PROBE_SYMBOL])
    if reply.errors:
        raise TieoutError(reply.errors[0].code, reply.errors[0].message)
    return f"it answered, with {PROBE_SYMBOL}'s prices up to {reply.listings[0].last}."


async def _check_sec(settings: Settings) -> Finding:
    async def newest_filing() -> str:
        async with Researcher(settings) as researcher:
            arguments = {"symbols": [PROBE_SYMBOL], "limit": 1, "as_of": str(date.today()), "detail": "full"}
            reply = (await researcher.client.call("get_filings", arguments, Reply, Trace())).reply
        if reply.errors:
            raise TieoutError(reply.errors[0].code, reply.errors[0].message)
        return f"it answered, with the filings of {PROBE_SYMBOL}."

    if settings.data:
        return Finding("SEC EDGAR", "skipped", "a data folder replaces it.")
    if not settings.sec_contact:
        needs = "filings need your name and e-mail address: give them to `tieout contact`, or in TIEOUT_SEC_CONTACT."
        return Finding("SEC EDGAR", "skipped", needs)
    return await _as_finding("SEC EDGAR", newest_filing())


async def _check_data_folder(settings: Settings) -> str:
    async with Researcher(settings) as researcher:
        symbols = [listing.symbol for listing in (await researcher.source())[0].listings]
        replies = [await _quotes(researcher, symbols[start : start + 25]) for start in range(0, len(symbols), 25)]
    if not symbols:
        raise TieoutError("no_data", f"{settings.data} holds no price files. Save each symbol as prices/SYMBOL.csv.")
    if errors := [problem.message for reply in replies for problem in reply.errors]:
        raise TieoutError("bad_file", f"{len(errors)} of {len(symbols)} files cannot be used. {' '.join(errors[:10])}")
    last = max(listing.last for reply in replies for listing in reply.listings if listing.last)
    return f"all {len(symbols)} price files read; the latest ends on {last}."


async def _check_provider(info: ProviderInfo, settings: Settings) -> Finding:
    """Sends one short question to a provider that is set up."""
    name = f"Provider {info.name}{' (the default)' if info.default else ''}"
    if not info.ready:
        return Finding(name, "failed" if info.default else "skipped", info.needs or "")
    planner, trace = Planner(settings.replace(critic=False)), Trace()
    try:
        planned = await planner.plan("How did Apple do in 2024?", date.today(), NOTHING_HELD, info.name, None, trace)
    except TieoutError as error:
        return Finding(name, "failed", error.message)
    finally:
        await planner.close()
    if planned.fell_back:
        prefix = f"TIEOUT_{info.name.upper()}"
        causes = [step.detail for step in trace.steps if step.kind == "model" and step.detail]
        cause = f"The model gave no plan: {causes[-1].rstrip('.')}." if causes else "The model gave no plan."
        return Finding(name, "failed", f"{cause} Check the connection, {prefix}_MODEL and {prefix}_URL.")
    return Finding(name, "ok", f"{info.model or 'the built-in rules'} planned a question.")
