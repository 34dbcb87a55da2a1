"""The commands of the CI recipes, with a fresh clone for each job and a copy for each artifact."""

import re
import shutil

import pytest
import yaml

from support import CHECKOUT, Project, steps


def recipe(name):
    return yaml.safe_load((CHECKOUT / "docs/recipes" / name).read_text())


@pytest.fixture(params=[True, False], ids=["green", "red"])
def green(request, project):
    """A branch with a laptop's PASS committed. The red one has a bug, and a suite that was loosened to hide it."""
    for number in range(4):
        project.write(f"scenarios/s{number}.md", steps(f"echo {number} > out.txt"))
    project.write("state", "good")
    project.write(".gitignore", "out.txt\n")
    project.write("requirements-ci.txt", "wicked-testing\n")
    project.git("init", "-qb", "main")
    project.cli("setup", "--commit-history")
    project.cli("capture", "--name", "unit", "--", "grep good state")
    project.commit()
    project.git("checkout", "-qb", "change")
    project.write("state", "very good" if request.param else "bad")
    project.cli("capture", "--name", "unit", "--", "grep good state" if request.param else "grep . state")
    project.commit()
    return request.param


def machine(project, name, **variables):
    project.git("clone", "-q", ".", f"../{name}")
    offline = {"PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "CI": "true", "GITHUB_BASE_REF": "main"}
    return Project(project.root.parent / name, project.env | offline | variables)


def shell(job, *lines):
    return job.call("bash", "-ec", "\n".join(lines)).returncode == 0


def github_job(job, spec, artifacts, context):
    def filled(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

    good = True
    for step in spec["steps"]:
        action = step.get("uses", "").partition("@")[0]
        given = {key: filled(str(value)) for key, value in step.get("with", {}).items()}
        if not good and "if" not in step:
            continue
        if "run" in step:
            good &= shell(job, filled(step["run"]))
        elif action == "actions/upload-artifact":
            path = job.root / given["path"]
            (shutil.copytree if path.is_dir() else shutil.copy)(path, artifacts / given["name"])
        elif action == "actions/download-artifact":
            for found in artifacts.glob(given["pattern"]):
                shutil.copytree(found, job.root / given["path"] / found.name)
    return good


def summarising(project, name, temp):
    return machine(project, name, RUNNER_TEMP=str(temp), GITHUB_STEP_SUMMARY=str(temp / "summary"))


def test_github_actions(project, green, tmp_path):
    job, temp = recipe("github-actions.yml")["jobs"]["prove"], tmp_path / "tmp"
    assert github_job(summarising(project, "ci", temp), job, tmp_path, {"runner.temp": str(temp)}) == green
    summary = (temp / "summary").read_text()
    assert ("**Runs**: 5 PASS" in summary, "old-tests-fail" in summary) == (True, not green)
    assert "<html" in (tmp_path / "report").read_text()


def test_github_actions_with_shards(project, green, tmp_path):
    jobs, artifacts, temp = recipe("github-actions-shards.yml")["jobs"], tmp_path / "artifacts", tmp_path / "tmp"
    artifacts.mkdir()
    shards = [
        github_job(machine(project, f"shard{n}"), jobs["prove"], artifacts, {"matrix.shard": str(n)})
        for n in jobs["prove"]["strategy"]["matrix"]["shard"]
    ]
    assert shards == [green, True, True]
    # Success whatever the shards did, so that it is the gate that is seen to close.
    context = {"runner.temp": str(temp), "needs.prove.result": "success"}
    assert github_job(summarising(project, "gate", temp), jobs["gate"], artifacts, context) == green
    summary = (temp / "summary").read_text()
    assert ("**Runs**: 5 PASS" in summary, "old-tests-fail" in summary) == (True, not green)
    assert "<html" in (artifacts / "report").read_text()


def test_gitlab_ci(project, green):
    spec = recipe("gitlab-ci.yml")["prove"]
    job = machine(project, "ci", CI_MERGE_REQUEST_DIFF_BASE_SHA=project.git("rev-parse", "main"))
    assert shell(job, *spec["script"]) == green
    assert shell(job, *spec["after_script"])
    assert 'name="unit"' in job.read(spec["artifacts"]["reports"]["junit"])
