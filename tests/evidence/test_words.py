"""The search that decides which patterns are tried on output. A word that it misses is a leak or a false PASS."""

from hypothesis import given
from hypothesis import strategies as st

from wicked_testing.evidence.secrets import Secrets
from wicked_testing.model.words import find_words

PIECES = st.lists(st.sampled_from([b"a", b"b", b"\0", b"\xff", b"\n"]), min_size=1, max_size=4).map(b"".join)


@given(st.lists(PIECES, max_size=8), st.lists(PIECES, max_size=8), st.sampled_from([0, 40_000]))
def test_every_word_that_is_there_is_found(pieces, words, padding):
    data = b"." * padding + b"".join(pieces)
    there = {word for word in words if word in data}
    found = find_words(data, [*words, b"c"])
    assert there <= found <= set(words)
    assert found == there or b"\0" in b"".join([data, *words])


def test_long_binary_output_hides_no_secret():
    data = b"\0\xff" * 40_000 + b" s3cr3t-of-the-run Authorization: Bearer 0a1b2c3d4e\n"
    secrets = Secrets({"API_TOKEN": "s3cr3t-of-the-run"})
    masked = b"".join(secrets.mask_stream([data], secrets.note_output([data])))
    assert masked[80_000:] == b" [masked] Authorization: Bearer [masked]\n"


def test_long_binary_output_hides_no_failure(project):
    done = project.cli("capture", "--init", "--", "head -c 99999 /dev/zero; echo; echo '1 failed, 2 passed in 0.1s'")
    assert (done.returncode != 0, "reported-failure" in done.stdout) == (True, True)
