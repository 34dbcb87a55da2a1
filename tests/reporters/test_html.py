"""What the HTML report holds. How it looks and behaves is tested in tests/browser."""

import base64
import json
import re
import shutil

import pytest

from benchmarks.report import png
from ledgers import edit, on_disk, seed
from support import CHECKOUT, steps

ROW = ("id", "scenario", "verdict", "seal", "started_at", "duration_ms", "unreviewed", "chosen", "tags", "reason")


class Report:
    def __init__(self, project, *flags):
        self.reply = project.json("report", "-o", "../report.html", *flags, exit_code=0)
        self.text = project.read("../report.html")
        parts = re.findall(r'<script id="data-(\w+)" type="application/json">(.*?)</script>', self.text, re.DOTALL)
        self.data = {name: json.loads(part) for name, part in parts}
        self.runs = {row[0]: dict(zip(ROW, row, strict=True)) for row in self.data["runs"]}
        self.scenarios = {scenario["name"]: scenario for scenario in self.data["scenarios"]}

    def outcome(self, run):
        return self.runs[run["run_id"]]["verdict"], self.runs[run["run_id"]]["seal"]

    def file(self, run, path):
        (file,) = (file for file in self.data["details"][run["run_id"]]["files"] if file["path"] == path)
        place = file.get("text", file.get("image"))
        return None if place is None else self.data["files"][place]


def test_a_failure_has_its_code_output_and_checks(project):
    run = project.run(steps((r"printf '\033[31m41\033[0m\r\n'; echo slow >&2", '**Assert**: stdout EQUALS "42"')))
    report = Report(project)
    assert report.outcome(run) == ("FAIL", "holds")
    (step,) = report.data["details"][run["run_id"]]["sections"]
    (block,), check = step["blocks"], step["checks"][-1]
    assert "echo slow" in block["code"] and block["exit_code"] == 0
    assert (report.file(run, block["stdout"]), report.file(run, block["stderr"])) == ("41\n", "slow\n")
    assert check["status"] == "FAIL" and "42" in check["expected"] and "41" in check["found"]
    assert str(project.root) not in report.text


def test_no_text_of_a_user_becomes_markup(project):
    markup = "</script><!--<script><img src=x>"
    run = project.run(steps(rf"printf '{markup}\377\0'; false", frontmatter=f"name: '{markup}'"))
    report = Report(project)
    assert "<img src=x" not in report.text and "<!--" not in report.text
    assert list(report.scenarios) == [markup]
    assert report.file(run, "artifacts/step-1.stdout.txt") == f"{markup}\ufffd\ufffd"
    assert "default-src 'none'" in report.text and "unsafe-" not in report.text


def test_stdout_gets_the_same_page(project):
    project.run(steps("echo héllo"))
    printed = project.cli("report", "--format", "html", "--since", "1d").stdout
    assert printed.strip() == Report(project, "--since", "1d").text.strip()


def test_a_broken_seal_is_no_pass_anywhere(project):
    older, intact, latest = (project.run(steps("echo hello")) for _ in range(3))
    for run in (older, latest):
        project.write(f"{run['evidence_path']}/artifacts/step-1.stdout.txt", "forged output")
    report = Report(project)
    assert report.outcome(older) == report.outcome(latest) == ("INCONCLUSIVE", "broken")
    assert report.outcome(intact) == ("PASS", "holds")
    assert report.data["summary"]["verdict"] == "INCONCLUSIVE"
    assert report.data["health"] == {"inconclusive": 1}
    assert report.data["details"][latest["run_id"]]["seal_notes"] == ["artifacts/step-1.stdout.txt was edited"]
    assert "forged output" not in report.text


@pytest.mark.parametrize("record", [{"status": "errored"}, {"pruned_at": "2026-01-01T00:00:00.000Z"}])
def test_files_with_no_seal_cannot_claim_a_pass(project, record):
    run = project.run(steps("false"))
    folder = project.root / run["evidence_path"]
    (folder / "manifest.json").unlink()
    claims = {"verdict": "PASS", "status": "passed", "seal": "holds"}
    (folder / "evidence.json").write_text(json.dumps(json.loads((folder / "evidence.json").read_text()) | claims))
    (folder / "artifacts").mkdir(exist_ok=True)
    (folder / "artifacts/link.txt").symlink_to(project.write("private.txt", "not evidence"))
    edit(project, "runs", on_disk(project, "runs")[run["run_id"]], **record)
    if "status" in record:
        next((project.store / "verdicts").glob("*.json")).unlink()
    report = Report(project)
    assert report.outcome(run) == ("INCONCLUSIVE" if "status" in record else "FAIL", "unverifiable")
    assert "not evidence" not in report.text


def test_pruned_runs_keep_their_verdicts(project):
    passed, failed = project.run(steps("echo hello"), name="a"), project.run(steps("false"), name="b")
    project.write("app.py", "an edit, after which the gate relies on neither")
    assert project.cli("prune", "--older-than", "0h", "--apply").returncode == 0
    report = Report(project)
    assert (report.outcome(passed), report.outcome(failed)) == (("PASS", "unverifiable"), ("FAIL", "unverifiable"))
    assert report.data["details"][passed["run_id"]]["seal_notes"] == ["its evidence was pruned"]


def test_a_store_of_the_node_package(project):
    shutil.copytree(CHECKOUT / "tests/ledger/legacy-store", project.root, dirs_exist_ok=True)
    report = Report(project)
    health = project.json("insight", "--query", "suite_health", "--project", "shop-api")["rows"]
    assert {name: s["state"] for name, s in report.scenarios.items()} == {
        r["scenario_name"]: r["state"] for r in health
    }
    records = on_disk(project, "runs")
    assert {run["verdict"] for run in report.runs.values()} >= {"PASS", "FAIL"}
    for run in report.runs.values():
        assert (run["verdict"] == "PASS") == (records[run["id"]]["status"] == "passed")
        assert run["seal"] == "unverifiable"
        assert run["duration_ms"] > 0 or run["verdict"] != "PASS"
    other = next(run for run in records.values() if run["id"] not in report.runs and run["status"] == "passed")
    named = Report(project, "--run", other["id"])
    assert named.data["summary"]["project"] == "shop-web"


def test_flaky_and_regressed_are_the_oracles(project):
    project.git("init", "-q")
    project.write(".gitignore", "coin\n")
    for coin in ("false", "true"):
        project.write("coin", coin)
        project.run(steps("sh coin && echo heads"), name="flake")
    for code in ("echo 42", "false"):
        project.write("total.sh", code)
        broke = project.run(steps("sh total.sh"), name="total")
    project.write("scenarios/new.md", steps("echo hello"))
    report = Report(project)
    flake, total = report.scenarios["flake"], report.scenarios["total"]
    assert report.data["health"] == {"failing": 1, "unproven": 1, "never-run": 1}
    assert (flake["flaky"]["passed"], flake["flaky"]["failed"], flake["flaky"]["basis"]) == (1, 1, "same-source")
    assert (total["regression"]["run_id"], total["regression"]["files"]) == (broke["run_id"], ["total.sh"])
    assert "regression" not in flake and "flaky" not in total


def test_one_runs_report_holds_no_other_run(project):
    project.run(steps("echo earlier; false"))
    run = project.run(steps("echo second"))
    project.run(steps("echo other-output"), name="other")
    report = Report(project, "--run", run["run_id"])
    assert (report.data["summary"]["counts"], report.data["gate"]) == ({"PASS": 1}, None)
    assert (list(report.runs), list(report.scenarios)) == ([run["run_id"]], ["case"])
    assert "other-output" not in report.text


@pytest.mark.parametrize(
    ("line", "after", "below"),
    [("Error: the tax is wrong", "exit 1", ""), ("card 4242", "true", '**Assert**: stdout NOT_CONTAINS "card 4242"')],
)
def test_long_output_keeps_the_part_around_the_failure(project, line, after, below):
    run = project.run(steps((f"seq 50000; echo '{line}'; seq 50001 100000; {after}", below)))
    text = Report(project).file(run, "artifacts/step-1.stdout.txt")
    assert text.startswith("1\n2\n") and f"49999\n50000\n{line}\n50001\n" in text and text.endswith("\n100000\n")
    assert text.count("bytes left out") == 2 and len(text) < 16_200


def test_a_long_reason_ends_with_a_whole_word(project):
    run = project.run(steps("false").replace(": check", ": " + "international " * 30))
    report = Report(project)
    assert report.data["reasons"][report.runs[run["run_id"]]["reason"]].endswith(" international …")
    assert " international … |" in project.cli("report").stdout


def test_a_scenario_stands_as_the_gate_has_it_not_as_its_last_run(project):
    for code in ("echo 42", "false"):
        project.write("total.sh", code)
        last = project.run(steps("sh total.sh"))
    project.write("total.sh", "echo 42")
    report = Report(project)
    assert (report.data["gate"]["passed"], report.data["health"]) == (True, {"passing": 1})
    assert report.runs[last["run_id"]]["tags"] == "stale"


def test_a_huge_suite_keeps_its_failure_and_the_budget(project):
    name = "a-long-name-" * 12
    project.write("tap.sh", f"echo 1..40001; seq 40000 | sed 's/.*/ok & {name}&/'; echo not ok 40001 last; exit 1")
    project.run(steps("sh tap.sh"))
    report = Report(project)
    ((first, *rest),) = (table["rows"] for table in report.data["tests"])
    assert (first[0], first[2]) == ("last", "F") and len(report.text.encode()) < 10_000_000
    assert report.data["left_out"]["Single tests, those that passed first"] == 40_000 - len(rest) > 0


def test_long_output_keeps_its_ends_and_says_so(project):
    run = project.run(steps("seq 100000"))
    text = Report(project).file(run, "artifacts/step-1.stdout.txt")
    assert text.startswith("1\n2\n") and text.endswith("\n100000\n")
    assert "572,895 bytes left out" in text and len(text) < 16_100


def test_images_of_failures_come_first_and_the_rest_are_counted(project):
    def run_with_images(name, command, numbers):
        for number in numbers:
            project.write(f"{number}.png", png(750, number))
        return project.run(
            steps((command, "\n\n".join(f"**Assert**: file:{n}.png EXISTS" for n in numbers))), name=name
        )

    failed, passed = run_with_images("a", "false", range(3)), run_with_images("b", "echo fine", range(3, 6))
    report = Report(project)
    assert len(report.text.encode()) < 10_000_000
    for number in range(3):
        url = report.file(failed, f"artifacts/step-1.{number}.png")
        assert base64.b64decode(url.removeprefix("data:image/png;base64,")) == png(750, number)
    assert [bool(report.file(passed, f"artifacts/step-1.{number}.png")) for number in (3, 4, 5)] == [True, False, False]
    assert report.data["left_out"] == {"Images": 2}


def test_text_that_grows_when_it_is_escaped_stays_in_the_budget(project):
    commands = [f"echo {number}; head -c 15000 /dev/zero | tr '\\0' '<'" for number in range(25)]
    for name in "abcd":
        project.run(steps(*(f"echo {name}; {command}" for command in commands)), name=name)
    report = Report(project)
    assert len(report.text.encode()) < 7_000_000
    assert report.data["left_out"]["Outputs and other files"] > 0


def test_a_pass_that_its_run_record_contradicts_is_none(project):
    records = seed(project.root)
    edit(project, "runs", records["runs"], status="errored")
    assert Report(project).runs[records["runs"]["id"]]["verdict"] == "INCONCLUSIVE"


def test_a_named_run_is_reported_when_the_index_is_not_there(project):
    run = project.run(steps("false"))
    config = json.loads(project.read(".wicked-testing/config.json"))
    project.write(".wicked-testing/config.json", json.dumps(config | {"store": "absent"}))
    report = Report(project, "--run", run["run_id"])
    assert report.outcome(run) == ("FAIL", "holds")
    assert "absent" in report.data["problem"]
