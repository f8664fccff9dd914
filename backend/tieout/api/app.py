"""The routes. Each parses its input, calls the engine and returns the result."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

from tieout import __version__
from tieout.api.guard import UPLOAD_ROUTE, Guard, failure
from tieout.domain.checks import Check
from tieout.domain.errors import InvalidRequest, TieoutError
from tieout.domain.facts import Problem
from tieout.domain.limits import MAX_QUESTION_CHARACTERS
from tieout.domain.replies import SourceInfo
from tieout.domain.report import Report
from tieout.domain.request import AnalysisRequest, Holding, Portfolio
from tieout.llm import providers
from tieout.llm.providers import ProviderInfo
from tieout.pipeline import images
from tieout.pipeline.engine import Ask, Engine
from tieout.settings import Settings


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    prompt: str = Field(
        description=f"At most {MAX_QUESTION_CHARACTERS:,} characters.",
        examples=["Compare Apple with Microsoft during 2024"],
    )
    as_of: date | None = Field(default=None, description="The cutoff: nothing later is used.", examples=[None])
    provider: str | None = Field(default=None, examples=[None])
    follows: AnalysisRequest | None = Field(
        default=None, description="The request that this one continues.", examples=[None]
    )
    holdings: Portfolio | list[Holding] | str | None = Field(
        default=None, description="A list; the text of a CSV file; or what POST /holdings returned.", examples=[None]
    )

    async def as_ask(self) -> Ask:
        given = self.holdings
        if isinstance(given, str):
            given = await _read_holdings(given.encode(errors="replace"))
        elif isinstance(given, list):
            given = Portfolio(holdings=given) if given else None
        return Ask(self.prompt, self.as_of, self.provider, self.follows, given)


async def _read_holdings(content: bytes) -> Portfolio:
    from tieout.sources.files.holdings import read_holdings

    return await asyncio.to_thread(read_holdings, content)


class TextToCheck(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="Prose or Markdown, up to 100 kB.", examples=["Apple returned 30.7% in 2024."])
    as_of: date | None = Field(default=None, description="The cutoff: nothing later is used.", examples=[None])


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__
    tools: list[str]
    source: SourceInfo


class Failure(BaseModel):
    success: Literal[False] = False
    errors: list[Problem]


_FAILURES: dict[int | str, dict[str, Any]] = {
    422: {"model": Failure, "description": "The request is malformed."},
    503: {"model": Failure, "description": "The tool server cannot be revived."},
}


_FILE_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


def create_app(settings: Settings, hosts: set[str] | None = None) -> FastAPI:
    """`hosts` are the names under which it answers; null allows any."""
    providers.chosen(None, settings)  # a wrong name stops the server now, and not each request later
    engine = Engine(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with engine:
            with suppress(TieoutError):  # each request tries again, and reports it
                await engine.client.tools()
            yield

    app = FastAPI(title="Tieout", version=__version__, lifespan=lifespan, responses=_FAILURES, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts)
    _add_error_handlers(app)

    @app.post("/analyze")
    async def analyze(question: Question) -> Report:
        """Answer a question. A question back, or missing data, is a 200 with `success: false`."""
        report = await engine.ask(await question.as_ask())
        for chart in report.charts:
            chart.url = f"/charts/{Path(chart.path).name}" if chart.path else None
        return report

    @app.post("/plan")
    async def plan(question: Question) -> AnalysisRequest:
        """Show how a question is understood, without answering it."""
        return await engine.plan(await question.as_ask())

    @app.post("/check")
    async def check(body: TextToCheck) -> Check:
        """Hold each claim in a text against the data. A text that fails its check is still a 200."""
        return await engine.check(body.text, body.as_of)

    @app.post(UPLOAD_ROUTE, openapi_extra={"requestBody": _FILE_BODY})
    async def holdings(request: Request) -> Portfolio:
        """Read a CSV or xlsx file that is sent as the body. Nothing is kept: pass the result as `holdings`."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise InvalidRequest("bad_request", "Send the file itself as the body, as `curl --data-binary @FILE` does.")
        return await _read_holdings(await request.body())

    @app.get("/health")
    async def health() -> Health:
        """Whether the tool server is up, and where its data comes from."""
        return Health(tools=list(await engine.client.tools()), source=(await engine.source())[0])

    @app.get("/providers")
    async def list_providers() -> list[ProviderInfo]:
        """The planners that `provider` can name, and whether each is set up."""
        return providers.describe(settings)

    @app.get(
        "/charts/{name}",
        response_class=FileResponse,
        responses={200: {"content": {"image/png": {}}}, 404: {"model": Failure}},
    )
    async def chart(name: str) -> Response:
        """The PNG that a report's `charts[].url` names."""
        if not images.FILE_NAME.fullmatch(name) or not (settings.output / name).is_file():
            return failure(404, "not_found", "There is no such chart. Ask the question again to draw it.")
        return FileResponse(settings.output / name, media_type="image/png")

    return app


def _add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(TieoutError)
    async def ours(_: Request, error: TieoutError) -> Response:
        return failure(422 if isinstance(error, InvalidRequest) else 503, error.code, error.message)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        return failure(
            422, "bad_request", f'{faults!a:.500}. Send JSON such as {{"prompt": "How did Apple do in 2024?"}}.'
        )

    @app.exception_handler(HTTPException)
    async def no_route(_: Request, error: HTTPException) -> Response:
        code = "not_found" if error.status_code == 404 else "bad_request"
        response = failure(error.status_code, code, f"{error.detail}. The routes are listed at /docs.")
        response.headers.update(error.headers or {})
        return response
