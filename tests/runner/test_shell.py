import json
import re
import sys
from pathlib import Path

import pytest

from support import steps
from wicked_testing.runner.state import ShellState, parse_variables
from wicked_testing.shell_syntax.plain import lone_program


def statuses(run):
    return [step["status"] for step in run["steps"]]


def stored(project, run, number, stream="stdout"):
    path = project.root / run["evidence_path"] / f"artifacts/step-{number}.{stream}.txt"
    return path.read_bytes() if path.exists() else b""


def run_blocks(project, *cases, **parts):
    """Each case is (code, its exit code, its stdout)."""
    run = project.run(steps(*(code for code, _, _ in cases), **parts))
    found = [
        (code, step["exit_code"], stored(project, run, step["number"]).decode())
        for (code, _, _), step in zip(cases, run["steps"], strict=True)
    ]
    assert found == list(cases)
    return run


STATE = r"""plain=1; export SHARED='a "b" $c \d'; list=(one "two words" '' $'x\ny'); list[9]="it's"
odd=$'line\ndeclare -x FAKE="1"\n\t\033\377é\\\n'; empty=; declare -i count=2; readonly FIXED=yes
unset INHERITED; umask 027; mkdir 'a dir'; cd 'a dir'
greet() { cat <<END
hello $1
END
}
export -f greet"""
SHOW = """printf '%q ' "$plain" "${list[@]}" "${!list[@]}" "$odd" "${empty-unset}" "${FAKE-unset}" "$FIXED" "$IFS"
echo "${INHERITED-unset}"; (count=1+2; echo $count); umask; pwd; echo "$OLDPWD"; greet you
bash -c 'greet child; echo "$SHARED ${plain-private}"'
python3 -c 'import os; print(os.environ["dotted.name"])'"""


def test_state_carries_however_a_block_ends(project):
    project.env |= {"INHERITED": "1", "dotted.name": "kept"}
    endings = {"true": 0, "exit 3": 3, "set -e; false; echo no": 1, "exec true": 0, "kill -9 $$": 137, "sleep 99": 124}
    blocks = [block for ending in endings for block in (ending, SHOW)]
    run = project.run(steps(f"{STATE}\n{SHOW}", *blocks, frontmatter="timeout: 2"))
    first = stored(project, run, 1)
    assert b"unset\n3\n0027\n" in first
    assert first.endswith(b'hello you\nhello child\na "b" $c \\d private\nkept\n')
    assert [step["exit_code"] for step in run["steps"][1::2]] == list(endings.values())
    assert [stored(project, run, step["number"]) for step in run["steps"][2::2]] == [first] * len(endings)


def test_what_a_block_set_before_it_ended_is_kept(project):
    run_blocks(
        project,
        ("a=1; exit 0", 0, ""),
        ("set -e; b=2; false; b=no", 1, ""),
        ("c=3; sleep 99; c=no", 124, ""),
        ("d=4; exec expr replaced", 0, "replaced\n"),
        ("trap 'echo bye' EXIT; e=5; exit 0", 0, "bye\n"),
        ("set -e; trap 'echo bye' EXIT; f=6; false", 1, "bye\n"),
        ("exec 3>/dev/null; g=7; (g=no; exit 0)", 0, ""),
        ('echo $a$b$c$d$e$f$g "${#IFS}"', 0, "1234567 3\n"),
        frontmatter="timeout: 1",
    )


@pytest.mark.parametrize("first", ["", "trap '' QUIT; "])
def test_the_last_step_may_empty_the_temporary_folder(project, first):
    assert project.run(steps(first + 'rm -rf "${TMPDIR:?}"/{*,.[!.]*}'))["verdict"] == "PASS"


def test_steps_go_on_and_are_watched_after_the_temporary_files_are_removed(project):
    project.write("check.sh", "test -f missing\necho done\n")
    run = project.run(steps('ls "$TMPDIR" | wc -l | grep -qw 0', "bash check.sh", setup='rm -rf "${TMPDIR:?}"/*'))
    assert [step["status"] for step in run["steps"]] == ["PASS", "INCONCLUSIVE"]


def test_a_removed_directory_is_not_swapped_for_the_project(project):
    project.write("precious", "")
    run_blocks(
        project,
        ("mkdir work; cd work; rmdir ../work; exit 0", 0, ""),
        ("rm -f ./precious; exit 0", 0, ""),
        ("test -d scenarios", 1, ""),
    )
    assert (project.root / "precious").exists()


def test_options_and_traps_end_with_their_block(project):
    run_blocks(
        project,
        ("set -euf -o pipefail -o noclobber; shopt -s nullglob; trap 'echo caught' ERR USR1", 0, ""),
        ("false | true; echo $? $nothing none* scen*; false; trap -p USR1; echo on", 0, "0 none* scenarios\non\n"),
        ("trap 'echo \"it'\\''s over: $?\"' EXIT; echo body", 0, "body\nit's over: 0\n"),
        ("echo alone; exit 0", 0, "alone\n"),
        ("trap 'exit 4' EXIT", 4, ""),
        ("trap 'echo tidy' EXIT; false", 1, "tidy\n"),
        ("set -e; trap 'false; echo no' EXIT", 1, ""),
        ("(trap 'echo inner' EXIT; echo sub); echo after", 0, "sub\ninner\nafter\n"),
        ("set -a; MINE=1", 0, ""),
        ("LATER=1; env | grep -E '^(MINE|LATER|__wt)'", 0, "MINE=1\n"),
    )


def test_streams_and_descriptors(project):
    run = run_blocks(
        project,
        ("echo 1 >/dev/stderr; echo 2 >/dev/stderr; echo 3 >/dev/stdout; echo 4 >/dev/stdout", 0, "3\n4\n"),
        ("set -x; echo traced", 0, "traced\n"),
        ("echo quiet", 0, "quiet\n"),
        ("exec >log 2>&1 3>three; echo hidden", 0, ""),
        ("echo more >&3; cat log three", 0, "hidden\nmore\n"),
        ("cat; read -r line", 1, ""),
        ("sleep 99 & pid=$!", 0, ""),
        ("kill $pid; wait $pid", 143, ""),
        ("echo partial; sleep 99", 124, "partial\n"),
        ("set -x; exit 2", 2, ""),
        ("set -ex; false", 1, ""),
        ("set -u; trap 'echo bye' EXIT; echo $nothing", 1, "bye\n"),
        ("shift 1 2; echo no", 1, ""),
        frontmatter="timeout: 1",
    )
    assert stored(project, run, 1, "stderr") == b"1\n2\n"
    assert [line.lstrip(b"+") for line in stored(project, run, 2, "stderr").splitlines()] == [b" echo traced"]
    assert stored(project, run, 3, "stderr") == b""
    assert [line.lstrip(b"+") for line in stored(project, run, 10, "stderr").splitlines()] == [b" exit 2"]
    assert [line.lstrip(b"+") for line in stored(project, run, 11, "stderr").splitlines()] == [b" false"]
    assert statuses(run)[8] == "FAIL"


def test_nothing_runs_of_a_block_that_bash_cannot_parse(project):
    broken = ["cat <<END\ntext\n  END", "if true; then", "echo 'open", "echo )", "true &&", "fi", "echo $(true"]
    sound = "cat <<'END'\n) fi '\nEND\necho $((1 << 2))"
    run = project.run(steps(*(f"touch ran\n{code}" for code in broken), sound))
    assert statuses(run) == ["FAIL"] * len(broken) + ["PASS"]
    assert not (project.root / "ran").exists()
    assert stored(project, run, len(broken) + 1) == b") fi '\n4\n"


@pytest.mark.parametrize(
    ("language", "tool", "prints", "fails"),
    [
        ("python", "python3", "import os\nprint(os.environ['WORD'], os.path.basename(os.getcwd()))", "assert 0"),
        ("javascript", "node", "console.log(process.env.WORD, require('path').basename(process.cwd()))", "throw 1"),
    ],
)
def test_other_languages(project, language, tool, prints, fails):
    if project.call("bash", "-c", f"command -v {tool}").returncode:
        pytest.skip(f"{tool} is not installed")
    text = steps(prints, fails).replace("```bash", f"```{language}")
    run = project.run(f"## Setup\n\n```bash\nexport WORD=hi; cd scenarios\n```\n\n{text}")
    assert statuses(run) == ["PASS", "FAIL"]
    assert stored(project, run, 1) == b"hi scenarios\n"


def test_skips(project):
    cases = {
        "absent-tool --version": "SKIPPED",
        "echo absent-tool": "PASS",
        "echo 'SKIP: no network'": "SKIPPED",
        "echo 'SKIP: no network'; exit 1": "FAIL",
        "echo 'do not SKIP: this'": "PASS",
        "undeclared-tool": "FAIL",
    }
    run = project.run(steps(*cases, frontmatter="tools: {optional: [absent-tool]}"))
    assert statuses(run) == list(cases.values())


def test_requirements_and_manual_scenarios(project):
    cases = {
        "tool": ("tools: {required: [absent-tool]}", "true", "PARTIAL"),
        "variable": ("env: [ABSENT]", "true", "PARTIAL"),
        "failing": ("env: [ABSENT]", "false", "FAIL"),
        "met": ("env: [HOME]\ntools: {required: [cat]}", "true", "PASS"),
        "given": ("env: {PORT: 80}", 'test "$PORT" = 80', "PASS"),
    }
    for name, (frontmatter, code, _) in cases.items():
        project.write(f"scenarios/{name}.md", steps(code, frontmatter=frontmatter))
    touch = "touch ran"
    project.write("scenarios/manual.md", steps(touch, frontmatter="execution: manual", setup=touch, cleanup=touch))
    runs = {run["scenario"]: run for run in project.json("run", "--init", exit_code=1)["runs"]}
    manual = runs.pop("manual")
    assert {name: run["verdict"] for name, run in runs.items()} == {name: case[2] for name, case in cases.items()}
    assert (manual["verdict"], statuses(manual)) == ("PARTIAL", ["MANUAL"])
    assert not (project.root / "ran").exists()


def test_a_scenario_that_runs_itself_is_stopped(project):
    run = project.run(steps("echo level >>levels; wicked-testing run scenarios/case.md 2>>errors"))
    assert run["verdict"] == "FAIL"
    assert project.read("levels") == "level\n" * 5
    assert "ERR_LIMIT" in project.read("errors")


def test_binary_output_is_stored_as_it_came(project):
    data = bytes(range(256)) * 2000 + b"\nend\n"
    project.write("data", data)
    run = project.run(steps(("cat data", '**Assert**: stdout CONTAINS "end"')))
    assert run["verdict"] == "PASS"
    assert stored(project, run, 1) == data


PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))"""


def test_cut_output_proves_no_absence_and_takes_little_memory(project):
    flood = f"yes {'x' * 999} | head -c {257 << 20}; echo end"
    project.write("scenarios/case.md", steps((flood, '**Assert**: stdout NOT_CONTAINS "needle"')))
    done = project.call(sys.executable, "-c", PEAK, "wicked-testing", "run", "--init", "--json")
    result, _, peak = done.stdout.strip().rpartition("\n")
    (run,) = json.loads(result)["runs"]
    kept = project.root / run["evidence_path"] / "artifacts/step-1.stdout.txt"
    size = kept.stat().st_size
    kept.unlink()
    assert run["verdict"] == "INCONCLUSIVE"
    assert "cut" in run["steps"][0]["details"]
    assert 256 << 20 <= size < (257 << 20)
    assert int(peak) < 100_000_000


def test_a_newline_survives_the_quoting_of_bash_3(project):
    saved = b'declare -x TEXT="a\\\nb\\\\\nc"\n'
    assert dict(parse_variables(saved)) == {"TEXT": "a\nb\\\nc"}
    restoring = ShellState(variables=saved, directory=b"/").restoring_variables().decode()
    assert project.call("bash", "-c", f'{restoring}printf %s "$TEXT"').stdout == "a\nb\\\nc"


def test_a_save_that_was_cut_short_is_passed_over():
    state = ShellState(b"", b"hB", b'declare -- a="1"\n', b"umask 0022\n", b"/here")
    whole = b"\0".join([*state, b"__wt_saved", b""])
    for size in range(len(whole) - 1):
        assert ShellState.parse(whole[:size]) is None
        assert ShellState.parse(whole + whole[:size]) == state
        assert ShellState.parse(whole[:size] + whole)[1:] == state[1:]


LONE = ["echo 'a  b' *.md", "false", "no-such-program", "cat absent", "cat", "./absent", "sh -c 'kill -9 $$'", "pwd"]


def test_a_lone_command_gives_the_same_result_unwatched(project):
    def seen(suffix):
        run = project.run(steps(*(command + suffix for command in LONE), setup="mkdir -p sub; cd sub; set -e"))
        files = sorted((project.root / run["evidence_path"] / "artifacts").iterdir())
        texts = {path.name: re.sub(r"\S*wicked-\w+| \d+ Killed.*", "", path.read_text()) for path in files}
        return [(step["status"], step["exit_code"]) for step in run["steps"]], texts

    assert seen("") == seen(" # a comment makes it watched")


@pytest.mark.parametrize("origin", ["setup", "environment", "BASH_ENV"])
def test_a_lone_command_that_is_a_function_is_watched(project, origin):
    body = "() { cat absent; kept=yes; }"
    if origin == "environment":
        project.env["BASH_FUNC_suite%%"] = body
    if origin == "BASH_ENV":
        project.env["BASH_ENV"] = str(project.write("functions.sh", f"suite{body}"))
    run = project.run(steps("suite", "exit 0", 'test "$kept" = yes', setup=f"suite{body}" if origin == "setup" else ""))
    assert [step["status"] for step in run["steps"][1:]] == ["PASS", "PASS"]
    assert origin != "setup" or run["steps"][0]["doubts"][0]["kind"] == "hidden-failure"


def test_every_builtin_that_can_change_the_shell_is_watched(project):
    builtins = project.call("bash", "-c", "compgen -b; compgen -k").stdout.split()
    assert [name for name in builtins if lone_program(f"{name} x")] == ["echo", "false", "pwd", "test", "true"]


def test_the_scratch_folder_is_gone_afterwards_with_no_tmpdir(project):
    del project.env["TMPDIR"]
    assert project.run(steps('dirname "${BASH_SOURCE[0]}" > where'))["verdict"] == "PASS"
    assert "/.wicked-" in project.read("where") and not Path(project.read("where").strip()).exists()
