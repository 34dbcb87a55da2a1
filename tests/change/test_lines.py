"""Which changed lines ran, with Python's runners."""

import json

import pytest

from shop import CODE, append, blockers, missed

REFUND = "\n\ndef refund(price):\n    return -totl(price)\n"
MANY_FORMS = '''"""A docstring."""
from __future__ import annotations

import enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import nothing


class Size(enum.Enum):
    SMALL = 1


def keep(function):
    return function


@keep
def grade(score):
    """Another."""
    global unused
    try:
        if score > 90:
            return "A"  # missed
        elif score > 50:
            return max(
                "B",
                "A",
            )
        else:
            # a comment
            return min(  # missed
                "C",  # missed
            )
    except TypeError:  # missed
        return None  # missed
    except ValueError:  # pragma: no cover
        raise
    finally:
        pass


def later():
    raise NotImplementedError


if __name__ == "__main__":
    grade(1)
'''


def marked(path, text):
    return [f"{path}:{number}" for number, line in enumerate(text.splitlines(), 1) if line.endswith("# missed")]


def test_a_function_that_no_test_calls_is_a_warning_everywhere(shop):
    append(shop, "src/shop.py", REFUND)
    done = shop.cli("prove")
    assert done.returncode == 0
    assert "Changed lines: 1 of 2 ran." in done.stdout
    assert "WARNING untested: no test runs 1 changed line\n    src/shop.py:6" in done.stdout
    lines = {"changed": 2, "ran": 1, "missed": [{"file": "src/shop.py", "line": 6}], "unknown": []}
    assert shop.json("gate", "--strict", exit_code=1)["change"]["lines"] == lines
    for form in ("markdown", "html"):
        report = shop.cli("report", "--format", form).stdout
        assert "1 of 2 ran" in report and "src/shop.py:6" in report
    assert shop.cli("verify", "--all").returncode == 0


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_lines_that_can_run_are_counted(shop, ending):
    shop.write("src/grades.py", MANY_FORMS.replace("\n", ending))
    shop.write("tests/test_grades.py", "from grades import grade\n\ndef test_b():\n    assert grade(60) == 'B'\n")
    change = shop.json("prove", exit_code=0)["change"]
    assert missed(change) == marked("src/grades.py", MANY_FORMS)
    assert change["exempt"] == [{"file": "src/grades.py", "line": 38}]


def test_a_file_that_is_never_imported_is_missed_and_a_moved_one_is_not_changed(shop):
    shop.write("src/extra.py", "def one():\n    return 1\n")
    (shop.root / "src/shop.py").unlink()
    shop.write("src/shop/__init__.py", CODE.replace("\n", "\r\n"))
    lines = shop.json("prove", exit_code=0)["change"]["lines"]
    assert (lines["changed"], lines["ran"], lines["unknown"]) == (2, 0, [])


def test_nothing_is_measured_when_no_code_changed(shop):
    append(
        shop,
        "tests/test_shop.py",
        "\n\ndef test_clean():\n    assert 'probes' not in str(list(__import__('sys').modules))\n",
    )
    proof = shop.json("prove", exit_code=0)
    assert proof["change"]["lines"] == {"changed": 0, "ran": 0, "missed": [], "unknown": []}
    assert not (shop.root / proof["runs"][0]["evidence_path"] / "lines.json").exists()


@pytest.mark.parametrize(
    "start",
    [
        "subprocess.run([sys.executable, 'src/tool.py'])",
        "subprocess.run([sys.executable, '-m', 'tool'], cwd='src')",
        "runpy.run_path('src/tool.py')",
        "os.fork() or (__import__('tool'), os._exit(0)); os.wait()",
    ],
)
def test_code_that_a_test_starts_is_seen(shop, start):
    shop.write("src/tool.py", "def main():\n    print('hello')\n\ndef other():\n    print('bye')\n\nmain()\n")
    shop.write("tests/test_tool.py", f"import os, runpy, subprocess, sys\n\ndef test_tool():\n    {start}\n")
    assert missed(shop.json("prove", exit_code=0)["change"]) == ["src/tool.py:5"]


def test_what_runs_out_of_sight_is_unknown_and_not_missed(shop):
    shop.write("src/tool.py", "print('hello')\n")
    start = "subprocess.run([sys.executable, 'src/tool.py'], env={})"
    shop.write("tests/test_tool.py", f"import subprocess, sys\n\ndef test_tool():\n    {start}\n")
    shop.write("src/cart.rb", "puts 1\n")
    shop.write("src/shop.py", CODE.replace("price + price", "0 + price + price"))
    proof = shop.json("prove", "--strict", exit_code=0)
    assert proof["change"]["lines"] == {"changed": 1, "ran": 1, "missed": [], "unknown": ["src/cart.rb", "src/tool.py"]}
    assert "1 of 1 ran; not measured in src/cart.rb, src/tool.py" in shop.cli("gate").stdout


def test_the_users_own_coverage_is_not_disturbed(shop):
    run = "coverage run --branch -m pytest -q && coverage json -q -o $HOME/coverage.json && rm .coverage"
    shop.configure(suites={"unit": {"run": run}})
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.write("src/grades.py", MANY_FORMS)
    shop.write("tests/test_grades.py", "from grades import grade\n\ndef test_b():\n    assert grade(60) == 'B'\n")
    assert shop.call("bash", "-c", run).returncode == 0
    alone = json.loads(shop.read("../home/coverage.json"))["files"]
    shop.cli("capture", "--name", "unit", "--", run)
    assert json.loads(shop.read("../home/coverage.json"))["files"] == alone
    assert missed(shop.json("gate")["change"]) == marked("src/grades.py", MANY_FORMS)


def test_a_suites_coverage_report_counts_only_when_the_run_wrote_it(shop):
    shop.write("cart.rb", "def total\n  1\nend\ndef refund\n  2\nend\n")
    shop.write("../home/made.info", "SF:cart.rb\nDA:1,1\nDA:2,1\nDA:4,1\nDA:5,0\nend_of_record\n")
    shop.write(".gitignore", shop.read(".gitignore") + "lcov.info\n")
    suite = {"run": "env cp ~/made.info lcov.info", "coverage": "lcov.info"}
    shop.configure(suites={**shop.config["suites"], "ruby": suite})
    assert missed(shop.json("prove", exit_code=0)["change"]) == ["cart.rb:5"]
    shop.configure(suites={**shop.config["suites"], "ruby": suite | {"run": "env true"}})
    assert shop.json("prove", exit_code=0)["change"]["lines"] is None


def test_another_base_is_measured_afresh(shop):
    append(shop, "src/shop.py", REFUND)
    shop.commit()
    assert shop.json("prove", "--base", "HEAD")["change"]["lines"]["changed"] == 0
    assert shop.json("gate")["change"]["lines"] is None
    proof = shop.json("prove")
    assert (proof["ran"], missed(proof["change"])) == ([], ["src/shop.py:6"])


def test_a_scenario_counts_as_a_test(shop):
    append(shop, "src/shop.py", REFUND.replace("totl", "total"))
    shop.write(
        "scenarios/refund.md",
        "# Refund\n\n```console\n$ cd src && python3 -Bc 'import shop; print(shop.refund(1))'\n-1\n```\n",
    )
    assert shop.json("prove", "--strict", exit_code=0)["change"]["lines"]["ran"] == 2


def test_as_a_blocker_it_cannot_be_switched_off_by_the_change_or_by_not_knowing(shop):
    shop.configure(blockers=[" Untested"])
    shop.commit()
    shop.git("branch", "-f", "main")
    append(shop, "src/shop.py", REFUND)
    shop.configure(blockers=[])
    assert blockers(shop) == [("untested", ["src/shop.py:6"])]
    assert "write the missing tests, then run:\nwicked-testing prove" in shop.cli("gate").stdout
    shop.write("src/shop.py", CODE)
    shop.write("src/cart.rb", "puts 1\n")
    assert blockers(shop) == [("untested", [])]
    shop.configure(blockers=["flaky"])
    assert shop.json("gate")["code"] == "ERR_CONFIG_INVALID"
