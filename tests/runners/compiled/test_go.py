"""The go plugin, with the real go."""

import re
from typing import ClassVar

import pytest

from runners.compiled.toolchains import capture, go_variables, names_in, outcomes, run_recorded
from wicked_testing.api import TestFilter
from wicked_testing.plugins.runners import Runners
from wicked_testing.testing.runners import RunnerContract

MODULE = "module example.com/shop\n\ngo 1.22\n"


def go_tests(*functions, package="cart", imports=()):
    head = "".join(f'import "{name}"\n' for name in ("testing", *imports))
    return f"package {package}\n{head}" + "".join(f"func {each}\n" for each in functions)


FILES = {
    "go.mod": MODULE,
    "cart/cart.go": "package cart\nfunc Total() int { return 104 }\n",
    "cart/cart_test.go": go_tests(
        'TestAdds(t *testing.T) { t.Log("only when verbose"); fmt.Print("no newline"); Total() }',
        'TestLater(t *testing.T) { t.Skip("no database") }',
        """TestTable(t *testing.T) {
            t.Log("before")
            t.Run("good", func(t *testing.T) { t.Log("hidden") })
            t.Run("a/b", func(t *testing.T) {
                t.Run("deep", func(t *testing.T) { t.Error("want 105\\ngot 104") })
            })
            fmt.Println("printed")
            t.Log("after")
        }""",
        'TestNoCase(t *testing.T) { t.Run("one", func(t *testing.T) { t.Skip() }) }',
        imports=["fmt"],
    ),
    "cart/more_test.go": go_tests(
        'TestTogether(t *testing.T) { t.Parallel(); t.Run("in", func(t *testing.T) { t.Parallel(); t.Fatal("no") }) }',
        "ExampleTotal() {\nfmt.Println(Total())\n// Output: 105\n}",
        imports=["fmt"],
    ),
    "tax/tax_test.go": go_tests("TestAdds(t *testing.T) {}", package="tax"),
    "cmd/main.go": 'package main\nimport "os"\nfunc main() { println(os.Args[1]); os.Exit(3) }\n',
}
OUTCOMES = {
    "example.com/shop/cart.TestAdds": "passed",
    "example.com/shop/cart.TestLater": "skipped",
    "example.com/shop/cart.TestTable": "failed",
    "example.com/shop/cart.TestNoCase": "skipped",
    "example.com/shop/cart.TestTogether": "failed",
    "example.com/shop/cart.ExampleTotal": "failed",
    "example.com/shop/tax.TestAdds": "passed",
}


@pytest.fixture
def go(project):
    project.write("go.mod", MODULE)
    return project.with_env(**go_variables(project.env["PATH"]))


@pytest.fixture
def shop(go):
    for name, text in FILES.items():
        go.write(name, text)
    return go


class TestGo(RunnerContract):
    name = "go"
    command = "go test ./..."
    outcomes: ClassVar = OUTCOMES
    message = "want 105"

    @pytest.fixture(autouse=True)
    def _with_go(self, go):
        self.env = go.env

    def environment(self):
        return self.env

    def write_project(self, root):
        for name, text in FILES.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)


@pytest.mark.parametrize("flags", ["", "-v", "-json", "-cover", "-count=2"])
def test_each_test_is_on_record_through_make(shop, flags):
    shop.write("Makefile", f"test:\n\tgo test {flags} ./...\n")
    run = capture(shop, "make", "test")
    tests = shop.recorded(run)
    assert (outcomes(shop, run), run["tests"]) == (OUTCOMES, {"passed": 2, "failed": 3, "skipped": 2})
    table = tests["example.com/shop/cart.TestTable"]
    assert (table.file, table.duration_ms is None) == ("cart/cart_test.go", False)
    assert "want 105" in table.message
    assert "a/b/deep" in table.message
    assert "want:\n105" in tests["example.com/shop/cart.ExampleTotal"].message


@pytest.mark.parametrize("command", ["go test ./...", "cd cart && go test", "go test -v ./cart", "go run ./cmd 'a b'"])
def test_it_prints_the_same(shop, command):
    def seen(done):
        return done.returncode, re.sub(r"\d\.\d+s", "", done.stdout), done.stderr

    assert seen(run_recorded(shop, "go", command, scratch="a scratch")[0]) == seen(shop.call("bash", "-c", command))


def test_a_result_is_not_replayed_and_saved_flags_are_kept(go):
    check = 'TestScript(t *testing.T) { if exec.Command("sh", "check.sh").Run() != nil { t.Fail() } }'
    go.write("a_test.go", "//go:build extra\n\n" + go_tests(check, imports=["os/exec"]))
    go.write("check.sh", "true")
    go.call("go", "env", "-w", "GOFLAGS=-tags=extra")
    assert go.call("go", "test", "./...").returncode == 0
    go.write("check.sh", "false")
    assert outcomes(go, capture(go, "go", "test", "./...")) == {"example.com/shop.TestScript": "failed"}


def test_a_makefile_may_pass_goflags_to_go_build(shop):
    shop.write("Makefile", "GOFLAGS ?= -v\ntest:\n\tgo build $(GOFLAGS) ./...\n\tgo test ./tax\n")
    run = capture(shop, "make", "test")
    assert (run["verdict"], outcomes(shop, run)) == ("PASS", {"example.com/shop/tax.TestAdds": "passed"})


def test_the_users_own_exec_is_kept(shop):
    done, reports = run_recorded(shop.with_env(GOFLAGS="-exec=false"), "go", "go test ./tax")
    assert (done.returncode, reports) == (1, [])


@pytest.mark.parametrize("flags", [[], ["-v"], ["-cover"]])
def test_a_run_that_skips_every_test_is_no_pass(go, flags):
    go.write("api/main.go", FILES["cmd/main.go"])
    go.write("cart/a_test.go", go_tests('TestA(t *testing.T) { t.Run("a", func(t *testing.T) { t.Skip() }) }'))
    run = capture(go, "go", "test", *flags, "./...")
    assert (run["verdict"], run["tests"]) == ("INCONCLUSIVE", {"passed": 0, "failed": 0, "skipped": 1})


def test_packages_that_skip_or_have_no_tests_do_not_spoil_a_pass(go):
    go.write("api/main.go", FILES["cmd/main.go"])
    go.write("cart/a_test.go", go_tests("TestA(t *testing.T) { t.Skip() }"))
    go.write("db/a_test.go", go_tests("TestMain(m *testing.M) {}", "TestA(t *testing.T) {}"))
    go.write("tax/tax_test.go", FILES["tax/tax_test.go"])
    run = capture(go, "go", "test", "./...")
    assert (run["verdict"], run["tests"]) == ("PASS", {"passed": 1, "failed": 0, "skipped": 1})


def test_an_early_exit_is_no_pass(go):
    tests = ["TestA(t *testing.T) {}", "TestB(t *testing.T) { syscall.Exit(0) }"]
    go.write("a_test.go", go_tests(*tests, imports=["syscall"]))
    run = capture(go, "go", "test", "./...")
    assert (run["verdict"], "did not finish" in str(run)) == ("INCONCLUSIVE", True)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('time.Now(); panic("boom")', "panic: boom"),
        ("time.Sleep(time.Hour)", "test timed out"),
        ('time.Now(); go panic("boom"); select {}', "panic: boom"),
    ],
)
def test_a_crash_is_the_failure_of_its_test(go, body, said):
    go.write("a_test.go", go_tests(f"TestA(t *testing.T) {{ {body} }}", imports=["time"]))
    (test,) = go.recorded(capture(go, "go", "test", "-timeout=1s", "./...")).values()
    assert (test.name, test.outcome, said in test.message) == ("example.com/shop.TestA", "failed", True)


@pytest.mark.parametrize("flags", ["", "-json"])
def test_a_package_that_does_not_compile_is_broken(shop, flags):
    shop.write("api/a_test.go", go_tests("TestA(t *testing.T) { nope() }"))
    run = capture(shop, "sh", "-c", f"go test {flags} ./...; true")
    broken = shop.recorded(run)["example.com/shop/api"]
    assert (run["verdict"], run["tests"]["failed"], broken.broken) == ("INCONCLUSIVE", 3, True)
    assert re.fullmatch(r"api/a_test.go:3:\d+: undefined: nope", broken.message)


def test_packages_that_run_side_by_side_keep_their_own_tests(go):
    """`quick` ends after a test of `slow` has failed, and `slow` ends after that end was printed."""
    wait = 'for exec.Command("sh", "-c", `{}`).Run() != nil {{ time.Sleep(10 * time.Millisecond) }}'
    for package, tests, event in [
        ("slow", ["TestBad(t *testing.T) { t.Fail() }"], "pass.,.Package.:.example.com/shop/quick.,.Elapsed"),
        ("quick", [], "fail.,.Package.:.example.com/shop/slow.,.Test"),
    ]:
        waits = f"TestWaits(t *testing.T) {{ {wait.format(f'grep -q {event} ../events.log')} }}"
        go.write(f"{package}/a_test.go", go_tests(*tests, waits, package=package, imports=["os/exec", "time"]))
    run = capture(go, "sh", "-c", "go test -json -p 2 -timeout 60s ./... | tee events.log")
    assert run["tests"] == {"passed": 2, "failed": 1, "skipped": 0}


@pytest.mark.parametrize("flags", ["", "-v", "-json"])
@pytest.mark.parametrize(("fails", "verdict"), [("once", "PASS"), ("always", "INCONCLUSIVE")])
def test_a_retry_is_seen_in_any_package(go, flags, fails, verdict):
    mark = 'os.Mkdir("../once", 0o700) == nil' if fails == "once" else "os.Getpid() > 0"
    go.write("a/a_test.go", go_tests("TestA(t *testing.T) {}"))
    go.write("b/a_test.go", go_tests(f"TestB(t *testing.T) {{ if {mark} {{ t.Fail() }} }}", imports=["os"]))
    go.write("c/a_test.go", go_tests("TestC(t *testing.T) {}"))
    run = capture(go, "bash", "-c", f"for try in 1 2; do go test {flags} ./... && break; done; true")
    assert run["verdict"] == verdict, run["reason"]
    assert ("reported-failure" in [doubt["kind"] for doubt in run["steps"][0]["doubts"]]) == (fails == "always")


def test_a_run_of_other_tests_is_no_retry(go):
    go.write("a_test.go", go_tests("TestBad(t *testing.T) { t.Fail() }", "TestGood(t *testing.T) {}"))
    run = capture(go, "for name in Bad Good; do go test -run $name ./... && break; done")
    assert (run["verdict"], "reported-failure" in run["reason"]) == ("INCONCLUSIVE", True)


def test_a_go_test_that_a_test_starts_is_not_counted(go):
    go.write("testdata/a_test.go", go_tests("TestInner(t *testing.T) { t.Fail() }"))
    outer = (
        'TestOuter(t *testing.T) { out, _ := exec.Command("go", "test", "./testdata").Output(); print(string(out)) }'
    )
    go.write("a_test.go", go_tests(outer, imports=["os/exec"]))
    run = capture(go, "go", "test", "-v", "./...")
    assert (run["verdict"], outcomes(go, run)) == ("PASS", {"example.com/shop.TestOuter": "passed"})


def test_a_run_that_a_test_starts_records_its_own_tests(go):
    go.write("inner/go.mod", "module inner\n")
    go.write("inner/a_test.go", go_tests("TestInner(t *testing.T) {}"))
    go.write("inner.sh", "cd inner && wicked-testing capture --init --json -- go test ./... >../inner.json")
    go.write("a_test.go", go_tests('TestA(t *testing.T) { exec.Command("sh", "inner.sh").Run() }', imports=["os/exec"]))
    assert outcomes(go, capture(go, "go", "test", "./...")) == {"example.com/shop.TestA": "passed"}
    assert re.search(r'"passed": ?1,', go.read("inner.json"))


def test_a_filter_adds_no_test_to_the_commands_own(shop):
    only = TestFilter(files=("cart/cart_test.go",))
    done, reports = run_recorded(shop, "go", "go test -run 'Adds|Later|Together' -skip Later ./...", only)
    assert (done.returncode, names_in(reports)) == (0, ["example.com/shop/cart.TestAdds"])


def test_the_command_that_is_found_for_a_workspace_runs_each_module(project, go):
    (go.root / "go.mod").unlink()
    go.write("go.work", "go 1.22\nuse (\n\t./a // first\n\t./empty\n)\nuse ./b\n")
    for name in ("a", "b", "empty"):
        go.write(f"{name}/go.mod", f"module {name}\n")
    for name in "ab":
        go.write(f"{name}/a_test.go", go_tests("TestA(t *testing.T) {}"))
    (suite,) = Runners().find_suites(go.root, last_resort=False)
    assert (suite.name, names_in(run_recorded(go, "go", suite.run)[1])) == ("go", ["a.TestA", "b.TestA"])
    assert Runners().find_suites(go.root / "empty", last_resort=False) == []
