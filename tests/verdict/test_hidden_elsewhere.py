"""Failures in scripts, recipes, jobs and printed words, and the honest code that looks like them."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from support import steps

SCRIPTS = {
    "lax.sh": "#!/usr/bin/env bash\necho start\ntest -f dist/app.js\necho done\n",
    "piped.sh": "#!/bin/bash\nset -e\ntrap 'echo bye' EXIT\npython3 -m json.tool bad.json | tee log\n",
    "strict.sh": "#!/bin/bash\nset -euo pipefail\ntrap 'echo bye' EXIT\ntest -f dist/app.js\necho done\n",
    "tidy.sh": "#!/bin/bash\nrm .coverage 2>/dev/null\nls old 2>/dev/null\ntest -f good.json\n",
    "on_error.sh": "#!/bin/bash\ntrap 'exit 9' ERR\nx=$(rm nothing 2>/dev/null; echo kept)\n[ $x = kept ]\n",
    "loop.sh": "#!/bin/sh\nfor f in bad.json good.json; do python3 -m json.tool $f >/dev/null; done\n",
    "mixed.sh": "#!/bin/bash\ntest 1 = 2 &\ncat <(echo a)\nwait\n",
    "tidy_lib.sh": "check() {\n  python3 -m json.tool $1\n  echo checked\n}\n",
    "node_modules/tool": "#!/bin/bash\ntest -f nothing\necho done\n",
}
FILES = {
    "good.json": "{}",
    "bad.json": "{,}",
    "Makefile": "loop:\n\t@for f in *.json; do python3 -m json.tool $$f >/dev/null; done\n"
    "tidy:\n\t-rm old.log\n\t$(MAKE) fine\n"
    "fine:\n\t@for f in good.json; do python3 -m json.tool $$f >/dev/null; done\n",
    "starts.py": "import subprocess\nsubprocess.run(['./lax.sh'], check=True)\n",
    "needy.py": "import no_dependency\n",
    "broken.py": "def f(:\n",
    "typo.py": "print(no_name)\n",
    "leaves.sh": "exit 0\n",
    "ends.sh": "finish() { exit 0; }\n",
    "guarded.sh": 'double() { echo $(($1 * 2)); }\n[[ ${BASH_SOURCE[0]} == "$0" ]] && double "$@"\n',
    "sync.py": "print('Syncing')\nprint('Error: no database')\n",
    "server.py": "import http.server as h\ns = h.HTTPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler)\n"
    "print(s.server_port, flush=True)\ns.serve_forever()\n",
}
SERVE = "p=$(mktemp); python3 server.py >$p 2>/dev/null &\n"
SERVE += "until [ -s $p ]; do sleep 0.05; done\nu=127.0.0.1:$(cat $p)\n"

HIDDEN = [
    ("./lax.sh", "at lax.sh:3, `test -f dist/app.js`"),
    ("timeout 20 bash lax.sh | tail -1", "at lax.sh:3"),
    ("./piped.sh", "at piped.sh:4"),
    ("bash -c 'test -f nothing; echo checked'", "at bash -c:1"),
    ("./loop.sh", "loop.sh drops the status"),
    (". ./loop.sh", "loop.sh drops the status"),
    ("source loop.sh\necho done", "loop.sh drops the status"),
    ("test 1 = 2 &\ncat <(echo a)\nwait", "in the background"),
    ("while read -r n; do test $n = 2 & done < <(seq 2)\nwait", "in the background"),
    ("./mixed.sh", "in the background"),
    (SERVE + 'export CURL_HOME=$PWD\ncurl -s -o /dev/null "$u/nothing" && echo up', "HTTP 404"),
    ("for f in $(find . -name '*.test.sh'); do bash $f || exit 1; done\necho all passed", "had nothing to go through"),
    ("shopt -s nullglob\nfor f in checks/*; do\n  $f\ndone", "had nothing to go through"),
    ("find . -name '*.yml' | while IFS= read -r f; do python3 -m json.tool $f; done", "had nothing to go through"),
    (
        "bad=0\nwhile read -r f; do test -s $f || bad=1; done < <(find . -name '*.csv')\nexit $bad",
        "had nothing to go through",
    ),
    ("if ./no-tool bad.json; then exit 1; fi", "for another reason"),
    ("./sync.py bad.json\n[ $? -ne 0 ]", "Permission denied"),
    ("python3 no_tool.py bad.json && exit 1\necho refused", "can't open file"),
    ("! python3 -m no_tool bad.json", "No module named no_tool"),
    ("! python3 needy.py bad.json", "No module named 'no_dependency'"),
    ("! python3 broken.py bad.json", "SyntaxError"),
    ("for f in sql/*.sql; do\n  [ -f $f ] || continue\n  grep -q BEGIN $f\ndone", "had nothing to go through"),
    ('files=(good.json)\nfor f in "${file[@]}"; do test -s $f; done', "had nothing to go through"),
    ("while read -r f; do test -s $f; done <good.json", "had nothing to go through"),
    ("! python3 typo.py bad.json", "NameError"),
    (". ./leaves.sh\ntest -f nothing", "ended the shell with `exit 0`"),
    ("test 1 = 2 &\nsleep 0.5 &\nwait $!", "in the background"),
    ("make loop", "the recipe loop drops the status"),
    ("find . -name bad.json -exec python3 -m json.tool {} \\;", "find -exec"),
    ("for n in 1 2; do test $n = 2 & done\nwait", "in the background"),
    ("python3 -c 'exit(1)' &\nsleep 2\ntest -f good.json", "in the background"),
    (SERVE + 'curl -s -o /dev/null "$u/nothing" && echo up', "HTTP 404"),
    (SERVE + 'curl -s "$u/nothing" | head -1', "HTTP 404"),
    ("set -e\ntrap 'exit 0' EXIT\ntest -f nothing\necho built", "trap"),
    ("python3 -m json.tool bad.json >log 2>&1 || rm -f log", "threw the failure away"),
    ("if cmp -s good.json bad.json; then echo same; else echo other; fi", "no branch"),
    ("grep -q , bad.json && echo 'ERROR: stray comma'\necho done", "stray comma"),
    ("grep -q , good.json && echo 'commas OK'\necho done", "grep -q , good.json"),
    ("bad=0\necho a | while read -r f; do test -f $f || bad=1; done\nexit $bad", "subshell"),
    ("failed=0\ntest -f nothing || failed=1\necho $failed", "never tested"),
    ("command -v no-such-linter && no-such-linter src\necho done", "nothing was checked"),
    ('n="3 items"\nif [ $((n + 1)) -ne 9 ]; then exit 1; fi\necho checked', "syntax error"),
    ("while read -r row; do test $row = good || exit 1; done <nothing\necho checked", "No such file"),
    ('v=1\n[ "$v"="2" ]', "always true"),
    ("diff <(cat nothing 2>/dev/null) <(cat neither 2>/dev/null)", "nothing to look at"),
    (
        "while read -r f; do test -s $f || exit 1; done < <(cat nothing 2>/dev/null)",
        "`cat nothing 2>/dev/null` exited 1",
    ),
    ("for f in $(ls nothing/* 2>/dev/null); do test -s $f || exit 1; done", "`ls nothing/* 2>/dev/null` exited"),
    ("all=$(ls nothing 2>/dev/null)\nfor f in $all; do test -s $f || exit 1; done", "`ls nothing 2>/dev/null` exited"),
    ("echo a | tee >(grep -q b)\ntest -f good.json", "inside `>(…)`"),
    ("echo a | tee >(cmp -s - good.json) | cat", "inside `>(…)`"),
    ("IFS=$'\\n'\ntrap 'rm -f log; exit 0' EXIT\ntest -f nothing || exit 1", "trap"),
    ('cd "$(mktemp -d)"; [ 5 > 10 ]', "compares nothing"),
    ("diff good.json good.json", "with itself"),
    ("python3 sync.py | grep -qv Error", "any other line"),
    ("python3 -c 'assert (1 == 2, \"no\")'", "always true"),
    ("python3 -c 'print(1 == 2)'", "ends in `False`"),
    ("if grep -q debug nothing; then exit 1; fi", "nothing to look at"),
    ("python3 -m no_checker >log 2>&1\nn=$(grep -c error: log)\n[ $n = 0 ]", "no_checker"),
    ("bad=0\necho a | while read -r f; do if [ $f = a ]; then bad=1; fi; done\nexit $bad", "is lost"),
    ("python3 sync.py", "ends in `Error: no database`"),
    ("for i in $(seq 2000); do test $i != 1900; : $i; done", "test $i != 1900"),
    ("for i in $(seq 2000); do test $i != 1900 | cat; done", "test $i != 1900"),
]
HONEST = [
    "./tidy.sh",
    "./on_error.sh",
    "! ./strict.sh",
    "./strict.sh || [ $? -eq 1 ]",
    "node_modules/tool",
    "python3 starts.py",
    "set -e\n. ./tidy_lib.sh\ncheck good.json\necho 'Error pages are in place'\ntest -f good.json",
    "sleep 0.01 &\nhead -1 <(echo a; exit 3)\nwait",
    "cat <(echo a) & cat <(exit 4)\nwait",
    SERVE + 'export CURL_HOME=$PWD\ncurl -s "$u/good.json"\ntest "$CURL_HOME" = "$PWD"',
    "for f in $(find . -name good.json); do python3 -m json.tool $f; done",
    "find . -name good.json | while IFS= read -r f; do test -s $f; done",
    "find . -name good.json -print0 | while read -r -d '' f; do\n  test -s $f\ndone",
    "find . -name good.json | while LC_ALL=C read f; do test -s $f; done",
    "find . -name good.json | tr -d '\\n' | while read -r f || [ -n \"$f\" ]; do test -s $f; done",
    "for f in $(find . -name '*.orig'); do echo left over: $f; exit 1; done",
    "for f in $(find . -name '*.tmp'); do rm $f; done",
    "test -f good.json\nfor f in $(ls extra/* 2>/dev/null); do test -s $f || exit 1; done",
    "for f in $(ls good.json extra/* 2>/dev/null); do test -s $f || exit 1; done",
    "echo a | tee >(grep -q a) >(grep error >/dev/null)",
    "cat <(echo a; ) <(echo b &) <(echo c # last\n) <(cat <(cat <<END\nd\nEND\n)) | tr -d '\\n' | grep -qx abcd",
    "for f in $(find . -name '*.json' -newer /proc/self -empty); do test -s $f; done",
    "test -f good.json\nfor f in $(find . -name '*.extra'); do test -s $f; done",
    "if [ -d plugins ]; then for f in plugins/*; do test -s $f; done; fi",
    "! python3 -m json.tool no-such.json",
    "! python3 -c 'import no_dependency'",
    "! python3 needy.py",
    "! python3 needy.py --plugin no_dependency",
    "! python3 -m py_compile broken.py",
    "if no-tool --version; then exit 1; fi",
    "for f in good*.json; do\n  [ -f $f ] || continue\n  test -s $f\ndone",
    "for f in good*.json; do\n  [ -f $f ] || continue\n  [ -f $PWD ] || test -s $f\ndone",
    "source ./guarded.sh\ntest $(double 2) = 4",
    "test -f good.json\n. ./leaves.sh",
    ". ./ends.sh\ntest -f good.json\nfinish",
    "(exit 3) & first=$!\nsleep 0.1 &\nwait $!\nwait $first\n[ $? = 3 ]",
    "make fine",
    "make tidy",
    "python3 -m json.tool good.json | grep -i error || echo 'no syntax errors'",
    "test -f good.json\nsh -c 'exit 1' || echo 'nothing to commit'",
    "cd $(mktemp -d); test -f a || echo 'missing, building'\ntouch a\ntest -f a",
    "python3 - <<'PY'\ntry: int('x')\nexcept ValueError as e: print('ValueError:', e)\nelse: raise SystemExit(1)\nPY",
    "test -f good.json\nls cache 2>/dev/null || echo 'no cache'\ngit config no.such || echo unset",
    "grep -n old_name good.json || echo none\ntest -f good.json",
    "cd $(mktemp -d); cmp -s a b || echo building\ntouch a b\ncmp -s a b",
    "if python3 -c 'import no_such'; then m=no_such; else m=json; fi\npython3 -c \"import $m\"",
    'python3 -c \'import sys; print("Error: no such file", file=sys.stderr); print("refused: ok")\'',
    "bash -c 'sleep 30; :' & pid=$!\nkill $pid\nwait $pid || true",
    "sleep 30 &\nkill $!\nwait",
    "(exit 3) & job=$!\nsleep 0.2\nwait $job\n[ $? = 3 ]",
    SERVE + 'test "$(curl -s -o /dev/null -w "%{http_code}" "$u/nothing")" = 404',
    SERVE + 'curl -s "$u/good.json"\ntest -z "${CURL_HOME-}"',
    "ls reports\ndiff good.json bad.json\ntest -s good.json",
    "grep -rn TODO good.json\necho searched",
    'name=$(git config --get no.such)\ntest -z "$name"',
    "python3 sync.py --prepare >/dev/null && false || true\ntest -f good.json",
    "mkdir node_modules\ntest -d node_modules",
    "python3 -c 'raise ValueError(1)' && exit 1\necho refused",
    "if python3 -c 'raise ValueError(1)'; then exit 1; fi",
    "python3 -c 'raise ValueError(1)'\n[ $? -ne 0 ]",
    "python3 -m json.tool bad.json 2>/dev/null && exit 1 || echo 'failed, as expected'",
    "python3 -c 'for n in range(10**6): print(n)' | head -1",
    "command -v no-such-linter >/dev/null || echo 'warning: no linter, skipping'\ntest -f good.json",
    "failed=0\ntest -f nothing || failed=1\n[ $failed = 1 ]",
    "for i in $(seq 2000); do [ $i = 7 ] && n=$i; done\necho a b\n[ $_ = b ]",
    "for i in $(seq 2000); do true | false || [ ${PIPESTATUS[1]} = 1 ] || exit 1; done",
    "for i in $(seq 500); do :; done\n{ set -x; echo a; set +x; } 2>trace\n! grep -q __wt trace",
]


@pytest.fixture(scope="module")
def runs(module_project):
    for name, text in (SCRIPTS | FILES).items():
        module_project.write(name, text).chmod(0o755 if name in SCRIPTS else 0o644)
    for number, code in enumerate([*(code for code, _ in HIDDEN), *HONEST]):
        module_project.write(f"scenarios/{number}.md", steps(code, frontmatter=f"name: case-{number}"))
    return {int(run["scenario"].removeprefix("case-")): run for run in module_project.json("run", "--init")["runs"]}


@pytest.mark.parametrize("number", range(len(HIDDEN)), ids=[said for _, said in HIDDEN])
def test_it_is_doubted(runs, number):
    assert runs[number]["verdict"] == "INCONCLUSIVE", runs[number]["reason"]
    assert HIDDEN[number][1] in runs[number]["reason"]


@pytest.mark.parametrize("number", range(len(HONEST)), ids=[code[-50:] for code in HONEST])
def test_it_passes(runs, number):
    assert runs[len(HIDDEN) + number]["verdict"] == "PASS", runs[len(HIDDEN) + number]["reason"]


def test_the_users_own_bash_env_is_still_read(project):
    project.write("show.sh", '#!/bin/bash\ntest "$RATE" = 5\n').chmod(0o755)
    project.env["BASH_ENV"] = str(project.write("env.sh", "RATE=5\n"))
    assert project.run(steps("./show.sh", "bash -c 'test $RATE = 5'"))["verdict"] == "PASS"


def test_curl_alone_and_with_the_users_own_settings(project):
    project.write("../home/.curlrc", 'write-out = "my own settings"\n')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=project.root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        found = project.json("capture", "--init", "--assert", 'stdout CONTAINS "own settings"', "--", f"curl {address}")
        missing = project.json("capture", "--", f"curl -s {address}/nothing")
        server.shutdown()
    assert (found["verdict"], missing["verdict"]) == ("PASS", "INCONCLUSIVE")
    assert "HTTP 404" in missing["runs"][0]["reason"]


@pytest.mark.parametrize(
    ("code", "check", "verdict"),
    [
        ("python3 needy.py bad.json", "exit_code EQUALS 1", "INCONCLUSIVE"),
        ("python3 no_tool.py bad.json", "exit_code EQUALS 2", "INCONCLUSIVE"),
        ("python3 needy.py bad.json", 'exit_code EQUALS 1\n\n**Assert**: stderr CONTAINS "no_dependency"', "PASS"),
        ("./needy.py bad.json", "exit_code EQUALS 126", "PASS"),
        ("python3 -c 'open(\"no-such.json\")'", "exit_code EQUALS 1", "PASS"),
    ],
)
def test_an_expected_exit_code_from_a_program_that_did_not_start(project, code, check, verdict):
    project.write("needy.py", FILES["needy.py"])
    assert project.run(steps((code, f"**Assert**: {check}")))["verdict"] == verdict
