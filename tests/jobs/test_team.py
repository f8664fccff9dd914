"""Real servers and workers on one PostgreSQL and one Redis, each process with a home of its own."""

import json
import signal
import threading
import zlib
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx2
import pytest

from support.loopback import free_port
from support.models import FakeModel, plain_answer
from support.team import Api, Worker, running, until
from tieout.cli.main import main
from tieout.domain.errors import InvalidRequest
from tieout.jobs import queue
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.store import tables
from tieout.store.store import Store

KEY = "sk-typed-0123456789abcdef"
SHORT = {"sections": ["financials"], "provider": "openai"}  # one call to the model


class HeldModel(FakeModel):
    """It answers only while `gate` is set, so that a test can look at a job in mid-course."""

    def __init__(self):
        super().__init__()
        self.gate = threading.Event()
        self.drafts = [lambda brief: self.gate.wait(60) and plain_answer(brief)]


@pytest.fixture(scope="module")
def cluster(postgres, redis_server, tmp_path_factory):
    from redis import Redis

    folder, model = tmp_path_factory.mktemp("team"), HeldModel()
    settings = {
        "TIEOUT_DATABASE_URL": postgres.new_database(),
        "TIEOUT_REDIS_URL": f"{redis_server.url[:-1]}7",
        "TIEOUT_DATA": str(SAMPLE_FOLDER),
        "TIEOUT_JOBS": "1",
        "TIEOUT_OPENAI_URL": model.url,
        "OPENAI_API_KEY": "the-teams-own",
        "CELERY_BROKER_URL": f"redis://127.0.0.1:{free_port()}/0",  # another project's
    }
    own = Settings.load().replace(database_url=settings["TIEOUT_DATABASE_URL"], redis_url=settings["TIEOUT_REDIS_URL"])
    with ExitStack() as started:
        started.callback(model.stop)
        apis = [started.enter_context(Api(folder / name, settings | {"TIEOUT_MCP": "inprocess"})) for name in "ab"]
        workers = [started.enter_context(Worker(folder / name, settings)) for name in "cd"]
        for member in (*apis, *workers):
            member.ready()
        web = [started.enter_context(httpx2.Client(base_url=api.url, trust_env=False, timeout=60)) for api in apis]
        yield SimpleNamespace(
            settings=settings,
            own=own,
            model=model,
            apis=apis,
            workers=workers,
            web=web[0],
            other_web=web[1],
            redis=started.enter_context(Redis.from_url(own.redis_url)),
            store=started.enter_context(closing(Store(own))),
        )


@pytest.fixture
def team(cluster):
    for worker in cluster.workers:
        if worker.process.poll() is not None:
            worker.start().ready()
    cluster.model.briefs.clear()
    cluster.model.gate.clear()
    yield cluster
    cluster.model.gate.set()
    until(lambda: not unacknowledged(cluster) and not cluster.redis.llen(queue.QUEUE))


def submit(team, headers=None, **body):
    reply = team.web.post("/research/async", json={"ticker": "ZORV"} | body, headers=headers)
    assert reply.status_code == 202, reply.text
    return reply.json()["job_id"]


def ended(team, job):
    return until(lambda: (run := team.store.runs.get(job)).status not in ("queued", "running") and run)


def unacknowledged(team):
    return team.redis.hlen("unacked")


def times_published(member, job):
    entries = [json.loads(line) for line in member.log.splitlines() if line.startswith("{")]
    return sum(
        each["event"] == "job" and (each["request_id"], each["outcome"]) == (job, "published") for each in entries
    )


def one_job_each(team):
    """A worker takes one at a time, so both are then at work."""
    jobs = [submit(team, ticker=symbol, **SHORT) for symbol in ("ZORV", "PEMV")]
    until(lambda: len(team.model.briefs) == 2)
    return jobs


def test_a_job_is_acknowledged_only_once_its_result_is_stored(team):
    job = submit(team, **SHORT)
    until(lambda: team.model.briefs)
    assert unacknowledged(team) == 1 and team.store.runs.get(job).status == "running"
    team.model.gate.set()
    until(lambda: not unacknowledged(team))
    assert team.store.runs.report(job).check.passed


def test_a_job_that_is_delivered_again_during_and_after_its_writing_is_published_once(team):
    def deliver_again():
        with closing(queue.Queue(team.own)) as again:
            again.send(job)

    job = submit(team, **SHORT)
    until(lambda: team.model.briefs)
    deliver_again()
    until(lambda: not team.redis.llen(queue.QUEUE) and unacknowledged(team) == 1)
    team.model.gate.set()
    published = ended(team, job)
    deliver_again()
    until(lambda: not team.redis.llen(queue.QUEUE) and not unacknowledged(team))
    assert published.status == "done" and team.store.runs.get(job) == published
    assert sum(times_published(worker, job) for worker in team.workers) == len(team.model.briefs) == 1


def test_a_typed_key_reaches_its_vendor_and_not_redis_the_store_or_a_log(team, monkeypatch):
    monkeypatch.setattr(team.model, "drafts", [401])  # whose message repeats the key
    with team.redis.monitor() as monitor:
        job = submit(team, {"X-Provider-Key": KEY}, **SHORT)
        assert ended(team, job).status == "done"
        team.redis.echo("the end")
        commands = list(iter(lambda: monitor.next_command()["command"], "ECHO the end"))
    assert KEY in json.dumps(team.model.briefs[0][0])
    # A message's body is in base64, so it is not enough to look for the key.
    assert not [each for each in commands if KEY in each or each.startswith("LPUSH")]
    with team.store.database.reading() as connection:
        cells = [
            cell
            for table in tables.metadata.sorted_tables
            for row in connection.execute(table.select())
            for cell in row
        ]
    stored = " ".join(zlib.decompress(cell).decode() if isinstance(cell, bytes) else str(cell) for cell in cells)
    assert job in stored and KEY not in stored
    files = [path for member in (*team.apis, *team.workers) for path in member.folder.rglob("*") if path.is_file()]
    assert job in team.apis[0].log and not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_server_that_never_saw_a_run_serves_its_progress_report_and_chart(team):
    job = submit(team, sections=["price", "financials"], provider="openai")
    events = []
    with team.other_web.stream("GET", f"/runs/{job}/events") as stream:
        for line in stream.iter_lines():
            if line.startswith("event: "):
                events.append(line.removeprefix("event: "))
                team.model.gate.set()
    assert events[0] == "status" and events[-1] == "report"
    report = team.other_web.get(f"/runs/{job}").json()
    assert report == team.web.get(f"/runs/{job}").json() and report["check"]["passed"]
    drawn = next(path for each in team.workers for path in each.folder.glob(f"output/{report['charts'][0]['url'][8:]}"))
    assert team.other_web.get(report["charts"][0]["url"]).content == drawn.read_bytes()
    assert not (team.apis[1].folder / "output").exists()


def test_a_list_of_symbols_is_spread_over_the_workers(team, monkeypatch, capsys):
    for name, value in team.settings.items():
        monkeypatch.setenv(name, value)
    threading.Thread(target=lambda: until(lambda: len(team.model.briefs) > 1) and team.model.gate.set()).start()
    assert main(["brief", "ZORV", "PEMV,DRUV", "--only", "financials", "--provider", "openai", "--json"]) == 0
    reports = json.loads(capsys.readouterr().out)
    assert [each["extracted_request"]["tickers"] for each in reports] == [["ZORV"], ["PEMV"], ["DRUV"]]
    shares = [sum(times_published(worker, each["request_id"]) for each in reports) for worker in team.workers]
    assert min(shares) > 0


def test_without_redis_a_list_is_written_here_and_a_failure_costs_only_itself(capsys):
    assert main(["brief", "ZORV", "NOSUCH", "PEMV", "--demo", "--only", "financials", "--json"]) == 1
    assert [each["success"] for each in json.loads(capsys.readouterr().out)] == [True, False, True]


def test_repeats_do_not_pile_up_in_a_queue_that_no_worker_reads(team, monkeypatch):
    from redis import Redis

    monkeypatch.setattr(queue, "MAX_WAITING_BRIEFS", 3)
    unread = team.own.replace(redis_url=f"{team.own.redis_url[:-1]}8")
    store = SimpleNamespace(work=SimpleNamespace(reap=lambda: None, waiting=lambda idle_seconds: ["a", "b"]))
    with closing(queue.Queue(unread)) as sweeper:
        for _ in range(10):
            sweeper.sweep(store)
    with Redis.from_url(unread.redis_url) as redis:
        assert redis.llen(queue.QUEUE) == 3


def test_a_redis_url_that_cannot_be_read_is_refused_without_being_shown():
    with pytest.raises(InvalidRequest, match="TIEOUT_REDIS_URL cannot be read") as refusal:
        queue.Queue(Settings.load().replace(redis_url="redis://:hunter2/x@127.0.0.1:6379/0"))
    assert "hunter2" not in str(refusal.value)


def doctor(capsys, monkeypatch, **settings):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    status = main(["doctor", "--data", str(SAMPLE_FOLDER), "--json"])
    return status, {each["name"]: each for each in json.loads(capsys.readouterr().out)["checks"]}


def test_the_doctor_tries_the_store_and_redis_and_leaves_no_run_behind(team, capsys, monkeypatch):
    before = team.store.history(1)
    status, found = doctor(capsys, monkeypatch, **{name: team.settings[name] for name in list(team.settings)[:2]})
    assert status == 0 and found["Store"]["status"] == found["Redis"]["status"] == "ok"
    assert "PostgreSQL" in found["Store"]["detail"] and team.store.history(1) == before


def test_the_doctor_says_what_to_mend_and_shows_no_password(team, capsys, monkeypatch):
    database = f"postgresql://tieout:hunter2@127.0.0.1:{free_port()}/tieout"
    redis = team.own.redis_url.replace("//", "//somebody:hunter2@")
    status, found = doctor(capsys, monkeypatch, TIEOUT_DATABASE_URL=database, TIEOUT_REDIS_URL=redis)
    assert status == 1 and "hunter2" not in json.dumps(found)
    assert "TIEOUT_DATABASE_URL" in found["Store"]["detail"] and "refused the password" in found["Redis"]["detail"]
    assert found["Tool server, charts and checker"]["status"] == "ok"


def test_a_second_ctrl_c_ends_a_worker_at_once_and_its_brief_is_taken_up_with_no_second_model_call(team):
    jobs, leaver = one_job_each(team), team.workers[0]
    children = leaver.children()
    leaver.process.send_signal(signal.SIGINT)
    until(lambda: "Finishing" in leaver.log)
    leaver.process.send_signal(signal.SIGINT)
    assert leaver.process.wait(30) == 130
    team.model.gate.set()
    team.redis.delete("unacked", "unacked_index")  # as after a restart of Redis: the store alone knows of the job
    with closing(Store(team.own.replace(home=leaver.folder / "home"))) as on_its_machine:  # sooner than the lease
        on_its_machine.work.reap()
    assert [ended(team, job).status for job in jobs] == ["done", "done"] and len(team.model.briefs) == 2
    until(lambda: not running(children))


def test_sigterm_and_ctrl_c_let_a_worker_finish_its_brief_and_leave_no_child(team):
    jobs, children = one_job_each(team), [child for worker in team.workers for child in worker.children()]
    for worker, number in zip(team.workers, (signal.SIGTERM, signal.SIGINT), strict=True):
        worker.process.send_signal(number)
        until(lambda worker=worker: "Finishing" in worker.log)
    team.model.gate.set()
    assert [worker.process.wait(30) for worker in team.workers] == [0, 0]
    assert [team.store.runs.get(job).status for job in jobs] == ["done", "done"]
    assert len(children) == 2 and not running(children) and not unacknowledged(team)
    assert not any("Traceback" in worker.log for worker in team.workers)
