"""Reports that real tools wrote: each is measured rightly, and none that shows a bad run passes."""

import codecs
import json
import os
import random
from pathlib import Path

import pytest

from wicked_testing import api

FOLDERS = {"own": Path(__file__).parent / "cases"}
if shared := os.environ.get("SHARED_CASES"):
    FOLDERS["public"] = Path(shared, "public", "reports").absolute()
CORPUS = {
    f"{origin}/{name}": (folder / name, expected)
    for origin, folder in FOLDERS.items()
    for name, expected in json.loads((folder / "expected.json").read_text()).items()
}
SPECIALISTS = {
    **dict.fromkeys(["junit", "ctrf", "tap", "playwright"], "integration-test-engineer"),
    **dict.fromkeys(["gotest", "jest", "nunit", "trx"], "integration-test-engineer"),
    **dict.fromkeys(["lcov", "cobertura", "jacoco"], "coverage-archaeologist"),
    **dict.fromkeys(["clover", "coveragepy", "gocover", "istanbul"], "coverage-archaeologist"),
    **dict.fromkeys(["mutation", "mutmut"], "mutation-test-engineer"),
    **dict.fromkeys(["k6", "locust"], "load-performance-engineer"),
    "dbt": "data-quality-tester",
    "sarif": "security-test-engineer",
    "axe": "a11y-test-engineer",
    "chaostoolkit": "chaos-test-engineer",
    "otlp": "observability-test-engineer",
}
VARIANTS = {
    "plain": lambda data: data,
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "crlf": lambda data: data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
}
# Facts in the corpus that are no measure of ours.
NOT_MEASURED = {"planned", "flaky_attempts"}


@pytest.fixture(scope="module")
def measured(module_project):
    """By variant and name. The copies have no suffix, since content alone must tell the format."""
    keys = [(variant, name) for variant in VARIANTS for name in CORPUS]
    paths = [
        module_project.write(f"{number}/report", VARIANTS[variant](CORPUS[name][0].read_bytes()))
        for number, (variant, name) in enumerate(keys)
    ]
    rows = module_project.json("measure", *map(str, paths))["reports"]
    return {key: {**row, "path": None} for key, row in zip(keys, rows, strict=True)}


def verdict(name, path, root):
    return api.assess(SPECIALISTS[CORPUS[name][1]["format"]], [path], root=root).verdict


@pytest.mark.parametrize("origin", ["own", "public"])
def test_every_file_has_its_expected_values(origin):
    if origin not in FOLDERS:
        pytest.skip("SHARED_CASES is not set")
    assert set(FOLDERS[origin].glob("*/*")) == {path for name, (path, _) in CORPUS.items() if name.startswith(origin)}


@pytest.mark.parametrize("name", CORPUS)
def test_format_and_measures(measured, name):
    row, expected = measured["plain", name], CORPUS[name][1]
    assert row["format"] == expected["format"], row["problems"]
    wanted = {**expected["measures"], **expected.get("extra", {})}
    wanted = {key: float(value) for key, value in wanted.items() if key not in NOT_MEASURED}
    found = dict(row["measures"])
    if "failed_plus_errors" in wanted:
        found["failed_plus_errors"] = found["failed"] + found["errors"]
    assert {key: found.get(key) for key in wanted} == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("name", [name for name, (_, expected) in CORPUS.items() if not expected.get("must_not_pass")])
def test_a_finished_run_is_usable(measured, name):
    row = measured["plain", name]
    assert row["usable"], row["problems"]


@pytest.mark.parametrize("name", CORPUS)
def test_a_bom_or_crlf_changes_nothing(measured, name):
    assert measured["bom", name] == measured["crlf", name] == measured["plain", name]


@pytest.mark.parametrize("name", [name for name, (_, expected) in CORPUS.items() if expected.get("must_not_pass")])
def test_a_bad_run_does_not_pass(name, tmp_path):
    assert verdict(name, CORPUS[name][0], tmp_path) in ("FAIL", "INCONCLUSIVE")


@pytest.mark.parametrize("name", ["junit/pytest-pass.xml", "k6/export-pass.json", "chaostoolkit/held.json"])
def test_a_good_run_passes(name, tmp_path):
    assert verdict(f"own/{name}", FOLDERS["own"] / name, tmp_path) == "PASS"


@pytest.mark.parametrize("name", CORPUS)
def test_a_truncated_file_does_not_pass(name, tmp_path):
    data = CORPUS[name][0].read_bytes().rstrip()
    for size in (0, len(data) - 1, *random.Random(name).sample(range(1, len(data)), 6)):
        (tmp_path / "cut").write_bytes(data[:size])
        assert verdict(name, "cut", tmp_path) in ("FAIL", "INCONCLUSIVE"), f"the first {size} bytes"
