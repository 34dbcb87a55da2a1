"""The cargo plugin. As the target's runner, a script of ours starts each test binary. Doc tests are read as printed."""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from wicked_testing.api import Console, ConsoleRule, RunnerReport, RunnerSetup, Suite, TestPart, TreeSetup, hookimpl
from wicked_testing.builtin.runners.binaries.launcher import near_files, read_reports, read_text, write_launcher
from wicked_testing.builtin.runners.binaries.process import INSIDE
from wicked_testing.builtin.runners.console import cargo as printed

_LAUNCHER = "wicked-testing-cargo-runner"
_LAUNCHER_VARIABLE = "WICKED_TESTING_CARGO_RUNNER"
_SKIP_DOC_TESTS = "--test-args=--skip=(line"  # Each has this in its name.
# The runner also starts doc tests, nextest's tests and the program of `cargo run`. Only a test binary has a hash.
_OPENING = f"""\
case ${{1##*/}} in
rust_out) export {INSIDE}={{results}}; exec "$@" ;;
*-{"[0-9a-f]" * 16}) [ -z "$NEXTEST" ] || exec "$@" ;;
*) exec "$@" ;;
esac\
"""


@hookimpl
def wicked_find_suites(folder: Path) -> list[Suite]:
    if not (folder / "Cargo.toml").is_file():
        return []
    workspace = re.search(r"(?m)^\s*\[workspace[].]", read_text(folder / "Cargo.toml"))
    # Without --no-fail-fast, the targets after one that fails are not run, and their tests would seem to be gone.
    return [Suite("rust", f"cargo test{' --workspace' if workspace else ''} --no-fail-fast")]


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    variables = _runner_variables()
    inherited = [name for name in variables if _is_ours(setup.env.get(name, ""))]
    packages = [Path(path).parent for path in near_files(setup.root) if path.endswith("/Cargo.toml")]
    if not packages and not inherited:
        return {}
    found = _doc_test_filter(setup)
    # Our variable would outrank a runner in cargo's configuration.
    if _is_configured("runner", setup.env, packages) and not inherited:
        return found
    opening = _OPENING.replace("{results}", shlex.quote(str(setup.results)))
    script = str(write_launcher(setup, _LAUNCHER, "rust_binary", opening))
    runner = f"/bin/sh {script}"
    if re.search(r"\s", script):
        # cargo splits the value at spaces and knows no quotes.
        found[_LAUNCHER_VARIABLE] = script
        runner = f'/bin/sh -c .${{IFS}}"${_LAUNCHER_VARIABLE}" {_LAUNCHER}'
    return found | {name: runner for name in variables if name in inherited or name not in setup.env}


@hookimpl
def wicked_collect(results: Path) -> list[RunnerReport]:
    return [report for _, report in read_reports("cargo", results)]


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    printed.finish(console)


def _is_ours(runner: str) -> bool:
    return runner.endswith(_LAUNCHER)


def _runner_variables() -> list[str]:
    """For the targets that this machine runs by itself. Asking rustc would slow every run."""
    machine = os.uname().machine.replace("arm64", "aarch64").upper()
    systems = ["APPLE_DARWIN"] if sys.platform == "darwin" else ["UNKNOWN_LINUX_GNU", "UNKNOWN_LINUX_MUSL"]
    return [f"CARGO_TARGET_{machine}_{system}_RUNNER" for system in systems]


def _is_configured(keys: str, env: Mapping[str, str], packages: list[Path]) -> bool:
    folders = {folder / ".cargo" for package in packages for folder in (package, *package.parents)}
    folders.add(Path(env.get("CARGO_HOME") or f"{env.get('HOME', '')}/.cargo"))
    texts = (read_text(folder / name) for folder in folders for name in ("config.toml", "config"))
    return any(re.search(rf"""(?m)^[^#\n]*\b(?:{keys}|include)["']?\s*=""", text) for text in texts)


def _doc_test_filter(setup: RunnerSetup) -> dict[str, str]:
    """Doc tests run all or none: all when one of them may be wanted."""
    name = "RUSTDOCFLAGS" if "RUSTDOCFLAGS" in setup.env else "CARGO_BUILD_RUSTDOCFLAGS"
    given = setup.env.get(name, "")
    flags = given.replace(_SKIP_DOC_TESTS, "").strip()  # An outer run may have added it.
    if setup.only:
        sources = (read_text(setup.root / file) for file in setup.only.files if file.endswith((".rs", ".md")))
        if not any(" - " in each for each in setup.only.names) and not any("```" in text for text in sources):
            flags = f"{flags} {_SKIP_DOC_TESTS}".strip()
    return {name: flags} if flags != given.strip() else {}


@hookimpl
def wicked_mixed_files() -> dict[str, TestPart]:
    from wicked_testing.builtin.runners.mixed_files import cargo_toml, examples, rust, sections

    return {
        "*.rs": rust,
        "Cargo.toml": cargo_toml,
        "config.toml": sections(r"target\..*|alias"),
        # With its first line, since `ignore` there turns it off.
        "*.md": examples(r"(?m)^```.*\n(?=(?:(?!```).*\n)*?.*\bassert(?:_eq|_ne)?!\()(?:(?!```).*\n)*+```"),
    }


@hookimpl
def wicked_prepare_tree(tree: TreeSetup) -> dict[str, str]:
    """A folder of builds that is shared would keep the copy's, and a later run of the user's would pass on it."""
    packages = [tree.original / Path(path).parent for path in tree.files if Path(path).name == "Cargo.toml"]
    variables = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
    if packages and (any(map(tree.env.get, variables)) or _is_configured("target-dir|build-dir", tree.env, packages)):
        return dict.fromkeys(variables, str(tree.copy / "target"))
    return {}
