"""Events and memories, with a stand-in for wicked-bus."""

import json
import sys

import psutil
import pytest
import yaml
from jsonschema import Draft202012Validator

from support import CHECKOUT, is_running, steps, wait_until
from wicked_testing.ledger.events.outbox import CAPACITY, Outbox
from wicked_testing.model.event import Event

SCHEMA = Draft202012Validator(json.loads((CHECKOUT / "schemas/event.json").read_text()))
PASSING = steps(("echo hello", "**Expect**: `hello`"))
AUTHORED = "wicked.scenario.authored"
A_RUN = [
    "wicked.testrun.started",
    "wicked.test.run.completed",
    "wicked.test.verdict.created",
    "wicked.evidence.captured",
]

# Files in HOME steer it: it waits while `hold` exists, and fails if `fail` does.
BUS = """
import json, os, pathlib, sys, time
home, words = pathlib.Path.home(), sys.argv[1:]
flags = dict(zip(words[1::2], words[2::2]))
wanted = {"--type", "--domain", "--subdomain", "--payload", "--idempotency-key"}
if words[:1] != ["emit"] or len(words) != 11 or set(flags) != wanted or flags["--domain"] != "wicked-testing":
    sys.exit("invalid arguments")
payload, key = json.loads(flags["--payload"]), flags["--idempotency-key"]
if payload["event_type"] != flags["--type"]:
    sys.exit("invalid event")
print(os.getpid(), file=open(home / "calls", "a"), flush=True)
while (home / "hold").exists():
    time.sleep(0.02)
if (home / "fail").exists():
    sys.exit("the bus is full")
if key in (home / "keys").read_text().split():
    sys.exit(2)
print(key, file=open(home / "keys", "a"), flush=True)
print(json.dumps(payload), file=open(home / "events", "a"), flush=True)
"""


def deliverers(project):
    """Those of this project, and the calls that they forked."""
    outbox = str(project.store / "local/outbox")
    return [process for process in psutil.process_iter(["cmdline"]) if outbox in (process.info["cmdline"] or [])]


def settle(project):
    outbox = Outbox(project.store / "local/outbox")
    wait_until(lambda: not outbox.sinks_with_events() and not deliverers(project), 90)


def lines(home, name):
    return (home / name).read_text().splitlines()


def received(project, home):
    settle(project)
    events = [json.loads(line) for line in lines(home, "events")]
    for event in events:
        SCHEMA.validate(event)
    return events


def types(events):
    return [event["event_type"] for event in events]


def warnings_of_a_write(project):
    done = project.cli("strategy", "save", stdin="Test it all.")
    assert done.returncode == 0
    return done.stderr


def memories(project, brain, kind):
    settle(project)
    found = [yaml.safe_load(path.read_text().split("---\n")[1]) for path in brain.glob("memory/*.md")]
    return [memory for memory in found if memory["tags"] == [kind]]


@pytest.fixture
def home(project):
    return project.root.parent / "home"


@pytest.fixture
def bus(project, home):
    program = home / "bin/wicked-bus"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable} -S\n{BUS}")
    program.chmod(0o755)
    for name in ("calls", "keys", "events"):
        (home / name).touch()
    project.env["PATH"] += f":{program.parent}"
    project.env["WICKED_TESTING_SINK_TIMEOUT"] = "600"
    yield
    (home / "hold").unlink(missing_ok=True)
    settle(project)


def test_a_run_sends_valid_events_with_no_output_or_secret(project, home, bus):
    project.env["API_TOKEN"] = "tok-93f1c07be2"
    project.cli("setup")
    project.cli("strategy", "save", stdin="private-plan")
    run = project.run(steps("echo private-output $API_TOKEN; false"))
    events = received(project, home)
    assert types(events) == ["wicked.test.strategy.generated", AUTHORED, *A_RUN]
    assert {event["run_id"] for event in events[2:]} == {run["run_id"]}
    assert (events[3]["status"], events[4]["verdict"]) == ("failed", "FAIL")
    manifest = json.loads(project.read(f"{events[5]['evidence_path']}/manifest.json"))
    assert events[5]["artifact_count"] == len(manifest["artifacts"]) > 0
    assert "private" not in str(events) and "tok-93" not in str(events)
    assert not SCHEMA.is_valid({**events[3], "stdout": "hello"})


def test_commands_end_while_the_bus_is_slow_and_their_events_keep_order(project, home, bus):
    (home / "hold").touch()
    runs = [project.run(PASSING) for _ in range(3)]
    assert [run["verdict"] for run in runs] == ["PASS"] * 3
    wait_until(lambda: lines(home, "calls"))
    (call,) = lines(home, "calls")
    assert is_running(call) and not lines(home, "events")
    (home / "hold").unlink()
    events = received(project, home)
    assert types(events) == [AUTHORED, *A_RUN * 3]
    assert [event["run_id"] for event in events[1:]] == [run["run_id"] for run in runs for _ in A_RUN]


def test_a_hung_bus_is_ended_and_given_up_on(project, home, bus):
    (home / "hold").touch()
    project.env["WICKED_TESTING_SINK_TIMEOUT"] = "1.5"
    assert project.run(PASSING)["verdict"] == "PASS"
    assert received(project, home) == []
    wait_until(lambda: not any(map(is_running, lines(home, "calls"))))
    assert "wicked-bus. It gave no answer in 1.5 s." in warnings_of_a_write(project)


def test_a_failure_is_one_warning_at_the_next_write(project, home, bus):
    (home / "fail").touch()
    assert project.run(PASSING)["verdict"] == "PASS"
    settle(project)
    (home / "fail").unlink()
    assert project.cli("verify", "last").stderr == ""
    assert warnings_of_a_write(project).count("the bus is full") == 1
    assert warnings_of_a_write(project) == ""


def test_an_event_sent_again_after_a_kill_is_a_harmless_duplicate(project, home, bus):
    (home / "hold").touch()
    project.run(PASSING)
    wait_until(lambda: lines(home, "calls"))
    deliverer = psutil.Process(int(lines(home, "calls")[0])).parent().parent()
    assert deliverer in deliverers(project)
    deliverer.kill()
    (home / "hold").unlink()
    wait_until(lambda: lines(home, "events") and not is_running(deliverer.pid))
    project.run(PASSING)
    assert types(received(project, home)) == [AUTHORED, *A_RUN * 2]
    assert len(lines(home, "calls")) == len(lines(home, "events")) + 1
    assert warnings_of_a_write(project) == ""


def test_records_made_through_the_api_emit_once(project, home, bus):
    project.cli("setup")
    program = """if True:
        from wicked_testing.api import Ledger
        with Ledger() as ledger:
            owner = {"project_id": ledger.create("projects", name="p")["id"]}
            scenario = ledger.create("scenarios", name="s", **owner)["id"]
            run = ledger.create("runs", scenario_id=scenario, started_at="2025-01-01", status="passed", **owner)["id"]
            ledger.update("runs", run, note="seen")
            ledger.delete("verdicts", ledger.create("verdicts", run_id=run, verdict="PASS", reviewer="r")["id"])
    """
    assert project.call("python", "-c", program).stderr == ""
    assert types(received(project, home)) == [AUTHORED, *A_RUN[:3]]
    assert len(lines(home, "calls")) == 4


def test_with_no_sink_nothing_is_queued_and_only_debug_says_so(project, home):
    project.run(PASSING)
    assert "wicked-bus" not in project.cli("run").stderr
    project.env["WICKED_TESTING_DEBUG"] = "1"
    assert project.cli("run").stderr.count("sent no events: wicked-brain, wicked-bus") == 1
    assert not (project.store / "local/outbox").exists() and not list(home.iterdir())


def test_a_reading_command_imports_nothing_of_events(project, bus):
    project.run(PASSING)
    probe = "import sys; from wicked_testing.cli.main import main; main(['verify', 'last']); print(*sys.modules)"
    modules = project.call("python", "-c", probe).stdout
    assert "wicked_testing.ledger.ledger" in modules
    assert "ledger.events" not in modules and "builtin.sinks" not in modules


def test_a_full_queue_refuses_new_events(tmp_path):
    outbox = Outbox(tmp_path)
    added = [outbox.add("sink", Event("type", "subdomain", str(number), {})) for number in range(CAPACITY + 1)]
    assert added == [True] * CAPACITY + [False]
    assert [json.loads(path.read_text())["key"] for path in outbox.waiting("sink")] == list(map(str, range(CAPACITY)))


def test_a_sink_that_hangs_at_import_holds_up_nothing(project, home, bus):
    stuck = home / "stuck"
    stuck.touch()
    project.add_plugin(
        "x-sink", "sinks", {"x": ""}, f"import os, time\nwhile os.path.exists('{stuck}'): time.sleep(.05)"
    )
    try:
        assert project.run(PASSING)["verdict"] == "PASS"
        wait_until(lambda: len(lines(home, "events")) == 5)
        assert len(Outbox(project.store / "local/outbox").waiting("x")) == 5
    finally:
        stuck.unlink()


@pytest.mark.parametrize(("code", "said"), [("assert 0, 'oops'", "oops"), ("import os; os._exit(9)", "status 9")])
def test_a_sink_that_crashes_at_import_is_a_warning(project, home, bus, code, said):
    project.add_plugin("x-sink", "sinks", {"x": ""}, code)
    assert project.run(PASSING)["verdict"] == "PASS"
    assert types(received(project, home)) == [AUTHORED, *A_RUN]
    assert said in warnings_of_a_write(project)


def test_the_brain_remembers_each_break_and_a_flake_once(project, home):
    brain = home / ".wicked-brain/projects/project"
    (brain / "_meta").mkdir(parents=True)
    (brain / "_meta/config.json").write_text("{}")
    project.git("init")
    runs = []
    for word in ("up", "down", "down", "up", "down"):
        (home / "state").write_text(word)
        runs.append(project.run(steps("grep up ~/state", frontmatter="name: 'a: \"b\" #c'"))["run_id"])
    failures = memories(project, brain, "failure-pattern")
    assert {(memory["run_id"], memory["tier"]) for memory in failures} == {(runs[1], "semantic"), (runs[4], "semantic")}
    (flake,) = memories(project, brain, "flake-signal")
    assert (flake["run_id"], flake["tier"], flake["source"]) == (runs[1], "episodic", "wicked-testing")
    assert flake["description"] == 'The scenario a: "b" #c is flaky.'


def test_a_break_or_a_fix_in_the_source_is_no_flake(project, home):
    project.env["WICKED_BRAIN_PATH"] = str(home)
    project.git("init")
    runs = []
    for word in ("down", "up", "down again"):
        project.write("state.txt", word)
        runs.append(project.run(steps("grep up state.txt"))["run_id"])
    assert [memory["run_id"] for memory in memories(project, home, "failure-pattern")] == [runs[2]]
    assert memories(project, home, "flake-signal") == []


def test_a_folder_without_a_brains_config_is_no_brain(project, home):
    (home / ".wicked-brain/projects/project").mkdir(parents=True)
    project.write("scenarios/case.md", PASSING)
    project.env["WICKED_TESTING_DEBUG"] = "1"
    assert "sent no events: wicked-brain" in project.cli("run", "--init").stderr
