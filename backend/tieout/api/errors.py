"""Every error has one shape."""

from typing import Any, Literal

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.routing import Match

from tieout.domain.errors import Busy, Conflict, InvalidRequest, NotFound, Stopped, TieoutError
from tieout.domain.facts import Problem


class Failure(BaseModel):
    success: Literal[False] = False
    errors: list[Problem]


FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read.",
        401: "The server has a key, and it was not sent.",
        403: "The Host or the Origin is foreign.",
        404: "What it names does not exist.",
        409: "The run is not in a state for it.",
        413: "The body is over the limit.",
        422: "The request is malformed.",
        429: "Too many requests, or no room. Retry-After gives the seconds to wait.",
        503: "The tool server, a source or the store cannot be used.",
    }.items()
}
_STATUSES: dict[type[TieoutError], int] = {NotFound: 404, Conflict: 409, Stopped: 409, InvalidRequest: 422, Busy: 429}
_METHODS = ("GET", "POST", "PUT", "DELETE")


def failure(status: int, code: str, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    readable = message.encode(errors="replace").decode()  # it may quote a lone surrogate
    return JSONResponse({"success": False, "errors": [{"code": code, "message": readable}]}, status, headers)


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(TieoutError)
    async def ours(_: Request, error: TieoutError) -> Response:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)
        return failure(status, error.code, error.message, {"Retry-After": "5"} if status == 429 else None)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        return failure(422, "bad_request", f"{faults!a:.500}. Send JSON; /docs has an example for each route.")

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        code, headers = "not_found" if error.status_code == 404 else "bad_request", dict(error.headers or {})
        if error.status_code == 405:  # Starlette names the methods of only the first route on the path
            headers["Allow"] = ", ".join(method for method in _METHODS if _is_routed(app, request, method))
        return failure(error.status_code, code, f"{error.detail}. The routes are listed at /docs.", headers)


def _is_routed(app: FastAPI, request: Request, method: str) -> bool:
    return any(route.matches({**request.scope, "method": method})[0] == Match.FULL for route in app.routes)
