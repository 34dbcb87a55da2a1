-- Every TEXT column is created with COLLATE "C", so that text sorts by its bytes as in SQLite.

-- What each machine has sent. This is only its bookmark: without it, the machine sends everything again.
CREATE TABLE stamps (
    machine TEXT, tbl TEXT, stamp TEXT NOT NULL, sent_at TIMESTAMPTZ NOT NULL, PRIMARY KEY (machine, tbl)
);
CREATE TABLE files (
    machine TEXT, tbl TEXT, id TEXT, signature TEXT NOT NULL, problem TEXT, PRIMARY KEY (machine, tbl, id)
);
CREATE INDEX files_unreadable ON files (machine, tbl) WHERE problem IS NOT NULL;

-- The winning version of each record, deleted ones too, so that an old clone cannot bring them back.
-- The owner is the one machine that has sent it, and NULL once a second has.
CREATE TABLE records (tbl TEXT, id TEXT, version TEXT NOT NULL, owner TEXT, json TEXT NOT NULL, PRIMARY KEY (tbl, id));
CREATE INDEX records_by_owner ON records (owner, tbl) WHERE owner IS NOT NULL;

-- The team's rows: one for each winning version that is not deleted.
CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT, description TEXT, created_at TEXT, updated_at TEXT);
CREATE TABLE strategies (id TEXT PRIMARY KEY, project_id TEXT, name TEXT, body TEXT, created_at TEXT, updated_at TEXT);
CREATE TABLE scenarios (
    id TEXT PRIMARY KEY, project_id TEXT, name TEXT, format_version TEXT, source_path TEXT, created_at TEXT
);
-- A hash index takes a name of any length.
CREATE INDEX scenarios_by_name ON scenarios USING hash (name);
CREATE TABLE runs (
    id TEXT PRIMARY KEY, project_id TEXT, scenario_id TEXT, started_at TEXT, finished_at TEXT, status TEXT,
    duration_ms BIGINT, source_fingerprint TEXT, scenario_sha256 TEXT
);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_scenario ON runs (scenario_id, started_at);
CREATE INDEX runs_by_source ON runs (source_fingerprint, scenario_sha256, status);
CREATE TABLE verdicts (id TEXT PRIMARY KEY, run_id TEXT, verdict TEXT, reviewer TEXT, reason TEXT, created_at TEXT);
CREATE INDEX verdicts_by_run ON verdicts (run_id);
CREATE INDEX verdicts_by_time ON verdicts (created_at NULLS FIRST);
CREATE TABLE tasks (id TEXT PRIMARY KEY, project_id TEXT, title TEXT, status TEXT, assignee_skill TEXT, updated_at TEXT);
