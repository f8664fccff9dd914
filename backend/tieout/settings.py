"""Settings from flags, the environment and `.env`, in that order."""

import os
import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, ValidationInfo, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from tieout.domain.errors import InvalidRequest
from tieout.environment import PARENT_VARIABLE

SAMPLE_FOLDER = Path(__file__).parent / "sample"
DEMO_SOURCE = "demo"
DEFAULT_CACHE_MB = 1_000
# Each vendor in llm/providers.py has a key, a model and a URL.
_VENDOR_VARIABLE = re.compile(r"(?!TIEOUT_)\w+_API_KEY|TIEOUT_(?!DATABASE|REDIS)\w+_(MODEL|URL)")
_FLAGS_ONLY = ("TIEOUT_AS_OF", "TIEOUT_PROVIDER")


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111 - these two never raise


def _data_folder(given: Path) -> Path:
    folder = _absolute(given)
    if not os.path.isdir(folder):  # noqa: PTH112 - False, not an error, for a name that the system refuses
        raise InvalidRequest(
            "missing_folder",
            f"The data folder {folder} does not exist, or is not a folder. Check --data or TIEOUT_DATA, "
            "or leave it out to use Yahoo.",
        )
    if not any((folder / each).is_dir() for each in ("prices", "sec")):
        remedy = "Save each symbol as prices/SYMBOL.csv, or filings under sec/."
        remedy = "Name the folder above it." if folder.name in ("prices", "sec") else remedy
        raise InvalidRequest("missing_folder", f"The data folder {folder} has no prices folder in it. {remedy}")
    return folder


def _variable(field: str) -> str:
    return f"TIEOUT_{field.upper()}"


def _schemes(*allowed: str) -> AfterValidator:
    def check(url: str, info: ValidationInfo) -> str:
        if url.partition("://")[0] not in allowed:  # the URL is not echoed: it may hold a password
            name = _variable(info.field_name or "")
            raise InvalidRequest("bad_setting", f"{name} must begin with {allowed[0]}://. Mend it, or leave it out.")
        return url

    return AfterValidator(check)


# A field's description is the remedy that is shown when its value is refused.
Count = Annotated[int, Field(gt=0, lt=10**9, description="Give a whole number, such as 100.")]
Switch = Annotated[bool, Field(description="Give true or false.")]
Seconds = Annotated[float, Field(gt=0, lt=86_400)]
Folder = Annotated[Path, AfterValidator(_absolute)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
DatabaseUrl = Annotated[str, _schemes("postgresql", "postgres", "postgresql+psycopg", "sqlite")]
_GIVE_SECONDS = "Give a number of seconds, such as 30."


class Settings(BaseSettings):
    """A field is read from the variable TIEOUT_ and its name, unless it has an alias."""

    model_config = SettingsConfigDict(alias_generator=_variable, case_sensitive=True, extra="ignore", frozen=True)

    data: Annotated[Path, AfterValidator(_data_folder)] | None = None
    home: Folder = Field(default_factory=lambda: user_data_path("tieout", appauthor=False))
    output: Folder = Path("output")
    cache_mb: Count = DEFAULT_CACHE_MB
    output_mb: Count = 200

    mcp: str = Field(
        "stdio", pattern="^(stdio$|inprocess$|https?://)", description="Use stdio, inprocess or an http(s) URL."
    )
    tool_timeout: Seconds = Field(60, description=_GIVE_SECONDS)
    sec_contact: str | None = None
    newsapi_key: str | None = Field(None, repr=False)
    embeddings: str = "auto"  # or "off", or the model's folder

    llm_provider: Annotated[str, AfterValidator(str.lower)] | None = Field(None, alias="LLM_PROVIDER")
    vendor_variables: tuple[tuple[str, str], ...] = Field((), repr=False)  # names and values, keys among them
    model_timeout: Seconds | None = Field(None, description=_GIVE_SECONDS)  # None: the vendor's default
    model_effort: Annotated[Effort, BeforeValidator(str.lower)] | None = Field(
        None, description=f"Use one of: {', '.join(get_args(Effort))}."
    )
    critic: Switch = Field(False, alias="CRITIC_ENABLED")  # the critic's model pass
    model_writes: Switch = True  # else a model only plans
    judge: Switch = False

    api_key: str | None = Field(None, repr=False)  # that callers of our own servers must show
    rate_limit: Count = 12_000  # requests a minute from one address
    jobs: Count = 4  # briefs that one process works on at once
    database_url: DatabaseUrl | None = Field(None, repr=False)  # None: SQLite under `home`
    redis_url: Annotated[str, _schemes("redis", "rediss")] | None = Field(None, repr=False)

    # A server's flags, for requests that name no cutoff or provider.
    as_of: date | None = None
    provider: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, found: dict[str, Any]) -> dict[str, Any]:
        """A blank variable means the default, and still hides the value in `.env`."""
        found = found | {name: value for name, value in os.environ.items() if _VENDOR_VARIABLE.fullmatch(name)}
        values = {name: text for name, value in found.items() if (text := str(value or "").strip())}
        vendors = sorted(each for each in values.items() if _VENDOR_VARIABLE.fullmatch(each[0]))
        return {name: values[name] for name in values if name not in _FLAGS_ONLY} | {"TIEOUT_VENDOR_VARIABLES": vendors}

    @classmethod
    def load(cls, data: str | os.PathLike[str] | None = None) -> Self:
        """`data` is the folder that a flag names."""
        options = _env_file_options()
        if data is not None:
            options["TIEOUT_DATA"] = Path(data)
        try:
            return cls(**options)
        except ValidationError as error:
            fault = error.errors()[0]
            name = fault["loc"][0]
            remedy = next(field.description for field in cls.model_fields.values() if field.alias == name)
            raise InvalidRequest("bad_setting", f"{name} is {fault['input']!a:.40}. {remedy or 'Mend it.'}") from None

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @property
    def source(self) -> str:
        """Where the data comes from, as the store records it. The sample moves with the installation."""
        return DEMO_SOURCE if self.data == _absolute(SAMPLE_FOLDER) else str(self.data or "")

    def with_source(self, source: str) -> Self:
        folder = SAMPLE_FOLDER if source == DEMO_SOURCE else source
        return self.replace(data=_data_folder(Path(folder)) if folder else None)

    def for_child(self) -> dict[str, str]:
        """The variables that give these settings to another process. No model's key is among them."""
        passed = ("data", "home", "redis_url", "cache_mb", "sec_contact", "newsapi_key", "embeddings", "tool_timeout")
        return {_variable(name): str(getattr(self, name) or "") for name in passed}


def _env_file_options() -> dict[str, Any]:
    path = Path(".env")
    # Our own tool server is told what it needs, and must not read the models' keys.
    if PARENT_VARIABLE in os.environ or not path.is_file():
        return {}
    try:
        return {"_env_file": path, "_env_file_encoding": _encoding_of(path.read_bytes())}
    except OSError as error:
        raise InvalidRequest("bad_setting", f".env cannot be read ({error.strerror}). Mend its permissions.") from None


def _encoding_of(raw: bytes) -> str:
    """PowerShell writes UTF-16, and Notepad a byte-order mark or the system's code page."""
    encoding = "utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        raw.decode(encoding)
    except UnicodeError:
        return "latin-1"
    return encoding
