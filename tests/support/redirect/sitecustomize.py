"""Sends every request that yfinance makes to a loopback address. Python imports this in each child of a test."""

import os
from urllib.parse import urlsplit


def redirect():
    from curl_cffi.requests import Session

    send = Session.request

    def request(self, method, url, *args, **kwargs):
        parts = urlsplit(url)
        local = f"{os.environ['TEST_YAHOO_URL']}{parts.path or '/'}{'?' * bool(parts.query)}{parts.query}"
        return send(self, method, local, *args, **kwargs | {"proxies": {"all": ""}})

    Session.request = request


if "TEST_YAHOO_URL" in os.environ:
    redirect()
