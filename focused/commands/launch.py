"""`scrapy launch NAME NODE ...`"""

from __future__ import annotations

import argparse
import re
import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict

from focused.command import BaseCommand
from focused.errors import InputError, printable

if TYPE_CHECKING:
    from focused.deploy.nodes import Node

_STORE = "FOCUSED_STORE"
_OUR_PROJECT = "focused"  # for a launch from outside any project, where BOT_NAME is Scrapy's default
_NAME = re.compile(r"\w[\w.-]{0,59}")


class Command(BaseCommand):
    usage = f"NAME NODE [NODE ...] -a seeds=FILE [-s {_STORE}=postgresql://...]"
    summary = "Start or resume a job on scrapyd nodes"
    details = (
        f"A node is an address or a target of scrapy.cfg, and must have the "
        f"project deployed. Arguments and -s settings go to every node. Several nodes need {_STORE}."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-a",
            dest="arguments",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="set an argument of the topic spider (may be repeated)",
        )
        parser.add_argument("--project", help="the project's name on the nodes; default: as in scrapy.cfg")

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.config.options import Options
        from focused.job.folder import JobFolder

        if len(args) < 2 or any(word.startswith("-") for word in args):
            raise UsageError(f"expected a job's name and its nodes, not {' '.join(args)!r}" if args else "")
        options, nodes = Options.from_settings(self.settings), _nodes(args[1:])
        path, store = Path(options.jobs, _name(args[0])), options.store
        _check_store(store, nodes)
        fields = _arguments(opts.arguments) + _settings(arglist_to_dict(opts.set), path, store)
        if store:  # First, so that no node is sent to a database that cannot be reached.
            JobFolder(path).attach(store)
        usual = self.settings["BOT_NAME"] if self.settings.getpriority("BOT_NAME") else _OUR_PROJECT
        project = {node: opts.project or node.project or usual for node in nodes}
        with ThreadPoolExecutor(len(nodes)) as threads:
            answers = list(threads.map(lambda node: _ask(node, project[node], fields), nodes))
        _report(nodes, answers, path, bool(store))


def _name(written: str) -> str:
    if not _NAME.fullmatch(written):
        raise InputError("a job's name has up to 60 letters, digits, dots, hyphens and underscores", written)
    return written


def _nodes(written: Sequence[str]) -> list[Node]:
    from focused.deploy.nodes import find_node, read_targets

    targets = read_targets()
    return [find_node(each, targets) for each in written]


def _check_store(store: str | None, nodes: Sequence[Node]) -> None:
    if len(nodes) > 1 and not store:
        raise InputError(
            f"each node would crawl the same sites alone; add -s {_STORE}=postgresql://USER@HOST/DATABASE"
        )
    if store and re.search(r"://[^/@]*:[^@]*@|password\s*=", store):
        raise InputError(
            "scrapyd would log this password; put it in each node's PGPASSWORD or .pgpass", _STORE
        )


def _arguments(written: list[str]) -> list[tuple[str, str]]:
    """Checks the arguments' names and choices. Files are checked later, on the nodes."""
    from focused.config.plan import check_names, read_choices

    try:
        arguments = arglist_to_dict(written)
    except ValueError:
        raise UsageError("Invalid -a value, use -a NAME=VALUE", print_help=False) from None
    check_names(arguments)
    read_choices(arguments)
    return list(arguments.items())


def _settings(given: dict[str, str], path: Path, store: str | None) -> list[tuple[str, str]]:
    if "JOBDIR" in given:
        raise InputError("the job's folder is FOCUSED_JOBS/NAME; set FOCUSED_JOBS instead", "JOBDIR")
    settings = given | {"JOBDIR": path.as_posix()} | ({_STORE: store} if store else {})
    return [("setting", f"{name}={value}") for name, value in settings.items()]


def _ask(node: Node, project: str, fields: list[tuple[str, str]]) -> str | Exception:
    from focused.deploy.nodes import NotScheduled

    try:
        return node.schedule([("project", project), ("spider", "topic"), *fields])
    except NotScheduled as error:
        return error


def _report(nodes: Sequence[Node], answers: Sequence[str | Exception], path: Path, shared: bool) -> None:
    for node, answer in zip(nodes, answers, strict=True):
        said = f"scheduled as {answer}" if isinstance(answer, str) else f"failed: {answer}"
        print(node.url, printable(said))
    failed = sum(not isinstance(answer, str) for answer in answers)
    if failed < len(nodes):
        watch = f"To watch it: scrapy serve {shlex.quote(str(path))}"
        print(watch if shared else f"The job is in {path.as_posix()} on the node.", flush=True)
    if failed:
        others = "; the others go on" if failed < len(nodes) else ""
        raise InputError(f"{failed} of {len(nodes)} nodes did not take the job{others}")
