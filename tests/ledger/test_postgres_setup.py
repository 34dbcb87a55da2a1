"""Choosing the PostgreSQL store wrongly. None of this reaches a server."""

import pytest

from support import steps

URL = "WICKED_TESTING_POSTGRES_URL"


@pytest.fixture
def shop(project):
    project.write(".wicked-testing/config.json", '{"project": "shop", "store": "postgres"}')
    # As without the extra, whether or not it is installed.
    project.write("../site/psycopg.py", "raise ModuleNotFoundError(\"No module named 'psycopg'\")")
    project.env["PYTHONPATH"] = str(project.root.parent / "site")
    return project


@pytest.mark.parametrize(
    ("env", "remedy"),
    [
        ({}, "Set it to postgresql://"),
        ({URL: "postgresql://ci:long-s3cret@127.0.0.1/qe"}, "pip install 'psycopg[binary]'"),
        ({URL: "host=127.0.0.1 password=long-s3cret"}, "Write it as postgresql://"),
        ({URL: "postgresql://ci:long@s3cret@127.0.0.1/qe"}, "percent-encoded"),
        ({URL: "postgresql://ci:s3cret/long@127.0.0.1/qe"}, "percent-encoded"),
        ({URL: "postgresql://ci:s3cret@127.0.0.1/qe"}, "psycopg[binary]"),
        ({URL: "postgresql://ci@127.0.0.1/qe?password=long-s3cret"}, "~/.pgpass"),
        ({URL: "postgresql://127.0.0.1/qe", "WICKED_TESTING_POSTGRES_TIMEOUT": "soon"}, "whole seconds"),
        ({"WICKED_TESTING_STORE": "postgress"}, "Use one of: postgres, sqlite"),
    ],
)
def test_a_question_gets_an_error_with_its_remedy(shop, env, remedy):
    shop.env |= env
    done = shop.cli("insight", "is my suite healthy?")
    assert done.returncode and "ERR_STORE_UNAVAILABLE" in done.stderr and remedy in done.stderr
    assert "s3cret" not in done.stdout + done.stderr and "warning" not in done.stderr


def test_runs_and_the_gate_go_on_with_a_warning_and_doctor_fails(shop):
    shop.write("scenarios/login.md", steps(("echo good", "**Assert**: stdout CONTAINS `good`")))
    for command in ("run", "gate"):
        done = shop.cli(command)
        assert (done.returncode, done.stderr.count(f"{URL} is not set")) == (0, 1)
    (check,) = [check for check in shop.json("doctor", exit_code=1)["checks"] if check["name"] == "postgres"]
    assert check["status"] == "fail" and "postgresql://" in check["fix"]


def test_the_environment_overrules_the_config_and_sqlite_needs_no_extra(shop):
    shop.env["WICKED_TESTING_STORE"] = "sqlite"
    done = shop.cli("insight", "recent runs")
    assert (done.returncode, done.stderr) == (0, "")
    checks = shop.json("doctor")["checks"]
    assert not [check for check in checks if "postgres" in check["name"] or "postgres" in check["message"][:9]]
    assert [check["status"] for check in checks if check["name"] == "store"] == ["ok"]


def test_a_step_does_not_inherit_the_address(shop):
    shop.env[URL] = "postgresql://ci:short@127.0.0.1/qe"
    assert shop.run(steps(("env", "**Assert**: stdout NOT_CONTAINS `short@`")))["verdict"] == "PASS"
