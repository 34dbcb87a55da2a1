import pytest

from wicked_testing.errors import WickedError
from wicked_testing.scenario.reader import MalformedScenario, NotAScenario, parse_scenario, read_scenario


def validate(operator, operands):
    wanted = {"CONTAINS": 1, "EQUALS": 1, "EXISTS": 0}
    return None if wanted.get(operator) == len(operands) else f"cannot use {operator}"


def parse(text):
    return parse_scenario(text, "dir/a.md", validate)


def sh(code, language="bash"):
    return f"```{language}\n{code}\n```\n"


def outline(text):
    return [(step.name, *(block.code for block in step.blocks)) for step in parse(text).sections]


A, B = sh("a"), sh("b")
STEP = "## Step 1: x\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"## STEPS\n### Step 7: x (k6)\n{A}### 2. y\n{B}", [("x (k6)", "a"), ("y", "b")]),
        (f"## Test Cases\n### x\n{A}#### more\n{B}### 404 page\n", [("x", "a", "b"), ("404 page",)]),
        (f"## Case 1: x\n### Test\n{A}### Expected\n{B}", [("x", "a")]),
        (f"## Case 1: x\n### Step 1: y\n{A}### Verify\n{B}", [("y", "a"), ("Verify", "b")]),
        (f"## Notes\n### Step 1 - x\n{A}", [("x", "a")]),
        (f"## Steps\n1. x:\n{A}\nExpected: `1`\n\n2. y\n{B}3. z", [("x", "a"), ("y", "b"), ("z",)]),
        (f"## Steps\n1. x\n{A}\nExpected:\n\n1. one\n2. two\n", [("x", "a")]),
        (f"## Steps\n{A}{B}", [("Step 1", "a"), ("Step 2", "b")]),
        (f"## Steps\n{A}### y\n{B}", [("Step 1", "a"), ("y", "b")]),
        (f"## Steps\n### x\n{A}### Expected\n{B}", [("x", "a")]),
        (f"## Steps\n### x\n{A}### Expected\n#### stdout\n{B}", [("x", "a")]),
        (f"## Steps\n### Expected failure\n{A}", [("Expected failure", "a")]),
        (f"# Cleanup\n## Build\n{A}## About\nwords", [("Build", "a")]),
        (f"## Setup\n{A}{STEP}## Setup\n{B}## Teardown\n{A}", [("Setup", "a", "b"), ("x",), ("Teardown", "a")]),
        (f"Setup\n-----\n{A}\nStep 1: x\n====\n{B}", [("Setup", "a"), ("x", "b")]),
        (f"{STEP}{A}words\n---\n{B}", [("x", "a", "b")]),
        (f"{STEP}<!--\n{A}\n## Step 2\n-->\n{B}", [("x", "b")]),
        (f"{STEP}<details>\n<summary>s</summary>\n{A}</details>\n\n> ```sh\n> b\n> ```", [("x", "a", "b")]),
        (f"{STEP}{A}<details><summary>Expected output</summary>\n{B}</details>", [("x", "a")]),
        (f"{STEP}{A}**Expect**: Exit code 0\n{B}", [("x", "a", "b")]),
        (f"{STEP}{A}**Expect**:\n- `1`\n{B}", [("x", "a", "b")]),
        (f"{STEP}{A}**Expect**: output contains:\n{B}", [("x", "a")]),
        (STEP + sh("p", "python") + A, [("x", "a")]),
        (STEP + sh("p", "python") + sh("j", "json"), [("x", "p")]),
        (STEP + sh("# by hand"), [("x",)]),
    ],
)
def test_steps_and_what_they_run(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "a\n/wicked-mem:store x\nb",
            [("bash", "a", 3), ("skill", "/wicked-garden:mem:store x", 4), ("bash", "b", 5)],
        ),
        ("# why\n/wicked-testing:run what's up\nb", [("skill", "/wicked-testing:run what's up", 4), ("bash", "b", 5)]),
        ('/x:y "one\ntwo"', [("skill", '/x:y "one\ntwo"', 3)]),
        ("Run: a\nRun: b \\\nc\nAssert: fine", [("bash", "a", 3), ("bash", "b \\\nc", 4)]),
        ("Run: for x in 1; do\n  a\ndone", [("bash", "for x in 1; do\n  a\ndone", 3)]),
        ("a $((1<<2)) <<< b # it's\n/x:y", [("bash", "a $((1<<2)) <<< b # it's", 3), ("skill", "/x:y", 4)]),
        ("a \"$(b <<'E'\nit's\nE\n)\"\n/x:y", [("bash", "a \"$(b <<'E'\nit's\nE\n)\"", 3), ("skill", "/x:y", 7)]),
    ],
)
def test_a_fence_is_split_in_order(code, expected):
    assert [(block.kind, block.code, block.line) for block in parse(STEP + sh(code)).steps[0].blocks] == expected


@pytest.mark.parametrize(
    "code", ["/usr/bin/env a", "cat <<-E\n/x:y\nRun: b\n\tE", "echo '\n/x:y\n'", "a \\\n/x:y", "expect a.exp\n\nb"]
)
def test_plain_shell_stays_whole(code):
    assert outline(STEP + sh(code)) == [("x", code)]


def test_checks_attach_to_the_block_before_them():
    step = parse(f"{STEP}Expect: `0`\n{A}Expect: `1`\n{B}Then. **Assert**: stdout EQUALS 2").steps[0]
    assert [[check.line for check in block.checks] for block in step.blocks] == [[2, 6], [10]]
    assert [check.text for check in parse(f"{STEP}Expect: `0`").steps[0].checks] == ["`0`"]


def test_after_a_mixed_fence_only_asserts_are_checks():
    step = parse(STEP + sh("/x:y\na") + "**Expect**: `1`\n**Assert**: stdout EQUALS 2").steps[0]
    assert [[check.text for check in block.checks] for block in step.blocks] == [[], ["stdout EQUALS 2"]]
    assert [question.text for question in step.questions] == ["`1`"]


def test_criteria_tools_and_allow():
    scenario = parse(
        f"---\nassertions:\n  - id: A1\n    description: one\n---\n## Step 1: x (curl, jq)\n{A}"
        "**Assert (a1, C1):** stdout EQUALS 1\n**Allow**: Hidden-Failure, nothing-tested (on purpose)\n"
        "## Success Criteria\n- [x] two\n- [ ] **B2**: three\n## Expected Outcome\nfour\n"
    )
    criteria = [(criterion.id, criterion.text) for criterion in scenario.criteria]
    assert criteria == [("A1", "one"), ("C1", "two"), ("B2", "three"), ("C2", "four")]
    [step] = scenario.steps
    assert step.all_checks[0].criteria == ("A1", "C1")
    assert (step.tools, step.allow) == (("curl", "jq"), ("hidden-failure", "nothing-tested"))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"{STEP}{A}## Notes\n{B}**Expect**: `1`", [6, 9]),
        (STEP + sh("a", "console"), [2]),
        (STEP + A + sh("$ a", "console"), [5]),
        (f"{STEP}{A}**Expect**: check it with:\n{B}", [6]),
        (f"{STEP}{A}{sh('1', '')}", []),
    ],
)
def test_what_will_not_run_is_warned_about(text, lines):
    assert [warning.line for warning in parse(text).warnings] == lines


@pytest.mark.parametrize(
    ("yaml", "attribute", "expected"),
    [
        ("", "name", "a"),
        ("NAME: 007", "name", "007"),
        ("version: 1.10", "version", "1.10"),
        ("tags: on, two words", "tags", ("on", "two words")),
        ("tools: [jq]", "required_tools", ("jq",)),
        ("tools: {Optional: jq k6, required: }", "optional_tools", ("jq", "k6")),
        ("env: A, B", "required_env", ("A", "B")),
        ("env: [A, B=1]", "env", {"B": "1"}),
        ("env: {A: on}", "env", {"A": "on"}),
        ("timeout: '30'", "timeout", 30),
        ("timeout: 2m", "timeout", 120),
        ("timeout: 500ms", "timeout", 0.5),
        ("execution: Manual", "manual", True),
        ("Day: &d [2024-01-01]\nagain: *d", "frontmatter", {"Day": ["2024-01-01"], "again": ["2024-01-01"]}),
    ],
)
def test_frontmatter(yaml, attribute, expected):
    assert getattr(parse(f"\n---\n{yaml}\n---\n{STEP}"), attribute) == expected


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("---\nname: a\n", 1, "never closed"),
        ("---\nname: a\n---\n", 1, "no steps"),
        ("---\nname: a\ntags: [x\n---\n", 3, "bad YAML"),
        ("---\nname: a\nName: b\n---\n", 3, "twice"),
        ("---\nname: [a]\n---\n", 2, "must be text"),
        ("---\ntimeout: 0\n---\n", 2, "above zero"),
        ("---\ntools:\n  requried: [a]\n---\n", 3, "requried"),
        ("---\na: &a [*a]\n---\n", 2, "bad YAML"),
        (f"{STEP}```bash\na\n", 2, "never closed"),
        (f"{STEP}```bash\na\n## Step 2\n{B}", 2, "line 5"),
        (f"{STEP}<!-- a\n{B}", 2, "never closed"),
        (f"{STEP}\n    ```bash\n    a\n    ```", 3, "indented"),
        (f"{STEP}words\n    ```bash\n    a\n    ```", 3, "indented"),
        (f"**Assert**: stdout EQUALS 1\n{STEP}", 1, "outside any step"),
        (f"{STEP}**Assert**: it works", 2, "not a subject"),
        (f"{STEP}**Assert that** it works", 2, "not a subject"),
        (f'{STEP}Assert: stdout CONTANS "a"', 2, "cannot use CONTANS"),
        (f"{STEP}**Assert** (A9): stdout EQUALS 1", 2, "no criterion A9"),
        (f"{STEP}**Allow**: anything", 2, "anything is not"),
        (f"{STEP}## Success Criteria\n- A1: a\n- A1: b", 4, "already defined"),
        (f"{STEP}\0", 2, "save as UTF-8"),
    ],
)
def test_malformed(text, line, reason):
    with pytest.raises(MalformedScenario) as raised:
        parse(text)
    error = raised.value
    assert (type(error), error.code) == (MalformedScenario, "ERR_SCENARIO_MALFORMED")
    assert error.message == f"dir/a.md:{line}: {error.reason}"
    assert reason in error.reason


def test_plain_markdown_is_not_a_scenario():
    with pytest.raises(NotAScenario):
        parse("# Notes\n\nwords\n")


BOMB = "k0: &k0 [x, x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "text",
    [f"---\n{BOMB}---\n", f"---\na: {'[' * 100_000}\n---\n", ">" * 100 + " a", "é" * 3_000_000],
    ids=["aliases", "nested YAML", "nested Markdown", "bytes"],
)
def test_limits(text, tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes(text.encode())
    with pytest.raises(WickedError) as raised:
        read_scenario(path, validate)
    assert raised.value.code == "ERR_LIMIT"


def test_encodings(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes("## Step 1: é\r\n".encode("utf-8-sig"))
    assert read_scenario(path, validate).text == "## Step 1: é\n"
    path.write_bytes("\n## Step 1: é\n".encode("latin-1"))
    with pytest.raises(MalformedScenario, match=r"^shown:2: .*save as UTF-8"):
        read_scenario(path, validate, "shown")


def test_no_break_spaces_lay_out_frontmatter_as_spaces_do():
    text = f"---\nname: x\nenv:\n  TOTAL: '41'\ntools:\n  required:\n    - k6\n---\n{STEP}{A}"
    frontmatter, _, body = text.rpartition("---")
    pasted, typed = parse(frontmatter.replace(" ", "\xa0") + "---" + body), parse(text)
    assert (pasted.name, pasted.required_tools) == ("x", ("k6",))
    assert pasted.env == typed.env != {}
