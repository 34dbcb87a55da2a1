import json

from hypothesis import given, settings
from hypothesis import strategies as st

from wicked_testing.errors import WickedError
from wicked_testing.scenario.expect import suggest_assert
from wicked_testing.scenario.reader import parse_scenario

quick = settings(max_examples=150, deadline=None, database=None)

FENCE = "```bash\ncommand\n```"
HEADINGS = ["# t", "## Steps", "## Setup", "## Cleanup", "## Notes", "## Case 1", "### Step 2", "### other", "#### sub"]
BODIES = [FENCE, "words", "---", "1. item", "- item", "**Expect**: exit code 0", "<details>", "## Success Criteria"]
SCRAPS = [
    *HEADINGS,
    *BODIES,
    *["### Expected", "**Expect**:", "**Assert**: ", "Assert: ", "**Allow**:", "stdout EQUALS ", "file:", "Run: "],
    *["```", "```sh", "<!--", "-->", "/a:b", "env: ", "tools: ", "assertions: ", "&a ", "*a", "<<", "or", "\n    "],
    *"\n\n\n `\"'\\:,>[]{}()-",
]

documents = st.lists(st.sampled_from(HEADINGS + BODIES + [FENCE] * 4), max_size=14).map(
    lambda parts: ["words", *parts, "## Step 9"]
)


def parse(text):
    return parse_scenario(text, "a.md", lambda operator, operands: None)


def meaning(scenario):
    return [
        (step.number, [(block.code, [check.operands for check in block.checks]) for block in step.blocks])
        for step in scenario.sections
    ]


@quick
@given(documents)
def test_line_ends_case_and_blank_lines_change_nothing(parts):
    text = "\n\n".join(parts)
    assert parse("\ufeff" + text.replace("\n", "\r\n")) == parse(text)
    shouted = "\n\n\n".join(part if part == FENCE else part.upper() for part in parts)
    assert meaning(parse("\n" + shouted)) == meaning(parse(text))


@quick
@given(documents, st.sampled_from(["\n", "\n\n"]))
def test_every_shell_fence_runs_or_is_warned_about(parts, gap):
    text = gap.join(parts)
    scenario = parse(text)
    fences = [number for number, line in enumerate(text.split("\n"), 1) if line == "```bash"]
    run = [block.line - 1 for step in scenario.sections for block in step.blocks]
    assert sorted(run + [warning.line for warning in scenario.warnings if warning.line in fences]) == fences


@quick
@given(
    st.sampled_from(["{}", "---\n{}\n---\n## Step 1", "## Step 1\n**Expect**: {}", "## Step 1\n~~~sh\n{}\n~~~"]),
    st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=25).map("".join),
)
def test_any_text_is_read_or_refused(frame, scraps):
    try:
        scenario = parse(frame.format(scraps))
    except WickedError as error:
        assert error.code in ("ERR_SCENARIO_MALFORMED", "ERR_LIMIT")
        return
    assert json.loads(json.dumps(scenario.frontmatter)) == scenario.frontmatter
    for question in (question for step in scenario.sections for question in step.questions):
        assert suggest_assert(question).startswith("**Assert**")
