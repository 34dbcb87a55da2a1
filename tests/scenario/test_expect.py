import pytest

from wicked_testing.model.scenario import Operand, Question
from wicked_testing.scenario.asserts import parse_assert
from wicked_testing.scenario.expect import suggest_assert
from wicked_testing.scenario.reader import parse_scenario


def validate(operator, operands):
    wanted = {"CONTAINS": 1, "NOT_CONTAINS": 1, "MATCHES": 1, "EQUALS": 1, "EXISTS": 0, "JSON_PATH": 3}
    return None if wanted.get(operator) == len(operands) else f"cannot use {operator}"


def read(below):
    [step] = parse_scenario(f"## Step 1\n```bash\na\n```\n{below}\n", "a.md", validate).steps
    checks = [" ".join([c.subject, c.operator, *(operand.text for operand in c.operands)]) for c in step.all_checks]
    return checks, [question.text for question in step.questions]


@pytest.mark.parametrize(
    ("below", "checks"),
    [
        ("**Expect**: Exit code 2, stderr contains `usage`.", ["exit_code EQUALS 2", "stderr CONTAINS usage"]),
        ("**EXPECTED:** exits with code `1`", ["exit_code EQUALS 1"]),
        ("Expected exit code: 3", ["exit_code EQUALS 3"]),
        ("Expected: non-zero exit", ["exit_code MATCHES ^[1-9]"]),
        ('Expected: prints `a, or b` and "c" printed', ["output SHOWS a, or b", "output SHOWS c"]),
        ('Expected: `{"a": 1}`, `` `x` ``', ['output SHOWS {"a": 1}', "output SHOWS `x`"]),
        ("Expected: stderr contains `a` and `b`", ["stderr CONTAINS a", "stderr CONTAINS b"]),
        ("**Expect**: Output contains:\n- `a`\n- `b`", ["output CONTAINS a", "output CONTAINS b"]),
        ("**Expect**:\n- exits 1\n- stderr contains:\n  - `a`", ["exit_code EQUALS 1", "stderr CONTAINS a"]),
        ("**Expect**:\n\n`a`", ["output SHOWS a"]),
        ("**Expect**: `a` <!-- or not -->\n---", ["output SHOWS a"]),
        ("**Expected stderr**:\n```\na\nb\n```", ["stderr HAS_LINES a\nb"]),
        ("**Expected output**:\n\n    a", ["output HAS_LINES a"]),
        (
            "### Expected\n`a`\n\n`b`\n#### stderr\n```\nc\n```",
            ["output SHOWS a", "output SHOWS b", "stderr HAS_LINES c"],
        ),
        ("Assert: STDOUT contains PASS", ["stdout CONTAINS PASS"]),
        ("Assert: output contains `a` and `b`", ["output CONTAINS a", "output CONTAINS b"]),
        ("**Expect**:\n- **Assert**: file:`a b` exists", ["file:a b EXISTS"]),
        ("```bash\nRun: b\nAssert: exit_code EQUALS 1\n```", ["exit_code EQUALS 1"]),
    ],
)
def test_wholly_read(below, checks):
    assert read(below) == (checks, [])


@pytest.mark.parametrize(
    ("text", "checks"),
    [
        ("The message is friendly", []),
        ("Exit code 0, prints `a` or `b`", []),
        ("Exit code 1 if it is missing", []),
        ("Does not print `a`, `b`", []),
        ("No `a`, `b` printed", []),
        ("`a.txt` and `b.txt` are created", []),
        ("output contains `id: <id>`", []),
        ("`${HOME}`, `a...`", []),
        ("prints `a", []),
        ('Exit code 0, "Created {id}"', ["exit_code EQUALS 0"]),
        ("Exit code 2 (usage error)", ["exit_code EQUALS 2"]),
        ("stderr contains `a`, `b` and `c` are created", ["stderr CONTAINS a"]),
        ("prints `a`, looks tidy, is quick", ["output SHOWS a"]),
    ],
)
def test_a_line_with_an_unread_clause_is_one_question(text, checks):
    assert read(f"**Expect**: {text}") == (checks, [text])


@pytest.mark.parametrize(
    ("below", "questions"),
    [
        ("**Expect**: Files created:\n- `a`\n- `b`", ["Files created: `a`", "Files created: `b`"]),
        ("**Expect**:\n- none of these:\n  - exit code 1", ["none of these: exit code 1"]),
        ("**Expected files**: `a`", ["Expected files: `a`"]),
        ("**Expect**: Output similar to:\n```\na\n```", ["Output similar to:\na"]),
        ("**Expect**:\n```\nid {uuid}\n```", ["Expected output:\nid {uuid}"]),
        ("**Expect**: prints `a`\nunless it is cached", ["prints `a` unless it is cached"]),
        ("**Expect**:\n- `a`\n- or `b`", ["`a`", "or `b`"]),
        ("**Expect**: output contains:", ["output contains:"]),
        ("### Expected\nNone of these:\n\n`a`\n\n`b`", ["None of these: `a`", "None of these: `b`"]),
        ("Assert: output matches expectations", ["output matches expectations"]),
        ('**Assert**: human_review "Clear?"\n**Assert**: stdout HUMAN_REVIEW "Tidy?"', ["Clear?", "Tidy?"]),
    ],
)
def test_never_guessed(below, questions):
    assert read(below) == ([], questions)


def test_operands_keep_their_form():
    check = parse_assert('stdout json_path `$.a` EQUALS "x\\n"', 3, ("A1",), validate)
    assert check.operands == (Operand("$.a", "raw"), Operand("EQUALS", "word"), Operand("x\n", "string"))
    assert parse_assert("exit_code EQUALS 1", 3, (), validate).operands == (Operand("1", "number"),)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("stdout", "no operator"),
        ('stdout CONTAINS "a', "never closed"),
        ("stdout CONTAINS `a", "never closed"),
        ('stdout MATCHES "\\d"', "not a JSON string"),
        ("HUMAN_REVIEW", "needs a question"),
    ],
)
def test_an_assert_that_does_not_parse(text, reason):
    with pytest.raises(ValueError, match=reason):
        parse_assert(text, 1, (), validate)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Exit code 0, "Created {id}."', r"output MATCHES `Created .+\.`"),
        ("Expected output:\nok\nid <id>", "output MATCHES `id .+`"),
        ("stderr does not mention `a`", "stderr NOT_CONTAINS `a`"),
        ("prints `a`, ends with `` `b` ``", 'output CONTAINS "`b`"'),
        ("`out/a.txt` is created", "file:out/a.txt EXISTS"),
        ("exits 2 when it is missing", "exit_code EQUALS 2"),
        ("It is friendly", "output MATCHES `a pattern that proves it`"),
    ],
)
def test_suggestions_are_valid_asserts(text, expected):
    assert suggest_assert(Question(1, text)) == f"**Assert**: {expected}"
    assert parse_assert(expected, 1, (), validate).text == expected
