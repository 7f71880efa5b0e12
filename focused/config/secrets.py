"""Values that a topic file only names, as `${NAME}`, and that the environment holds.

No error raised here repeats what was written, since a user may have written the secret itself.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from typing import Any

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)
BLANKED = "***"  # what a job's own copy of its settings has in place of a secret


def template(value: Any) -> str:
    """Text that may name variables."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("expected text in quotes")
    if "${" in VARIABLE.sub("", str(value)):
        raise ValueError("a variable is written ${NAME}, with letters, digits and _ only")
    return str(value)


def variable(value: Any) -> str:
    """Text that is one variable and nothing else."""
    if not isinstance(value, str) or not (VARIABLE.fullmatch(value) or value == BLANKED):
        raise ValueError('keep it out of the file: write "${NAME}", and set NAME in the environment')
    return value


def expand(written: str) -> str:
    if written == BLANKED:
        raise ValueError("this is a job's blanked copy; use the topic file that it was made from")
    return VARIABLE.sub(_value, written)


def _value(named: re.Match[str]) -> str:
    # A variable that was read from a file often keeps the file's line ending.
    if not (value := os.environ.get(named[1], "").rstrip("\r\n")):
        raise ValueError(f"the environment variable {named[1]} is not set")
    return value


def addresses(value: Any) -> tuple[str, ...]:
    """Notification URLs, which are secret as a whole, or variables that hold them."""
    written = value
    if isinstance(value, str):
        written = json.loads(value) if value.startswith("[") else [value]
    if not isinstance(written, list | tuple):
        raise ValueError("expected an address, or a list of them")
    return tuple(each for text in written for each in split_addresses(template(text)))


def split_addresses(text: str) -> list[str]:
    """Splits only before a scheme or variable, since one URL may contain commas and spaces."""
    return [each for part in _NEXT_ADDRESS.split(text) if (each := part.strip().strip(",，"))]


_NEXT_ADDRESS = re.compile(r"[\s,，](?=[A-Za-z][\w+.-]*://|\$\{)")
_NOTIFY = "FOCUSED_NOTIFY"
_STRING = r"""\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*\'"""
_NOTIFY_IN_FILE = re.compile(rf"""({_NOTIFY}["']?\s*=\s*)({_STRING}|\[(?:{_STRING}|#.*\n|[^]"'#])*+\])""")
_PASSWORD = re.compile(r"(://[^:/@]*):[^/]*(?=@)|(?<=[?&])password=[^&]*&?")
_SECRET_NAME = re.compile("pass|secret|token|key|auth|cookie|credential", re.IGNORECASE)
_SECRET_IN_ADDRESS = re.compile(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]+")


def without_password(address: str) -> str:
    """A database URL without its password, which still works with PGPASSWORD or .pgpass."""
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
    value = _NOTIFY_IN_FILE.sub(_without_addresses, value)
    value = _SECRET_IN_ADDRESS.sub(lambda match: "***@" if match[0].endswith("@") else "***", value)
    return re.sub(
        r"""([\w-]+)(["']?\s*[=:]\s*)("(?:\\.|[^"\\\n])*"|'[^'\n]*')""",
        lambda match: f'{match[1]}{match[2]}"***"' if _SECRET_NAME.search(match[1]) else match[0],
        value,
    )


def _without_addresses(setting: re.Match[str]) -> str:
    return f'{setting[1]}"{BLANKED}"' if _holds_more_than_variables(setting[2]) else setting[0]


def _holds_more_than_variables(value: Any) -> bool:
    return bool(re.search(r"\w", VARIABLE.sub("", str(value or ""))))


def _is_secret(name: str, value: Any) -> bool:
    if name == _NOTIFY:
        return _holds_more_than_variables(value)
    is_switch = str(value).lower() in ("true", "false", "none", "") or str(value).startswith("scrapy.")
    return bool(_SECRET_NAME.search(name)) and not is_switch
