"""Turns the form for a new job into a folder with seeds and a topic file.

Every field is parsed, and the files are written from the parsed values. So nothing that was typed can
become a path, a table of the topic file or a setting of its own choosing.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from pathlib import Path
from typing import Any

from focused import values
from focused.config.plan import DEFAULT_STRATEGY
from focused.config.seeds import Seed
from focused.job.folder import JobFolder
from focused.ranking import STRATEGIES
from focused.topic.spec import dump_words
from focused.web import fields
from focused.web.fields import Fields, Refused

# A job overwrites seeds.txt and topic.toml with its own record of its inputs.
SEEDS_FILE, TOPIC_FILE = "console-seeds.txt", "console-topic.toml"

_LARGEST = 10**9
_NAME = re.compile(r"\w[\w-]{0,59}")


def _domains(value: Any) -> list[str]:
    return [values.domain(each) for each in re.findall(r"[^\s,，、;；]+", fields.text(value))]


# The only settings that a form can reach.
LIMITS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "threshold": ("FOCUSED_THRESHOLD", values.number(0, 1)),
    "domains": ("FOCUSED_DOMAINS", _domains),
    "depth": ("DEPTH_LIMIT", fields.whole(0, _LARGEST)),
    "stop_when_dry": ("FOCUSED_STOP_WHEN_DRY", values.flag),
    "page_limit": ("CLOSESPIDER_PAGECOUNT", fields.whole(0, _LARGEST)),
}


@dataclass(frozen=True)
class NewJob:
    name: str | None
    seeds: tuple[Seed, ...]
    words: dict[str, float]
    strategy: str
    settings: dict[str, Any]

    def write(self, home: Path) -> tuple[JobFolder, dict[str, str]]:
        """Make the job's folder. Returns it, and the spider's arguments."""
        folder = JobFolder(self._make_folder(home))
        # A seed that was typed without a scheme is written without one, so that http is tried after https.
        lines = (seed.url.removeprefix("https:") if seed.fallback else seed.url for seed in self.seeds)
        folder.write(SEEDS_FILE, "".join(f"{line}\n" for line in lines))
        settings = "".join(f"{name} = {json.dumps(value)}\n" for name, value in self.settings.items())
        folder.write(TOPIC_FILE, f"{dump_words(self.words) if self.words else ''}\n[settings]\n{settings}")
        files = {"seeds": str(folder.path / SEEDS_FILE), "topic": str(folder.path / TOPIC_FILE)}
        return folder, files | {"strategy": self.strategy}

    def _make_folder(self, home: Path) -> Path:
        home.mkdir(parents=True, exist_ok=True)
        first = self.name or time.strftime("job-%Y%m%d-%H%M%S")
        for number in count(1):
            path = home / (first if number == 1 else f"{first}-{number}")
            try:
                path.mkdir()
                break
            except FileExistsError:
                if self.name:
                    raise Refused("this name is taken", HTTPStatus.CONFLICT, "name") from None
        return path


def fixed_fields(settings: Collection[str]) -> list[str]:
    """The form fields that `scrapy serve -s` overrides, and that are therefore not accepted."""
    return [field for field, (setting, _) in LIMITS.items() if setting in settings]


def read_form(body: Mapping[str, Any], fixed: Collection[str]) -> NewJob:
    given = Fields(body, ("name", "seeds", "words", "strategy", *LIMITS))
    for field in fixed:
        if field in given:
            raise Refused("this is fixed by a setting given to scrapy serve", field=field)
    return NewJob(
        name=given.get("name", _name, None),
        seeds=given.need("seeds", fields.seeds),
        words=given.get("words", fields.words, {}),
        strategy=given.get("strategy", fields.one_of(STRATEGIES), DEFAULT_STRATEGY),
        settings={name: given.need(field, read) for field, (name, read) in LIMITS.items() if field in given},
    )


def _name(value: Any) -> str | None:
    if not _NAME.fullmatch(fields.text(value)):
        raise ValueError("a name has up to 60 letters, digits, hyphens and underscores")
    return value
