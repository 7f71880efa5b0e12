from hashlib import sha256
from urllib.request import parse_http_list, parse_keqv_list

from focused.login.http_auth import read_challenges


def test_the_safest_challenge_that_can_be_answered_comes_first():
    found = read_challenges([b'NTLM, Basic realm="a, \\"b\\""', b'Digest realm="r", nonce=n, qop="auth-int"'])
    assert [(each.scheme, each.can_be_answered) for each in found] == [
        ("basic", True),
        ("digest", False),
        ("ntlm", False),
    ]
    assert found[0].realm == 'a, "b"'


def test_a_digest_counts_its_uses_and_proves_the_password_without_holding_it():
    def hashed(text):
        return sha256(text.encode()).hexdigest()

    challenge = read_challenges(
        [b'Basic realm="r", Digest realm="r", nonce="n", qop="auth", algorithm=SHA-256']
    )[0]
    challenge.answer("me", "hunter2", "GET", "/")
    header = challenge.answer("me", "hunter2", "POST", "/a?b=1").decode()
    terms = parse_keqv_list(parse_http_list(header.removeprefix("Digest ")))
    proof = f"{hashed('me:r:hunter2')}:n:00000002:{terms['cnonce']}:auth:{hashed('POST:/a?b=1')}"
    assert terms["response"] == hashed(proof) and "hunter2" not in header
