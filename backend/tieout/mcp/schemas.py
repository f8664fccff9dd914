"""Turns typed functions into the SDK's tools.

The SDK would work out each result's schema from scratch. The replies share nearly all their parts, so here they are
worked out together, and only for a client that lists the tools.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, get_args

from mcp.server.mcpserver.tools import Tool
from mcp.server.mcpserver.utilities.func_metadata import StrictJsonSchema
from mcp.types import ToolAnnotations
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

Schema = dict[str, Any]
_REFERENCE = re.compile(r'"#/\$defs/(\w+)"')


def tools_of(functions: Sequence[Callable[..., Any]], annotations: ToolAnnotations) -> list[Tool]:
    return [Tool.from_function(each, annotations=annotations, structured_output=False) for each in functions]


def add_result_schemas(tools: Sequence[Tool]) -> None:
    """Each tool's function returns `Annotated[CallToolResult, ITS_REPLY]`."""
    replies = [get_args(tool.fn.__annotations__["return"])[1] for tool in tools]
    schemas = _schemas_of(list(dict.fromkeys(replies)))
    for tool, reply in zip(tools, replies, strict=True):
        tool.fn_metadata.output_model, tool.fn_metadata.output_schema = reply, schemas[reply]
        vars(tool).pop("output_schema", None)  # the SDK caches it, if a call came first


def _schemas_of(models: list[type[BaseModel]]) -> dict[type[BaseModel], Schema]:
    _, whole = models_json_schema([(model, "validation") for model in models], schema_generator=StrictJsonSchema)
    parts: dict[str, Schema] = whole["$defs"]
    references = {name: set(_REFERENCE.findall(json.dumps(part))) for name, part in parts.items()}

    def needed_by(name: str) -> set[str]:
        return references[name].union(*map(needed_by, references[name]))

    return {
        model: {"$defs": {name: parts[name] for name in sorted(needed_by(model.__name__))}} | parts[model.__name__]
        for model in models
    }
