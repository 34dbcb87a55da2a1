"""The go plugin. Through GOFLAGS, `go test` starts each test binary with a script of ours."""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from wicked_testing.api import Console, ConsoleRule, LineReport, RunnerReport, RunnerSetup, Suite, hookimpl
from wicked_testing.builtin.runners.binaries.launcher import near_files, read_reports, read_text, write_launcher
from wicked_testing.builtin.runners.console import go as printed

_LAUNCHER = "wicked-testing-go-exec"
# -exec also applies to `go run`, and stops go from looking for the program that runs another platform's binaries.
_OPENING = """\
if [ -n "$GOOS$GOARCH" ]; then
    other=$(go env GOOS GOARCH GOHOSTOS GOHOSTARCH 2>/dev/null | {
        read -r os; read -r arch; read -r host_os; read -r host_arch
        [ "$os $arch" = "$host_os $host_arch" ] || command -v "go_${os}_${arch}_exec"
    }) && exec "$other" "$@"
fi
[ "$2" = -test.paniconexit0 ] || exec "$@"\
"""


@hookimpl
def wicked_find_suites(folder: Path) -> list[Suite]:
    if (folder / "go.work").is_file():
        # In a workspace, ./... covers one module at most, and is an error where the root is none.
        modules = [module for module in _workspace_modules(folder) if _has_tests(folder / module)]
        patterns = [f"{module}/..." if re.fullmatch(r"[\w./-]+", module) else f"'{module}/...'" for module in modules]
        return [Suite("go", f"go test {' '.join(patterns)}")] if patterns else []
    return [Suite("go", "go test ./...")] if (folder / "go.mod").is_file() and _has_tests(folder) else []


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    if not shutil.which("go", path=setup.env.get("PATH")) and not any(setup.root.glob("go.[mw]o*")):
        return {}
    saved = _saved_settings(setup.env)
    given = setup.env.get("GOFLAGS") or "".join(re.findall(r"(?m)^GOFLAGS=(.*)", saved)[-1:])
    # An outer run's script would record for that run.
    flags = [flag for flag in re.findall(r"""'[^']*'|"[^"]*"|\S+""", given) if _LAUNCHER not in flag]
    names = {flag.lstrip("'\"-").partition("=")[0].removeprefix("test.") for flag in flags}
    if "count" not in names:
        flags.append("-count=1")
    if setup.watch:
        from wicked_testing.builtin.runners.go_lines import choose_cover_flags

        flags += choose_cover_flags(setup)
    if "exec" not in names:
        flags += _exec_flag(write_launcher(setup, _LAUNCHER, "go_binary", _OPENING))
    if not _make_uses_goflags(setup.root):
        return {"GOFLAGS": " ".join(flags)}
    # make would put the variable in commands such as `go build $(GOFLAGS)`, which refuse these flags.
    # A copy of go's own settings reaches go alone.
    if setup.env.get("GOFLAGS") and _LAUNCHER not in setup.env["GOFLAGS"]:
        return {}
    settings = setup.scratch / "go.env"
    kept = [line for line in saved.splitlines() if not line.startswith("GOFLAGS=")]
    settings.write_bytes(os.fsencode("\n".join([*kept, f"GOFLAGS={' '.join(flags)}", ""])))
    return {"GOENV": str(settings)} | ({"GOFLAGS": ""} if setup.env.get("GOFLAGS") else {})


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    reports = []
    for folder, report in read_reports("go", results):
        files = _files_of_tests(folder, root.resolve()) if report.tests else {}
        tests = [evolve(test, file=files.get(test.name.rpartition(".")[2], "")) for test in report.tests]
        reports.append(evolve(report, tests=tests))
    return reports


@hookimpl
def wicked_collect_lines(setup: RunnerSetup) -> LineReport | None:
    from wicked_testing.builtin.runners.go_lines import read_lines

    return read_lines(setup)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    printed.finish(console)


def _files_of_tests(folder: str, root: Path) -> dict[str, str]:
    from wicked_testing.builtin.runners.binaries.go_binary import find_tests

    if not Path(folder).is_relative_to(root):
        return {}
    try:
        return {name: os.path.relpath(path, root) for name, path in find_tests(folder).items()}
    except OSError:  # The step has removed the package.
        return {}


def _exec_flag(script: Path) -> list[str]:
    """go splits GOFLAGS and then this flag's value, and knows two kinds of quotes but no escapes."""
    if re.search("['\"\n]", str(script)):
        return []
    if os.access(script, os.X_OK) and not re.search(r"\s", str(script)):
        return [f"-exec={script}"]
    return [f"\"-exec=/bin/sh '{script}'\""]


def _saved_settings(env: Mapping[str, str]) -> str:
    """What `go env -w` has written."""
    if env.get("GOENV"):
        return "" if env["GOENV"] == "off" else read_text(env["GOENV"])
    home = env.get("HOME", "")
    if sys.platform == "darwin":
        return read_text(f"{home}/Library/Application Support/go/env")
    return read_text(f"{env.get('XDG_CONFIG_HOME') or f'{home}/.config'}/go/env")


def _make_uses_goflags(root: Path) -> bool:
    makefiles = (path for path in near_files(root) if path.endswith(("Makefile", "makefile", ".mk", "Makefile.common")))
    return any("GOFLAGS" in read_text(path) for path in makefiles)


def _workspace_modules(folder: Path) -> list[str]:
    text = re.sub(r"//.*", "", read_text(folder / "go.work"))
    used = " ".join(block or line for block, line in re.findall(r"(?m)^\s*use\s*(?:\(([^)]*)\)|(.+))", text))
    paths = [os.path.normpath(quoted or bare) for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', used)]
    return [
        path if path == "." else f"./{path}" for path in paths if not path.startswith(("..", "/")) and "'" not in path
    ]


def _has_tests(module: Path) -> bool:
    for folder, folders, files in os.walk(module):
        folders[:] = [
            name
            for name in folders
            if name[0] not in "._"
            and name not in ("testdata", "vendor", "node_modules")
            and not Path(folder, name, "go.mod").exists()
        ]
        if any(name.endswith("_test.go") for name in files):
            return True
    return False
