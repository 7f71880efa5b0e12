"""Saves bodies as plain files, in folders that follow their addresses."""

from __future__ import annotations

import errno
import logging
from pathlib import Path, PurePosixPath

from focused.archive import names
from focused.extract.filenames import filename
from focused.files import replacing
from focused.records import Event, Reply
from focused.store.notes import Notes

logger = logging.getLogger(__name__)

# One name's trouble, which must not stop the job each time it is resumed. A full disk must.
_OF_ONE_NAME = (errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST)


class Mirror:
    """The store remembers which address owns each name, so a page keeps its file from visit to visit."""

    def __init__(self, folder: Path, notes: Notes) -> None:
        self._folder, self._notes = folder, notes
        self._draft = folder / ".new"

    def write(self, event: Event, reply: Reply) -> None:
        wanted = names.mirror_path(event.url, event.content_type, _real_name(event, reply))
        try:
            path = self._folder / self._claim(wanted, event.key, reply.body)
            if not path.parent.is_dir():
                path.parent.mkdir(parents=True)
            with replacing(path, self._draft) as file:
                file.write(reply.body)
        except (OSError, UnicodeEncodeError) as error:
            if isinstance(error, OSError) and error.errno not in _OF_ONE_NAME:
                raise
            logger.warning("%s is not in the mirror: %s", wanted, error)

    def _claim(self, path: PurePosixPath, key: int, body: bytes) -> PurePosixPath:
        note = f"mirror/{names.folded(path)}"
        owner = self._notes.read(note)
        if owner is None and not self._holds_another(path, body):
            self._notes.write(note, owner := key)
        return path if owner == key else names.variant(path, key)

    def _holds_another(self, path: PurePosixPath, body: bytes) -> bool:
        """A file that the store does not know, such as one saved after a restored checkpoint."""
        file = self._folder / path
        return file.is_file() and (file.stat().st_size != len(body) or file.read_bytes() != body)


def _real_name(event: Event, reply: Reply) -> str | None:
    if event.page:
        return event.page.filename
    disposition = reply.header("Content-Disposition")
    return filename(event.url, disposition) if disposition else None
