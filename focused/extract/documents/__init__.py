"""Attachments: PDF, Office, RTF, OFD, and archives of them."""

from focused.extract.base import Extractor

EXTRACTORS: tuple[Extractor, ...] = ()
