"""The process that keeps a scenario's shell alive between an agent's calls.

It and the calls talk through files in a private temporary folder, since a host's sandbox may forbid sockets.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import asdict

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import json_bytes, write_atomically
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.convert import structure
from wicked_testing.model.plan import Plan
from wicked_testing.model.review import Attestation
from wicked_testing.pipeline.acceptance.phases import execute_and_park, get_phase_timeout
from wicked_testing.pipeline.run import begin
from wicked_testing.pipeline.session import Job, Session
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.reader import parse_scenario

_POLL_SECONDS = 0.02


def _link(ledger: Ledger, run_id: str) -> Path:
    return ledger.local("background") / run_id


def start(ledger: Ledger, job: Job) -> tuple[str, dict[str, Any] | None]:
    """The run's id, and its first task for the agent if it comes to one."""
    mailbox = Path(tempfile.mkdtemp(prefix="wicked-phase-"))
    order = {"text": job.scenario.text, "path": job.scenario.path, "plan": asdict(job.plan or Plan())}
    alive = os.open(mailbox, os.O_RDONLY)
    fcntl.flock(alive, fcntl.LOCK_EX)
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(mailbox), str(alive)],
            cwd=ledger.root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            pass_fds=[alive],
            start_new_session=True,
        )
        os.close(alive)
        assert process.stdin and process.stdout
        with process.stdin, suppress(BrokenPipeError):
            process.stdin.write(json_bytes(order | {"fails_on": job.session.old_commit}))
        with process.stdout:
            first = json.loads(process.stdout.readline() or "{}")
        if "run_id" not in first:
            process.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise WickedError(*first.get("error", ("ERR_INTERNAL", f"The run did not start: {said}", "Report this.")))
    return first["run_id"], next_task(ledger, first["run_id"])


def next_task(ledger: Ledger, run_id: str) -> dict[str, Any] | None:
    """Waits until the run needs the agent, or is past its last step."""
    mailbox = _link(ledger, run_id)
    while _is_alive(mailbox):
        with suppress(FileNotFoundError):
            task: dict[str, Any] = json.loads((mailbox / "task").read_bytes())
            return task
        time.sleep(_POLL_SECONDS)
    mailbox.unlink(missing_ok=True)
    return None


def record(ledger: Ledger, run_id: str, attestation: Attestation, step: int | None) -> None:
    mailbox, task = _link(ledger, run_id), next_task(ledger, run_id)
    if not task or step not in (None, task["step"]):
        waits = f"waits for step {task['step']}" if task else "waits for no step"
        hint = f"`wicked-testing accept --phase execute --run {run_id}` says where it stands."
        raise WickedError("ERR_RUN_NOT_WAITING", f"The run {waits}.", hint)
    (mailbox / "task").unlink()
    write_atomically(mailbox / "attestation", json_bytes(asdict(attestation)))


def _is_alive(mailbox: Path) -> bool:
    try:
        descriptor = os.open(mailbox, os.O_RDONLY)
    except FileNotFoundError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def _keep(mailbox: Path) -> None:
    order = json.load(sys.stdin)
    with Ledger() as ledger:
        scenario = parse_scenario(order["text"], order["path"], Operators(ledger.registry).problem)
        session = Session(ledger, [scenario], fails_on=order["fails_on"])
        interrupts = session.interrupts

        def attend(task: dict[str, Any], idle: Callable[[float], None]) -> Attestation | str:
            write_atomically(mailbox / "task", json_bytes(task))
            deadline = time.monotonic() + get_phase_timeout(ledger)
            while not (mailbox / "attestation").exists():
                if interrupts.count or time.monotonic() > deadline:
                    interrupts.count += 1
                    (mailbox / "task").unlink(missing_ok=True)
                    return "The agent did not come back."
                idle(_POLL_SECONDS)
            attestation = structure(json.loads((mailbox / "attestation").read_bytes()), Attestation)
            (mailbox / "attestation").unlink()
            return attestation

        job = Job(session, scenario, structure(order["plan"], Plan), attend)
        with session, begin(job) as live:
            _link(ledger, live.id).symlink_to(mailbox)
            print(json.dumps({"run_id": live.id}), flush=True)
            execute_and_park(job, live)
        _link(ledger, live.id).unlink(missing_ok=True)


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[2]), False)
    try:
        _keep(Path(sys.argv[1]))
    except WickedError as failure:
        print(json.dumps({"error": failure.args}))
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)
