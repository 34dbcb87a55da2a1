import itertools
import tracemalloc
from pathlib import Path
from unittest import mock

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wicked_testing.api import CheckContext, Operand, Subject
from wicked_testing.builtin.checks import lines, matches
from wicked_testing.plugins.operators import Operators
from wicked_testing.plugins.registry import Registry

OPERATORS = Operators(Registry())
PASS, FAIL, UNSURE = "PASS", "FAIL", "INCONCLUSIVE"


def word(text):
    return Operand(text, "word")


def operands_of(values):
    return tuple(
        each if isinstance(each, Operand) else Operand(str(each), "raw" if isinstance(each, str) else "number")
        for each in values
    )


def subject_of(*streams, step=1 << 16, **options):
    def source(data):
        return lambda: (data[at : at + step] for at in range(0, len(data), step))

    encoded = [each if isinstance(each, bytes) else each.encode() for each in streams]
    return Subject("output", tuple(map(source, encoded)), sum(map(len, encoded)), **options)


def check(subject, operator, *operands, root=Path()):
    def apply(name, inner, rest):
        return OPERATORS.apply(name, inner, rest, context)

    context = CheckContext(root, root / "scenarios", root / "cwd", apply)
    assert OPERATORS.problem(operator, operands_of(operands)) is None
    outcome = apply(operator, subject if isinstance(subject, Subject) else subject_of(subject), operands_of(operands))
    assert "plugin" not in outcome.found
    return outcome


@pytest.mark.parametrize("step", [1, 1 << 16])
@pytest.mark.parametrize(
    ("use", "holds", "fails"),
    [
        (("CONTAINS", "a b"), ["xa by", "\x1b[31ma\x1b[0m b"], ["A b", "a\nb", ""]),
        (("NOT_CONTAINS", "err"), ["", "Err"], ["an error"]),
        (("NOT_CONTAINS", "\x1b["), ["plain"], ["\x1b[31mred"]),
        (("NOT_CONTAINS", "\r\n"), ["a\n"], ["a\r\n"]),
        (("EQUALS", "a"), ["a", "a\n", "a\r\n"], ["a\n\n", " a", "ab", ""]),
        (("EQUALS", ""), ["", "\n"], [" "]),
        (("EQUALS", "\ufffd"), ["\ufffd"], [b"\xff"]),
        (("NOT_EMPTY",), ["\n x"], ["", " \n\t", "\x1b[0m"]),
        (("COUNT_GTE", 2), ["a\n\n b", "a\nb\nc\n"], ["a b c\n \n\n", ""]),
        (("SHOWS", 42), ["42", "is 42.", "142 42", "[1,42,3]", "job-42", "42ms"], ["142", "42.5", "-42", "1.42"]),
        (("SHOWS", 42), ["...42", "x=42;"], ["42,000", " .42", "42e3", "421"]),
        (("SHOWS", "3 passed"), ["13 failed, 3 passed"], ["13 passed"]),
        (("MATCHES", r"^b\d$"), ["a\nb1\nc"], ["ab1", "b12"]),
        (("HAS_LINES", "a  b\n\nc"), ["x\n a\tb \ny\nc"], ["c\na b", "a b c", "a bb\nc", "ab\nc"]),
        (("HAS_LINES", "a\na"), ["a\nb\na"], ["a"]),
        (("HAS_LINES", '{"a": 1,\n"b": true}'), ['{"b":true,"a":1.0}'], ['{"a":1,"b":1}']),
    ],
)
def test_text_operators(use, holds, fails, step):
    found = {text: check(subject_of(text, step=step), *use).status for text in holds + fails}
    assert found == dict.fromkeys(holds, PASS) | dict.fromkeys(fails, FAIL)


@pytest.mark.parametrize(
    ("use", "holds", "fails"),
    [
        (("EQUALS", 1), ["1", "1.0"], ['"1"', "true", "[1]", "NaN"]),
        (("EQUALS", "x"), ['"x"'], ['"xy"', '["x"]']),
        (("EQUALS", word("true")), ["true"], ["1", '"true"']),
        (("EQUALS", '{"b":[1],"c":2}'), ['{"c":2,"b":[1]}'], ['{"c":2,"b":[true]}']),
        (("EXISTS",), ["null"], ["oops"]),
        (("NOT_EMPTY",), ["0", "false", "[0]"], ["null", '""', "[]", "{}"]),
        (("COUNT_GTE", 2), ["[1,2]"], ["[[1,2]]", '"a\\nb"']),
        (("CONTAINS", 1), ["[2,1.0]"], ["[10]", "[true]"]),
        (("NOT_CONTAINS", 1), ["[10]"], ["[1]"]),
        (("NOT_CONTAINS", 'a"é'), ['["a"]'], ['["a\\"\\u00e9"]']),
        (("MATCHES", "^x"), ['"xy"'], ['"yx"']),
    ],
)
def test_json_values(use, holds, fails):
    found = {v: check(f'{{"a": {v}}}', "JSON_PATH", word("$.a"), word(use[0]), *use[1:]).status for v in holds + fails}
    assert found == dict.fromkeys(holds, PASS) | dict.fromkeys(fails, FAIL)


@pytest.mark.parametrize(
    ("text", "use", "status"),
    [
        ("[1,1]", ("EQUALS", 1), PASS),
        ("[1,2]", ("EQUALS", 1), FAIL),
        ("[]", ("NOT_CONTAINS", "x"), FAIL),
        ("[1,2]", ("COUNT_GTE", 2), PASS),
        pytest.param("[1]" + " " * (6 << 20), ("EXISTS",), UNSURE, id="large"),
        pytest.param("[" * 100_000, ("EXISTS",), UNSURE, id="deep"),
    ],
)
def test_json_selections(text, use, status):
    assert check(text, "JSON_PATH", "$[*]", word(use[0]), *use[1:]).status == status


USES = [
    (("CONTAINS", "a"), PASS),
    (("CONTAINS", "z"), UNSURE),
    (("NOT_CONTAINS", "a"), FAIL),
    (("NOT_CONTAINS", "z"), UNSURE),
    (("EQUALS", "a\n42"), UNSURE),
    (("SHOWS", 42), UNSURE),
    (("MATCHES", "^a$"), PASS),
    (("MATCHES", "42$"), UNSURE),
    (("HAS_LINES", "a"), PASS),
    (("HAS_LINES", "42"), UNSURE),
    (("COUNT_GTE", 9), UNSURE),
    (("EXISTS",), PASS),
    (("NOT_EMPTY",), PASS),
    (("JSON_PATH", "$", word("EXISTS")), UNSURE),
    (("EQUIVALENT_TO_BASELINE", "golden"), UNSURE),
]


@pytest.mark.parametrize(("use", "status"), USES)
def test_cut_and_missing_subjects(use, status):
    assert check(subject_of("a\n42", "b\n", cut=True), *use).status == status
    assert check(Subject("file:x", exists=False), *use).status == FAIL


@pytest.mark.parametrize(
    "use",
    [
        ("CONTAINS",),
        ("CONTAINS", ""),
        ("CONTAINS", word("bare")),
        ("EQUALS", "a", "b"),
        ("EXISTS", "a"),
        ("COUNT_GTE", 1.5),
        ("COUNT_GTE", 0),
        ("MATCHES", "("),
        ("HAS_LINES", " \n"),
        ("JSON_PATH", "$.a"),
        ("JSON_PATH", "a[", word("EXISTS")),
        ("JSON_PATH", "$.a", word("EQUAL"), 1),
        ("JSON_PATH", "$.a", word("EQUALS"), word("bare")),
        ("EQUIVALENT_TO_BASELINE",),
    ],
)
def test_bad_operands(use):
    assert OPERATORS.problem(use[0], operands_of(use[1:]))


def test_messages():
    code = Subject.of("0", "exit_code")
    assert attrs.astuple(check(code, "EQUALS", 2))[:3] == (FAIL, "exit code 2", "exit code 0")
    assert check(code, "MATCHES", "^[1-9]").expected == "a non-zero exit code"
    assert attrs.astuple(check("", "CONTAINS", 'a"\\'))[1:3] == ('output to contain `a"\\`', "nothing")
    assert check("a\nc", "HAS_LINES", "a\nb\nc").found.startswith("no line `b` in")


def test_a_runaway_pattern_is_inconclusive(monkeypatch):
    monkeypatch.setattr(matches, "SECONDS", 0.05)
    assert check("a" * 60 + "!", "MATCHES", r"^(a|aa)+\1$").status == UNSURE


@pytest.mark.parametrize(
    ("golden", "actual", "status"),
    [
        (b"\xef\xbb\xbfa\r\nb\r\n", b"a\nb", PASS),
        (b"a\n", b"\x1b[1ma\x1b[0m\n", PASS),
        (b"\xff\n", b"\xff\r\n", PASS),
        (b"\x1b[31ma", b"\x1b[32ma", FAIL),
        (b"a\n", b"a\n\n", FAIL),
        (b"\xff", b"\xfe", FAIL),
        (b"\0\r\n", b"\0\n", FAIL),
    ],
)
@pytest.mark.parametrize("step", [1, 100])
def test_baseline(tmp_path, golden, actual, status, step):
    (tmp_path / "cwd").mkdir()
    (tmp_path / "cwd/golden").write_bytes(golden)
    assert check(subject_of(actual, step=step), "EQUIVALENT_TO_BASELINE", "golden", root=tmp_path).status == status


def test_baseline_diff_and_baselines_that_prove_nothing(tmp_path):
    text = "".join(f"line {number}\n" for number in range(1, 50_000))
    use = ("EQUIVALENT_TO_BASELINE", word("golden"))
    assert check(text, *use, root=tmp_path).status == UNSURE
    (tmp_path / "golden").write_text(text)
    assert check(subject_of(text, path=tmp_path / "golden"), *use, root=tmp_path).status == UNSURE
    outcome = check(text.replace("line 30000\n", "other\n"), *use, root=tmp_path)
    assert outcome.found == "a difference from line 30000 on"
    assert "@@ -29997,7 +29997,7 @@" in outcome.attachments["baseline.diff"]
    assert "\n-line 30000\n+other\n" in outcome.attachments["baseline.diff"]
    assert len(outcome.attachments["baseline.diff"]) < 1000


LETTERS = st.lists(st.sampled_from("abc"), max_size=8)


@given(LETTERS, LETTERS, st.lists(st.sampled_from("abc"), min_size=1, max_size=5))
def test_lines_may_interleave_in_any_way_that_keeps_each_order(out, err, wanted):
    def in_order(stream, picks, side):
        rest = iter(stream)
        return all(line in rest for line, pick in zip(wanted, picks, strict=True) if pick == side)

    possible = any(in_order(out, p, 0) and in_order(err, p, 1) for p in itertools.product((0, 1), repeat=len(wanted)))
    with mock.patch.object(lines, "_BATCH", 2):
        outcome = check(subject_of("\n".join(out), "\n".join(err)), "HAS_LINES", "\n".join(wanted))
    assert outcome.status == (PASS if possible else FAIL)


TEXT = st.lists(st.sampled_from(["a", "4", "2", ".", " ", "\n", "\r\n", "é", "\x1b[1m"]), max_size=60).map("".join)


@given(TEXT, st.integers(1, 5))
def test_chunk_boundaries_change_nothing(text, step):
    for use in [*(use for use, _ in USES), ("SHOWS", 4), ("HAS_LINES", "a 4\n2"), ("COUNT_GTE", 3)]:
        assert check(subject_of(text, step=step), *use) == check(text, *use)


@given(TEXT, st.sampled_from([r"^a", r"4$", r"\A2", r"a\Z", r"^[a4]+$", r"(?s)a.*é", r"a(?!4)", r"\A(?![^é]*é)"]))
def test_window_edges_never_give_a_wrong_answer(text, pattern):
    whole = check(text, "MATCHES", pattern).status
    with mock.patch.multiple(matches, WINDOW=12, MARGIN=3):
        assert check(text, "MATCHES", pattern).status in (whole, UNSURE)


@pytest.mark.parametrize("filler", [b"x", b"\n"])
@pytest.mark.parametrize("operator", ["CONTAINS", "SHOWS", "MATCHES", "HAS_LINES"])
def test_a_large_subject_is_streamed(filler, operator):
    subject = Subject("stdout", (lambda: iter([filler * (1 << 18)] * 128 + [b"\n42\n"]),), 32 << 20)
    tracemalloc.start()
    try:
        assert check(subject, operator, "42").status == PASS
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()
