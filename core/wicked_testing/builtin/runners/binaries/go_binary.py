"""Runs one package's test binary for `go test -exec`."""

# ruff: noqa: PTH109, PTH112, PTH113, PTH118, PTH119, PTH120, PTH123, PTH208  # pathlib is slow to import.

import os

from wicked_testing.builtin.runners.binaries.go_output import GoOutput
from wicked_testing.builtin.runners.binaries.process import Job, write

PROFILES = "go-profiles"  # in the scratch folder; it is there only in a run that measures lines
_LONGEST_ARGUMENT = 120_000  # Linux allows 128 KiB.


def record(job: Job) -> int | None:
    arguments = job.command[1:]
    # Benchmarks and fuzzing print differently when verbose. Before Go 1.20, a binary cannot mark its own lines.
    if any(_flag(arguments, name) for name in ("bench", "fuzz", "list")) or not job.binary_has(b"test2json"):
        return None
    package = find_import_path(os.getcwd()) or os.path.basename(job.command[0]).removesuffix(".test")
    if job.filtered:
        declared = find_tests(os.getcwd())
        others = [name for name, file in declared.items() if not _is_wanted(job, f"{package}.{name}", file)]
        if len(others) == len(declared):
            write(1, b"testing: warning: no tests to run\nPASS\n")
            job.save(package, [], finished=True)
            return 0
        # Skipping the others leaves the command's own -run in force.
        skip = "|".join(filter(None, [f"^({'|'.join(others)})$", _flag(arguments, "skip")]))
        if others and len(skip) < _LONGEST_ARGUMENT:
            arguments = _with_flag(arguments, "skip", skip)
    if job.stops_at_failure:
        arguments = _with_flag(arguments, "failfast", "true")
    verbose = _flag(arguments, "v")
    quiet = verbose in ("", "false")
    output = GoOutput(marked=quiet or verbose == "test2json", quiet=quiet)
    code = job.run(_with_flag(arguments, "v", "test2json") if quiet else arguments, {(1, 2): output.read})
    _keep_profile(job, _flag(arguments, "coverprofile"))
    # A TestMain that leaves before the first test is the usual way to skip a package.
    job.save(package, output.rows(package, code), finished=output.ended or not output.begun)
    return code


def find_tests(folder: str) -> dict[str, str]:
    """The file of each test function in a package."""
    found: dict[str, str] = {}
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.endswith("_test.go") and name[0] not in "._" and os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                for line in file:
                    if line.startswith(("func Test", "func Example", "func Fuzz")):
                        function = line[5:].partition("(")[0].strip()
                        if function.isidentifier():
                            found.setdefault(function, path)
    return found


def _keep_profile(job: Job, profile: str) -> None:
    """The next `go test` of the command would replace it, and the command may name a file of its own."""
    folder = os.path.join(job.scratch, PROFILES)
    open(f"{folder}-wanted", "wb").close()
    if os.path.isfile(profile) and os.path.isdir(folder):
        with open(profile, "rb") as source, open(os.path.join(folder, str(os.getpid())), "wb") as copy:
            copy.write(source.read())


def _is_wanted(job: Job, name: str, file: str) -> bool:
    return name in job.names or job.from_root(file) in job.files


def find_import_path(folder: str) -> str:
    module = folder
    while not os.path.isfile(os.path.join(module, "go.mod")):
        if module == os.path.dirname(module):
            return ""
        module = os.path.dirname(module)
    with open(os.path.join(module, "go.mod"), encoding="utf-8", errors="replace") as file:
        words = [word for line in file for word in line.partition("//")[0].replace("(", " ").split()]
    return words[words.index("module") + 1].strip('"`') + folder[len(module) :]


def _flag(arguments: list[str], name: str) -> str:
    """The last value of one of the testing package's flags."""
    value = ""
    for argument in arguments:
        key, equals, given = argument.partition("=")
        if key in (f"-test.{name}", f"--test.{name}"):
            value = given if equals else "true"
    return value


def _with_flag(arguments: list[str], name: str, value: str) -> list[str]:
    """It goes first, because flags end at the first argument that is none."""
    return [f"-test.{name}={value}", *(each for each in arguments if not each.startswith(f"-test.{name}="))]
