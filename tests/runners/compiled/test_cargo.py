"""The cargo plugin, with the real cargo."""

import json
import re
from typing import ClassVar

import pytest

from runners.compiled.toolchains import capture, cargo_variables, names_in, outcomes, run_recorded
from wicked_testing.api import TestFilter, read_tests
from wicked_testing.plugins.runners import Runners
from wicked_testing.testing.runners import RunnerContract


def manifest(name):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n'


FILES = {
    "Cargo.toml": manifest("shop"),
    ".gitignore": "target\n",
    "src/lib.rs": 'mod cart;\n#[test] fn adds() { print!("no newline") }\n',
    "src/cart.rs": """#[cfg(test)] mod tests {
        #[test] fn total() { assert_eq!(104, 105, "wrong total") }
        #[test] #[ignore = "no database"] fn later() {}
        #[test] #[should_panic] fn refuses() { panic!("no") }
    }""",
    "tests/api.rs": "#[test] fn adds() {}\n",
}
OUTCOMES = {
    "shop/src/lib.rs::adds": "passed",
    "shop/src/lib.rs::cart::tests::total": "failed",
    "shop/src/lib.rs::cart::tests::later": "skipped",
    "shop/src/lib.rs::cart::tests::refuses": "passed",
    "shop/tests/api.rs::adds": "passed",
}
DOCUMENTED = '/// ```\n/// assert!(true);\n/// ```\n/// ```\n/// panic!("old example");\n/// ```\npub fn total() {}\n'


@pytest.fixture
def cargo(project, tmp_path):
    project.write("Cargo.toml", manifest("shop"))
    return project.with_env(**cargo_variables(project.env["PATH"], tmp_path / "linker"))


@pytest.fixture
def shop(cargo):
    for name, text in FILES.items():
        cargo.write(name, text)
    return cargo


class TestCargo(RunnerContract):
    name = "cargo"
    command = "cargo test --no-fail-fast"
    outcomes: ClassVar = OUTCOMES
    message = "wrong total"

    @pytest.fixture(autouse=True)
    def _with_cargo(self, cargo):
        # Only the first panic prints the note on backtraces, so the output depends on the order of the tests.
        self.env = cargo.env | {"RUST_TEST_THREADS": "1"}

    def environment(self):
        return self.env

    def write_project(self, root):
        for name, text in FILES.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)


@pytest.mark.parametrize("flags", ["", "-q", "-- --nocapture", "-q -- --nocapture", "-- --color always --show-output"])
def test_each_test_is_on_record_through_make(shop, flags):
    shop.write("Makefile", f"test:\n\tcargo test --no-fail-fast {flags}\n")
    run = capture(shop, "make", "test")
    total = shop.recorded(run)["shop/src/lib.rs::cart::tests::total"]
    assert (outcomes(shop, run), run["tests"]) == (OUTCOMES, {"passed": 3, "failed": 1, "skipped": 1})
    assert (total.file, "wrong total" in total.message) == ("src/cart.rs", True)


def test_doc_tests_are_named_without_their_lines(cargo):
    cargo.write("src/lib.rs", DOCUMENTED)
    run = capture(cargo, "cargo", "test")
    assert outcomes(cargo, run) == {"src/lib.rs - total": "passed", "src/lib.rs - total #2": "failed"}
    assert "old example" in cargo.recorded(run)["src/lib.rs - total #2"].message


def test_the_command_that_is_found_for_a_workspace_runs_each_package(cargo):
    cargo.write("Cargo.toml", manifest("shop") + '[workspace]\nmembers = ["crates/my tax"]\n')
    cargo.write("crates/my tax/Cargo.toml", manifest("tax"))
    for folder in (".", "crates/my tax"):
        cargo.write(f"{folder}/src/lib.rs", "#[test] fn adds() {}")
    (suite,) = Runners().find_suites(cargo.root, last_resort=False)
    run = capture(cargo, *suite.run.split())
    files = {name: test.file for name, test in cargo.recorded(run).items()}
    assert files == {"shop/src/lib.rs::adds": "src/lib.rs", "tax/src/lib.rs::adds": "crates/my tax/src/lib.rs"}
    assert (suite.name, run["verdict"]) == ("rust", "PASS")


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("#[test] fn a() {}\n#[test] fn b() { std::process::exit(0) }", "INCONCLUSIVE"),
        ("#[test] #[ignore] fn a() {}", "INCONCLUSIVE"),
        ("#[test] fn a() { std::process::abort() }", "FAIL"),
    ],
)
def test_an_early_exit_or_nothing_but_ignored_tests_is_no_pass(cargo, source, verdict):
    cargo.write("src/lib.rs", source)
    assert capture(cargo, "cargo", "test")["verdict"] == verdict


def test_a_crate_that_does_not_compile_is_broken(cargo):
    cargo.write("src/lib.rs", "pub fn total() { nope() }")
    run = capture(cargo, "sh", "-c", "cargo test; true")
    (test,) = cargo.recorded(run).values()
    assert (run["verdict"], test.name, test.broken) == ("INCONCLUSIVE", "shop", True)
    assert re.match(r"src/lib.rs:1:\d+: error\[E0425\]: .*nope", test.message)


def test_a_cargo_test_that_a_test_starts_is_not_counted(cargo):
    cargo.write("inner/Cargo.toml", manifest("inner"))
    cargo.write("inner/src/lib.rs", "#[test] fn inner() { panic!() }")
    start = 'std::process::Command::new("cargo").arg("test").current_dir("inner").output().unwrap()'
    cargo.write("src/lib.rs", f"#[test] fn outer() {{ assert_eq!({start}.status.code(), Some(101)) }}")
    run = capture(cargo, "cargo", "test")
    assert (run["verdict"], outcomes(cargo, run)) == ("PASS", {"shop/src/lib.rs::outer": "passed"})


def test_a_run_that_a_test_starts_records_its_own_tests(cargo):
    cargo.write("inner/Cargo.toml", manifest("inner"))
    cargo.write("inner/src/lib.rs", "#[test] fn inner() {}")
    cargo.write("inner.sh", "cd inner && wicked-testing capture --init --json -- cargo test -q >../inner.json")
    cargo.write("src/lib.rs", '#[test] fn a() { std::process::Command::new("sh").arg("inner.sh").output().unwrap(); }')
    assert outcomes(cargo, capture(cargo, "cargo", "test")) == {"shop/src/lib.rs::a": "passed"}
    (inner,) = json.loads(cargo.read("inner.json"))["runs"]
    assert [test.name for test in read_tests(cargo.root / inner["evidence_path"])] == ["inner/src/lib.rs::inner"]


def test_the_users_own_runner_is_kept_and_the_console_names_the_tests(shop):
    shop.write("own.sh", 'touch used; exec "$@"')
    shop.write(".cargo/config.toml", "[target.'cfg(all())']\nrunner = 'sh own.sh'\n")
    # The console names a target's crate, but not its package.
    wanted = {name.replace("shop/tests", "api/tests"): outcome for name, outcome in OUTCOMES.items()}
    assert outcomes(shop, capture(shop, "cargo", "test", "--no-fail-fast")) == wanted
    assert (shop.root / "used").exists()


def test_a_target_without_the_harness_runs_once(cargo):
    cargo.write("Cargo.toml", manifest("shop") + '[[test]]\nname = "own"\nharness = false\n')
    cargo.write("tests/own.rs", 'fn main() { std::process::Command::new("sh").arg("count.sh").status().unwrap(); }')
    cargo.write("count.sh", "echo run >>runs")
    assert (run_recorded(cargo, "cargo", "cargo test")[0].returncode, cargo.read("runs")) == (0, "run\n")


def test_a_filter_adds_no_test_to_the_commands_own(shop):
    shop.write("src/lib.rs", FILES["src/lib.rs"] + DOCUMENTED)
    command = "cargo test -- --skip total --test-threads 1"
    done, reports = run_recorded(shop, "cargo", command, TestFilter(files=("src/cart.rs",)), scratch="a scratch")
    wanted = ["shop/src/lib.rs::cart::tests::later", "shop/src/lib.rs::cart::tests::refuses"]
    assert (done.returncode, names_in(reports)) == (0, wanted)
    # The doc test that fails is not run either.
    assert run_recorded(shop, "cargo", "cargo test", TestFilter(files=("tests/api.rs",)))[0].returncode == 0
