"""The server itself: its health, its providers and its tools."""

from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Path
from mcp.types import ImageContent, TextContent
from pydantic import BaseModel, Field

from tieout import __version__
from tieout.api.common import TheResearcher
from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest, NotFound
from tieout.domain.facts import Problem
from tieout.domain.replies import SourceInfo
from tieout.llm import providers
from tieout.llm.providers import ProviderInfo

router = APIRouter(tags=["Service"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__
    tools: list[str]
    source: SourceInfo
    as_of: date | None = Field(default=None, description="The cutoff that the server was started with.")


class ToolInfo(BaseModel):
    name: str
    description: str
    input_schema: dict[str, Any]


class ToolResult(BaseModel):
    success: bool = Field(description="False where nothing was answered.")
    result: dict[str, Any] = Field(description="The tool's typed result, as MCP gives it.")
    images: list[str] = Field(default=[], description="PNGs, in base64.")
    errors: list[Problem] = []


@router.get("/health")
async def health(researcher: TheResearcher) -> Health:
    """Whether the tool server is up, and where its data comes from."""
    tools, source = list(await researcher.client.tools()), (await researcher.source())[0]
    return Health(tools=tools, source=source, as_of=researcher.settings.as_of)


@router.get("/providers")
async def list_providers(researcher: TheResearcher) -> list[ProviderInfo]:
    """The planners that `provider` can name, and whether each is set up."""
    return providers.describe(researcher.settings)


@router.get("/metrics")
async def metrics() -> dict[str, str]:
    """Each metric's label, by name. A label with `{n}` takes the length that ends a fact's metric, as in sma_50."""
    return {name: entry.label for name, entry in catalogue.metrics().items()}


@router.get("/mcp/tools")
async def tools(researcher: TheResearcher) -> list[ToolInfo]:
    """The MCP server's tools, each with the schema of its arguments."""
    listed = (await researcher.client.tools()).values()
    return [
        ToolInfo(name=each.name, description=each.description or "", input_schema=each.input_schema) for each in listed
    ]


@router.post("/tools/{name}")
async def call_tool(
    name: Annotated[str, Path(examples=["get_quote"])],
    arguments: Annotated[dict[str, Any], Body(examples=[{"symbols": ["AAPL"]}])],
    researcher: TheResearcher,
) -> ToolResult:
    """Call one tool, with its arguments as the body. Nothing is stored, and no text is written or checked."""
    if name not in await researcher.client.tools():
        raise NotFound("no_such_tool", f"There is no tool {name!a:.40}. GET /mcp/tools lists them.")
    cutoff = (
        {"as_of": str(researcher.settings.as_of)} if researcher.settings.as_of and not arguments.get("as_of") else {}
    )
    called = await researcher.client.relay(name, arguments | cutoff)
    if not (result := called.structured_content):
        said = " ".join(" ".join(each.text.split()) for each in called.content if isinstance(each, TextContent))
        raise InvalidRequest("bad_arguments", f"{said[:600].rstrip('.')}. GET /mcp/tools has each tool's arguments.")
    images = [each.data for each in called.content if isinstance(each, ImageContent)]
    return ToolResult(success=not called.is_error, result=result, images=images, errors=result.get("errors", []))
