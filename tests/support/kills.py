"""Kills a brief with SIGKILL at each point given (in thousandths of its work on the store), and resumes it.

The victims are forks of this process, which has replayed the tools' replies once, so that they are quick.
"""

import asyncio
import itertools
import json
import os
import signal
import sys
from contextlib import suppress

import sqlalchemy as sa

from tieout.domain.errors import Conflict
from tieout.research.briefs.observer import Observer
from tieout.research.briefs.orders import BriefAsk
from tieout.research.researcher import Researcher
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.store.store import Store

ASK = BriefAsk("ZORV", only=["summary", "price", "peers", "news", "bull", "coverage"])
SETTINGS = Settings.load(SAMPLE_FOLDER)
replies, moments, victim = {}, itertools.count(), {"at": None}


def moment(*_):
    if next(moments) == victim["at"]:
        os.kill(os.getpid(), signal.SIGKILL)


class Replayed(Researcher):
    def __init__(self):
        super().__init__(SETTINGS)
        call, read = self.client.call, self.client.read

        async def replay_call(name, arguments, kind, trace):
            if (key := json.dumps([name, arguments])) not in replies:
                replies[key] = await call(name, arguments, kind, trace)
            return replies[key]

        async def replay_read(uri):
            return replies.get(uri) or replies.setdefault(uri, await read(uri))

        self.client.call, self.client.read = replay_call, replay_read


def run(work):
    async def within():
        async with Replayed() as researcher:
            return await work(researcher)

    return asyncio.run(within())


class Announcer(Observer):
    def __init__(self, pipe):
        self._pipe = pipe

    def began(self, run_id, sections):
        os.write(self._pipe, run_id.encode())


def kill_at(point):
    global moments
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        moments, victim["at"] = itertools.count(), point
        run(lambda researcher: researcher.brief(ASK, Announcer(writing)))
        os.kill(os.getpid(), signal.SIGKILL)  # its work took fewer moments this time
    os.close(writing)
    status = os.waitpid(pid, 0)[1]
    with os.fdopen(reading) as pipe:
        return os.WTERMSIG(status), pipe.read()


def aftermath(known):
    store, found = Store(SETTINGS), {"status": None, "has_report": False, "sections": 0, "hash": None}
    for listed in [each for each in store.history(1) if each.id not in known]:
        known.add(listed.id)
        left = store.runs.get(listed.id)
        found |= {"status": left.status, "sections": sum(each.done for each in left.sections)}
        with suppress(Conflict):
            found["has_report"] = store.runs.report(left.id).digest() == left.content_hash
        if left.status != "done":
            run(lambda researcher, run_id=left.id: researcher.write(store.work.resume(run_id)))
        found["hash"] = store.runs.report(left.id).digest()
    store.close()
    return found


if __name__ == "__main__":
    first = run(lambda researcher: researcher.brief(ASK))
    for event in ("before_cursor_execute", "after_cursor_execute", "commit"):
        sa.event.listen(sa.Engine, event, moment)
    seen = {first.request_id, run(lambda researcher: researcher.brief(ASK)).request_id}
    total, kills = next(moments), []
    for thousandths in map(int, sys.argv[1:]):
        sent, announced = kill_at(total * thousandths // 1_000)
        kills.append({"signal": sent, "was_announced": bool(announced)} | aftermath(seen))
    print(json.dumps({"hash": first.content_hash, "moments": total, "kills": kills}))
