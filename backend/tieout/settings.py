"""Settings from flags, the environment and `.env`, in that order. Imports nothing heavy: it runs before all else."""

import os
import re
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from platformdirs import user_data_path

from tieout.domain.errors import InvalidRequest

SAMPLE_FOLDER = Path(__file__).parent / "sample"
DEMO_SOURCE = "demo"
DEFAULT_TOOL_TIMEOUT = 60.0
_OF_MODELS = re.compile(
    r"LLM_PROVIDER|(?!TIEOUT_)\w+_API_KEY|TIEOUT_(?!DATABASE|REDIS)\w+_(MODEL|URL)|TIEOUT_MODEL_(TIMEOUT|EFFORT)"
)
PARENT_VARIABLE = "_TIEOUT_PARENT"  # how our own client tells its child whom not to outlive


@dataclass(frozen=True)
class Settings:
    data: Path | None
    home: Path
    output: Path
    mcp: str = "stdio"
    tool_timeout: float = DEFAULT_TOOL_TIMEOUT
    as_of: date | None = None  # a server's cutoff for calls that name none
    provider: str | None = None  # likewise
    critic: bool = False  # the critic's model pass
    model_writes: bool = True  # else a model only plans
    judge: bool = False
    sec_contact: str | None = None
    newsapi_key: str | None = field(default=None, repr=False)
    embeddings: str = "auto"  # or "off", or the model's folder
    models: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # the providers' variables, keys among them
    api_key: str | None = field(default=None, repr=False)  # that callers of our own servers must show
    database_url: str | None = field(default=None, repr=False)  # null: SQLite under `home`
    redis_url: str | None = field(default=None, repr=False)
    cache_mb: int = 1_000
    output_mb: int = 200
    jobs: int = 4  # briefs that one process works on at once
    rate_limit: int = 12_000  # requests a minute from one address

    @classmethod
    def load(cls, data: str | os.PathLike[str] | None = None) -> "Settings":
        values = environment()
        folder = data if data is not None else values.get("TIEOUT_DATA")
        return cls(
            data=None if folder is None else _data_folder(folder),
            home=_path(values.get("TIEOUT_HOME") or user_data_path("tieout", appauthor=False)),
            output=_path(values.get("TIEOUT_OUTPUT", "output")),
            mcp=_mcp_target(values.get("TIEOUT_MCP", "stdio")),
            tool_timeout=seconds(values, "TIEOUT_TOOL_TIMEOUT", DEFAULT_TOOL_TIMEOUT),
            critic=_switch(values, "CRITIC_ENABLED"),
            model_writes=_switch(values, "TIEOUT_MODEL_WRITES", default=True),
            judge=_switch(values, "TIEOUT_JUDGE"),
            sec_contact=values.get("TIEOUT_SEC_CONTACT"),
            newsapi_key=values.get("TIEOUT_NEWSAPI_KEY"),
            embeddings=values.get("TIEOUT_EMBEDDINGS", "auto"),
            models=tuple(sorted((name, value) for name, value in values.items() if _OF_MODELS.fullmatch(name))),
            api_key=values.get("TIEOUT_API_KEY"),
            database_url=_url(values, "TIEOUT_DATABASE_URL", "postgresql", "postgres", "postgresql+psycopg", "sqlite"),
            redis_url=_url(values, "TIEOUT_REDIS_URL", "redis", "rediss"),
            cache_mb=_count(values, "TIEOUT_CACHE_MB", cls.cache_mb),
            output_mb=_count(values, "TIEOUT_OUTPUT_MB", cls.output_mb),
            jobs=_count(values, "TIEOUT_JOBS", cls.jobs),
            rate_limit=_count(values, "TIEOUT_RATE_LIMIT", cls.rate_limit),
        )

    @property
    def source(self) -> str:
        """Where the data comes from, as the store records it. The sample moves with the installation."""
        return DEMO_SOURCE if self.data == _path(SAMPLE_FOLDER) else str(self.data or "")

    def with_source(self, source: str) -> "Settings":
        folder = SAMPLE_FOLDER if source == DEMO_SOURCE else source
        return replace(self, data=_data_folder(folder) if folder else None)

    def for_child(self) -> dict[str, str]:
        """The environment of a process that is to use these settings. No model's key goes with it."""
        kept = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        own = {
            "DATA": self.data, "HOME": self.home, "REDIS_URL": self.redis_url, "CACHE_MB": self.cache_mb,
            "SEC_CONTACT": self.sec_contact, "NEWSAPI_KEY": self.newsapi_key, "EMBEDDINGS": self.embeddings,
            "TOOL_TIMEOUT": self.tool_timeout,
        }  # fmt: skip
        return kept | {f"TIEOUT_{name}": str(value or "") for name, value in own.items()}


def environment() -> dict[str, str]:
    """The process's variables over those of `.env`, without the empty ones. `os.environ` is left as it is."""
    # Our own tool server is told what it needs, and the file holds the models' keys.
    values = ({} if PARENT_VARIABLE in os.environ else _dotenv(Path(".env"))) | dict(os.environ)
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def seconds(values: dict[str, str], name: str, default: float) -> float:
    try:
        if 0 < (number := float(values.get(name, default))) < 86_400:
            return number
    except ValueError:
        pass
    raise InvalidRequest("bad_setting", f"{name} is {values[name]!a:.40}. Give a number of seconds, such as 30.")


def _count(values: dict[str, str], name: str, default: int) -> int:
    text = values.get(name, str(default))
    if not (text.isdecimal() and len(text) < 10 and int(text) > 0):
        raise InvalidRequest("bad_setting", f"{name} is {text!a:.40}. Give a whole number, such as {default}.")
    return int(text)


def _url(values: dict[str, str], name: str, *schemes: str) -> str | None:
    if (url := values.get(name)) and url.partition("://")[0] not in schemes:  # not echoed: it may hold a password
        raise InvalidRequest("bad_setting", f"{name} must begin with {schemes[0]}://. Mend it, or leave it out.")
    return url


def _switch(values: dict[str, str], name: str, default: bool = False) -> bool:
    text = values.get(name, str(default)).lower()
    if text not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise InvalidRequest("bad_setting", f"{name} is {text!a:.40}. Give true or false.")
    return text in ("true", "1", "yes", "on")


def _dotenv(path: Path) -> dict[str, str | None]:
    if not path.is_file():
        return {}
    import io

    from dotenv import dotenv_values

    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InvalidRequest("bad_setting", f".env cannot be read ({error.strerror}). Mend its permissions.") from None
    # PowerShell writes UTF-16, and Notepad a byte-order mark.
    encoding = "utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return dotenv_values(stream=io.StringIO(raw.decode(encoding, errors="replace")))


def _path(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111 - these two never raise


def _data_folder(given: str | os.PathLike[str]) -> Path:
    folder = _path(given)
    if not os.path.isdir(folder):  # noqa: PTH112 - False, not an error, for a name that the system refuses
        raise InvalidRequest(
            "missing_folder",
            f"The data folder {folder} does not exist, or is not a folder. Check --data or TIEOUT_DATA, "
            "or leave it out to use Yahoo.",
        )
    if not (folder / "prices").is_dir():
        remedy = "Name the folder above it." if folder.name == "prices" else "Save each symbol as prices/SYMBOL.csv."
        raise InvalidRequest("missing_folder", f"The data folder {folder} has no prices folder in it. {remedy}")
    return folder


def _mcp_target(target: str) -> str:
    if target not in ("stdio", "inprocess") and not target.startswith(("http://", "https://")):
        raise InvalidRequest("bad_setting", f"TIEOUT_MCP is {target!a:.60}. Use stdio, inprocess or an http(s) URL.")
    return target
