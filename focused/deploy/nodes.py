"""scrapyd nodes, by address or as the targets of scrapy.cfg, and the one request that is sent to them."""

from __future__ import annotations

import configparser
import json
import netrc
import os
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

from scrapy.utils.conf import get_sources

from focused.errors import InputError
from focused.network.tls import verifying_context

_PORT = 6800
_TIMEOUT = 120  # Before its first answer, scrapyd starts a process to list the project's spiders.
_LARGEST_ANSWER = 1024**2

Targets = Mapping[str, Mapping[str, str]]


class NotScheduled(Exception):
    """A node's refusal, or the reason why it gave no answer."""


@dataclass(frozen=True)
class Node:
    url: str  # without a password, and ending in a slash
    project: str | None = None
    login: tuple[str, str] | None = field(default=None, repr=False)

    def schedule(self, fields: Sequence[tuple[str, str]]) -> str:
        """Returns scrapyd's id for the job."""
        try:
            status, body = self._post("schedule.json", urlencode(fields))
        except (OSError, HTTPException, ValueError) as error:
            raise NotScheduled(f"no answer: {getattr(error, 'strerror', None) or error}") from None
        if status == 401:
            raise NotScheduled("HTTP 401; give its username and password in scrapy.cfg or .netrc")
        answer = _as_object(body)
        if answer.get("status") == "ok" and "jobid" in answer:
            return str(answer["jobid"])
        # The message may be a whole traceback, whose last line names the cause.
        lines = str(answer.get("message", "")).strip().splitlines()
        message = lines[-1] if lines else f"HTTP {status}, and not an answer of scrapyd's"
        hint = "; run scrapyd-deploy first" if re.fullmatch("project '.*' not found", message) else ""
        raise NotScheduled(message + hint)

    def _post(self, action: str, form: str) -> tuple[int, bytes]:
        """Directly: a proxy in the environment is for the crawl, and must not see the node's password."""
        parts, headers = urlsplit(self.url), {"Content-Type": "application/x-www-form-urlencoded"}
        if self.login:
            headers["Authorization"] = f"Basic {b64encode(':'.join(self.login).encode()).decode()}"
        connection = (
            HTTPSConnection(parts.netloc, timeout=_TIMEOUT, context=verifying_context({}))
            if parts.scheme == "https"
            else HTTPConnection(parts.netloc, timeout=_TIMEOUT)
        )
        try:
            connection.request("POST", parts.path + action, form, headers)
            response = connection.getresponse()
            return response.status, response.read(_LARGEST_ANSWER)
        finally:
            connection.close()


def read_targets() -> Targets:
    """As scrapyd-deploy reads them: [deploy] is `default`, [deploy:NAME] adds to it, and $NAME expands."""
    config = configparser.ConfigParser()
    try:
        config.read(get_sources(), encoding="utf-8")
        tables = {
            section: {key: os.path.expandvars(value) for key, value in config.items(section)}
            for section in config.sections()
            if section.partition(":")[0] == "deploy"
        }
    except (configparser.Error, UnicodeError) as error:
        raise InputError(f"cannot be read: {error}", "scrapy.cfg") from None
    base = tables.get("deploy", {})
    return {section.partition(":")[2] or "default": base | table for section, table in tables.items()}


def find_node(written: str, targets: Targets) -> Node:
    """A target's name, or an address. One that is no target's gets none of their passwords."""
    if written in targets:
        target = targets[written]
        login = (target["username"], target.get("password", "")) if target.get("username") else None
        return _at(target.get("url", ""), f"the target {written}", target.get("project"), login)
    if not re.search("[.:]", written) and written != "localhost":
        known = f"scrapy.cfg has {', '.join(targets)}" if targets else "scrapy.cfg has none"
        raise InputError(
            f"neither an address such as http://{written}:{_PORT} nor a target; {known}", written
        )
    shown = re.sub(r"[^/]*@", "", written)
    return _at(written, shown, targets.get("default", {}).get("project"), None)


def _at(address: str, source: str, project: str | None, login: tuple[str, str] | None) -> Node:
    is_bare = "://" not in address
    try:
        parts = urlsplit(f"http://{address}" if is_bare else address)
        place = parts.netloc.rpartition("@")[2] + (f":{_PORT}" if is_bare and not parts.port else "")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise InputError(f"expected a node's address, such as http://10.0.0.5:{_PORT}", source) from None
    if parts.username:
        login = unquote(parts.username), unquote(parts.password or "")
    return Node(
        f"{parts.scheme}://{place}{parts.path.rstrip('/')}/", project, login or _netrc(parts.hostname)
    )


def _netrc(host: str) -> tuple[str, str] | None:
    with suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc().authenticators(host):
            return entry[0], entry[2]
    return None


def _as_object(body: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(answer := json.loads(body), dict):
            return answer
    return {}
