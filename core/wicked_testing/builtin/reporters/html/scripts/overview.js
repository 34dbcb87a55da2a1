// The first view, and the list of runs.

const MOST_FINDINGS = 4;
const OUTCOMES = { FAIL: "failed", INCONCLUSIVE: "inconclusive", PARTIAL: "partial" };

/** When the user chose the runs, and the gate was not asked. */
function runsHeadline() {
  const { verdict, counts, seals, unreviewed, stale, duration_ms: ms, from, to } = DATA.summary;
  const total = sum(Object.values(counts));
  const [worst, ...others] = counted(counts, Object.keys(OUTCOMES));
  const words = worst
    ? [`${number(counts[worst])} of ${plural(total, "run")} ${OUTCOMES[worst]}`]
    : [`${plural(total, "run")} passed`];
  words.push(...others.map((other) => `${number(counts[other])} ${OUTCOMES[other]}`));
  if (stale) words.push(`${stale === total ? "all" : number(stale)} on source that has changed since`);
  const times = [...new Set([when(from), when(to)])].join(" to ");
  const sealFacts = counted(seals, ["broken", "unverifiable", "holds"]).map((seal) =>
    h("span", sealMark(seal), `: ${number(seals[seal])}`),
  );
  const rest = [ms && h("span", duration(ms)), unreviewed && h("span", `${plural(unreviewed, "question")} unreviewed`)];
  return [hero(verdict, words.join(", "), h("span", times), rest, sealFacts), h("p.notice.none", DATA.summary.scope)];
}

function hero(status, title, ...facts) {
  return h("div.hero", h("h1", badge(status), " ", h("span", title)), h("p.facts", facts));
}

function healthCard() {
  const total = sum(Object.values(DATA.health));
  const passing = DATA.health.passing ?? 0;
  return card(
    "Health",
    // Without the history, other scenarios and flakes are not known.
    passing < total ? "Not healthy" : DATA.problem || !GATE.passed ? "" : "Healthy",
    h("p.figure", h("strong", number(passing)), ` of ${plural(total, "scenario")} passing`),
    shareBar(DATA.health, STATES, (state) => `#/?show=${state}`),
  );
}

function regressionWords({ regression }) {
  const { files, file_count: count, scenario_changed: edited } = regression;
  const changes = (files ?? []).flatMap((file, place) => [place > 0 && ", ", h("code", file)]);
  if (count > (files?.length ?? 0)) changes.push(` and ${number(count - files.length)} more`);
  const all = DATA.reasons[regression.all_files]?.split("\n");
  const first = findRun(regression.run_id);
  const since = when(regression.failing_since);
  return [
    ["Failing since ", first ? h("a", { href: first.href }, since) : since, ". "],
    count ? ["Changed: ", changes, ". "] : files ? "No source file changed. " : "What changed is not known. ",
    edited && "The scenario was edited. ",
    first?.tags.includes("rejected") && "A reviewer rejected it.",
    all && folded(`All ${plural(count, "changed file")}`, () => h("ul.names", all.map((file) => h("li", h("code", file))))),
  ];
}

function flakeWords({ flaky }) {
  const basis = flaky.basis === "same-source" ? "on unchanged code" : "flipping back and forth";
  const runs = plural(flaky.failed + flaky.passed, "run");
  return `Failed ${number(flaky.failed)} of ${runs} ${basis}, last on ${when(flaky.last_failed_at)}.`;
}

function findingsCard(title, scenarios, wordsOf, filter, otherwise) {
  const item = (scenario) =>
    h("li", h("a", { href: scenario.href }, scenario.label), scenario.shown && runTags(scenario.shown), h("div.quiet", wordsOf(scenario)));
  if (!scenarios.length && !otherwise) return null;
  const all = h("a", { href: `#/?show=${filter}` }, `See all ${number(scenarios.length)}`);
  return card(
    title,
    scenarios.length > MOST_FINDINGS ? all : scenarios.length && plural(scenarios.length, "scenario"),
    scenarios.length ? h("ul.findings", scenarios.slice(0, MOST_FINDINGS).map(item)) : h("p.quiet", otherwise),
  );
}

function findings() {
  if (DATA.problem) return h("p.notice.doubt", `The history could not be read. ${DATA.problem}`);
  const regressed = SCENARIOS.filter((scenario) => scenario.regression);
  regressed.sort((a, b) => Date.parse(b.regression.failing_since) - Date.parse(a.regression.failing_since));
  const flaky = SCENARIOS.filter((scenario) => scenario.flaky);
  flaky.sort((a, b) => b.flaky.failure_rate - a.flaky.failure_rate);
  return h(
    "div.pair",
    findingsCard("Regressed", regressed, regressionWords, "regressed", GATE && "No scenario has failed since its last pass."),
    findingsCard("Flaky", flaky, flakeWords, "has-flaked", GATE && "No scenario both passed and failed with no known change."),
  );
}

function leftOut() {
  const items = Object.entries(DATA.left_out).map(([label, count]) => h("li", `${label}: ${number(count)}`));
  const advice = h(
    "p.quiet",
    "The latest runs, and those that did not pass, were kept first. For any other, use ",
    h("code", "wicked-testing report --run ID -o run.html"),
    ".",
  );
  return items.length > 0 && card("Left out to keep this file small", "", h("ul.plain", items), advice);
}

function overviewView(params) {
  if (!GATE) return [runsHeadline(), RUNS.length > 1 && trendCard(RUNS), findings(), scenarioList(params), leftOut()];
  const charts = RUNS.length > 0 && [h("div.pair.uneven", healthCard(), trendCard(RUNS)), findings()];
  return [gateSections(), charts, scenarioList(params), leftOut()];
}

function runsView(params) {
  const chosen = RUNS.filter((run) => run.chosen);
  const all = params.has("history");
  const other = h("a", { href: all ? "#/runs" : "#/runs?history=1" });
  other.append(all ? `Only this report's ${plural(chosen.length, "run")}` : `All ${number(RUNS.length)} in the history`);
  const title = h("h1", all ? "Runs in the history" : "Runs in this report");
  return [
    h("div.hero", title, chosen.length < RUNS.length && h("p.facts", other)),
    runList(all ? RUNS : chosen, params),
    leftOut(),
  ];
}
