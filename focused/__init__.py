"""A focused crawler for Scrapy."""

from importlib import import_module

__version__ = "0.2.0"

# Loaded on first use, since every command and child process imports this package.
_LAZY = {"crawl": "focused.api", "open_job": "focused.api", "InputError": "focused.errors"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]
