"""Scenarios that run the real tools and gate on their fresh reports."""

import pytest

from support import steps

CODE = "def sign(n):\n    if n < 0:\n        return -1\n    if n == 0:\n        return 0\n    return 1\n"
SERVER = """
import http.server, pathlib

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/up" else 500)
        self.end_headers()

server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
pathlib.Path("port").write_text(str(server.server_port))
server.serve_forever()
"""
USERS = """
from locust import HttpUser, task

class Visitor(HttpUser):
    @task
    def visit(self):
        for _ in range(30):
            self.client.get({path!r})
        self.environment.runner.quit()
"""


def satisfied(project, code, assertion, **more):
    """The SATISFIES check alone decides: the tool's own exit code is 0 either way."""
    run = project.run(steps((code, f"**Assert**: {assertion}"), **more))
    return run["verdict"], "".join(check["found"] for check in run["steps"][0]["checks"])


@pytest.mark.parametrize("wanted, verdict", [(1, "PASS"), (2, "FAIL")])
def test_pytest(project, wanted, verdict):
    project.write("test_it.py", f"def test_one():\n    assert 1 == {wanted}\n")
    below = "**Assert**: exit_code MATCHES `^[01]$`\n\n**Assert**: file:r.xml SATISFIES integration-test-engineer"
    run = project.run(steps(("pytest -q -p no:locust --junitxml=r.xml", below)))
    assert run["verdict"] == verdict
    assert verdict == "PASS" or "failed = 1" in run["reason"]


@pytest.mark.parametrize("report", ["lcov -o report", "xml -o report"])
@pytest.mark.parametrize("numbers, verdict", [("-1, 0, 1", "PASS"), ("-1,", "FAIL")])
def test_coverage(project, report, numbers, verdict):
    project.write("lib/sign.py", CODE)
    project.write("use.py", f"from lib.sign import sign\nlist(map(sign, ({numbers})))\n")
    code = f"coverage run --branch --source=lib use.py && coverage {report}"
    found = satisfied(project, code, "file:report SATISFIES coverage-archaeologist")
    assert (found[0], "sign.py:4" in found[1]) == (verdict, verdict == "FAIL")


@pytest.mark.parametrize("source, verdict", [(CODE, "PASS"), ("import os\n", "FAIL")])
def test_ruff(project, source, verdict):
    project.write("app.py", source)
    code = "ruff check --isolated --select F --exit-zero --output-format sarif -o r.sarif app.py"
    found = satisfied(project, code, "file:r.sarif SATISFIES code-analyzer")
    assert (found[0], "app.py:1" in found[1]) == (verdict, verdict == "FAIL")


@pytest.mark.parametrize("path, verdict", [("/up", "PASS"), ("/down", "FAIL")])
def test_locust(project, path, verdict):
    project.write("server.py", SERVER)
    project.write("locustfile.py", USERS.format(path=path))
    setup = "python server.py 2>/dev/null &\nuntil [ -s port ]; do sleep 0.1; done"
    code = 'locust --headless -u 1 -t 20s --exit-code-on-error 0 --csv r -H "http://127.0.0.1:$(cat port)"'
    found = satisfied(project, code, "file:r_stats.csv SATISFIES load p95_ms<=60000 requests>=30", setup=setup)
    assert (found[0], "error_rate = 100" in found[1]) == (verdict, verdict == "FAIL"), found
