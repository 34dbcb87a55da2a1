import json
import shlex
from pathlib import Path

import pytest

from support import is_running, wait_until

MIXED = """
## Setup

```bash
note=milk
sleep 300 & echo $! > server.pid
```

## Step 1: Store

```bash
echo before > order
/wicked-mem:store "milk"
echo after >> order
```

## Step 2: Look

The page shows the note.

## Step 3: The state is kept

```bash
test "$note" = milk && kill -0 "$(cat server.pid)"
```

## Cleanup

```bash
touch cleaned
```
"""


@pytest.fixture
def waiting(project):
    project.write("scenarios/mixed.md", MIXED)
    project.write(".wicked-testing/config.json", '{"project": "p", "phase_timeout": 60}')
    return project


def follow(project, reply, *more):
    return json.loads(project.cli(*shlex.split(reply["next"]["command"])[1:], *more).stdout)


def approving(reply):
    packet = Path(reply["next"]["packet"])
    request = json.loads((packet / "review-request.json").read_text())
    quotes = [{"file": request["attested"][0], "text": (packet / request["attested"][0]).read_text()}]
    answers = [{"id": question["id"], "verdict": "PASS", "quotes": quotes} for question in request["questions"]]
    Path(reply["next"]["save_as"]).write_text(json.dumps({"answers": answers}))
    return reply


def test_all_three_roles_by_following_next(waiting):
    reply = waiting.json("accept", "--phase", "write", exit_code=0)
    Path(reply["next"]["save_as"]).write_text('{"notes": ["none"]}')
    reply = follow(waiting, reply)
    task = reply["next"]["task"]
    assert (task["do"], task["variables"]) == ('/wicked-garden:mem:store "milk"', {"note": "milk"})
    assert (reply["verdict"], waiting.read("order")) == (None, "before\n")
    first, reply = reply, follow(waiting, reply, "--output", "stored d-17")
    assert follow(waiting, first)["code"] == "ERR_RUN_NOT_WAITING"
    waiting.write("../page.png", b"\x89PNG")
    reply = follow(waiting, reply, "--attach", "../page.png", "--exec", 'echo "page: $note"')
    assert (reply["next"]["action"], reply["verdict"], reply["runs"][0]["status"]) == ("review", "PARTIAL", "running")
    assert not is_running(waiting.read("server.pid"))
    done = follow(waiting, approving(reply))
    (run,) = done["runs"]
    assert (run["verdict"], run["isolation"]) == ("PASS", "advisory")
    assert run["steps"][1]["attested"] == ["artifacts/step-2.attested.txt", "artifacts/step-2.attested.page.png"]
    assert waiting.read(f"{run['evidence_path']}/artifacts/step-2.stdout.txt") == "page: milk\n"
    assert follow(waiting, reply)["code"] == "ERR_RUN_NOT_WAITING"
    waiting.json("verify", "--all", exit_code=0)
    assert not list(Path(waiting.env["TMPDIR"]).iterdir())


def through_execution(project, *record):
    return follow(project, follow(project, project.json("accept", "--phase", "execute", exit_code=2), *record))


@pytest.mark.parametrize(
    ("record", "verdict"),
    [(["--record", "failed"], "FAIL"), (["--record", "manual"], "PARTIAL"), (["--output", "FAIL: x"], "INCONCLUSIVE")],
)
def test_approval_does_not_lift_what_the_agent_reported(waiting, record, verdict):
    assert follow(waiting, approving(through_execution(waiting, *record)))["verdict"] == verdict


def test_evidence_that_changes_while_it_waits_for_review_is_caught(waiting):
    reply = approving(through_execution(waiting))
    waiting.write(f"{reply['runs'][0]['evidence_path']}/artifacts/step-2.attested.txt", "better")
    assert follow(waiting, reply)["verdict"] == "INCONCLUSIVE"


def test_an_abandoned_run_cleans_up_and_is_errored(waiting):
    waiting.write(".wicked-testing/config.json", '{"project": "p", "phase_timeout": 1}')
    waiting.json("accept", "--phase", "execute")
    wait_until(lambda: waiting.json("show")["status"] == "errored")
    assert (waiting.root / "cleaned").exists()
    assert not is_running(waiting.read("server.pid"))


def test_a_run_that_is_never_reviewed_is_errored(waiting):
    waiting.write(".wicked-testing/config.json", '{"project": "p", "phase_timeout": 1}')
    waiting.write("scenarios/mixed.md", "## Step 1\n\n```bash\necho hi\n```\n\n**Expect**: It is friendly\n")
    packet = Path(waiting.json("accept", "--phase", "execute")["next"]["packet"])
    wait_until(lambda: waiting.json("show")["status"] == "errored")
    assert not packet.exists()


def test_a_configured_host_that_is_missing_leaves_the_review_to_the_agent(waiting):
    waiting.write(".wicked-testing/config.json", '{"project": "p", "phase_timeout": 60, "host": "claude"}')
    for asked in ([], ["--phase", "execute", "--host", "claude"]):
        assert waiting.json("accept", *asked, exit_code=3)["code"] == "ERR_HOST_NOT_FOUND"
    started = waiting.cli("accept", "--phase", "execute", "--json")
    assert "claude is not on PATH. The review is left to you." in started.stderr
    reply = follow(waiting, follow(waiting, json.loads(started.stdout), "--output", "stored"), "--output", "shown")
    assert (reply["next"]["action"], reply["verdict"]) == ("review", "PARTIAL")
    (run,) = follow(waiting, approving(reply))["runs"]
    assert (run["verdict"], run["isolation"]) == ("PASS", "advisory")
