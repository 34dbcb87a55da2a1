"""Times `prove --mutants` beside catchscore and teeth on real commits. Exits 1 when --check finds a wrong verdict.

Each CHECKOUT is a spare clone with pytest and the project, editable, in its .venv. It is left detached, and loses its
caches and its .wicked-testing folder.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAMS = Path(sys.executable).parent
OURS, RIVALS = "wicked-testing", ("catchscore", "teeth")
CONFIG = {"project": "benchmark", "suites": {"unit": {"run": "pytest -q"}}}
# A mutant counts as tried when it has a verdict. Ours and catchscore give one, without a run, where no test reaches.
VERDICTS = {"Killed": "caught", "Timeout": "caught", "Survived": "survived", "NoCoverage": "survived"}
TEETH_VERDICTS = {"killed", "timeout", "survived"}


def git(root, *arguments):
    return subprocess.run(["git", *arguments], cwd=root, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def change(text):
    folder, _, commit = text.rpartition(":")
    root = Path(folder).resolve()
    if not folder or not (root / ".venv/bin/pytest").exists():
        raise argparse.ArgumentTypeError(f"{text} is not CHECKOUT:COMMIT with pytest in CHECKOUT/.venv")
    return root, git(root, "rev-parse", "--short", "--verify", f"{commit}^{{commit}}")


def start_cold(root, commit):
    shutil.rmtree(root / ".wicked-testing", ignore_errors=True)
    if changed := git(root, "status", "--porcelain", "--", ":!.venv", ":!*.pyc"):
        sys.exit(f"{root} has uncommitted changes:\n{changed}")
    git(root, "checkout", "--quiet", "--detach", commit)
    for cache in (*root.rglob("__pycache__"), root / ".pytest_cache"):
        if not cache.is_relative_to(root / ".venv"):
            shutil.rmtree(cache, ignore_errors=True)


def environment(root, home):
    return {"PATH": f"{root / '.venv/bin'}:{os.defpath}", "HOME": home, "LANG": "C.UTF-8", "SHELL": "/bin/sh"}


def timed(root, command, exits=(0,)):
    """Seconds, and the JSON that the command prints."""
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=root, env=environment(root, home), stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        taken = time.perf_counter() - began
    if done.returncode not in exits or not done.stdout:
        sys.exit(f"{shlex.join(map(str, command))} exited {done.returncode} in {root}:\n{done.stdout}{done.stderr}")
    return taken, json.loads(done.stdout)


def rival(name, root, commit, options):
    """Mutants tried, and seconds."""
    command = [options.tools.resolve() / name, "--base", f"{commit}^", "--jobs", "1", "--json"]
    command += ["--max-mutants", str(options.most)] if options.most else []
    if name == "catchscore":
        taken, found = timed(root, [*command, "--pytest", shlex.join([str(root / ".venv/bin/python"), "-m", "pytest"])])
        return found["injected"], taken
    # teeth runs the command as it is for each mutant, so -x is its fastest honest setting.
    taken, found = timed(root, [*command, "pytest -q -x"])
    return sum(result["status"] in TEETH_VERDICTS for result in found["results"]), taken


def ours(root, commit):
    """The mutants tried, the survivors, and seconds."""
    folder = root / ".wicked-testing"
    folder.mkdir()
    try:
        (folder / "config.json").write_text(json.dumps(CONFIG))
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "mutants.json")
            prove = [PROGRAMS / OURS, "prove", "--mutants", "--base", f"{commit}^", "--json"]
            taken, found = timed(root, [*prove, "--mutants-report", report], exits=(0, 1))
            files = json.loads(report.read_bytes())["files"]
    finally:
        shutil.rmtree(folder)
    tried = [
        {**mutant, "change": (root, commit), "file": name, "source": file["source"]}
        for name, file in files.items()
        for mutant in file["mutants"]
        if mutant["status"] in VERDICTS
    ]
    return tried, found["change"]["mutants"]["survivors"], taken


def suite(root, limit=None):
    """Whether the whole suite passes within the limit."""
    with tempfile.TemporaryDirectory() as home:
        env = environment(root, home) | {"PYTHONDONTWRITEBYTECODE": "1"}
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with subprocess.Popen(["pytest", "-q", "-x"], cwd=root, env=env, start_new_session=True, **quiet) as process:
            try:
                return process.wait(limit) == 0
            except subprocess.TimeoutExpired:
                return False
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)


def plain_verdict(root, mutant, limit):
    path, source = root / mutant["file"], mutant["source"]
    original, lines = path.read_bytes(), source.split("\n")
    if original.decode().splitlines() != source.splitlines():
        return "has another source"
    start, end = (
        sum(len(line) + 1 for line in lines[: place["line"] - 1]) + place["column"] - 1
        for place in (mutant["location"]["start"], mutant["location"]["end"])
    )
    mutated = (source[:start] + mutant["replacement"] + source[end:]).encode()
    try:
        compile(mutated, path, "exec")
        path.write_bytes(mutated)
        return "survived" if suite(root, limit) else "caught"
    except SyntaxError:
        return "does not compile"
    finally:
        path.write_bytes(original)


def verdicts_agree(mutants, size):
    sample, limits, agreed = random.Random(0).sample(mutants, min(size, len(mutants))), {}, 0
    print()
    for mutant in sample:
        root, commit = mutant["change"]
        start_cold(root, commit)
        if (root, commit) not in limits:
            began = time.perf_counter()
            if not suite(root):
                sys.exit(f"The suite of {root.name} fails at {commit} without a mutant.")
            limits[root, commit] = 10 + 5 * (time.perf_counter() - began)
        verdict = plain_verdict(root, mutant, limits[root, commit])
        if verdict == VERDICTS[mutant["status"]]:
            agreed += 1
        else:
            place = f"{root.name} {commit} {mutant['file']}:{mutant['location']['start']['line']}"
            print(f"Differs: {place} `{mutant['replacement']}`: ours {mutant['status']}, plain run {verdict}")
    print(f"{agreed} of {len(sample)} verdicts agree with a plain run of the whole suite.")
    return 0 < agreed == len(sample)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def figures(label, results):
    cells = ((tried, f"{taken:.1f}", f"{taken / tried:.2f}" if tried else "-") for tried, taken in results)
    row(label, *(cell for three in cells for cell in three))


def main():
    sides = {"ours": (OURS,), "rivals": RIVALS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changes", metavar="CHECKOUT:COMMIT", type=change, nargs="+")
    parser.add_argument("--tools", metavar="DIR", type=Path, default=PROGRAMS, help="holds the rivals' programs")
    parser.add_argument("--most", metavar="N", type=int, help="cap each rival at N mutants for each commit")
    parser.add_argument("--check", metavar="N", type=int, help="try N of our mutants again on the whole suite")
    parser.add_argument("--only", choices=sides)
    options = parser.parse_args()
    if options.check and options.only == "rivals":
        parser.error("--check needs our side")
    results, mutants, survivors = {name: [] for name in sides.get(options.only, (OURS, *RIVALS))}, [], []
    row("Change", *(heading for name in results for heading in (f"{name}: mutants", "Seconds", "Each")))
    print("|---" * (1 + 3 * len(results)) + "|")
    for root, commit in options.changes:
        for name, found in results.items():
            start_cold(root, commit)
            if name == OURS:
                tried, survived, taken = ours(root, commit)
                found.append((len(tried), taken))
                mutants += tried
                survivors += [(f"{root.name} {commit}", survivor) for survivor in survived]
            else:
                found.append(rival(name, root, commit, options))
        figures(f"{root.name} {commit}", (found[-1] for found in results.values()))
    figures("Total", (map(sum, zip(*found, strict=True)) for found in results.values()))
    if OURS in results:
        print(f"\nOur survivors: {len(survivors)}")
    for label, one in survivors:
        reach = " (no test reaches it)" if one["reached"] is False else ""
        print(f"- {label} {one['file']}:{one['line']} `{one['before']}` -> `{one['after']}`{reach}")
    return bool(options.check) and not verdicts_agree(mutants, options.check)


if __name__ == "__main__":
    sys.exit(main())
