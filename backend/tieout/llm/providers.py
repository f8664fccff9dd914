"""The providers, and the settings of each. A new vendor is one adapter and one line here."""

import importlib
import re
from dataclasses import dataclass, field

from pydantic import BaseModel

from tieout.domain.errors import InvalidRequest
from tieout.llm.base import Endpoint, Model
from tieout.settings import Settings

MOCK = "mock"
MODEL_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.@-]{0,60}(?:[/:][A-Za-z0-9_.@-]{1,60}){0,3}$"  # which no URL matches
_REQUEST_KEY = "this request"  # stands where a variable's name would


@dataclass(frozen=True)
class Choice:
    """One request's choice of provider, model and key. None leaves a field to the settings."""

    provider: str | None = None
    model: str | None = None
    critic: bool | None = None
    key: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Vendor:
    adapter: str
    model: str
    keys: tuple[str, ...]  # the variables that may hold its key
    url: str | None = None  # None: the SDK's own
    prices: str | None = None  # its name in genai-prices; None for a model that the user runs
    timeout: float = 30
    effort: str | None = "low"  # for `model`; another may not take the setting at all


VENDORS = {
    "openai": Vendor("openai_chat.OpenAIChat", "gpt-6-luna", ("OPENAI_API_KEY",), prices="openai"),
    "anthropic": Vendor(
        "anthropic_messages.AnthropicMessages", "claude-haiku-5-5", ("ANTHROPIC_API_KEY",), prices="anthropic"
    ),
    "gemini": Vendor(
        "openai_chat.OpenAIChat",
        "gemini-3.5-flash",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        url="https://generativelanguage.googleapis.com/v1beta/openai/",
        prices="google",
    ),
    "local": Vendor(
        "openai_chat.OpenAIChat", "llama3.2", (), url="http://127.0.0.1:11434/v1", timeout=120, effort=None
    ),
}
NAMES = (MOCK, *VENDORS)


class ProviderInfo(BaseModel):
    name: str
    model: str | None = None
    ready: bool = True
    default: bool = False
    needs: str | None = None


def chosen(asked: str | None, settings: Settings) -> str:
    """The caller's choice, then LLM_PROVIDER, then mock. A key alone never chooses a provider."""
    name = (asked or settings.provider or settings.llm_provider or MOCK).strip().lower()
    if name not in NAMES:
        where = "" if asked or settings.provider else " (in LLM_PROVIDER)"
        raise InvalidRequest("bad_provider", f"{name!a:.20}{where} is not a provider. Use one of: {', '.join(NAMES)}.")
    return name


def with_choice(settings: Settings, choice: Choice) -> Settings:
    """The settings for one request. A key sent with it goes only to the provider that it names."""
    name = chosen(choice.provider, settings)
    if choice.key and not choice.provider:
        raise InvalidRequest("bad_provider", "A key was given with no provider. Name the provider whose key it is.")
    if choice.model and not re.fullmatch(MODEL_NAME, choice.model):
        raise InvalidRequest("bad_model", f"{choice.model!a:.40} is not a model's name. Give one such as gpt-6-luna.")
    if name == MOCK:
        return settings
    typed = {f"TIEOUT_{name.upper()}_MODEL": choice.model, f"{name}:{_REQUEST_KEY}": (choice.key or "").strip()}
    values = dict(settings.vendor_variables) | {variable: value for variable, value in typed.items() if value}
    critic = settings.critic if choice.critic is None else choice.critic
    return settings.replace(vendor_variables=tuple(sorted(values.items())), critic=critic)


def endpoint(name: str, settings: Settings) -> Endpoint:
    vendor, values, prefix = VENDORS[name], dict(settings.vendor_variables), f"TIEOUT_{name.upper()}"
    values |= {_REQUEST_KEY: typed} if (typed := values.get(f"{name}:{_REQUEST_KEY}")) else {}
    variables = (_REQUEST_KEY, *vendor.keys, *(("LLM_API_KEY",) if settings.llm_provider == name else ()))
    variable = next((each for each in variables if each in values), None)
    if vendor.keys and not variable:
        raise InvalidRequest(
            "key_missing", f"The provider {name} needs a key. Set {vendor.keys[0]}, or use the provider mock."
        )
    key, url = values.get(variable or "", ""), values.get(f"{prefix}_URL", vendor.url)
    if not (key.isascii() and key.isprintable()):
        raise InvalidRequest("key_refused", f"The key in {variable} holds characters that no key has. Paste it again.")
    if url and not url.startswith(("http://", "https://")):
        raise InvalidRequest("bad_setting", f"{prefix}_URL must begin with http:// or https://.")
    timeout = settings.model_timeout or vendor.timeout
    model = values.get(f"{prefix}_MODEL", vendor.model)
    effort = settings.model_effort or (vendor.effort if model == vendor.model else None)
    return Endpoint(name, model, url, variable or "LLM_API_KEY", timeout, key, effort)


def open_model(name: str, settings: Settings) -> Model:
    target = endpoint(name, settings)
    module, _, adapter = VENDORS[name].adapter.partition(".")
    model: Model = getattr(importlib.import_module(f"tieout.llm.{module}"), adapter)(target)
    return model


def describe(settings: Settings) -> list[ProviderInfo]:
    found, values = [ProviderInfo(name=MOCK)], dict(settings.vendor_variables)
    for name, vendor in VENDORS.items():
        try:
            info = ProviderInfo(name=name, model=endpoint(name, settings).model)
        except InvalidRequest as error:
            info = ProviderInfo(name=name, ready=False, needs=error.message)
        if (
            not vendor.keys
            and "TIEOUT_LOCAL_URL" not in values
            and name not in (settings.llm_provider, settings.provider)
        ):
            info.ready, info.needs = False, "Set TIEOUT_LOCAL_URL and TIEOUT_LOCAL_MODEL, or name it as the provider."
        found.append(info)
    for info in found:
        info.default = info.name == chosen(None, settings)
    return found


def cost(target: Endpoint, input_tokens: int | None, output_tokens: int | None) -> float | None:
    """In US dollars. None if it is not known, which is not the same as free."""
    prices = VENDORS[target.provider].prices
    if not prices or input_tokens is None or output_tokens is None:
        return None
    from genai_prices import Usage, calc_price

    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        return float(calc_price(usage, target.model, provider_id=prices).total_price)
    except LookupError:
        return None
