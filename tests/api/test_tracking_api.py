import pytest
from fastapi.testclient import TestClient

from support.briefs import with_researcher
from tieout.api.app import create_app
from tieout.research.briefs.orders import BriefAsk
from tieout.settings import SAMPLE_FOLDER, Settings


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIEOUT_HOME", str(tmp_path_factory.mktemp("home")))
        with TestClient(create_app(Settings.load(SAMPLE_FOLDER))) as client:
            yield client


def test_a_thesis_is_recorded_scored_and_deleted(api):
    body = {"statement": "IBM rises", "by": "2012-12-31", "probability": 0.7, "as_of": "2012-01-03"}
    thesis = api.post("/theses", json=body).json()
    assert thesis["score"]["status"] == "open"
    assert [api.get("/theses", params=query).json()["held"] for query in ({"as_of": "2012-06-01"}, {})] == [0, 1]
    assert api.post("/theses", json={"statement": "IBM is great"}).status_code == 422
    assert [api.delete(f"/theses/{thesis['id']}").status_code for _ in range(2)] == [204, 404]


def test_a_symbol_is_watched_looked_at_and_removed(api):
    assert api.put("/watch/zorv", params={"since": "2013-01-02"}).json() == api.get("/watch").json()
    assert [api.post("/watch/look", json=body).json()["changed"] for body in ({"peek": True}, None, {})] == [
        True,
        True,
        False,
    ]
    assert api.put("/watch/NOPE").status_code == 422
    assert [api.delete("/watch/ZORV").status_code for _ in range(2)] == [204, 404]


def test_a_diff_is_of_a_ticker_or_of_two_ids(api):
    async def write(researcher):
        asks = [BriefAsk("DRUV", day, only=["financials"]) for day in ("2012-05-01", "2012-09-04")]
        return [(await researcher.brief(ask)).request_id for ask in asks]

    assert api.get("/diff", params={"ticker": "DRUV"}).status_code == 404
    old, new = with_researcher(write)
    diff = api.get("/diff", params={"old": old, "new": new}).json()
    assert diff["restated"] and diff == api.get("/diff", params={"ticker": "DRUV"}).json()
    assert api.get("/diff", params={"old": old}).status_code == 422


def test_theses_and_marks_are_kept_in_postgresql(postgres, monkeypatch):
    monkeypatch.setenv("TIEOUT_DATABASE_URL", postgres.new_database())
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER))) as api:
        test_a_thesis_is_recorded_scored_and_deleted(api)
        test_a_symbol_is_watched_looked_at_and_removed(api)
        api.put("/watch/IBM")
        api.post("/watch/look")
        assert api.get("/watch").json()[0]["last_look"] == "2013-03-01"
