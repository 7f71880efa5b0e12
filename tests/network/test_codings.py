import gzip
import io
import random
import time
import tracemalloc
import zlib
from contextlib import suppress

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.network.codings import Damaged, TooLarge, unpack, zstd
from tests.support.pages import on

PAGE = on("packed").encode()
PACKERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstd.compress,
}


@given(st.sampled_from(list(PACKERS)), st.binary(max_size=200), st.integers(0, 4000))
def test_unpacks_what_was_packed(label, piece, repeats):
    assert unpack(PACKERS[label](piece * repeats), label.encode()) == piece * repeats


@pytest.mark.parametrize("label", ["gzip", "deflate", "zstd"])
def test_unpacks_a_large_body_that_hardly_shrank(label):
    data = random.Random(1).randbytes(5_000_000)
    assert unpack(PACKERS[label](data) + b"junk", label.encode(), len(data)) == data


def test_forgives_what_old_servers_do():
    packed, flusher, named = gzip.compress(PAGE), zlib.compressobj(wbits=31), io.BytesIO()
    with gzip.GzipFile("page.html", "wb", fileobj=named) as file:
        file.write(PAGE)
    for body, labels in [
        (packed + b"<!-- cached -->", b"gzip"),
        (b"\xef\xbb\xbf\r\n" + packed, b"GZIP"),
        (packed[:-8], b"x-gzip"),
        (named.getvalue(), b"deflate"),
        (flusher.compress(PAGE) + flusher.flush(zlib.Z_SYNC_FLUSH), b"gzip"),
        (gzip.compress(PAGE[:99]) + gzip.compress(PAGE[99:]), b"gzip"),
        (zlib.compress(PAGE, wbits=-15), b"deflate"),
        (brotli.compress(packed), b"gzip, br"),
        (packed, b"gzip, gzip"),
        (PAGE, b"UTF-8"),
    ]:
        assert unpack(body, labels) == PAGE


@given(
    st.sampled_from(list(PACKERS)), st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=9)
)
def test_a_plain_body_passes_whatever_its_label(label, start):
    assert unpack(start.encode() + PAGE, label.encode()) == start.encode() + PAGE


@pytest.mark.parametrize("label", PACKERS)
def test_a_cut_body_is_damaged(label):
    packed = PACKERS[label](PAGE)
    with pytest.raises(Damaged):
        unpack(packed[: len(packed) // 2], label.encode())


@pytest.mark.parametrize("label", PACKERS)
def test_a_bomb_is_refused_in_less_memory_than_the_limit(label):
    bomb = PACKERS[label](bytes(40_000_000))
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge):
            unpack(bomb, label.encode(), 32_000_000)
        assert tracemalloc.get_traced_memory()[1] < 16_000_000
    finally:
        tracemalloc.stop()


@given(st.sampled_from(list(PACKERS)), st.integers(0, 40), st.binary(max_size=40))
def test_corrupt_bodies_raise_only_the_two_known_errors(label, kept, junk):
    with suppress(Damaged, TooLarge):
        assert len(unpack(PACKERS[label](PAGE)[:kept] + junk, label.encode(), 1000)) <= 1000


@pytest.mark.parametrize("label", ["gzip", "zstd"])
def test_a_body_of_many_empty_parts_takes_time_in_step_with_its_length(label):
    body = PACKERS[label](b"") * 100_000 + PACKERS[label](PAGE) + bytes(4_000_000)
    started = time.process_time()
    assert unpack(body, label.encode()) == PAGE and time.process_time() - started < 5
