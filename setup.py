"""What pyproject.toml cannot state. scrapyd-deploy also needs this file, to build the egg."""

import runpy
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

EXAMPLES = ("seeds/edu.txt", "seeds/edu.toml")


class BuildWithExamples(build_py):
    """Copies the example seeds and topic into the package, where `focused init` finds them."""

    def run(self):
        super().run()
        folder = Path(self.build_lib, "focused/deploy/seeds")
        self.mkpath(str(folder))
        for example in filter(Path.exists, map(Path, EXAMPLES)):
            self.copy_file(str(example), str(folder / example.name))


def commands():
    """Scrapy reads COMMANDS_MODULE before any add-on, so other projects get these as entry points."""
    modules = sorted(Path("focused/commands").glob("*.py"))
    names = [each.stem for each in modules if "\nclass Command(" in each.read_text(encoding="utf-8")]
    return [f"{name} = focused.commands.{name}:Command" for name in names]


entry_points = {"console_scripts": ["focused = focused.cli:main"], "scrapy.commands": commands()}
data_files = []
if {"bdist_egg", "bdist_uberegg"} & set(sys.argv):
    entry_points["scrapy"] = ["settings = focused_egg"]
    data_files = runpy.run_path("focused/deploy/egg.py")["data_files"]("seeds", "topics", "samples")
    data_files.append(("", ["focused/deploy/focused_egg.py"]))

setup(
    # Here, since the setuptools that comes with Python 3.11 refuses this form in pyproject.toml.
    license="BSD-3-Clause",
    entry_points=entry_points,
    data_files=data_files,
    cmdclass={"build_py": BuildWithExamples},
    zip_safe=True,
)
