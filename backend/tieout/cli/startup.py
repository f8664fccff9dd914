"""The shortcuts that a command takes as it starts. docs/speed.md gives what each saves."""

import gc
import os

from tieout.mcp.child import Child


def pause_collector() -> None:
    """Imports make a great many objects and almost no garbage, so scanning them is wasted."""
    gc.disable()


def resume_collector() -> None:
    """For a command that runs long, and before exit. What exists by now is never scanned."""
    gc.freeze()
    gc.enable()


def early_tool_server() -> Child | None:
    """Started before pydantic and the SDK are imported, so that the two processes import side by side."""
    if os.environ.get("TIEOUT_MCP", "").strip() not in ("", "stdio"):
        return None
    child = Child()
    defer_validators()
    return child


def defer_validators() -> None:
    """The SDK defines hundreds of models and a command uses a few dozen, so each is built on first use."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
