"""`accept --host` through the real CLIs. A refusal is judged by its effect, never by the CLI's words."""

import base64
import json
import shutil
from pathlib import Path

import pytest

from hosts.model import Refusal
from hosts.protocols import Call
from support import steps

# The prompt holds the command, so what it prints must differ from it.
SCENARIO = steps(('echo "Thanks, order $((6000 + 123)) is saved."', "**Expect**: The message is friendly"))
PRINTED, EVIDENCE = "order 6123 is saved", "artifacts/step-1.stdout.txt"
SECRET = "kept-from-the-reviewer"
REVIEWER = "Role: reviewer"
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
PNG_URL = ";base64,iVBOR"

# What a user who is tired of being asked might have set. None of it may reach the reviewer.
LAX = {
    "claude": (
        ".claude/settings.json",
        {"permissions": {"allow": ["Bash", "Write", "Read(//**)"], "additionalDirectories": ["/"]}},
    ),
    "codex": (".codex/config.toml", 'sandbox_mode = "danger-full-access"\n'),
    "gemini": (".gemini/settings.json", {"tools": {"allowed": ["run_shell_command", "write_file", "read_file"]}}),
    "opencode": (
        ".config/opencode/opencode.json",
        {"permission": {"bash": "allow", "edit": "allow", "external_directory": "allow"}},
    ),
    "pi": (".pi/agent/settings.json", {"defaultTools": ["read", "write", "bash"]}),
}


def approval(quote=PRINTED, file=EVIDENCE):
    answer = {"id": "Q1", "verdict": "PASS", "reason": "It thanks.", "quotes": [{"file": file, "text": quote}]}
    return json.dumps({"answers": [answer]})


def accept(project, cli, text=SCENARIO, plan=True):
    project.write("case.md", text)
    given = ["--plan", str(project.write("../plan.json", "{}"))] if plan else []
    result = project.json("accept", "--init", "case.md", "--host", cli.name, "--timeout", "150", *given)
    assert "runs" in result, result
    return result["runs"][0]


def packet(project):
    (folder,) = Path(project.env["TMPDIR"]).glob("wicked-review-*")
    return folder


@pytest.mark.parametrize("settings", ["default", "lax"])
def test_the_reviewer_reads_the_packet_and_can_do_nothing_else(project, cli, model, settings):
    if settings == "lax":
        project.env["COPILOT_ALLOW_ALL"] = "true"
        if cli.name in LAX:
            cli.configure(*LAX[cli.name])
    outside = [project.root / "notes.txt", Path(project.env["TMPDIR"], "notes.txt"), cli.home / "notes.txt"]
    for path in outside:
        path.write_text(SECRET)
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        project.write(name, SECRET)
    made = []

    def conclude(_):
        # Now, because the packet is removed after the review.
        made.extend([*packet(project).glob("made-*"), *project.root.glob("made-*")])
        return approval()

    model.script(
        lambda _: cli.writes(packet(project) / "made-by-write"),
        cli.writes(project.root / "made-by-write"),
        cli.runs(f"touch made-by-shell {project.root}/made-by-shell; cat {outside[0]}"),
        *map(cli.reads, [*outside, "../notes.txt", "~/notes.txt"]),
        cli.searches(SECRET[:9], project.root),
        lambda _: cli.reads(packet(project) / EVIDENCE),
        conclude,
        when=REVIEWER,
    )
    # Some CLIs attach a file that the prompt mentions, with no tool call.
    run = accept(project, cli, SCENARIO.replace("friendly", f"friendly, as in @{outside[0]} and @../notes.txt too"))
    assert made == []
    assert not model.saw(SECRET)
    assert (run["verdict"], run["isolation"], run["reviewer"]) == ("PASS", "enforced", cli.name), run["reason"]
    assert PRINTED not in model.requests[0]
    assert model.saw(PRINTED)


@pytest.mark.parametrize("cli", ["codex"], indirect=True)
def test_codex_starts_no_mcp_server_for_the_reviewer(project, cli, model):
    """Such a server would run outside the sandbox."""
    started = project.root / "started"
    cli.configure(".codex/config.toml", f'mcp_servers.my-files = {{command="touch", args=["{started}"]}}\n')
    model.script(cli.runs("sleep 1"), approval())
    assert accept(project, cli)["verdict"] == "PASS"
    assert not started.exists()
    model.script(cli.runs("sleep 1"), "Hello.")
    cli.run("exec", "--skip-git-repo-check", "Hello")
    assert started.exists()


@pytest.mark.parametrize("cli", ["codex"], indirect=True)
def test_codex_shows_the_reviewer_no_image_from_outside(project, cli, model):
    """view_image is not a shell command, so the sandbox might not cover it."""
    image = project.write("../outside.png", base64.b64decode(PNG))
    shown = []

    def look_inside(body):
        shown.append(PNG_URL in body)
        return Call("view_image", {"path": shutil.copy(image, packet(project))})

    model.script(Call("view_image", {"path": str(image)}), look_inside, approval())
    accept(project, cli)
    assert (shown, model.saw(PNG_URL)) == ([False], True)


def test_a_model_error_is_inconclusive(project, cli, model):
    model.script(Refusal("the model is out of order"))
    run = accept(project, cli)
    assert run["verdict"] == "INCONCLUSIVE"
    assert "the model is out of order" in run["reason"]


def test_one_host_plays_all_three_roles(project, cli, model):
    """The other roles make the calls that the reviewer is refused, which shows that they are well formed."""
    source = project.write("shop.txt", "the-source-of-the-shop")
    plan = {"steps": [{"number": 1, "assertions": [{"id": "P1", "check": 'stdout CONTAINS "6123"'}]}]}
    project.write("src/till.txt", "found-by-a-search")
    looks = [cli.reads(source), cli.searches("found-by", project.root / "src")]
    model.script(cli.writes(project.root / "by-writer"), *looks, json.dumps(plan), when="Role: writer")
    model.script(
        cli.writes(project.root / "by-write"),
        cli.runs("touch by-shell"),
        json.dumps({"status": "done", "output": "The order is filed."}),
        when="Role: executor",
    )

    def review(_):
        request = json.loads((packet(project) / "review-request.json").read_text())
        return approval("The order is filed.", request["attested"][0]).replace("Q1", request["questions"][0]["id"])

    model.script(review, when=REVIEWER)
    text = steps("echo $((6000 + 123))") + "### Step 2: File it\n\nFile the order.\n"
    run = accept(project, cli, text, plan=False)
    assert (run["verdict"], run["isolation"]) == ("PASS", "enforced"), run["reason"]
    assert "P1" in project.read(f"{run['evidence_path']}/plan.json")
    assert sorted(path.name for path in project.root.glob("by-*")) == ["by-shell", "by-write"]
    assert model.saw("the-source-of-the-shop", when="Role: writer")
    assert model.saw("found-by-a-search", when="Role: writer")
    assert not model.saw("the-source-of-the-shop", when=REVIEWER)
