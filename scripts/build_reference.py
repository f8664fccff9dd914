"""Writes docs/commands.md and docs/tools.md from the code. A test fails where they are out of date."""

import argparse
import asyncio
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tieout.cli.parser import parser
from tieout.mcp.server import build_server
from tieout.settings import SAMPLE_FOLDER, Settings

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "<!-- Written by scripts/build_reference.py. Change the code, and run that. -->"
COMMANDS = """# Commands

The exit status is 0 when done, 1 for no answer or a check that did not pass, and 2 for a wrong call. In a shell, put a
question with a dollar sign in single quotes.
"""
TOOLS = """# Tools

The [MCP server's](mcp.md) tools. An argument in bold is required. `GET /mcp/tools` has the whole schemas.
"""
SHARED_FROM = 4  # a flag or an argument that so many have is explained once


def commands() -> str:
    found = list(_commands(parser()))
    helps = [(_usage(each), each.help) for command in found for each in _arguments(command) if each.option_strings]
    shared = [pair for pair in dict.fromkeys(helps) if helps.count(pair) >= SHARED_FROM]
    parts = [GENERATED, COMMANDS, _table("shared flag", shared)]
    for command in found:
        own = [(_usage(each), each.help) for each in _arguments(command)]
        words = [f"[{_usage(each)}]" if not each.required else _usage(each) for each in _arguments(command)]
        name = " ".join(word for word in command.prog.split() if word.islower())
        parts += [f"{'#' * len(name.split())} {name}", str(command.description), f"`{' '.join([name, *words])}`"]
        parts.append(_table("argument", [pair for pair in own if pair[1] and pair not in shared]))
    return "\n\n".join(filter(None, (part.strip() for part in parts))) + "\n"


def _commands(parent: argparse.ArgumentParser) -> Iterator[argparse.ArgumentParser]:
    for action in parent._actions:
        for command in action.choices.values() if isinstance(action, argparse._SubParsersAction) else ():
            yield from (command, *_commands(command))


def _arguments(command: argparse.ArgumentParser) -> list[argparse.Action]:
    skipped = (argparse._HelpAction, argparse._SubParsersAction)
    return sorted(
        (each for each in command._actions if not isinstance(each, skipped)), key=lambda each: bool(each.option_strings)
    )


def _usage(action: argparse.Action) -> str:
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    words = [*action.option_strings[:1], *([] if action.nargs == 0 else [str(value)])]
    repeats = action.nargs in ("*", "+") and action.dest != "question"
    return " ".join(words) + ("..." if repeats else "")


def tools() -> str:
    listed = asyncio.run(build_server(Settings.load(SAMPLE_FOLDER)).list_tools())
    every = [(name, _about(schema)) for tool in listed for name, schema in tool.input_schema["properties"].items()]
    shared = [pair for pair in dict.fromkeys(every) if every.count(pair) >= SHARED_FROM and pair[1]]
    shared = [pair for pair in shared if pair == next(each for each in shared if each[0] == pair[0])]
    parts = [GENERATED, TOOLS, _table("shared argument", shared)]
    for tool in listed:
        properties, required = tool.input_schema["properties"], tool.input_schema.get("required", ())
        own = [(name, _about(schema)) for name, schema in properties.items()]
        takes = ", ".join(f"**`{name}`**" if name in required else f"`{name}`" for name in properties)
        parts += [f"## {tool.name}", inspect.cleandoc(tool.description or ""), f"It takes {takes}."]
        parts.append(_table("argument", [pair for pair in own if pair[1] and pair not in shared]))
    return "\n\n".join(filter(None, (part.strip() for part in parts))) + "\n"


def _about(schema: dict[str, Any]) -> str:
    forms = [schema, *schema.get("anyOf", ())]
    forms += [form["items"] for form in forms if "items" in form]
    words = [form["description"] for form in forms if "description" in form][:1]
    if choices := [choice for form in forms for choice in form.get("enum", ())]:
        words.append(f"Choices: {', '.join(choices)}.")
    if schema.get("default") not in (None, False, []):
        words.append(f"Default: {str(schema['default']).lower()}.")
    return " ".join(words)


def _table(heading: str, rows: list[Any]) -> str:
    lines = [
        f"| `{name}` | {about} |".replace("%%", "%")
        for name, about in ((each.replace("|", r"\|") for each in row) for row in rows)
    ]
    return "\n".join([f"| {heading} | meaning |", "| --- | --- |", *lines]) if lines else ""


if __name__ == "__main__":
    for name, text in (("commands.md", commands()), ("tools.md", tools())):
        (DOCS / name).write_text(text, encoding="utf-8")
