"""Runs one target's test binary, as cargo's target runner."""

# ruff: noqa: PTH113, PTH118, PTH120, PTH123  # pathlib is slow to import.

import os

from wicked_testing.builtin.runners.binaries.process import Job, Row, describe_exit
from wicked_testing.builtin.runners.binaries.rust_output import RustOutput

_RUNS_NO_TESTS = {"--list", "--bench", "--help", "-h"}
_TAKES_A_VALUE = {"--skip", "--test-threads", "--logfile", "--format", "--color", "--shuffle-seed", "-Z"}
_LONGEST_COMMAND = 200_000


class Target:
    """The source files of a test binary, from the list that rustc leaves beside it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        package = os.environ["CARGO_MANIFEST_DIR"]
        with open(f"{job.command[0]}.d", encoding="utf-8") as file:
            listed = file.readline().partition(": ")[2].replace("\\ ", "\0").split()
        sources = [each.replace("\0", " ") for each in listed]
        # They are named from the workspace's root, which is the package's folder or one above it.
        above = [package]
        while above[-1] != os.path.dirname(above[-1]):
            above.append(os.path.dirname(above[-1]))
        roots = [folder for folder in above if os.path.isfile(os.path.join(folder, sources[0]))]
        root = next((each for each in roots if os.path.join(each, sources[0]).startswith(f"{package}/")), roots[0])
        self._main = os.path.normpath(os.path.join(root, sources[0]))
        self._sources = {os.path.normpath(os.path.join(root, each)) for each in sources}
        self._files: dict[str, str] = {}
        self.package = os.environ["CARGO_PKG_NAME"]
        self.name = f"{self.package}/{os.path.relpath(self._main, package)}"

    def name_of(self, test: str) -> str:
        return f"{self.name}::{test}"

    def file_of(self, test: str) -> str:
        module = test.rpartition("::")[0]
        if module not in self._files:
            stem = os.path.join(os.path.dirname(self._main), *module.replace("r#", "").split("::"))
            own = [path for path in (f"{stem}.rs", f"{stem}/mod.rs") if path in self._sources] or [""]
            path = own[0] if module else self._main
            self._files[module] = self._job.from_root(path) if path else self.file_of(module)
        return self._files[module]


def record(job: Job) -> int | None:
    arguments = job.command[1:]
    formats = [value for key, value in zip(arguments, arguments[1:], strict=False) if key == "--format"]  # noqa: RUF007
    formats += [each.removeprefix("--format=") for each in arguments if each.startswith("--format=")]
    # On a terminal the binary uses colours, which it would not in our pipe.
    if _RUNS_NO_TESTS & set(arguments) or {"json", "junit"} & set(formats) or os.isatty(1):
        return None
    # With `harness = false` it may do anything when asked for a list. Only libtest has this text, in its help.
    if not job.binary_has(b"Excludes tests marked as should_panic"):
        return None
    target = Target(job)
    names = _list(job, arguments)
    if job.filtered:
        wanted = [name for name in names if target.name_of(name) in job.names or target.file_of(name) in job.files]
        if wanted != names and sum(map(len, wanted)) < _LONGEST_COMMAND:
            names, arguments = wanted, [*_without_filters(arguments), "--exact", *(wanted or [""])]
    output = RustOutput(set(names))
    if os.path.sameopenfile(1, 2):
        code = job.run(arguments, {(1, 2): output.read})
    elif {"--nocapture", "--no-capture"} & set(arguments) or os.environ.get("RUST_TEST_NOCAPTURE", "0") != "0":
        code = job.run(arguments, {(1,): output.read, (2,): output.read_errors})
    else:
        code = job.run(arguments, {(1,): output.read})
    rows: list[Row] = []
    for name, outcome in _outcomes(job, names, output).items():
        message = output.message(name) if outcome == "failed" else output.reasons.get(name, "")
        rows.append((target.name_of(name), outcome, target.file_of(name), None, message, False))
    if code and all(row[1] != "failed" for row in rows):
        rows.append((target.name, "failed", target.file_of(""), None, describe_exit(code), True))
    # Totals that the tests do not add up to are left to the console.
    if not output.totals or sum(output.totals) == sum(not row[5] for row in rows):
        job.save(target.package, rows, finished=bool(output.totals))
    return code


def _outcomes(job: Job, names: list[str], output: RustOutput) -> dict[str, str]:
    """With -q, no line names a test that passed."""
    if len(output.totals) != 3 or sum(output.totals) != len(names):
        return output.outcomes
    ignored = {name for name, outcome in output.outcomes.items() if outcome == "skipped"}
    if len(ignored) != output.totals[2]:
        try:
            ignored = set(_list(job, ["--ignored"])) & set(names)
        except OSError:
            return output.outcomes
    if (len(output.failed), len(ignored)) != output.totals[1:]:
        return output.outcomes
    return {name: "failed" if name in output.failed else "skipped" if name in ignored else "passed" for name in names}


def _list(job: Job, arguments: list[str]) -> list[str]:
    lines = job.ask(["--list", *arguments])
    return [line.rpartition(": ")[0] for line in lines if line.endswith((": test", ": benchmark"))]


def _without_filters(arguments: list[str]) -> list[str]:
    kept = []
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            break
        option = [argument, next(rest, "")] if argument in _TAKES_A_VALUE else [argument]
        if argument.startswith("-") and argument.partition("=")[0] not in ("--skip", "--exact"):
            kept += option
    return kept
