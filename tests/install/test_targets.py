"""Where the skills go."""

import json
import shutil

import pytest
import yaml

from installs import PLAN, SKILLS, files, findings, install, put, skills_in, statuses

FOLDERS = {  # in HOME, in a project
    "antigravity": (".gemini/config", ".agents"),
    "claude": (".claude", ".claude"),
    "codex": (".codex", ".codex"),
    "copilot": (".copilot", ".github"),
    "cursor": (".cursor", ".cursor"),
    "gemini": (".gemini", ".gemini"),
    "kiro": (".kiro", ".kiro"),
    "opencode": (".config/opencode", ".opencode"),
    "pi": (".pi/agent", ".pi"),
}
ALL = f"--cli={','.join(FOLDERS)}"
API = "from pathlib import Path\nfrom wicked_testing.api import *\n@hookimpl\n"


def test_every_host_has_its_own_folder_and_uninstall_leaves_no_file(project, home):
    reply = install(project, ALL, "--hooks")
    assert (reply["skills"], statuses(reply)) == (48, dict.fromkeys(FOLDERS, "installed"))
    assert all(skills_in(home / folder) == SKILLS for folder, _ in FOLDERS.values())
    assert findings(project, exit_code=0) == []
    assert statuses(project.json("uninstall", exit_code=0)) == dict.fromkeys(FOLDERS, "uninstalled")
    assert files(home) == {}


def test_project_scope_goes_to_the_root_and_names_no_path_of_this_machine(project, home):
    project.git("init")
    (project.root / "src").mkdir()
    project.json("install", "--skip-self-test", ALL, "--scope=project", "--hooks", cwd="src", exit_code=0)
    assert all(skills_in(project.root / folder) == SKILLS for _, folder in FOLDERS.values())
    written = b"".join(files(project.root / ".claude").values())
    assert (str(project.root).encode() in written, b'"wicked-testing gate --hook"' in written) == (False, True)
    project.json("uninstall", "--scope=project", exit_code=0)
    assert ({path.name for path in project.root.iterdir()}, files(home)) == ({".git", "src"}, {})


def test_variables_move_the_folders(project, home):
    moved = {
        "claude": ("CLAUDE_CONFIG_DIR", ""),
        "codex": ("CODEX_HOME", ""),
        "copilot": ("COPILOT_HOME", ""),
        "gemini": ("GEMINI_CLI_HOME", ".gemini"),
        "kiro": ("KIRO_HOME", ""),
        "opencode": ("XDG_CONFIG_HOME", "opencode"),
        "pi": ("PI_CODING_AGENT_DIR", ""),
    }
    project.env |= {variable: str(project.root / name) for name, (variable, _) in moved.items()}
    install(project, "--cli", ",".join(moved))
    assert all(skills_in(project.root / name / below) == SKILLS for name, (_, below) in moved.items())
    assert files(home) == {}


def test_a_path_needs_no_host_and_a_likely_slip_is_pointed_out(project):
    done = project.cli("install", "--skip-self-test", "--path", "my tools/skills")
    assert (done.returncode, f"--path={project.root}/my tools." in done.stderr) == (0, True)
    (project.root / "my tools/skills" / PLAN).unlink()
    (missing,) = findings(project, "--path", "my tools/skills", exit_code=1)
    assert project.call("bash", "-c", missing["fix"]).returncode == 0
    assert skills_in(project.root / "my tools/skills") == SKILLS
    project.json("uninstall", "--path", "my tools/skills", exit_code=0)
    assert list(project.root.iterdir()) == []


def test_hosts_are_detected_without_being_started(project, home):
    reply = install(project, exit_code=3)
    assert (reply["code"], "--cli" in reply["hint"], list(home.iterdir())) == ("ERR_NO_CLI", True, [])
    project.write("bin/kiro-cli", "#!/bin/sh\ntouch started\n").chmod(0o755)
    project.env["PATH"] += f":{project.root}/bin"
    for folder in (".codex", ".gemini/antigravity-cli"):
        (home / folder).mkdir(parents=True)
    done = project.call("wicked-testing-install", "--skip-self-test", "--assume-cli=pi", "--json")
    assert statuses(json.loads(done.stdout)) == dict.fromkeys(["antigravity", "codex", "kiro", "pi"], "installed")
    assert not (project.root / "started").exists()


def test_targets_that_fail_do_not_stop_the_others(project, home):
    put(home / ".codex/skills", "a file")
    for flags in (["--dry-run"], []):
        reply = install(project, "--cli=codex,nope,pi", *flags, exit_code=3)
        codes = {row["target"]: row.get("code") for row in reply["targets"]}
        assert codes == {"codex": "ERR_TARGET_UNWRITABLE", "nope": "ERR_USAGE", "pi": None}
        assert ("--path" in reply["hint"], "Use one of" in reply["hint"]) == (True, True)
    assert (skills_in(home / ".pi/agent"), files(home / ".codex")) == (SKILLS, {"skills": b"a file"})


@pytest.mark.parametrize("command", ["install", "update", "uninstall", "status", "doctor"])
@pytest.mark.parametrize("flag", ["--cli=nope", "--path=~no-such-user/tools"])
def test_a_target_that_cannot_be_is_a_usage_error(project, home, command, flag):
    done = project.cli(command, flag)
    assert (done.returncode, "ERR_USAGE" in done.stderr, "No AI CLI" in done.stdout) == (3, True, False)
    assert [*home.iterdir(), *project.root.iterdir()] == []


def test_a_tilde_in_a_variable_is_read_as_a_shell_would(project, home):
    project.env |= {"CODEX_HOME": "~/moved", "KIRO_HOME": "~no-such-user"}
    install(project, "--cli=codex,kiro")
    assert skills_in(home / "moved") == skills_in(project.root / "~no-such-user") == SKILLS


def test_hosts_that_share_a_real_folder_get_one_copy(project, home):
    (home / "shared/skills").mkdir(parents=True)
    for name in (".claude", ".codex"):
        (home / name).mkdir()
        (home / name / "skills").symlink_to(home / "shared/skills")
    install(project, "--cli=claude,codex")
    assert findings(project) == []
    project.json("uninstall", "--cli=claude", exit_code=0)
    assert (skills_in(home / ".codex"), [path.name for path in (home / ".claude").iterdir()]) == (SKILLS, ["skills"])
    project.json("uninstall", "--cli=codex", exit_code=0)
    assert (files(home), (home / ".codex/skills").is_symlink()) == ({}, True)


def test_a_duplicate_that_breaks_codex_is_found_and_its_fix_ends_the_matter(project, home):
    install(project, "--path", str(home / ".agents"))
    (home / ".codex").mkdir()
    assert "loads neither" in install(project, "--cli=codex")["targets"][0]["notes"][-1]
    (duplicate,) = findings(project, exit_code=0)
    assert project.call("bash", "-c", duplicate["fix"].partition(": ")[2]).returncode == 0
    assert findings(project) == []


def test_a_folder_that_codex_no_longer_reads_is_no_duplicate(project, home):
    install(project, "--cli=codex")
    project.env["CODEX_HOME"] = str(home / "moved")
    install(project, "--cli=codex")
    assert findings(project) == []


def test_claude_gets_its_fields_its_agent_and_its_commands(project, home):
    def header(name):
        return yaml.safe_load((home / name).read_text().split("---\n")[1])

    install(project, "--cli=claude,kiro")
    for role in ("writer", "reviewer"):
        fields = header(f".claude/skills/wicked-testing-acceptance-test-{role}/SKILL.md")
        assert {"Write", "Edit", "Bash"} <= set(fields["disallowed-tools"].split())
        assert header(f".claude/agents/{fields['agent']}.md")["tools"] == "Read, Grep, Glob"
    forked = [name for name in SKILLS if header(f".claude/skills/{name}/SKILL.md").get("context") == "fork"]
    assert (len(forked), "wicked-testing-plan" in forked) == (40, False)
    assert not any("context" in header(f".kiro/skills/{name}/SKILL.md") for name in SKILLS)
    body = (home / ".claude" / PLAN).read_text().split("---\n", 2)[2]
    assert (home / ".claude/commands/wicked-testing/plan.md").read_text().endswith(body)


def test_a_third_party_host_can_be_removed_after_its_plugin(project, home):
    code = API + "def wicked_host(): return Host(program='acme', home=Path.home() / 'acme', project='.acme')"
    project.add_plugin("acme-host", "installers", {"acme": None}, code)
    (home / "acme").mkdir()
    assert (statuses(install(project)), skills_in(home / "acme")) == ({"acme": "installed"}, SKILLS)
    del project.env["PYTHONPATH"]
    assert statuses(project.json("uninstall", "--path", str(home / "acme"))) == {"acme": "uninstalled"}
    assert files(home) == {}


def test_a_third_party_skill_is_noticed_coming_and_going(project, home):
    def update_gives(wanted):
        assert project.json("status")["targets"][0]["up_to_date"] is False
        assert statuses(project.json("update", exit_code=0)) == {"kiro": "updated"}
        assert skills_in(home / ".kiro") == sorted(wanted)

    install(project, "--cli=kiro")
    before = files(home)
    folder = project.write("extra/SKILL.md", "---\nname: wicked-testing-extra\ndescription: More.\n---\nText\n").parent
    project.write("extra/scripts/go.sh", "true\n").chmod(0o755)
    project.add_plugin("extra", "specialists", {"extra": None}, API + f"def wicked_skill(): return Path('{folder}')")
    update_gives([*SKILLS, "wicked-testing-extra"])
    assert (home / ".kiro/skills/wicked-testing-extra/scripts/go.sh").stat().st_mode & 0o100
    shutil.rmtree(project.env["PYTHONPATH"])
    update_gives(SKILLS)
    assert (files(home), (home / ".kiro/skills/wicked-testing-extra").exists()) == (before, False)
