"""Sends requests for the real data services to loopback addresses. Python imports this in each child of a test."""

import os
import sys
from importlib.machinery import PathFinder
from urllib.parse import urlsplit

SERVICES = {
    "sec.gov": "TEST_SEC_URL",
    "gdeltproject.org": "TEST_GDELT_URL",
    "newsapi.org": "TEST_NEWSAPI_URL",
    "worldbank.org": "TEST_WORLD_BANK_URL",
}


def redirect_yfinance(module):
    send = module.Session.request

    def request(self, method, url, *args, **kwargs):
        parts = urlsplit(url)
        local = f"{os.environ['TEST_YAHOO_URL']}{parts.path or '/'}?{parts.query}".removesuffix("?")
        return send(self, method, local, *args, **kwargs | {"proxies": {"all": ""}})

    module.Session.request = request


def redirect_client(client):
    send, choose = client.send, client._transport_for_url

    def send_locally(self, request, **options):
        if variable := SERVICES.get(".".join(request.url.host.split(".")[-2:])):
            local = urlsplit(os.environ[variable])
            request.url = request.url.copy_with(scheme="http", host=local.hostname, port=local.port)
        return send(self, request, **options)

    client.send = send_locally
    client._transport_for_url = lambda self, url: self._transport if url.host == "127.0.0.1" else choose(self, url)


def redirect_httpx2(module):
    redirect_client(module.Client)
    redirect_client(module.AsyncClient)


REDIRECTS = {"httpx2": redirect_httpx2, "curl_cffi.requests": redirect_yfinance}


class WhenImported:
    """Waits for a client's own import, which most children never need."""

    def find_spec(self, name, path=None, target=None):
        if name not in REDIRECTS:
            return None
        spec = PathFinder.find_spec(name, path)
        run = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (run(module), REDIRECTS[name](module))
        return spec


if "TEST_YAHOO_URL" in os.environ:
    for name in REDIRECTS.keys() & sys.modules.keys():
        REDIRECTS[name](sys.modules[name])
    sys.meta_path.insert(0, WhenImported())
