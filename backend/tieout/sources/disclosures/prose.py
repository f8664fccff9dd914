"""The patterns of prose.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def pattern(table: str, name: str, tail: str = r"\b") -> re.Pattern[str]:
    tables = tomllib.loads(Path(__file__).with_name("prose.toml").read_text(encoding="utf-8"))
    return re.compile(rf"\b(?:{tables[table][name]}){tail}", re.I)
