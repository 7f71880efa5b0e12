"""One run of a job: whether it goes on, why it ends, and what its user must be told."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from focused.store import Damaged, Interrupted, Store, StoreError

logger = logging.getLogger(__name__)

T = TypeVar("T")

UNWRITABLE = "store"  # the reason to stop, after which nothing more is written
ERROR = "error"  # the reason to stop after an exception that nothing expected

_TRIES_AT_A_COMMIT = 5


class Run:
    """Others read the attributes, and change them only through the methods."""

    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self.folder = store, folder
        self.notices: list[str] = []  # what the user must see again in the summary
        self.started = self.paused = self._checkpoint_ordered = False
        self.stopping: str | None = None  # the reason, once the crawl is to end early
        self.failure: str | None = None  # what makes this run a failed one
        self.writes = 0  # counts the times that the job may have changed

    @property
    def may_write(self) -> bool:
        return self.started and self.stopping != UNWRITABLE

    def begin(self) -> None:
        self.started = True

    def pause(self, paused: bool) -> None:
        self.paused = paused

    def stop(self, reason: str, failure: str | None = None) -> None:
        self.stopping = reason if reason == UNWRITABLE else self.stopping or reason
        self.fail(failure)

    def fail(self, cause: str | None) -> None:
        self.failure = self.failure or cause

    def notify(self, message: str, level: int = logging.INFO) -> None:
        logger.log(level, "%s", message)
        self.notices.append(message)

    def order_checkpoint(self) -> None:
        self._checkpoint_ordered = True

    def take_checkpoint_order(self) -> bool:
        ordered, self._checkpoint_ordered = self._checkpoint_ordered, False
        return ordered

    def commit(self, work: Callable[[], T]) -> T | None:
        """Run `work` as one transaction, again if interrupted. If that fails, its link is still queued."""
        for _ in range(_TRIES_AT_A_COMMIT):
            with self.guard(), self._store.transaction():
                return work()
            if self.stopping == UNWRITABLE:
                break
        return None

    def flush(self, group: int) -> bool:
        """Whether this group of transactions has now committed."""
        with self.guard():
            self._store.database.flush(group)
            return True
        return False

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Stop the crawl when the job cannot be written."""
        try:
            yield
        except Interrupted as error:
            logger.debug("A transaction was interrupted: %s", error)
        except Damaged as error:
            self.stop(UNWRITABLE, str(error))
        except (StoreError, OSError) as error:
            remedy = "when that is mended, " if self._store.shared else "free some space and "
            self.stop(
                UNWRITABLE,
                f"{self.folder}: cannot write the job ({error}); {remedy}run the same command again",
            )
        finally:
            self.writes += 1
