import asyncio
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from focused.network.lenient_parser import MAX_HEAD, TidyProtocol


class Ends(asyncio.Protocol):
    """Both neighbours of the protocol: the connection below it and the parser above."""

    def __init__(self):
        self.received, self.closed = b"", False

    def data_received(self, data):
        self.received += data

    def close(self):
        self.closed = True

    abort = close

    def is_closing(self):
        return self.closed


def feed(data, cuts=()):
    ends = Ends()
    wire = TidyProtocol(ends, ends)
    for start, end in pairwise(sorted({0, len(data), *(cut % (len(data) + 1) for cut in cuts)})):
        if not ends.closed:
            wire.data_received(data[start:end])
    return wire, ends


@given(st.lists(st.integers(0, 200)))
def test_a_reply_reads_the_same_however_it_is_split(cuts):
    wire, ends = feed(
        b"\r\nHTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200\n"
        b"A : 1\r\n 2\r\nnoise\r\nContent-Length: 4, 4\n\nbodyjunk",
        cuts,
    )
    assert wire.head.fields == [(b"A", b"1 2"), (b"Content-Length", b"4, 4")]
    assert ends.received == b"HTTP/1.1 200 -\r\nContent-Length: 4\r\n\r\nbody" and ends.closed


_WORDS = [b"HTTP/1.1 200", b"HTTP/1.0 103", b"\r\n", b"\n", b"Content-Length:", b"9" * 30, b"3", b" "]


@given(st.lists(st.sampled_from(_WORDS) | st.binary(max_size=4)), st.lists(st.integers(0, 99)))
def test_the_parser_gets_a_sound_head_or_nothing(parts, cuts):
    wire, ends = feed(b"".join(parts), cuts)
    assert ends.received.startswith(wire.head.framing()) if wire.head else not ends.received


@given(st.sampled_from([0, 1, 50_000]), st.lists(st.integers(0, 2 * MAX_HEAD), max_size=3))
def test_the_limit_on_headers_holds_however_they_arrive_and_leaves_the_body_out(excess, cuts):
    head = b"HTTP/1.1 200\r\nA: ".ljust(MAX_HEAD + excess - 4, b"a") + b"\r\n\r\n"
    wire, _ = feed(head + bytes(MAX_HEAD), cuts)
    assert (wire.head is None and "headers are beyond" in str(wire.fault)) if excess else wire.head
