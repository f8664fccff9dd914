"""Reads the YAML that declares a brief's sections. A fault is refused with its line and its cause."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import yaml

from tieout.checker import check_against
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_OUTLINE_BYTES, MAX_SECTIONS, printable_line
from tieout.domain.runs import SectionPlan
from tieout.research.briefs.write_ups import TOOLS

BUILT_IN = Path(__file__).with_name("outline.yaml")
COVERAGE = "coverage"
EVERY_SECTION = "*"
_LONGEST = {"id": 40, "title": 80, "instructions": 1_000, "question": 500}
_LISTS = ("tools", "builds_on")
_FENCE = re.compile(r"^```\w*[ \r]*$", re.M)
_NULL = "tag:yaml.org,2002:null"


class _Fault(Exception):
    def __init__(self, where: Any, cause: str) -> None:
        self.line, self.cause = where.start_mark.line + 1, cause


@cache
def built_in() -> tuple[SectionPlan, ...]:
    plans = _read(BUILT_IN.read_text(encoding="utf-8"), {})
    return tuple(plan.model_copy(update={"write_up": plan.id}) for plan in plans)


def parse(text: str, name: str = "The outline") -> list[SectionPlan]:
    if len(text) > MAX_OUTLINE_BYTES:
        raise InvalidRequest("bad_outline", f"{name} is over the limit of {MAX_OUTLINE_BYTES // 1000} kB. Shorten it.")
    text = _FENCE.sub("", text.replace("\xa0", " "))  # as it comes when pasted from a page
    try:
        return _read(text, {plan.id: plan for plan in built_in()})
    except _Fault as fault:
        line, cause = fault.line, fault.cause
    except yaml.MarkedYAMLError as error:
        line, cause = _syntax_fault(error)
    except yaml.reader.ReaderError as error:
        line, cause = text.count("\n", 0, error.position) + 1, "it holds a control character. Save it as plain text"
    raise InvalidRequest("bad_outline", f"{name}, line {line}: {cause}.")


def chosen(
    outline: Sequence[SectionPlan], only: Sequence[str] | None, without: Mapping[str, Sequence[str]]
) -> list[SectionPlan]:
    """The sections that one request wants, each with the tools that it takes away."""
    by_id = {plan.id: plan for plan in outline}
    for name in [*(only or ()), *(set(without) - {EVERY_SECTION})]:
        if name not in by_id:
            raise InvalidRequest("bad_section", f"There is {_no_such('section', name, list(by_id))}.")
    for name, tools in without.items():
        own = list(TOOLS) if name == EVERY_SECTION else by_id[name].tools
        if wrong := [tool for tool in tools if tool not in own]:
            owner = "A brief" if name == EVERY_SECTION else f"The section {name}"
            raise InvalidRequest("bad_tool", f"{owner} has {_no_such('tool', wrong[0], own)}.")
    kept = list(by_id if only is None else dict.fromkeys(only))
    if not set(kept) - {COVERAGE}:
        raise InvalidRequest("bad_section", f"No section is chosen. Name some of: {', '.join(by_id)}.")
    by_id = {plan.id: plan for plan in built_in()} | by_id
    shown, plans = set(kept), []
    for plan in map(by_id.__getitem__, kept):  # which grows, by the sections that one would have nothing without
        if not plan.tools and shown.isdisjoint(plan.builds_on):
            kept += [each for each in plan.builds_on if each not in kept]
    for plan in map(by_id.__getitem__, kept):
        taken = {*without.get(plan.id, ()), *without.get(EVERY_SECTION, ())}
        needs = [each for each in kept if each != plan.id] if plan.write_up == COVERAGE else plan.builds_on
        changes = {
            "tools": [tool for tool in plan.tools if tool not in taken],
            "without": [tool for tool in plan.tools if tool in taken],
            "builds_on": [each for each in needs if each in kept],
            "goes_without": [by_id[each].title for each in needs if each not in kept],
            "is_shown": plan.id in shown,
        }
        plans.append(plan.model_copy(update=changes))
    return plans


def _read(text: str, defaults: Mapping[str, SectionPlan]) -> list[SectionPlan]:
    _refuse_aliases_and_deep_nesting(text)
    root = yaml.compose(text, yaml.SafeLoader)  # nodes keep their lines, and every scalar stays text
    if root is None:
        raise InvalidRequest("bad_outline", "The outline is empty. `tieout brief --print-sections` gives one to copy.")
    if isinstance(root, yaml.MappingNode):
        root = _fields(root, ["sections"]).get("sections", root)
    if not isinstance(root, yaml.SequenceNode) or not root.value:
        raise _Fault(root, 'there is no list of sections. Write "sections:", and under it a line "- id: NAME" for each')
    if len(root.value) > MAX_SECTIONS:
        raise _Fault(root.value[MAX_SECTIONS], f"the limit is {MAX_SECTIONS} sections. Drop some")
    plans: dict[str, SectionPlan] = {}
    nodes: dict[str, dict[str, yaml.Node]] = {}
    for node in root.value:
        fields = _fields(node, [*_LONGEST, *_LISTS]) if isinstance(node, yaml.MappingNode) else {"id": node}
        plan = _section(node, fields, defaults)
        if plan.id in plans:
            raise _Fault(node, f"the id {plan.id} is used twice. Give each section its own")
        plans[plan.id], nodes[plan.id] = plan, {"builds_on": node} | fields
    _check_order(plans, nodes, defaults)
    return list(plans.values())


def _refuse_aliases_and_deep_nesting(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise _Fault(event, "aliases and tags are not read. Write the value out, in quotation marks if need be")
        if depth > 6:
            raise _Fault(event, "it is nested too deeply. A section's fields are words, or lists of words")


def _fields(node: yaml.MappingNode, known: list[str]) -> dict[str, yaml.Node]:
    fields: dict[str, yaml.Node] = {}
    for key, value in node.value:
        if (name := _words(key, "a field's name")) not in known:
            raise _Fault(key, f"there is {_no_such('field', name, known)}")
        if name in fields:
            raise _Fault(key, f'{name} is given twice. Each section starts with "- "')
        fields[name] = value
    return fields


def _section(node: yaml.Node, fields: dict[str, yaml.Node], defaults: Mapping[str, SectionPlan]) -> SectionPlan:
    given: dict[str, Any] = {
        name: _words(fields[name], name, most) for name, most in _LONGEST.items() if name in fields
    }
    given |= {
        name: list(dict.fromkeys(word for word, _ in _names(fields[name], name))) for name in _LISTS if name in fields
    }
    name = given.setdefault("id", re.sub(r"[^a-z0-9]+", "_", given.get("title", "").lower()).strip("_")[:40])
    name = given["id"] = name.lower()
    if not re.fullmatch(r"[a-z0-9_-]+", name):
        raise _Fault(fields.get("id", node), "the section needs an id of letters, digits and _, such as: id: dividends")
    for tool, place in _names(fields["tools"], "tools") if "tools" in fields else ():
        if tool not in TOOLS:
            raise _Fault(place, f"there is {_no_such('tool', tool, list(TOOLS))}")
    if "title" in given and not given["title"]:
        raise _Fault(fields["title"], "the title is empty. Write one, or leave the line out")
    if "title" in given and defaults and _makes_a_claim(given["title"]):
        raise _Fault(fields["title"], "the title holds a figure or advice, which no check could pass. Reword it")
    if "question" in given and "{symbol}" not in given["question"]:
        raise _Fault(fields["question"], "the question does not name the company. Put {symbol} in it")
    if name in defaults and "question" not in given:
        return defaults[name].model_copy(update=given)
    if defaults and not (given.get("tools") or given.get("builds_on") or "question" in given):
        cause = _no_such("built-in section", name, list(defaults))
        raise _Fault(node, f"there is {cause}. A section of your own needs tools, builds_on or a question")
    own = {"title": name.replace("_", " ").capitalize(), "tools": list(TOOLS) if "question" in given else []}
    return SectionPlan.model_validate(own | given)


def _check_order(
    plans: dict[str, SectionPlan], nodes: dict[str, dict[str, yaml.Node]], defaults: Mapping[str, SectionPlan]
) -> None:
    """A section may name a built-in one that has been dropped, and then goes without."""
    for plan in plans.values():
        for name in plan.builds_on:
            if name not in plans and name not in defaults:
                raise _Fault(nodes[plan.id]["builds_on"], f"there is {_no_such('section', name, list(plans))}")
            if name == COVERAGE:
                raise _Fault(nodes[plan.id]["builds_on"], "coverage is written last, so nothing can build on it")
    try:
        TopologicalSorter({plan.id: plan.builds_on for plan in plans.values()}).prepare()
    except CycleError as error:
        circle = error.args[1]
        place = max((nodes[name]["builds_on"] for name in circle), key=lambda node: node.start_mark.line)
        raise _Fault(place, f"sections build on each other in a circle ({' > '.join(circle)}). Break it") from None


def _words(node: yaml.Node, what: str, most: int = 100) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _Fault(node, f"{what} must be text. If it holds a colon or starts with a bracket, put it in quotes")
    text = "" if node.tag == _NULL else printable_line(node.value)
    if len(text) > most:
        raise _Fault(node, f"{what} is over the limit of {most:,} characters. Shorten it")
    return text


def _names(node: yaml.Node, what: str) -> list[tuple[str, yaml.Node]]:
    if isinstance(node, yaml.MappingNode):
        raise _Fault(node, f"{what} must be a list, such as [one, two]")
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return [
        (word, item)
        for item in items
        for word in _words(item, f"each of {what}", 500).lower().replace(",", " ").split()
    ]


def _makes_a_claim(title: str) -> bool:
    return check_against(f"## {title}", [], [], date.today()).status != "no_claims"


def _no_such(kind: str, name: str, known: list[str]) -> str:
    if near := get_close_matches(name, known, 1):
        return f"no {kind} {name!a:.44}. The nearest is {near[0]}"
    remedy = f"Use {listed(known, 'or')}" if known else "It has none"
    return f"no {kind} {name!a:.44}. {remedy}"


def _syntax_fault(error: yaml.MarkedYAMLError) -> tuple[int, str]:
    # A bracket or quotation mark that is left open is noticed only lines later.
    is_open = any(words in (error.context or "") for words in ("flow", "quoted", "simple key"))
    mark = error.context_mark if is_open else error.problem_mark
    if "\\t" in (error.problem or ""):
        cause = "it is indented with a tab. Use spaces"
    elif "mapping values" in (error.problem or ""):
        cause = "a colon is out of place. Check the indentation, and put text that holds a colon in quotation marks"
    else:
        cause = f"it is not valid YAML ({error.problem}). Check the indentation, brackets and quotation marks"
    return (mark.line + 1 if mark else 1), cause
