"""Transcripts, through the command."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import steps
from wicked_testing.api import Subject
from wicked_testing.builtin.checks.only_lines import check_only_lines
from wicked_testing.scenario.reader import parse_scenario
from wicked_testing.scenario.transcripts import write_shown


def console(text, language="console"):
    return f"```{language}\n{text}\n```\n\n"


def verdicts(project, pages):
    for name, text in pages.items():
        project.write(f"scenarios/{name}.md", text)
    return {run["scenario"]: run["verdict"] for run in project.json("run", "--init")["runs"]}


def test_output_and_exit_codes_are_checked(project):
    cases = {
        "state": ("$ x=1; mkdir -p d; cd d\n\n# Now use it\n$ echo $x ${PWD##*/}\n1 d", "PASS"),
        "any-text": ("$ echo took 12 ms; seq 9\ntook ... ms\n…\n8\n9", "PASS"),
        "mixed-streams": ("$ echo a; echo b >&2; echo c\na\nb\nc", "PASS"),
        "exit-code": ("$ echo no; exit 3\nno\n[3]\n$ false\n$ echo $?\n1", "PASS"),
        "continued": ("$ for n in 1 2; do\n>   echo '>' $n\n> done\n> 1\n> 2\n$ cat <<E\n$ a\nE\n… a", "PASS"),
        "wrong": ("$ echo invalid\nvalid", "FAIL"),
        "unlisted": ("$ seq 3\n1\n3", "FAIL"),
        "unlisted-stderr": ("$ echo a; echo oops >&2\na", "FAIL"),
        "nothing-shown": ("$ echo a", "FAIL"),
        "order": ("$ seq 3\n…\n3\n…\n1\n…", "FAIL"),
        "unlisted-exit": ("$ echo a; exit 1\n…", "FAIL"),
        "wrong-exit": ("$ true\n[1]", "FAIL"),
        "wrong-status": ("$ true\n$ echo $?\n1", "FAIL"),
        "hidden": ("$ false | cat", "INCONCLUSIVE"),
    }
    pages = {name: console(text) for name, (text, _) in cases.items()}
    assert verdicts(project, pages) == {name: verdict for name, (_, verdict) in cases.items()}


def test_what_did_not_run_is_no_part_of_a_pass(project):
    good, bad, step = console("$ echo a\na"), console("$ echo a\nb"), steps("true")
    cases = {
        "bash-prompts": (f"## Step 1\n{console('$ echo a', 'bash')}", "FAIL"),
        "sections": (f"# Tool\n{good}## Use\n{good}{console('raise SystemExit(1)', 'python')}", "PASS"),
        "later-section": (f"# Tool\n{good}## Use\n{bad}", "FAIL"),
        "after-an-expect": (f"## Step 1\n{good}**Expect**: `a`\n\n{bad}", "FAIL"),
        "illustration": (step + bad, "PASS"),
        "beside-bash-on-a-page": (f"## Use\n{console('true', 'sh')}{bad}", "PARTIAL"),
        "beside-an-install": (f"# Tool\n{console('touch installed', 'sh')}{bad}", "FAIL"),
        "outside": (f"{step}## Notes\n{bad}", "PARTIAL"),
        "marked": (f"{step}## Notes\n<!-- not run -->\n{bad}", "PASS"),
        "no-language": (good + console("$ false", ""), "PARTIAL"),
        "other-prompt": (good + console("me@box:~$ false"), "PARTIAL"),
        "lost-step": (f"{step}## Why\n### 2. More\n{console('false', 'bash')}", "PARTIAL"),
        "tight-heading": (f"{step}##Step 2\n{console('false', 'bash')}", "FAIL"),
        "pasted-heading": (f"##\xa0Step 1\n{console('false', 'bash')}{step}", "FAIL"),
    }
    pages = {name: text for name, (text, _) in cases.items()}
    assert verdicts(project, pages) == {name: verdict for name, (_, verdict) in cases.items()}
    assert not (project.root / "installed").exists()
    assert re.search(r"illustration.md:\d+: warning: this transcript is not checked", project.cli("lint").stdout)


def test_files_are_written_only_in_a_scratch_folder(project):
    project.write("src/a.txt", "mine\n")
    page = "<!-- file: src/a.txt -->\n" + console("$HOME", "text") + console("$ cat src/a.txt\n$HOME")
    pages = {"scratch": f"<!-- scratch -->\n{page}", "in-place": page}
    assert verdicts(project, pages) == {"scratch": "PASS", "in-place": "FAIL"}
    assert project.read("src/a.txt") == "mine\n"


def test_a_readme_runs_beside_other_folders(project):
    project.write("README.md", console("$ false"))
    project.write("docs/use.md", console("$ true"))
    assert project.json("run", "--init", "README.md", "docs/use.md")["verdict"] == "FAIL"


def test_update_rewrites_only_what_differs_and_proves_nothing(project):
    def page(*lines):
        return "\ufeff" + "\r\n".join(["- Try:", "", *(f"  {line}" for line in ["```console", *lines, "```"]), ""])

    command = "$ echo pid $$; seq 3; echo total: 42; exit 2"
    secret = "$ echo key $PAY_SECRET"
    path = project.write("scenarios/use.md", page(command, "pid ...", "…", "total: 41", secret, "$ true", "x", "[1]"))
    project = project.with_env(PAY_SECRET="made-up-0123456789")
    done = project.cli("run", "--init", "--update")
    assert done.returncode == 2
    assert "-  total: 41\n+  total: 42\n+  [2]\n" in done.stdout
    assert path.read_bytes().decode() == page(command, "pid ...", "…", "total: 42", "[2]", secret, "key …", "$ true")
    again = project.json("run", "--update", exit_code=2)
    assert (again["verdict"], again["updated"]) == ("INCONCLUSIVE", [])
    assert not project.json("gate")["passed"]
    assert project.json("run")["verdict"] == "PASS"


def test_update_does_not_record_a_broken_run(project):
    pages = {
        "missing": console("$ no-such-program\nhello"),
        "slow": "---\ntimeout: 0.2\n---\n" + console("$ sleep 30\nhello"),
        "setup": f"## Setup\n{console('false', 'bash')}## Step 1\n{console('$ echo a')}",
    }
    for name, text in pages.items():
        project.write(f"scenarios/{name}.md", text)
    assert project.cli("run", "--init", "--update").stderr.count("left as") == 3
    assert {name: project.read(f"scenarios/{name}.md") for name in pages} == pages


LINES = st.lists(
    st.sampled_from(["a", "b", " a", "", "$ a", "$", "> a", "# a", "[1]", "```", "...", "a…b"]), max_size=6
)


@given(LINES, st.lists(st.sampled_from(["a", "b", "…", "a…", "c"]), max_size=4), st.integers(0, 2))
def test_what_update_writes_is_read_back_and_holds(printed, shown, exit_code):
    output = Subject.of("\n".join(printed))
    corrected = check_only_lines(output, "\n".join(shown)).attachments.get("corrected.txt", "\n".join(shown))
    text = console("\n".join(["$ one", *write_shown(corrected, exit_code), "$ two"]))
    one, two = parse_scenario(text, "a.md", lambda *_: None).steps[0].blocks
    assert (one.code, two.code) == ("one", "two")
    assert [check.operands[0].text for check in one.checks[1:]] == ([str(exit_code)] if exit_code else [])
    assert check_only_lines(output, one.checks[0].operands[0].text).status == "PASS"


@given(st.text("ab", max_size=6), st.text("ab…", max_size=5))
def test_lines_match_as_a_regex_would(printed, shown):
    status = check_only_lines(Subject.of("\n".join(printed)), "\n".join(shown)).status
    assert (status == "PASS") == bool(re.fullmatch(shown.replace("…", ".*"), printed))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_text_that_cannot_be_decoded_proves_no_absence(project, encoding):
    project.write("wide.log", "ERROR: it failed\n".encode(encoding))
    project.write("latin.log", "café\n".encode("latin-1"))
    asserts = [
        'wide.log NOT_CONTAINS "ERROR"',
        r"wide.log MATCHES `\A(?!.*ERROR)`",
        'latin.log NOT_CONTAINS "café"',
        'latin.log NOT_CONTAINS "ERROR"',
    ]
    run = project.run(steps(*(("true", f"**Assert**: file:{each}") for each in asserts)))
    assert [step["status"] for step in run["steps"]] == ["INCONCLUSIVE"] * 3 + ["PASS"]


def test_a_word_is_not_found_inside_another(project):
    printed = {
        "invalid": "FAIL",
        "validated": "FAIL",
        "is_valid": "FAIL",
        "invalid, valid.": "PASS",
        "是valid的": "PASS",
    }
    run = project.run(steps(*((f"echo {text}", "**Expect**: prints `valid`") for text in printed)))
    assert [step["status"] for step in run["steps"]] == list(printed.values())


def test_lint_knows_what_cannot_work(project):
    cases = {
        "echoed": (steps(("app; echo $?", "**Expect**: non-zero exit")), "can never hold"),
        "merged": (steps(("app 2>&1 | cat", '**Assert**: stderr CONTAINS "a"')), "can never hold"),
        "saved": (steps(("app >log", '**Assert**: stdout NOT_CONTAINS "a"')), "can never fail"),
        "opposed": (
            steps(("app", '**Assert**: stdout EQUALS "ab"\n\n**Assert**: stdout NOT_CONTAINS "a"')),
            "opposite",
        ),
        "option": (steps("app", setup="shopt -s globstar"), "without globstar"),
        "prompt-option": (console("$ set -o pipefail\n$ app"), "without pipefail"),
        "exits": (steps(("app || exit 1; echo ok", "**Expect**: exit code 1")), ""),
        "chained": (steps(("app && echo ok", "**Expect**: exit code 1")), ""),
        "half-merged": (steps(("app 2>&1; app", '**Assert**: stderr CONTAINS "a"')), ""),
        "repeated": (steps("set -e; app", setup="set -e"), ""),
    }
    for name, (text, _) in cases.items():
        project.write(f"scenarios/{name}.md", text)
    for linted in project.json("lint")["scenarios"]:
        wanted = cases[linted["name"]][1]
        assert [wanted in problem["message"] for problem in linted["problems"]] == [True] * bool(wanted), linted
