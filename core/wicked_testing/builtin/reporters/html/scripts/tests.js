// Single tests: their list, a run's own, and each one's history. test_tables.py wrote them.

// The worst first.
const TEST_OUTCOMES = { F: "failed", R: "passed-on-retry", S: "skipped", X: "expected-failure", P: "passed" };
const TEST_ORDER = Object.values(TEST_OUTCOMES);

/** A table's first run is the one that the report goes by. */
const testTables = once(() =>
  DATA.tests.map((table) => {
    const runs = table.runs.map((id) => RUNS_BY_ID.get(id));
    const { scenario } = runs[0];
    const tests = table.rows.map(([name, place, letters, ms, said]) => {
      const file = DATA.messages[place] ?? "";
      const href = `#/test/${encodeURIComponent(scenario.label)}?${new URLSearchParams({ name, file })}`;
      return { name, file, letters, ms, said, scenario, runs, href };
    });
    return { scenario, runs, tests };
  }),
);

const testsOf = (scenario) => testTables().find((table) => table.scenario === scenario)?.tests ?? [];
const findTest = (scenario, name) => scenario && testsOf(scenario).find((test) => test.name === name);

/** Null when that run did not name the test. */
function testResult(test, column) {
  const outcome = TEST_OUTCOMES[test.letters[column]];
  if (!outcome) return null;
  const message = column in test.said ? (DATA.messages[test.said[column]] ?? "Its message was left out.") : "";
  // Only the first result's time is kept.
  const ms = column === test.letters.search(/[^-]/) ? test.ms : null;
  return { test, run: test.runs[column], outcome, message, ms };
}

const testHistory = (test) =>
  test.runs.flatMap((_, column) => testResult(test, column) ?? []).sort((a, b) => b.run.time - a.run.time);
const failedFirst = (results) => results.sort((a, b) => TEST_ORDER.indexOf(a.outcome) - TEST_ORDER.indexOf(b.outcome));
const currentTests = once(() =>
  failedFirst(testTables().flatMap(({ tests }) => tests.flatMap((test) => testResult(test, 0) ?? []))),
);

function testWords(result) {
  const { test, run, outcome, message } = result;
  result.words ??= [test.name, test.file, test.scenario.label, outcome, message, ...run.tags].join("\n").toLowerCase();
  return result.words;
}

const testMessage = ({ message }) => message && h("pre.message", { tabindex: 0 }, message);
const outcomeFilters = () => Object.fromEntries(TEST_ORDER.map((name) => [name, (result) => result.outcome === name]));

function testStrip(test) {
  const results = testHistory(test).reverse();
  const passed = results.filter(({ outcome }) => outcome.startsWith("passed")).length;
  const cells = results.map(({ run, outcome }) =>
    h("span", { title: `${wordOf(outcome)}, ${when(run.time)}`, click: () => (location.hash = run.href) }, icon(toneOf(outcome))),
  );
  return h("span.strip", { role: "img", "aria-label": `Passed ${passed} of ${plural(results.length, "run")}` }, cells);
}

/** `ofOne`: they are all one run's. */
function testList(results, params, ofOne = false) {
  return filteredList({
    noun: "test",
    items: results,
    wordsOf: testWords,
    filters: { ...outcomeFilters(), ...(ofOne ? {} : tagFilters((result) => result.run)) },
    params,
    columns: { "state.wide": "Outcome", name: "Test", past: "History", time: "Duration" },
    cellsOf: (result) => {
      const { test, run, ms } = result;
      const place = [!ofOne && test.scenario.label, !test.name.includes(test.file) && test.file].filter(Boolean);
      return [
        badge(result.outcome),
        [
          h("a.row", { href: test.href }, test.name),
          !ofOne && runTags(run),
          place.length > 0 && h("div.reason", place.join(" · ")),
          testMessage(result),
        ],
        testStrip(test),
        ms !== null && duration(Math.round(ms)),
      ];
    },
  });
}

const spokenTests = (counts) =>
  counted(counts, ["failed", "skipped", "passed"]).map((key) => `${number(counts[key])} ${key}`).join(", ");

function runTests(run, params) {
  const { tests: counts, failed_tests: failed = [] } = detailOf(run) ?? {};
  if (run.seal === "broken") return null;
  const tests = testsOf(run.scenario);
  const column = tests[0]?.runs.indexOf(run) ?? -1;
  const results = failedFirst(tests.flatMap((test) => testResult(test, column) ?? []));
  const missing = sum(Object.values(counts ?? {})) > results.length;
  if (results.length) {
    const notice = missing && h("p.notice.none", `Not all of its tests are named here. It counted ${spokenTests(counts)}.`);
    return [notice, testList(results, params, true)];
  }
  if (!counts && !failed.length) return null;
  const rows = failed.map((test) => item("failed", h("code", test.name), testMessage(test)));
  const why = h("p.absent", "This report has no list of this run's tests.");
  return card("Tests", counts && spokenTests(counts), rows.length > 0 && h("ul.items", rows), why);
}

function testsView(params) {
  const none = h("p.notice.none", "No run in this report named its tests.");
  return [h("div.hero", h("h1", "Tests")), currentTests().length ? testList(currentTests(), params) : none, leftOut()];
}

function testView(scenario, params) {
  const test = testsOf(scenario).find(({ name, file }) => name === params.get("name") && file === params.get("file"));
  if (!test) return null;
  const now = testResult(test, 0);
  const owner = h("a", { href: scenario.href }, scenario.label);
  return [
    hero(now?.outcome ?? "not-run", test.name, now && runTags(now.run), owner, test.file && h("code", test.file)),
    filteredList({
      noun: "run",
      items: testHistory(test),
      wordsOf: (result) => `${result.run.id}\n${testWords(result)}`,
      filters: { ...outcomeFilters(), ...tagFilters((result) => result.run) },
      params,
      columns: { "state.wide": "Outcome", name: "Run", date: "Started" },
      cellsOf: (result) => [
        badge(result.outcome),
        [h("a.row", { href: result.run.href }, result.run.id.slice(0, 8)), runTags(result.run), testMessage(result)],
        when(result.run.time),
      ],
    }),
  ];
}
