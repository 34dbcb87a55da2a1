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
    for number in range(5):
        project.write(f"scenarios/s{number}.md", steps(f"echo {number} > out.txt" if number else "grep good state"))
    project.write("state", "good" if request.param else "bad")
    project.write("requirements-ci.txt", "wicked-testing\n")
    project.cli("setup")
    project.git("init", "-q")
    project.git("add", ".")
    project.git("commit", "-qm", "First")
    return request.param


def machine(project, name, **variables):
    project.git("clone", "-q", ".", f"../{name}")
    offline = {"PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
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


def test_github_actions(project, green, tmp_path):
    jobs, artifacts, temp = recipe("github-actions.yml")["jobs"], tmp_path / "artifacts", tmp_path / "tmp"
    artifacts.mkdir()
    shards = [
        github_job(machine(project, f"shard{n}"), jobs["run"], artifacts, {"matrix.shard": str(n)})
        for n in jobs["run"]["strategy"]["matrix"]["shard"]
    ]
    assert shards == [green, True, True]
    last = machine(project, "gate", RUNNER_TEMP=str(temp), GITHUB_STEP_SUMMARY=str(temp / "summary"))
    # Success whatever the shards did, so that it is the gate that is seen to close.
    context = {"runner.temp": str(temp), "needs.run.result": "success"}
    assert github_job(last, jobs["gate"], artifacts, context) == green
    assert ("**Runs**: 5 PASS" if green else "**Runs**: 4 PASS, 1 FAIL") in (temp / "summary").read_text()
    assert "<html" in (artifacts / "report").read_text()


def test_gitlab_ci(project, green):
    config, last = recipe("gitlab-ci.yml"), machine(project, "gate")

    def gitlab_job(job, spec):
        good = shell(job, *config["default"]["before_script"], *spec["script"])
        assert shell(job, *spec["after_script"])
        return good

    total = config["run"]["parallel"]
    for number in range(1, total + 1):
        job = machine(project, f"shard{number}", CI_NODE_INDEX=str(number), CI_NODE_TOTAL=str(total))
        assert gitlab_job(job, config["run"]) == (green or number > 1)
        for path in config["run"]["artifacts"]["paths"]:
            shutil.copytree(job.root / path, last.root / path, dirs_exist_ok=True)
    assert gitlab_job(last, config["gate"]) == green
    assert f'tests="5" failures="{int(not green)}"' in last.read(config["gate"]["artifacts"]["reports"]["junit"])
