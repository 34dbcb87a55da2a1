-- Schemas 1 to 3 are those of the Node.js package. Their tables refuse two records with one name, which a merge
-- of two branches makes, so they give way to these, and the rows come back from the JSON records.
DROP TABLE IF EXISTS verdicts;
DROP TABLE IF EXISTS runs;
DROP TABLE IF EXISTS tasks;
DROP TABLE IF EXISTS scenarios;
DROP TABLE IF EXISTS strategies;
DROP TABLE IF EXISTS projects;

CREATE TABLE stamps (tbl TEXT PRIMARY KEY, stamp TEXT NOT NULL);
CREATE TABLE files (tbl TEXT, id TEXT, signature TEXT NOT NULL, problem TEXT, PRIMARY KEY (tbl, id)) WITHOUT ROWID;
CREATE INDEX files_unreadable ON files (tbl, problem) WHERE problem IS NOT NULL;

-- Only records that are readable and not deleted have a row.
CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT, description TEXT, created_at TEXT, updated_at TEXT);
CREATE TABLE strategies (id TEXT PRIMARY KEY, project_id TEXT, name TEXT, body TEXT, created_at TEXT, updated_at TEXT);
CREATE TABLE scenarios (
    id TEXT PRIMARY KEY, project_id TEXT, name TEXT, format_version TEXT, source_path TEXT, created_at TEXT
);
CREATE INDEX scenarios_by_name ON scenarios (name);
CREATE TABLE runs (
    id TEXT PRIMARY KEY, project_id TEXT, scenario_id TEXT, started_at TEXT, finished_at TEXT, status TEXT,
    duration_ms INTEGER, source_fingerprint TEXT, scenario_sha256 TEXT
);
CREATE INDEX runs_by_time ON runs (started_at, scenario_id, status);
CREATE INDEX runs_by_scenario ON runs (scenario_id, started_at, status, duration_ms);
CREATE INDEX runs_by_outcome ON runs (scenario_id, status, started_at);
CREATE INDEX runs_by_status ON runs (status, started_at);
CREATE INDEX runs_by_source ON runs (status, source_fingerprint, scenario_sha256, scenario_id, started_at);
CREATE INDEX runs_without_source ON runs (scenario_id, started_at) WHERE source_fingerprint IS NULL;
CREATE TABLE verdicts (id TEXT PRIMARY KEY, run_id TEXT, verdict TEXT, reviewer TEXT, reason TEXT, created_at TEXT);
CREATE INDEX verdicts_by_run ON verdicts (run_id, created_at);
CREATE INDEX verdicts_by_time ON verdicts (created_at);
CREATE TABLE tasks (id TEXT PRIMARY KEY, project_id TEXT, title TEXT, status TEXT, assignee_skill TEXT, updated_at TEXT);
