// The data that contents.py wrote, as scenarios and runs that know each other. Runs are newest first.

// Each part is parsed at its first use: the overview needs neither the steps nor the files, which are most of the page.
const DATA = new Proxy({}, {
  get: (parsed, name) => (parsed[name] ??= JSON.parse(document.getElementById(`data-${name}`).textContent)),
});
const VERDICTS = ["FAIL", "INCONCLUSIVE", "PARTIAL", "PASS"];
const TAGS = ["stale", "unreviewed", "rejected", "pruned", "removed"];
const STATES = ["failing", "errored", "inconclusive", "unproven", "flaky", "partial", "skipped", "no-result", "never-run", "passing"];

const severalProjects = new Set(DATA.scenarios.map((scenario) => scenario.project)).size > 1;
const SCENARIOS = DATA.scenarios.map((scenario) => {
  const label = severalProjects ? `${scenario.project}/${scenario.name}` : scenario.name;
  return { ...scenario, label, href: `#/scenario/${encodeURIComponent(label)}`, runs: [] };
});

const RUNS = DATA.runs.map(([id, place, verdict, seal, started, ms, unreviewed, chosen, tags, reason]) => {
  const scenario = SCENARIOS[place];
  const run = { id, scenario, verdict, seal, ms, unreviewed, chosen, time: Date.parse(started) };
  run.tags = tags.split(" ").filter(Boolean);
  run.reason = DATA.reasons[reason] ?? "";
  run.href = `#/run/${encodeURIComponent(id)}`;
  scenario.runs.push(run);
  return run;
});

const RUNS_BY_ID = new Map(RUNS.map((run) => [run.id, run]));

// The gate may go by an earlier run than the last.
for (const scenario of SCENARIOS) scenario.shown = scenario.runs.find((run) => run.chosen) ?? scenario.runs[0];
SCENARIOS.sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || (a.label < b.label ? -1 : 1));

const detailOf = (run) => (Object.hasOwn(DATA.details, run.id) ? DATA.details[run.id] : null);

/** By its id, or by a start that only one id has. */
function findRun(id) {
  const found = RUNS.filter((run) => run.id.startsWith(id));
  return found.length === 1 ? found[0] : found.find((run) => run.id === id);
}

function tally(runs) {
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0]));
  for (const run of runs) counts[run.verdict] += 1;
  return counts;
}

function runWords(run) {
  if (run.words) return run.words;
  const steps = (detailOf(run)?.sections ?? []).flatMap((step) => [
    step.name,
    ...(step.checks ?? []).map((check) => check.text),
  ]);
  run.words = [run.id, run.scenario.label, run.scenario.path, run.reason, ...run.tags, ...steps].join("\n").toLowerCase();
  return run.words;
}

const scenarioWords = (scenario) => (scenario.shown ? runWords(scenario.shown) : scenario.label.toLowerCase());

function once(make) {
  let made;
  return () => (made ??= make());
}
