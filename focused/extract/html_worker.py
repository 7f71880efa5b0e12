"""The process that reads HTML beside a busy crawl. It imports no more than that takes."""

from __future__ import annotations

import gc
import os
from contextlib import suppress
from typing import NoReturn

from focused.children import pipes_to_parent, receive, send
from focused.extract.html import HtmlExtractor
from focused.extract.packing import pack
from focused.extract.reader import finish
from focused.extract.scripted import needs
from focused.records import Body, Page


def read_html(body: Body) -> Page:
    return finish(HtmlExtractor().extract(body), body)


def serve() -> NoReturn:
    """The process's life, which ends with its parent's end of the pipe."""
    bodies, answers = pipes_to_parent()
    gc.freeze()
    gc.set_threshold(5000)
    send(answers, None)
    with suppress(EOFError):
        while True:
            body, answer = Body(*receive(bodies)), None
            with suppress(Exception):  # The parent will meet the same fault, and can report it.
                page = read_html(body)
                needs.screen(page, body.data)
                answer = pack(page)
            send(answers, answer)
    os._exit(0)
