"""Writes a starter project."""

from __future__ import annotations

import os
import re
from importlib.resources import files
from pathlib import Path
from string import Template

from focused.errors import InputError

_TEMPLATES = {"scrapy.cfg": "scrapy.cfg.tmpl", "setup.py": "setup.py.tmpl", ".gitignore": "gitignore.tmpl"}
_EXAMPLES = ("edu.txt", "edu.toml")
_OPTIONAL = ".gitignore"  # A new repository often has one already.


def write_project(folder: Path) -> list[str]:
    """Returns the names of the files. If one is in the way, none is written."""
    contents = _contents(_project_name(folder))
    if os.path.lexists(folder / _OPTIONAL):
        del contents[_OPTIONAL]
    if taken := _in_the_way(folder, list(contents)):
        raise InputError(f"already has {', '.join(taken)}, so nothing was written; give a new folder", folder)
    try:
        for name, text in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", folder) from None
    return list(contents)


def _in_the_way(folder: Path, names: list[str]) -> list[str]:
    parents = sorted({name.rpartition("/")[0] for name in names if "/" in name})
    not_folders = [name for name in parents if not (folder / name).is_dir()]
    return [name for name in names + not_folders if os.path.lexists(folder / name)]


def _project_name(folder: Path) -> str:
    """Its name on scrapyd. An egg named focused would be taken for the package itself."""
    name = "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower()))
    return "project" if name in ("", "focused") else name


def _contents(name: str) -> dict[str, str]:
    templates = files("focused.deploy") / "templates"
    contents = {
        path: Template((templates / template).read_text(encoding="utf-8")).substitute(name=name)
        for path, template in _TEMPLATES.items()
    }
    settings = (files("focused") / "settings.py").read_text(encoding="utf-8")
    settings = settings.replace('"focused.spiders"', '"project.spiders"')  # The add-on adds ours.
    contents["project/__init__.py"] = contents["project/spiders/__init__.py"] = ""
    contents["project/settings.py"] = re.sub("(?m)^BOT_NAME = .*", f'BOT_NAME = "{name}"', settings)
    return contents | {f"seeds/{example}": _example(example) for example in _EXAMPLES}


def _example(name: str) -> str:
    """The build copies the examples into the package. A checkout has only its own seeds/."""
    built = files("focused.deploy") / "seeds" / name
    example = built if built.is_file() else Path(__file__).parents[2] / "seeds" / name
    try:
        return example.read_text(encoding="utf-8")
    except OSError:
        raise InputError("this example is missing from the installation", str(example)) from None
