"""The line items and the other tag lists, from the TOML files in this folder."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

TAXONOMIES = ("us-gaap", "ifrs-full", "yahoo")


@dataclass(frozen=True)
class Part:
    """One term of a recipe: the first of `names` that is present. A name is a prefixed tag, or another item."""

    sign: int
    names: tuple[str, ...]
    optional: bool


@dataclass(frozen=True)
class Recipe:
    parts: tuple[Part, ...]
    unless: frozenset[str]
    only_for: tuple[str, ...]
    not_for: tuple[str, ...]
    most_of: str | None
    remark: str | None

    def suits(self, kind: str | None, tags: frozenset[str]) -> bool:
        return kind not in self.not_for and (not self.only_for or kind in self.only_for) and not self.unless & tags


@dataclass(frozen=True)
class Item:
    name: str
    recipes: tuple[Recipe, ...]
    label: str = ""
    statement: Literal["income", "cash_flow", "balance"] = "balance"
    unit: Literal["money", "per_share", "shares"] = "money"
    additive: bool = True
    signed: bool = False
    total: bool = False
    largest: bool = False
    proof: str | None = None

    @property
    def instant(self) -> bool:
        return self.statement == "balance"


@dataclass(frozen=True)
class Kind:
    name: str
    needs: tuple[frozenset[str], ...]
    unless: frozenset[str]


@dataclass(frozen=True)
class Identity:
    """A total and its parts, as rules.toml explains."""

    total: str
    parts: tuple[str, ...]
    optional: tuple[tuple[int, str], ...]
    rest: Literal["none", "positive", "any"]
    fault: str
    gap: str | None


@dataclass(frozen=True)
class Rules:
    forms: dict[str, str]
    kinds: tuple[Kind, ...]
    workings: dict[str, Item]
    identities: tuple[Identity, ...]


@cache
def line_items() -> dict[str, Item]:
    """By name, in the order of the statements."""
    return {
        name: _item(name, entry | {"statement": statement})
        for statement in ("income", "cash_flow", "balance")
        for name, entry in _load(f"{statement}.toml").items()
    }


@cache
def rules() -> Rules:
    found = _load("rules.toml")
    return Rules(
        forms={form: role for role, forms in found["forms"].items() for form in forms},
        kinds=tuple(_kind(entry) for entry in found["kinds"]),
        workings={name: _item(name, entry) for name, entry in found["workings"].items()},
        identities=tuple(map(_identity, found["identities"])),
    )


@cache
def all_items() -> dict[str, Item]:
    return line_items() | rules().workings


@cache
def used_tags() -> frozenset[str]:
    recipes = [recipe for item in all_items().values() for recipe in item.recipes]
    groups = [recipe.unless for recipe in recipes] + [tags for k in rules().kinds for tags in (*k.needs, k.unless)]
    return _tags_in(recipes).union(*groups)


def yahoo_types() -> list[str]:
    """The series to request from Yahoo's fundamentals-timeseries endpoint."""
    flows = _tags_in([recipe for item in all_items().values() if not item.instant for recipe in item.recipes])
    scales = {"annual": used_tags(), "quarterly": used_tags(), "trailing": flows}
    return [
        scale + tag.removeprefix("yahoo:")
        for scale, tags in scales.items()
        for tag in sorted(tags)
        if tag.startswith("yahoo:")
    ]


def kind_of(tags: frozenset[str]) -> str | None:
    fits = (kind for kind in rules().kinds if all(group & tags for group in kind.needs) and not kind.unless & tags)
    return next((kind.name for kind in fits), None)


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _tags_in(recipes: list[Recipe]) -> frozenset[str]:
    return frozenset(name for recipe in recipes for part in recipe.parts for name in part.names if ":" in name)


def _names(taxonomy: str, text: str) -> tuple[str, ...]:
    return tuple(name if name.islower() else f"{taxonomy}:{name}" for name in re.findall(r"\w+", text))


def _item(name: str, entry: dict[str, Any]) -> Item:
    recipes = tuple(_recipe(taxonomy, recipe) for taxonomy in TAXONOMIES for recipe in entry.get(taxonomy, ()))
    return Item(name, recipes, **{key: value for key, value in entry.items() if key not in TAXONOMIES})


def _recipe(taxonomy: str, entry: str | dict[str, Any]) -> Recipe:
    table: dict[str, Any] = {"sum": entry} if isinstance(entry, str) else entry
    parts = tuple(
        Part(-1 if sign == "-" else 1, _names(taxonomy, names), "?" in names)
        for sign, names in re.findall(r"([+-]?)([^+-]+)", table["sum"].strip())
    )
    unless = frozenset(_names(taxonomy, table.get("unless", "")))
    only_for, not_for = (tuple(table.get(key, ())) for key in ("only_for", "not_for"))
    return Recipe(parts, unless, only_for, not_for, table.get("most_of"), table.get("remark"))


def _identity(entry: dict[str, Any]) -> Identity:
    parts = _recipe("", entry["parts"]).parts
    needed = tuple(part.names[0] for part in parts if not part.optional)
    optional = tuple((part.sign, part.names[0]) for part in parts if part.optional)
    return Identity(entry["total"], needed, optional, entry["rest"], entry["fault"], entry.get("gap"))


def _kind(entry: dict[str, Any]) -> Kind:
    needs = tuple(frozenset(_names(entry["taxonomy"], group)) for group in entry["needs"])
    return Kind(entry["name"], needs, frozenset(_names(entry["taxonomy"], entry["unless"])))
