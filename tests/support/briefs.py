"""Ways to write a brief, and to look into the store."""

import asyncio
from contextlib import closing

from tieout.domain.report import Text
from tieout.llm.providers import Choice
from tieout.research import background
from tieout.research.briefs.orders import BriefAsk
from tieout.research.researcher import Researcher
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.store.store import Store

SHORT = ["summary", "valuation", "news"]


def brief(symbol="ZORV", data=SAMPLE_FOLDER, provider=None, observer=None, **options):
    ask = BriefAsk(symbol, choice=Choice(provider), **options)
    return background.submit(Settings.load(data), lambda researcher: researcher.brief(ask, observer)).result()


def with_researcher(work, data=SAMPLE_FOLDER):
    async def run():
        async with Researcher(Settings.load(data)) as researcher:
            return await work(researcher)

    return asyncio.run(run())


def resumed(run_id, data=SAMPLE_FOLDER):
    async def resume(researcher):
        return await researcher.write(await researcher.stored(lambda store: store.work.resume(run_id)))

    return background.submit(Settings.load(data), resume).result()


def open_store():
    return closing(Store(Settings.load()))


def words_of(report, section):
    (found,) = [each for each in report.sections if each.id == section]
    return " ".join(block.text for block in found.blocks if isinstance(block, Text))


def is_whole(report):
    """It passed with nothing taken out of it."""
    return report.success and report.check.passed and not any("did not tie out" in each for each in report.warnings)
