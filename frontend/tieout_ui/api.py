"""The app's only way to the rest of Tieout."""

import os
from typing import Any

import httpx2

Json = dict[str, Any]


class ApiError(Exception):
    """Its text is fit to show."""


def _request(method: str, path: str, body: Json | None = None) -> httpx2.Response:
    address = os.environ.get("TIEOUT_API_URL", "http://127.0.0.1:8000")
    try:
        response = httpx2.request(method, address + path, json=body, timeout=300, trust_env=False)
    except httpx2.HTTPError:
        raise ApiError(f"The API at {address} does not answer. Start Tieout again with: tieout ui") from None
    if response.is_success:
        return response
    try:
        raise ApiError(response.json()["errors"][0]["message"])
    except (ValueError, LookupError):
        raise ApiError(f"The API failed with status {response.status_code}. Run: tieout doctor") from None


def source() -> Json:
    return dict(_request("GET", "/health").json()["source"])


def analyze(body: Json) -> Json:
    return dict(_request("POST", "/analyze", body).json())


def image(url: str) -> bytes:
    return _request("GET", url).content
