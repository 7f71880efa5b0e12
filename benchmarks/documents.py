"""Time and memory to read each format of attachment, at a usual size and at ten times that.

Run from the project's root: python -m benchmarks.documents
"""

import argparse
import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from focused.extract import Reader
from focused.records import Body
from tests.support import documents as make
from tests.support.pages import prose

SLIDE = 20  # lines
REPEATS = 3


def slides(text):
    lines = text.split("\n")
    return ["\n".join(lines[at : at + SLIDE]) for at in range(0, len(lines), SLIDE)]


FORMATS = {
    "PDF": lambda text: make.pdf(text.replace("\t", " ")),
    "DOC": make.doc,
    "DOCX": make.docx,
    "XLS": make.xls,
    "XLSX": make.xlsx,
    "PPT": lambda text: make.ppt(*slides(text)),
    "PPTX": lambda text: make.pptx(*slides(text)),
    "RTF": make.rtf,
    "OFD": make.ofd,
    "ZIP": lambda text: make.zipped({f"{n}.docx": make.docx(part) for n, part in enumerate(slides(text))}),
}


def generate(lines):
    """Sentences and table rows by turns."""
    chance = random.Random(lines)
    return "\n".join(
        f"{number}\t计算机科学与技术\t{chance.randrange(500)}\t全日制" if number % 2 else prose(number)[:70]
        for number in range(lines)
    )


def peak_megabytes():
    if sys.platform == "linux":  # where getrusage starts from the parent's peak
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(tiny, data):
    """The least CPU milliseconds of a few reads, and the megabytes that one adds to the process's peak."""

    def timed(content):
        start = time.process_time()
        Reader().read(Body("http://www.uni.test/file", content))
        return 1000 * (time.process_time() - start)

    timed(tiny)  # imports
    before = peak_megabytes()
    times = [timed(data)]
    added = peak_megabytes() - before
    return min(times + [timed(data) for _ in range(REPEATS - 1)]), added


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1000, help="the usual size")
    usual = parser.parse_args().lines
    texts = [generate(usual), generate(10 * usual)]
    print(
        f"| format | ms, {len(texts[0]):,} characters | ms, {len(texts[1]):,} | ratio | MB | MB, ten times |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, build in FORMATS.items():
            runs = (pool.submit(measure, build(generate(4)), build(text)).result() for text in texts)
            (short, small), (long, large) = runs
            print(f"| {name} | {short:.0f} | {long:.0f} | {long / short:.1f} | {small:.0f} | {large:.0f} |")


if __name__ == "__main__":
    main()
