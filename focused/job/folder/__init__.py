"""A job's folder: where its files are, who holds it, and what it says of itself."""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock, Timeout

from focused.config.secrets import without_password, without_secrets
from focused.errors import InputError
from focused.files import replacing
from focused.store import Store, StoreError
from focused.store.notes import SIGN_OF_LIFE

if TYPE_CHECKING:  # The indexer opens folders too, and has no use for the dictionary that a plan loads.
    from focused.config.plan import Plan

FINISHED = "finished"
RUNNING = "running"
LOCAL_STORE = "job.db"

_SHARED = "shared.json"
_LOCK_WAIT = 1.0  # another process may hold the lock for a moment, only to see whether the job runs


class Running(InputError):
    """Another process holds the job's folder."""


def timestamp(seconds: float | None = None) -> str:
    return datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC).isoformat(
        timespec="seconds"
    )


class JobFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser()
        self._lock = FileLock(self.path / "job.lock", thread_local=False)
        self._address: str | None = None  # with its password, which is never written down

    @property
    def shared(self) -> bool:
        return (self.path / _SHARED).is_file()

    @property
    def store_path(self) -> Path:
        """The store, or for a shared job the file that says where it is."""
        return self.path / (_SHARED if self.shared else LOCAL_STORE)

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
        return (job for path in states if (job := cls(path.parent)).store_path.is_file())

    @classmethod
    def for_plan(cls, root: Path, plan: Plan) -> Self:
        """The last job of the same command if it has work left or is to be recrawled, or else a new one."""
        last = next((job for job in cls.all_in(root) if job.state().get("inputs") == plan.inputs), None)
        state = last.state() if last else {}
        if last and (plan.recrawl or state.get("state") != FINISHED or state.get("resumable")):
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
            raise Running("this job is already running in another process", self.path) from None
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
                pass
        except Timeout:
            return True
        except OSError:  # a folder that we may only read
            return self.state().get("state") == RUNNING
        return self.shared and self._has_workers()

    def _has_workers(self) -> bool:
        with suppress(InputError, StoreError), self.open_store() as store:
            return time.time() - store.notes.read("status", {}).get("time", 0) < SIGN_OF_LIFE
        return False

    def open_store(self) -> Store:
        if not self.shared:
            return Store.open(self.store_path)
        place = self._place()
        return Store.connect(self._address or place["address"], place["job"], place["worker"])

    def attach(self, address: str, job: str | None = None, worker: str | None = None) -> None:
        """Make this folder one of a shared job's, which has the folder's name unless another is given."""
        if worker is None:
            self._refuse_if_local()
        place = {"format": 1, "job": job or self.path.resolve().name}
        place |= {"worker": uuid.uuid4().hex[:12] if worker is None else worker} | (
            self._place() if self.shared else {}
        )
        Store.connect(address, str(place["job"]), str(place["worker"])).close()
        self._address = address
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._write_json(_SHARED, place | {"address": without_password(address)})
            if not self.state():
                self.note_state(state="stopped", created=timestamp())
        except OSError as error:
            raise InputError(f"the job's folder cannot be written: {error.strerror}", self.path) from None

    def join(self, address: str | None) -> JobFolder:
        """Hold a folder for one more worker on a shared job: this one, or the first free one below it."""
        self._refuse_if_local()
        folder, number = self, 1
        while True:
            try:
                folder.hold()
                break
            except Running:
                number += 1
                folder = JobFolder(self.path / "workers" / str(number))
        try:
            job = self._place()["job"] if self.shared else self.path.resolve().name
            folder.attach(address or self._place()["address"], job)
        except InputError:
            folder.release()
            raise
        return folder

    def _refuse_if_local(self) -> None:
        if not self.shared and self.store_path.exists():
            raise InputError(
                f"this job is on one machine; first run: scrapy move {self.path} ADDRESS", self.path
            )

    def _place(self) -> dict[str, Any]:
        try:
            place = json.loads((self.path / _SHARED).read_text(encoding="utf-8"))
            return {name: place[name] for name in ("format", "address", "job", "worker")}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"cannot be read: {error!r}", self.path / _SHARED) from None

    def state(self) -> dict[str, Any]:
        try:
            return json.loads((self.path / "state.json").read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return {}

    def config(self) -> dict[str, Any]:
        """The arguments and settings of the last run."""
        try:
            config = json.loads((self.path / "config.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be read: {error}", self.path / "config.json") from None
        if former := config.get("settings", {}).get("JOBDIR"):
            config["topic_file"] = self._moved(config.get("topic_file"), former)
            config["arguments"] = {
                name: self._moved(each, former) for name, each in config["arguments"].items()
            }
        return config

    def _moved(self, value: Any, former: str) -> Any:
        """An input that lay in the job's folder has moved with it, if the folder was renamed."""
        if isinstance(value, str) and Path(value).is_absolute() and Path(value).is_relative_to(former):
            return str(self.path.resolve() / Path(value).relative_to(former))
        return value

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
        with replacing(self.path / name) as file:
            file.write(text.encode())

    def _write_json(self, name: str, value: Any) -> None:
        self.write(name, json.dumps(value, ensure_ascii=False, indent=2, default=str) + "\n")
