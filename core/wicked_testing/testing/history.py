"""The small history that the store contract puts into a backend."""

from wicked_testing.api import Record


def at(minute: int) -> str:
    return f"2020-01-01T00:{minute:02}:00.000Z"


def _record(record_id: str, minute: int, **fields: object) -> Record:
    return {"id": record_id, "created_at": at(minute), "updated_at": at(minute), "deleted": 0, **fields}


def _scenario(record_id: str, minute: int, project: str, name: str, **fields: object) -> Record:
    path = f"scenarios/{name}.md"
    return _record(record_id, minute, project_id=project, name=name, format_version="1.0", source_path=path, **fields)


# The shop and its login have two records each, as after a merge. The blog has another scenario of that name.
_PROJECTS = [
    _record("shop", 1, name="shop"),
    _record("shop-twin", 2, name="shop"),
    _record("blog", 3, name="blog", description="Posts"),
    _record("closed", 4, name="closed", deleted=1),
]
_SCENARIOS = [
    _scenario("login", 1, "shop", "login"),
    _scenario("login-twin", 2, "shop-twin", "login"),
    _scenario("pay", 3, "shop", "pay"),
    _scenario("idle", 4, "shop", "idle"),
    _scenario("blog-login", 5, "blog", "login"),
    _scenario("dropped", 6, "shop", "dropped", deleted=1),
]


def _run(minute: int, scenario: str, status: str, source: str | None, **fields: object) -> Record:
    project = next(record["project_id"] for record in _SCENARIOS if record["id"] == scenario)
    if source:
        fields |= {"source_fingerprint": source, "scenario_sha256": "text"}
    if status != "running":
        fields["finished_at"] = at(minute + 1)
    owners = {"project_id": project, "scenario_id": scenario}
    return _record(f"r{minute}", minute, **owners, started_at=at(minute), status=status, **fields)


def _verdict(run: int, verdict: str, minute: int, **fields: object) -> Record:
    return _record(f"v{run}", minute, run_id=f"r{run}", verdict=verdict, reviewer="code", reason="Because.", **fields)


HISTORY = {
    "projects": _PROJECTS,
    "strategies": [
        _record("first", 1, project_id="shop", name="first", body="Login first."),
        _record("second", 2, project_id="shop-twin", name="second", body="Money first."),
        _record("withdrawn", 3, project_id="shop", name="withdrawn", deleted=1),
    ],
    "scenarios": _SCENARIOS,
    "runs": [
        _run(0, "dropped", "failed", "old"),
        _run(1, "login", "passed", "old"),
        _run(2, "login", "failed", "old"),
        _run(3, "login-twin", "passed", "old"),
        _run(4, "pay", "passed", "old"),
        _run(5, "pay", "failed", "new"),
        _run(6, "pay", "failed", "new", duration_ms=250),
        _run(7, "blog-login", "passed", None),
        _run(8, "blog-login", "inconclusive", None),
        _run(9, "pay", "running", "new"),
        _run(10, "pay", "passed", "new", deleted=1),
    ],
    "verdicts": [
        _verdict(2, "FAIL", 3),
        _verdict(3, "PASS", 4),
        _verdict(4, "PASS", 20),  # Reviewed late, after the runs that failed.
        _verdict(6, "FAIL", 7),
        _verdict(8, "INCONCLUSIVE", 9),
        _verdict(9, "PASS", 21, deleted=1),
    ],
    "tasks": [
        _record("refunds", 1, project_id="shop", title="Cover refunds", status="open", assignee_skill="authoring"),
        _record("till", 2, project_id="shop-twin", title="Cover the till", status="done"),
        _record("posts", 3, project_id="blog", title="Cover posts", status="open"),
        _record("mistake", 4, project_id="shop", title="Filed twice", status="open", deleted=1),
    ],
}
