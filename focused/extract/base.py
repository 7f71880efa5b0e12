"""The base class of extractor plug-ins."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar

from focused.records import Body, Page


class Extractor(ABC):
    """Reads one format. Instances must be picklable, and keep nothing between bodies."""

    heavy: ClassVar[bool] = False  # True: the crawler runs it in another process

    @abstractmethod
    def accepts(self, body: Body) -> bool:
        """Whether the content is in this format. Asked of every body, so look at a few bytes only."""

    @abstractmethod
    def extract(self, body: Body) -> Page:
        """Read the body, or raise `Unreadable`. `Reader` adds the language and file name afterwards."""
