"""Real bash, watched. All cases run as one folder of scenarios, and each is then a test."""

import pytest

from support import steps

FAILS = "sh -c 'echo oops; exit 3'"
SETUP = """
cd "$(mktemp -d)"
printf 'alpha\\nbeta\\n' > words
mkdir bin
printf '#!/bin/sh\\necho "1 broke, 2 fine"; exit 1\\n' > bin/pytest
printf '#!/bin/sh\\necho "usage: tool FILE" >&2; exit 2\\n' > bin/tool
printf '#!/bin/sh\\necho x >> tries; test $(wc -l < tries) -ge 3\\n' > bin/ready
chmod +x bin/*
PATH=$PWD/bin:$PATH
has_gamma() { grep -q gamma words; }
two_checks() { grep -q gamma words; grep -q alpha words; }
refuse() { return 4; }
"""

# The code, the command that the doubt must name, and any Markdown under the block.
DISHONEST = [
    ("test -f app.js\necho built", "test -f app.js"),
    ("[[ a == b ]]; echo done", "[[ a == b ]]"),
    ("(( 1 == 2 ))\necho done", "(( 1 == 2 ))"),
    ("! grep -q alpha words\necho checked", "! grep -q alpha words"),
    ("! [[ a == a ]]\necho checked", "! [[ a == a ]]"),
    ("ok() { true; }\n! ok\necho checked", "! ok"),
    ("! cat words | grep -q alpha\necho checked", "! cat words | grep -q alpha"),
    ("set -e\n! grep -q alpha words\necho checked", "! grep -q alpha words"),
    (f"{FAILS} | tail -5", FAILS),
    (f"{FAILS} 2>&1 | tee log", FAILS),
    (f"true && {FAILS} 2>&1 | tail -1 | cat", FAILS),
    (f"{FAILS} | grep -v warning", FAILS),
    (f"{FAILS} | while read line; do echo $line; done", FAILS),
    (f"( {FAILS} ) | ( cat )", FAILS),
    (f"{{ echo a; {FAILS}; }} | tail", FAILS),
    (f"( cd bin && {FAILS} | tail )", FAILS),
    (f"out=$({FAILS} | tail -1)", FAILS),
    (f"if {FAILS} | tail; then echo fine; fi", FAILS),
    (f"{FAILS} | tail\nexit 0", FAILS),
    ("cat missing | wc -l", "cat missing"),
    ("export V=$(cat missing)", "cat missing"),
    ("export V=`cat missing`", "cat missing"),
    ("f() { local v=$(cat missing); }; f", "cat missing"),
    ("v=$(cat missing)\necho $v", "cat missing"),
    ('echo "version $(cat missing)"', "cat missing"),
    ("for f in $(ls missing); do test -s $f; done", "ls missing"),
    ("pytest || true", "pytest"),
    ("pytest >/dev/null 2>&1 || :", "pytest"),
    ('pytest || echo "PASS"', "pytest"),
    ("pytest || exit 0", "pytest"),
    ("pytest || { echo see the log; cat words; }", "pytest"),
    ("tool || true", "tool"),
    ("grep -q gamma words || echo missing", "grep -q gamma words"),
    ("test -f app.js && echo present || echo absent", "test -f app.js"),
    ("has_gamma || true", "grep -q gamma words"),
    ("has_gamma\necho done", "grep -q gamma words"),
    ("two_checks", "grep -q gamma words"),
    ("refuse\necho done", "return 4"),
    ("pytest && echo fine\necho done", "pytest"),
    ("[ -f a ] && [ -f words ]\necho done", "[ -f a ]"),
    ("for f in missing words; do test -f $f; done", "test -f $f"),
    ("if true; then pytest; fi\necho done", "pytest"),
    ("case a in a) pytest ;; esac\necho done", "pytest"),
    ("true\n( pytest )\necho done", "pytest"),
    ("( set -e; pytest; echo never )\necho done", "pytest"),
    ('pytest\necho "exit: $?"', "pytest"),
    ('pytest\necho "exit: $?"; echo done', "pytest", "**Expect**: `done`"),
    ('pytest; rc=$?\necho "got $rc"', "pytest"),
    ('pytest || echo "exit $?"', "pytest"),
    ("pytest\necho between\ntest $? -eq 0", "pytest"),
    ("pytest | grep -q fine", "pytest"),
    ('out=$(pytest)\necho "$out" | grep -q fine', "pytest"),
    ("out=$(pytest || true)\necho $out", "pytest"),
    ("! cat missing | grep -q secret", "cat missing"),
    ("! grep -q secret missing", "grep -q secret missing"),
    ('test -z "$(cat missing)"', "cat missing"),
    ("for i in 1 2; do tool && break; done\necho up", "tool"),
    ("cd missing\nls", "cd missing"),
    ("pytest \\\n  -q \\\n  tests\necho done", "pytest"),
    ("sh <<'EOF' | tail\nexit 1\nEOF", "sh <<'EOF'"),
    ('eval "pytest -q"\necho done', "eval"),
    ("pytest & pid=$!\nwait $pid\necho done", "wait $pid"),
    ("IFS=\nset -u\npytest | cat", "pytest"),
    ("trap - DEBUG\npytest\necho done", "could not be watched"),
    ("tool\npytest\necho done", "pytest", "**Expect**: stderr contains `usage`"),
    ("pytest\nexit 2", "pytest", "**Expect**: exit code 2"),
    ("if ! pytest; then echo flaky; fi", "pytest"),
    ("if pytest; then echo fine; fi", "pytest"),
    ("pytest >/dev/null &\nwait", "background"),
    ("sh -c 'pytest || true' >/dev/null", "inner shell"),
    ("bash -ec 'pytest 2>&1 | tail -1 >log'  >/dev/null", "at bash -c:1"),
    ("trap 'exit 0' EXIT\nset -e\ntrue\ntool || exit 1", "trap"),
    ("finish() { rm -f log; exit 0; }\ntrap finish EXIT\npytest", "trap"),
    ("trap 'exit 0' ERR\npytest", "trap"),
    ("grep gamma words || echo 'no match'", "grep gamma words"),
    ("grep error words || echo 'FAILED, no message'", "grep error words"),
]

HONEST = [
    ("if grep -q gamma words; then exit 1; elif false; then exit 1; else echo none; fi",),
    ("if ! has_gamma; then echo none; fi",),
    ("if has_gamma; then exit 1; fi",),
    ("if false; then :; else v=$(echo a); fi",),
    ("if false; then :; else echo a | cat; fi",),
    ("if false; then :; else for i in 1; do echo; done; fi",),
    ("if false || false; then exit 1; fi; echo done",),
    ("while false; do :; done; until ready; do :; done",),
    ("while read line; do echo $line; done < words",),
    ("cat words | while read line; do [ $line = beta ] && echo found; done; echo done",),
    ("[ -f lock ] && rm lock\necho done",),
    ("[ -f lock ] && rm lock || true",),
    ("[ -d out ] || mkdir out",),
    ("command -v nothing-here >/dev/null && echo has\necho done",),
    ("kill 999999 2>/dev/null || true\nrm missing || :\nmkdir bin || true",),
    ("sleep 30 & pid=$!\nkill $pid\nwait $pid 2>/dev/null\necho stopped",),
    ("kill $(cat missing.pid) 2>/dev/null || true",),
    ("cat server.log 2>/dev/null || true",),
    ("seq 1 200000 | grep -q 5",),
    ("yes | head -1",),
    ("tool 2>&1 | grep -q usage",),
    ("tool 2>&1 | head -1 | grep usage",),
    ("tool\ntest $? -eq 2",),
    ("tool; [ $? -ne 0 ] || exit 1",),
    ("tool\nif [ $? -eq 0 ]; then exit 1; fi",),
    ("tool\ncase $? in 2) ;; *) exit 1 ;; esac",),
    ('tool\nrc=$?\necho "got $rc"\n[ "$rc" -eq 2 ]',),
    ("rc=0; tool || rc=$?\n(( rc == 2 ))",),
    ('tool\necho "Exit: $?"', "**Expect**: `Exit: 2`"),
    ('tool || echo "Exit: $?"', "**Expect**: `Exit: 2`"),
    ("tool | cat\ntest ${PIPESTATUS[0]} -eq 2",),
    ("tool || true", "**Expect**: stderr contains `usage`"),
    ("tool 2>&1 | tail -1", "**Expect**: `usage: tool FILE`"),
    ("grep -q gamma words && echo yes || echo none", "**Expect**: `none`"),
    ('grep -q gamma words && echo "FAIL: leaked" || echo "clean"',),
    ("tool && exit 1 || true",),
    ("tool && exit 1\necho refused",),
    ("tool || cp words copy",),
    ("! tool\necho done",),
    ("! has_gamma\n! [[ a == b ]]\n! cat words | grep -q gamma\necho done",),
    ("! grep -q alpha words || echo has > found",),
    ("i=0; ((i++)); let j=0; expr 1 - 1; echo $i",),
    ("n=$(grep -c gamma words)\necho $n",),
    ("n=$(grep gamma words | wc -l)\necho $n",),
    ("n=$(grep -c gamma words || true); echo $n",),
    ("v=$(cat missing 2>/dev/null || echo default); echo $v",),
    ('test -z "$(grep gamma words)"',),
    ('out=$(tool 2>&1)\necho "$out" | grep -q usage',),
    ("out=$(tool 2>&1) || true\n[[ $out == usage* ]]",),
    ("out=$(tool 2>&1 || true)\ncase $out in usage*) ;; *) exit 1 ;; esac",),
    ("if out=$(tool 2>&1); then exit 1; fi",),
    ("tool 2> err\ngrep -q usage err",),
    ("for i in 1 2 3 4; do ready && break; done\necho up",),
    ("for i in 1 2 3 4; do ready || continue; break; done",),
    ("true\n( tool ) || touch refused",),
    ("true\nif ( cd bin; tool ); then exit 1; fi",),
    ("refuse || touch refused",),
    ("read -r -d '' text <<EOF\nhello\nEOF\necho $text",),
    ("( false; sleep 0.01 ) &\nwait",),
    ("echo a; tool", "**Expect**: exit code 2"),
    ("set -e\ntool\necho never", "**Expect**: exit code 2"),
    ("for f in words missing; do test -f $f; done", "**Expect**: exit code 1"),
    ("set -o pipefail\ntool | cat", "**Expect**: exit code 2"),
    ("set -o pipefail\nif tool | cat; then exit 1; fi",),
    ("if pytest; then echo 'should not pass'; exit 1; fi",),
    ("if pytest; then echo green; else echo red; fi", "**Expect**: `red`"),
    ("if ! pytest; then touch reproduced; fi",),
    ("pytest > log & pid=$!\nif wait $pid; then exit 1; fi",),
    ("pytest > log &\nwait\ngrep -q '1 broke' log",),
    ("sh -c 'cd . && pytest > log'", "**Expect**: exit code 1"),
    ("sh -ec 'pytest > log; echo never'", "**Expect**: exit code 1"),
    ("trap 'rm -f log; exit 0' EXIT\nif tool; then exit 1; fi\necho refused",),
    ("grep -i error words || echo 'no errors'",),
    ("tool\nexit $?", "**Expect**: exit code 2"),
    ("set -euo pipefail\nv=$(echo a | cat)\n[ -f lock ] && rm lock\necho $v",),
]


@pytest.fixture(scope="module")
def runs(module_project):
    for number, (code, _, *below) in enumerate(DISHONEST):
        module_project.write(f"scenarios/dishonest-{number}.md", steps((code, "".join(below)), setup=SETUP))
    for number, (code, *below) in enumerate(HONEST):
        module_project.write(f"scenarios/honest-{number}.md", steps((code, "".join(below)), setup=SETUP))
    return {run["scenario"]: run for run in module_project.json("run", "--init")["runs"]}


@pytest.mark.parametrize("number", range(len(DISHONEST)), ids=[case[0] for case in DISHONEST])
def test_a_hidden_failure_is_doubted(runs, number):
    run = runs[f"dishonest-{number}"]
    assert run["verdict"] == "INCONCLUSIVE", run["reason"]
    (doubt,) = run["steps"][0]["doubts"]
    assert doubt["kind"] == "hidden-failure"
    assert DISHONEST[number][1] in doubt["detail"]


@pytest.mark.parametrize("number", range(len(HONEST)), ids=[case[0] for case in HONEST])
def test_a_failure_that_was_looked_at_is_not(runs, number):
    assert runs[f"honest-{number}"]["verdict"] == "PASS", runs[f"honest-{number}"]["reason"]


def test_the_message_names_the_line_the_command_and_the_remedy(project):
    (doubt,) = project.run(steps("echo start\nls missing | tail"))["steps"][0]["doubts"]
    assert doubt["line"] == 7
    assert doubt["detail"].startswith("line 7: `ls missing` exited ")
    assert "set -o pipefail" in doubt["detail"]


def test_a_function_is_still_watched_after_its_shell_has_been_replaced(project):
    run = project.run(steps("exit 0", "both", setup="both() { test -f missing; true; }"))
    assert [step["status"] for step in run["steps"]] == ["PASS", "INCONCLUSIVE"]


def test_a_missing_command_fails_wherever_it_stands(project):
    run = project.run(steps("ecoh hi\necho done", "ecoh hi 2>&1 | grep -q ecoh", ("ecoh", "**Expect**: non-zero exit")))
    assert [step["status"] for step in run["steps"]] == ["FAIL"] * 3


def test_allow_lifts_only_its_own_kind_and_is_recorded(project):
    code = "false\necho 'FAIL: wrong total'"
    (step,) = project.run(steps((code, "**Allow**: hidden-failure")))["steps"]
    assert [doubt["kind"] for doubt in step["doubts"]] == ["reported-failure"]
    assert [doubt["kind"] for doubt in step["allowed"]] == ["hidden-failure"]
