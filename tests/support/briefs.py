"""Ways to write a brief, and to look into the store."""

import asyncio
from contextlib import closing

from tieout.domain.report import Text
from tieout.llm.providers import Choice
from tieout.pipeline import background
from tieout.pipeline.briefs.orders import BriefAsk
from tieout.pipeline.engine import Engine
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.store.store import Store

SHORT = ["summary", "valuation", "news"]


def brief(symbol="ZORV", data=SAMPLE_FOLDER, provider=None, observer=None, **options):
    ask = BriefAsk(symbol, choice=Choice(provider), **options)
    return background.submit(Settings.load(data), lambda engine: engine.brief(ask, observer)).result()


def with_engine(work, data=SAMPLE_FOLDER):
    async def run():
        async with Engine(Settings.load(data)) as engine:
            return await work(engine)

    return asyncio.run(run())


def resumed(run_id, data=SAMPLE_FOLDER):
    async def resume(engine):
        return await engine.write(await engine.keeper(lambda store: store.work.resume(run_id)))

    return background.submit(Settings.load(data), resume).result()


def open_store():
    return closing(Store(Settings.load()))


def words_of(report, section):
    (found,) = [each for each in report.sections if each.id == section]
    return " ".join(block.text for block in found.blocks if isinstance(block, Text))


def is_whole(report):
    """It passed with nothing taken out of it."""
    return report.success and report.check.passed and not any("did not tie out" in each for each in report.warnings)
