import gzip
import os
import subprocess
import sys

import pytest

from support.data import ROOT
from support.loopback import Raw, Service, free_port
from tieout.domain.errors import SourceUnavailable
from tieout.sources.web import Web

WEB = Web("The service", deadline=10, max_bytes=50_000)
PACKED = {"content-encoding": "gzip"}


@pytest.fixture
def server():
    service = Service()
    yield service
    service.stop()


def failure(url, web=WEB):
    with pytest.raises(SourceUnavailable) as caught:
        web.get(url, headers={"X-Api-Key": "secret"})
    assert "secret" not in caught.value.message
    return caught.value


def test_requests_share_a_connection_and_packed_bodies_are_unpacked(server):
    server.always = 200, Raw(gzip.compress(b"hello"), headers=PACKED)
    assert [WEB.get(server.url).body for _ in range(3)] == [b"hello"] * 3
    assert server.connections == 1


@pytest.mark.parametrize("fault", ["silent", "slow_headers", "stalled", "trickling"])
def test_the_deadline_covers_the_whole_exchange(server, fault):
    server.always = 200, Raw(fault=fault)
    assert failure(server.url, Web("The service", 0.15, 50_000)).code == "timeout"


@pytest.mark.parametrize("reply", [Raw(fault="truncated"), Raw(gzip.compress(b"hello" * 99)[:-9], headers=PACKED)])
def test_a_body_that_is_cut_off_is_refused(server, reply):
    server.always = 200, reply
    assert "cut off" in failure(server.url).message


@pytest.mark.parametrize("reply", [b"x" * 50_001, Raw(gzip.compress(b"x" * 5_000_000), headers=PACKED)], ids=[0, 1])
def test_an_oversized_body_is_refused_with_the_limit(server, reply):
    server.always = 200, reply
    assert "0.05 MB" in failure(server.url).message


def test_a_closed_port_is_a_network_error():
    assert failure(f"http://127.0.0.1:{free_port()}").code == "network"


def test_a_redirect_is_not_followed(server):
    server.always = 302, Raw(b"", headers={"location": f"{server.url}/elsewhere"})
    assert (WEB.get(server.url).status, len(server.requests)) == (302, 1)


CHILD = """
import sys
import tieout.sources.news, tieout.sources.sec, tieout.sources.world_bank
assert not {"httpx2", "yfinance", "pandas"} & set(sys.modules)
import httpx2
# A transport that opens no socket.
client = httpx2.Client(transport=httpx2.MockTransport(lambda request: httpx2.Response(200, text=str(request.url))))
for host in ("www.sec.gov", "data.sec.gov", "api.gdeltproject.org", "newsapi.org", "api.worldbank.org"):
    print(client.get(f"https://{host}/a?b=c").text)
"""


def test_a_child_imports_no_client_early_and_its_requests_are_turned_to_loopback():
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(ROOT / "backend")])
    sent = subprocess.check_output([sys.executable, "-c", CHILD], env=os.environ | {"PYTHONPATH": path}, text=True)
    services = ("SEC", "SEC", "GDELT", "NEWSAPI", "WORLD_BANK")
    assert sent.split() == [f"{os.environ[f'TEST_{service}_URL']}/a?b=c" for service in services]
