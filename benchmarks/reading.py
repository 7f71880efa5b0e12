"""Time and memory of reading generated input at a usual size and at ten times that.

Run as `python benchmarks/reading.py`. Exits 1 if either grows much faster than the input.
"""

from __future__ import annotations

import sys
import time
import tracemalloc
from collections.abc import Callable

from focused.extract import Reader
from focused.records import Body

SCALE = 10
TOLERANCE = 2  # times linear growth, for caches and noise
REPEATS = 5
SENTENCE = "学校今年的招生计划已经公布，请考生按时在网上报名。"


def repeat(template: str, count: int) -> str:
    return "".join(template.format(n=n) for n in range(count))


# Each input's usual count, and how to make it.
INPUTS: dict[str, tuple[int, Callable[[int], bytes]]] = {
    "article": (100, lambda n: repeat(f"<p><span>{SENTENCE * 4}</span>{{n}}</p>", n).encode()),
    "article, unlabelled GBK": (100, lambda n: repeat(f"<p>{SENTENCE * 4}{{n}}</p>", n).encode("gbk")),
    "list": (200, lambda n: repeat(f"<li><a href=/{{n}}.htm>{SENTENCE}</a> 2024-05-06", n).encode()),
    "links in one line": (200, lambda n: ("<p>" + repeat("请见<a href=/{n}>附件</a>，", n)).encode()),
    "table": (500, lambda n: ("<table>" + repeat("<tr><td>{n}<td>姓名<td>数学学院", n)).encode()),
    "nested menus": (300, lambda n: repeat("<div class=menu><a href=/{n}>栏目</a>说明文字", n).encode()),
    "script": (200, lambda n: ("<script>" + repeat("if (a) {{ location = '/{n}' }}", n)).encode()),
    "sitemap": (5000, lambda n: ("<urlset>" + repeat("<url><loc>http://a.test/{n}</loc></url>", n)).encode()),
    "plain text": (500, lambda n: repeat(f"{SENTENCE}http://a.test/{{n}}\n", n).encode()),
}


def measure(data: bytes) -> tuple[float, float]:
    """CPU milliseconds, and peak megabytes of Python's allocator, which the parser also uses."""
    reader, times = Reader(), []
    for attempt in range(REPEATS):
        start = time.process_time()
        reader.read(Body(f"http://site{attempt}.test/{len(data)}/", data))
        times.append(time.process_time() - start)
    tracemalloc.start()
    reader.read(Body("http://other.test/", data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times) * 1e3, peak / 1e6


def main() -> int:
    print(f"| input | kB | ms | MB | ms at {SCALE}x | MB at {SCALE}x |\n|---|--:|--:|--:|--:|--:|")
    linear = True
    for name, (count, make) in INPUTS.items():
        usual, large = measure(make(count)), measure(make(count * SCALE))
        linear &= all(big <= small * SCALE * TOLERANCE for small, big in zip(usual, large, strict=True))
        figures = " | ".join(f"{figure:.1f}" for figure in (*usual, *large))
        print(f"| {name} | {len(make(count)) / 1e3:.0f} | {figures} |")
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
