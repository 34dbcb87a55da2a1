import re

from hypothesis import given
from hypothesis import strategies as st

from wicked_testing.oracle.matching import could_match

ATOMS = st.sampled_from(
    ["a", "b", "ab", " ", ".", r"\w", r"\b", r"\|", r"\(", "[ab]", "[|(]", "a?", "b*", "a{0,2}", "b+"]
)
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map("".join)
        | st.lists(inner, min_size=2, max_size=3).map("|".join)
        | st.builds(str.format, st.sampled_from(["({})", "(?:{})?", "(?!{})", "(?={})"]), inner)
    ),
)


@given(PATTERNS, st.lists(st.text("ab |(", max_size=5), min_size=20))
def test_it_never_rules_out_a_match(pattern, texts):
    assert all(could_match(pattern, text) for text in texts if re.search(pattern, text))


def test_it_rules_out_what_lacks_a_word():
    assert not could_match(r"flak(?:y|e)|comes? and goes", "what failed and why")
