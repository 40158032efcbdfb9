"""A server's address, and which secrets may be sent to it."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from pharaoh_gym import ArgumentError

_OPENAI_HOST = re.compile(r"([a-z]+\.)?api\.openai\.com")  # With its regions, such as "eu.".
_OPENAI_KEY_VARIABLE = "OPENAI_API_KEY"
NO_KEY = "none"  # The client insists on a key, and a local server ignores it.


def check_url(url: str) -> None:
    """The messages leave the address out, as a wrong one may hold a secret."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise ArgumentError("The url must be a server's address, as in http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ArgumentError(
            "The url appears in reports, so it may hold no password and no query. "
            "Put the key in an environment variable, and give its name as key_variable."
        )


def key_for(url: str, key_variable: str | None) -> str:
    """The key in the named variable. With none named, OpenAI alone gets its usual one."""
    variable = key_variable or (_OPENAI_KEY_VARIABLE if _is_openai(url) else None)
    key = os.environ.get(variable, "").strip() if variable else ""
    if key_variable and not key:  # Its value is not shown, as it may be a key given by mistake.
        raise ArgumentError("key_variable must name an environment variable that is set.")
    if not re.fullmatch(r"[!-~]*", key):
        raise ArgumentError(f"The key in {variable} has a space or a character that is not ASCII.")
    return key or NO_KEY


def headers_for(url: str, key: str) -> dict[str, Any]:
    """Headers that keep from other servers what the client reads from the environment."""
    import openai

    if _is_openai(url):
        return {}
    custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    names = ["OpenAI-Organization", "OpenAI-Project"]
    names += [line.partition(":")[0].strip() for line in custom if ":" in line]
    withheld = {name: openai.Omit() for name in names if name.lower() != "authorization"}
    return {**withheld, "Authorization": f"Bearer {key}"}


def _is_openai(url: str) -> bool:
    parts = urlsplit(url)
    is_secure = parts.scheme == "https" and parts.port in (None, 443)
    return is_secure and bool(_OPENAI_HOST.fullmatch(parts.hostname or ""))
