"""`scrapy serve [JOB ...]`"""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import os

from scrapy.utils.conf import arglist_to_dict

from focused.command import BaseCommand
from focused.errors import InputError

_DEFAULT_PORT, _LAST_PORT = 8600, 65535
_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    usage = "[JOB or folder of jobs ...] [--host HOST] [--port PORT]"
    summary = "Start, watch, control and search crawls in a browser"
    details = (
        "With no folder, the jobs in FOCUSED_JOBS are shown. "
        "Settings given with -s apply to every crawl that the console starts."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; any but loopback needs FOCUSED_TOKEN in the environment",
        )
        parser.add_argument(
            "--port", type=int, default=_DEFAULT_PORT, help=f"default: {_DEFAULT_PORT}; 0 takes a free one"
        )
        parser.add_argument(
            "--allow-host",
            action="append",
            default=[],
            metavar="NAME",
            help="another name by which browsers reach the console, such as a proxy's (may be repeated)",
        )

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.config.options import Options
        from focused.web.app import make_app, serve
        from focused.web.guard import TOKEN_VARIABLE, Guard
        from focused.web.launcher import Launcher
        from focused.web.library import Library

        if TOKEN_VARIABLE in self.settings:
            raise InputError(
                f"{TOKEN_VARIABLE} is read from the environment only, since jobs record settings"
            )
        if not 0 <= opts.port <= _LAST_PORT:
            raise InputError(f"expected a number from 0 to {_LAST_PORT}", "--port")
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        guard = Guard(opts.host, token, opts.allow_host)
        library = Library(args, Options.from_settings(self.settings).jobs)
        app = make_app(library, Launcher(arglist_to_dict(opts.set)), guard)

        def announce(port: int) -> None:
            host = _ANY_ADDRESS.get(opts.host, opts.host)
            print(f"The console is at http://{f'[{host}]' if ':' in host else host}:{port}/")
            print(f"New jobs go in {library.home}. Ctrl-C ends the console; crawls go on.", flush=True)

        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(serve(app, opts.host, opts.port, announce))
