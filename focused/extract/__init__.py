"""Fetched bytes to pages: text, headline, date and links, in whatever format they come."""

from typing import TYPE_CHECKING

from focused.extract.base import Extractor

if TYPE_CHECKING:
    from focused.extract.reader import Reader, read_file
else:

    def __getattr__(name: str) -> object:
        """The readers are loaded on first use, since a child process may need none of them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from focused.extract import reader

        return getattr(reader, name)


__all__ = ["Extractor", "Reader", "read_file"]
