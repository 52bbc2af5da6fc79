"""Endpoints by name or address, and the one key that belongs to each."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from filelock import FileLock
from pydantic import BaseModel, Field, RootModel, ValidationError

from reflection.errors import BadInput, NotFound, StoreError
from reflection.home import home, read_private, read_secrets, write_private
from reflection.text.addresses import is_web_address

BUILT_IN = "built-in"
ENVIRONMENT = "environment"
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
OPENAI_URL = "https://api.openai.com/v1"
API_VERSION = re.compile(r"\?api-version=([\w.-]+)$")  # Azure's, and the one query that an address may have
_OLLAMA_PORT = 11434


class Provider(NamedTuple):
    base_url: str
    key_variable: str | None = None
    max_calls: int | None = None
    timeout: float = 120


PROVIDERS = {
    "OpenAI": Provider(OPENAI_URL, "OPENAI_API_KEY"),
    "Anthropic": Provider("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "Gemini": Provider("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "Azure OpenAI": Provider("https://YOUR-RESOURCE.openai.azure.com/openai/v1", "AZURE_OPENAI_API_KEY"),
    "Ollama": Provider(f"http://localhost:{_OLLAMA_PORT}/v1", max_calls=1, timeout=600),
    "LM Studio": Provider("http://localhost:1234/v1"),
    "vLLM": Provider("http://localhost:8000/v1"),
    "OpenRouter": Provider("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
}


class Price(BaseModel):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class Endpoint(BaseModel):
    name: str
    base_url: str = ""
    model: str | None = None
    key_variable: str | None = None
    prices: dict[str, Price] = Field(default_factory=dict)
    timeout: float = Field(120, gt=0)  # seconds of silence after which a call counts as stalled
    max_calls: int | None = Field(None, ge=1)  # in flight at once, from one process

    @property
    def label(self) -> str:
        if self.name == BUILT_IN:
            return "the built-in model"
        return urlsplit(self.base_url).netloc if self.name in (ENVIRONMENT, self.base_url) else self.name


class _Saved(BaseModel):
    format: int = 1
    chosen: str | None = None
    endpoints: dict[str, Endpoint] = Field(default_factory=dict)


_Keys = RootModel[dict[str, dict[str, Any]]]  # by endpoint: its key and headers, and their address
Shape = TypeVar("Shape", _Saved, _Keys)


def setting(name: str) -> str | None:
    """A value from the environment, else from Streamlit's secrets files."""
    value = os.environ.get(name, "").strip() or read_secrets().get(name)
    return (value.strip() or None) if isinstance(value, str) else None


def max_calls(endpoint: Endpoint) -> int:
    if endpoint.name == BUILT_IN:
        return 2  # it answers one at a time; the rest wait here, where a person's call can pass a batch
    usual = 1 if urlsplit(endpoint.base_url).port == _OLLAMA_PORT else 64
    given = str(endpoint.max_calls or os.environ.get("REFLECTION_MAX_CALLS") or usual).strip()
    if not (given.isdecimal() and int(given)):
        raise BadInput("REFLECTION_MAX_CALLS must be a whole number above 0, such as 64.")
    return int(given)


def clean_url(url: str) -> str:
    version = API_VERSION.search(url.strip())
    url = API_VERSION.sub("", url.strip()).rstrip("/").removesuffix("/chat/completions")
    # Azure's portal gives these for newer models.
    if url.endswith(("/openai/responses", "/openai/v1/responses")):
        url, version = f"{url.rpartition('/openai/')[0]}/openai/v1", None
    if not is_web_address(url):
        raise BadInput(
            "The endpoint's address is not a web address; give one like http://localhost:11434/v1."
        )
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query:
        raise BadInput("The endpoint's address may hold no password or query; give the key on its own.")
    if "YOUR-RESOURCE" in url:
        raise BadInput("Put the name of your Azure resource in the address, in place of YOUR-RESOURCE.")
    return url + (version[0] if version else "")


def clean_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise BadInput("The API key has spaces or characters that no key has; copy it again.")
    return key


def read_headers(text: str) -> dict[str, str]:
    """One `Name: value` on each line."""
    lines = [
        re.fullmatch(r"([\w-]+) *: *([ -~]+)", line.strip(), re.ASCII)
        for line in text.splitlines()
        if line.strip()
    ]
    if not all(lines):
        raise BadInput("Write each extra header on a line of its own, as Name: value.")
    return {line[1].lower(): line[2] for line in lines if line}


def environment_url() -> str:
    """The address that OPENAI_API_KEY was given for."""
    return clean_url(setting("OPENAI_BASE_URL") or OPENAI_URL)


def available() -> dict[str, Endpoint]:
    """Every endpoint that has a name, the built-in model last."""
    found = dict(_read(_Saved).endpoints)
    built_in = found.pop(BUILT_IN, Endpoint(name=BUILT_IN))
    extras = found.pop(ENVIRONMENT, Endpoint(name=ENVIRONMENT))
    if setting("OPENAI_BASE_URL") or setting("OPENAI_API_KEY"):
        address = {"base_url": environment_url(), "key_variable": "OPENAI_API_KEY"}
        same = extras.base_url == address["base_url"]
        found[ENVIRONMENT] = (extras if same else Endpoint(name=ENVIRONMENT)).model_copy(update=address)
    return {**found, BUILT_IN: built_in}


def default_name(*, chosen_first: bool = False) -> str:
    """The environment's endpoint, or the one chosen on the Models page."""
    known, chosen = available(), _read(_Saved).chosen
    order = [chosen, ENVIRONMENT] if chosen_first else [ENVIRONMENT, chosen]
    return next((name for name in order if name and name in known), BUILT_IN)


def find(name: str) -> Endpoint:
    """The endpoint with this name or address."""
    known = available()
    if "://" in name:
        url = clean_url(name)
        same = (endpoint for endpoint in known.values() if endpoint.base_url == url)
        return next(same, Endpoint(name=url, base_url=url))
    if name not in known:
        raise NotFound(
            f"There is no endpoint “{name}” here; add it on the Models page, or use {', '.join(known)}."
        )
    return known[name]


def headers_for(endpoint: Endpoint) -> dict[str, str]:
    return dict(_secrets(endpoint).get("headers", {}))


def _secrets(endpoint: Endpoint) -> dict[str, Any]:
    saved = _read(_Keys).root.get(endpoint.name, {})
    return saved if saved.get("base_url") == endpoint.base_url else {}


def key_for(endpoint: Endpoint) -> str | None:
    if saved := _secrets(endpoint).get("key"):
        return str(saved)
    if endpoint.key_variable == "OPENAI_API_KEY" and endpoint.base_url != environment_url():
        return None
    key = setting(endpoint.key_variable) if endpoint.key_variable else None
    return clean_key(key) if key else None


def save(endpoint: Endpoint, key: str | None = None, headers: dict[str, str] | None = None) -> None:
    """Add or change an endpoint. Its key and headers are bound to the address, and do not follow a new one."""
    if not endpoint.name.strip() or "://" in endpoint.name:
        raise BadInput("Give the endpoint a short name, such as “Ollama”.")
    if endpoint.name != BUILT_IN:
        endpoint = endpoint.model_copy(update={"base_url": clean_url(endpoint.base_url)})
    given = {name: value for name, value in (("key", clean_key(key or "")), ("headers", headers)) if value}
    with _changing() as (saved, keys):
        saved.endpoints[endpoint.name] = endpoint
        if given:
            keys[endpoint.name] = {**_secrets(endpoint), "base_url": endpoint.base_url, **given}


def remove(name: str) -> None:
    with _changing() as (saved, keys):
        saved.endpoints.pop(name, None)
        keys.pop(name, None)


def chosen() -> str | None:
    return _read(_Saved).chosen


def choose(name: str) -> None:
    with _changing() as (saved, _):
        saved.chosen = name


@contextmanager
def _changing() -> Iterator[tuple[_Saved, dict[str, dict[str, Any]]]]:
    with FileLock(home() / "endpoints.lock"):
        saved, keys = _read(_Saved), _read(_Keys)
        yield saved, keys.root
        if keys != _read(_Keys):
            write_private(home() / "keys.json", keys.model_dump_json(indent=2))
        write_private(home() / "endpoints.json", saved.model_dump_json(indent=2))


def _read(shape: type[Shape]) -> Shape:
    path = home() / ("endpoints.json" if shape is _Saved else "keys.json")
    try:
        return shape.model_validate_json(read_private(path) or "{}")
    except ValidationError:
        raise StoreError(f"{path} is damaged; correct it or remove it.") from None
