import hashlib
import json
import os
import shutil
from pathlib import Path

import jsonschema
import pytest

from support import CHECKOUT, steps

SCHEMA = json.loads((CHECKOUT / "schemas/evidence.json").read_text())
OUTPUT = "artifacts/step-1.stdout.txt"


@pytest.fixture(scope="module")
def runs(module_project):
    cases = {"PASS": "echo hi", "FAIL": "echo no", "PARTIAL": "echo SKIP: later", "INCONCLUSIVE": "false\necho hi"}
    for verdict, code in cases.items():
        module_project.write(f"scenarios/{verdict}.md", steps((code, '**Assert**: stdout CONTAINS "hi"')))
    found = {run["verdict"]: run for run in module_project.json("run", "--init")["runs"]}
    assert found.keys() == cases.keys()
    return found


@pytest.fixture
def copy(project, module_project, runs):
    """The project as a clone would have it: records and evidence, but no index."""
    shutil.copytree(module_project.root, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.db*"))
    return project


def manifest_of(project, run):
    return json.loads(project.read(f"{run['evidence_path']}/manifest.json"))


def test_manifests_follow_our_schema_and_list_every_file(module_project, runs):
    for run in runs.values():
        manifest, folder = manifest_of(module_project, run), module_project.root / run["evidence_path"]
        jsonschema.validate(manifest, SCHEMA)
        files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        del files["manifest.json"]
        listed = {item["path"]: (item["bytes"], item["sha256"]) for item in manifest["artifacts"]}
        assert listed == {name: (len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items()}


def test_our_schema_refuses_what_is_no_manifest(module_project, runs):
    good = manifest_of(module_project, runs["PASS"])
    changes = [{"extra": 1}, {"run_id": "1"}, {"status": "fine"}, {"started_at": "2020-01-01T00:00:00Z"}]
    changes += [{"verdict": good["verdict"] | {"value": "OK"}}, {"environment": {}}, {"assertions": [{"id": "1"}]}]
    changes += [{"artifacts": [good["artifacts"][0] | {"path": path}]} for path in ("/a", "../a", "a/../../b")]
    assert [change for change in changes if jsonschema.Draft202012Validator(SCHEMA).is_valid(good | change)] == []


@pytest.mark.skipif(not os.environ.get("ORIGINAL_MANIFEST_SCHEMA"), reason="ORIGINAL_MANIFEST_SCHEMA is not set")
@pytest.mark.parametrize("verdict", ["PASS", "FAIL"])
def test_manifests_follow_the_original_schema(module_project, runs, verdict):
    schema = json.loads(Path(os.environ["ORIGINAL_MANIFEST_SCHEMA"]).read_text())
    jsonschema.validate(manifest_of(module_project, runs[verdict]), schema, format_checker=jsonschema.FormatChecker())


def change(path, **values):
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def record(folder, table):
    return next(path for path in folder.parents[1].glob(f"{table}/*.json") if folder.name in path.read_text())


def link(path):
    path.symlink_to(path.rename(path.parents[3] / "moved"))


def relist(folder):
    """Makes the manifest agree with the files again."""
    listed = json.loads((folder / "manifest.json").read_text())["artifacts"]
    files = [(item, (folder / item["path"]).read_bytes()) for item in listed if (folder / item["path"]).exists()]
    listed = [item | {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()} for item, data in files]
    change(folder / "manifest.json", artifacts=listed)


def rewrite(folder):
    (folder / OUTPUT).write_text("hi\n")
    relist(folder)


DAMAGE = {
    f"{OUTPUT} was edited": lambda folder: (folder / OUTPUT).write_text("hi\n"),
    f"{OUTPUT} was removed": lambda folder: (folder / OUTPUT).unlink(),
    "artifacts/manifest.json was added": lambda folder: (folder / "artifacts/manifest.json").touch(),
    f"{OUTPUT} is no longer a plain file": lambda folder: link(folder / OUTPUT),
    "manifest.json is no longer a plain file": lambda folder: link(folder / "manifest.json"),
    "manifest.json is missing": shutil.rmtree,
    "manifest.json cannot be read": lambda folder: (folder / "manifest.json").write_text("[]"),
    "not the one that the verdict sealed": rewrite,
    "the verdict record says PASS": lambda folder: change(record(folder, "verdicts"), verdict="PASS"),
    "the run record's status is passed": lambda folder: change(record(folder, "runs"), status="passed"),
    "holds the seal, is missing": lambda folder: record(folder, "verdicts").unlink(),
    "no record of this run": lambda folder: record(folder, "runs").unlink(),
}


@pytest.mark.parametrize("problem", DAMAGE)
def test_damage_is_found_in_that_run_alone(copy, runs, problem):
    DAMAGE[problem](copy.root / runs["FAIL"]["evidence_path"])
    audits = copy.json("verify", "--all", exit_code=1)["runs"]
    (damaged,) = [audit for audit in audits if not audit["intact"]]
    assert len(audits) == len(runs)
    assert damaged["run_id"] == runs["FAIL"]["run_id"]
    assert problem in "\n".join(damaged["problems"])


def test_records_are_read_again_though_the_index_knows_them(project):
    run = project.run(steps("false"))
    project.json("verify", run["run_id"], exit_code=0)
    verdict = record(project.root / run["evidence_path"], "verdicts")
    change(verdict, verdict="PASS")
    assert "says PASS" in project.json("verify", run["run_id"], exit_code=1)["runs"][0]["problems"][0]
    verdict.unlink()
    assert "is missing" in project.json("verify", run["run_id"], exit_code=1)["runs"][0]["problems"][0]


def test_a_copied_folder_is_verified_alone(project, module_project, runs):
    names = ["whole", "edited", "promoted", "emptied"]
    for name in names:
        shutil.copytree(module_project.root / runs["FAIL"]["evidence_path"], project.root / name)
    project.write(f"edited/{OUTPUT}", "hi\n")
    (project.root / "emptied/evidence.json").unlink()
    relist(project.root / "emptied")
    for name in ("promoted", "emptied"):
        change(project.root / name / "manifest.json", status="passed", verdict={"value": "PASS"})
    audits = project.json("verify", *names, exit_code=1)["runs"]
    assert [audit["intact"] for audit in audits] == [True, False, False, False]
    assert "no ledger" in audits[0]["note"]
