"""Keeps passwords and tokens out of what a job writes down."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

_PASSWORD = re.compile(r"(://[^:/@]*):[^/]*(?=@)|(?<=[?&])password=[^&]*&?")
_SECRET_NAME = re.compile("pass|secret|token|key|auth|cookie|credential", re.IGNORECASE)
_SECRET_IN_ADDRESS = re.compile(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]+")


def without_password(address: str) -> str:
    """A database address that still works, given the password by other means."""
    return _PASSWORD.sub(r"\1", address).rstrip("?&")


def without_secrets(value: Any) -> Any:
    """Settings, or a topic file's text, with passwords and tokens blanked."""
    if isinstance(value, Mapping):
        return {
            without_secrets(str(name)): "***" if _is_secret(str(name), each) else without_secrets(each)
            for name, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [without_secrets(each) for each in value]
    if not isinstance(value, str):
        return value
    value = _SECRET_IN_ADDRESS.sub(lambda match: "***@" if match[0].endswith("@") else "***", value)
    return re.sub(
        r"""([\w-]+)(["']?\s*[=:]\s*)("(?:\\.|[^"\\\n])*"|'[^'\n]*')""",
        lambda match: f'{match[1]}{match[2]}"***"' if _SECRET_NAME.search(match[1]) else match[0],
        value,
    )


def _is_secret(name: str, value: Any) -> bool:
    is_switch = str(value).lower() in ("true", "false", "none", "") or str(value).startswith("scrapy.")
    return bool(_SECRET_NAME.search(name)) and not is_switch
