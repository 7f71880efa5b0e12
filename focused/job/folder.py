"""A job's folder: where its files are, who holds it, and what it says of itself."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from focused.errors import InputError
from focused.job.plan import Plan
from focused.store import Store

FINISHED = "finished"
RUNNING = "running"

_LOCK_WAIT = 1.0  # another process may hold the lock for a moment, only to see whether the job runs
_SECRET_NAME = re.compile("pass|secret|token|key|auth|cookie|credential", re.IGNORECASE)
_SECRET_IN_ADDRESS = re.compile(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]+")


def timestamp(seconds: float | None = None) -> str:
    return datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC).isoformat(
        timespec="seconds"
    )


class JobFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser()
        self.store_path = self.path / "job.db"
        self._lock = FileLock(self.path / "job.lock", thread_local=False)

    @classmethod
    def existing(cls, path: Path | str) -> Self:
        folder = cls(path)
        if not folder.store_path.is_file():
            raise InputError("there is no job here; give the folder that the crawl's summary names", path)
        return folder

    @classmethod
    def all_in(cls, root: Path) -> Iterator[Self]:
        """The jobs directly under `root`, the last used first."""
        states = sorted(root.glob("*/state.json"), key=lambda path: path.stat().st_mtime, reverse=True)
        return (cls(path.parent) for path in states if (path.parent / "job.db").is_file())

    @classmethod
    def for_plan(cls, root: Path, plan: Plan) -> Self:
        """The last job of the same command if it has work left or is to be recrawled, or else a new one."""
        last = next((job for job in cls.all_in(root) if job.state().get("inputs") == plan.inputs), None)
        if last and (plan.recrawl or last.state().get("state") != FINISHED):
            return last
        path = first = root / f"{plan.name}-{time.strftime('%Y%m%d-%H%M%S')}"
        number = 1
        while path.exists():
            number += 1
            path = first.with_name(f"{first.name}-{number}")
        return cls(path)

    def hold(self) -> None:
        """Take the job for this process, until `release` or the process's end."""
        try:
            (self.path / "logs").mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=_LOCK_WAIT)
        except Timeout:
            raise InputError("this job is already running in another process", self.path) from None
        except OSError as error:
            raise InputError(f"the job's folder cannot be written: {error.strerror}", self.path) from None

    def release(self) -> None:
        self._lock.release()

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold()
        try:
            yield
        finally:
            self.release()

    @property
    def running(self) -> bool:
        try:
            with FileLock(self._lock.lock_file, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # a folder that we may only read
            return self.state().get("state") == RUNNING

    def open_store(self) -> Store:
        return Store.open(self.store_path)

    def state(self) -> dict[str, Any]:
        try:
            return json.loads((self.path / "state.json").read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return {}

    def config(self) -> dict[str, Any]:
        """The arguments and settings of the last run."""
        try:
            return json.loads((self.path / "config.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be read: {error}", self.path / "config.json") from None

    def note_state(self, **changes: Any) -> None:
        self._write_json("state.json", self.state() | changes | {"updated": timestamp()})

    def describe(self, plan: Plan, settings: Mapping[str, Any], command_line: Sequence[str] = ()) -> None:
        """Write down this run's inputs. `command_line` names the settings that were given with -s."""
        self.write("seeds.txt", "".join(f"{seed.url}\n" for seed in plan.seeds.seeds))
        self.write("topic.toml", without_secrets(plan.spec.text))
        arguments = plan.inputs | {"strategy": plan.strategy, "recrawl": plan.recrawl}
        topic_file = plan.spec.source and plan.spec.source.resolve()
        config = {"arguments": arguments, "topic_file": topic_file, "command_line": list(command_line)}
        self._write_json("config.json", config | {"settings": without_secrets(settings)})
        created = self.state().get("created") or timestamp()
        self.note_state(state=RUNNING, reason=None, inputs=plan.inputs, created=created, started=timestamp())

    def write(self, name: str, text: str) -> None:
        """Replace a file whole, so that a kill leaves the old one or the new."""
        draft = self.path / f".{name}.new"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.path / name)

    def _write_json(self, name: str, value: Any) -> None:
        self.write(name, json.dumps(value, ensure_ascii=False, indent=2, default=str) + "\n")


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
