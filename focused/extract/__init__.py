"""Fetched bytes to pages: text, headline, date and links, in whatever format they come."""

from focused.extract.base import Extractor
from focused.extract.reader import Reader, read_file

__all__ = ["Extractor", "Reader", "read_file"]
