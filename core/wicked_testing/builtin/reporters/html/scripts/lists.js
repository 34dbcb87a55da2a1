// Tables with search and filters, which are kept in the address. Only a page of rows is drawn at a time.

const PAGE_ROWS = 100;
const SHORTEST_ID = 4;
const MOST_OTHER_RUNS = 5;

/** `filters` maps a name to its test, and `columns` a class to its title. `elsewhere` gives links to matches in other lists. */
function filteredList({ noun, items, wordsOf, filters, columns, cellsOf, params, elsewhere }) {
  let matching = [];
  const body = h("tbody");
  const others = h("ul.elsewhere");
  const status = h("span.quiet", { role: "status" });
  const more = h("button", { type: "button", click: () => drawPage()?.querySelector("a").focus() }, "Show more");
  const label = `Search ${noun}s`;
  const search = h("input", { type: "search", placeholder: label, "aria-label": label, value: params.get("q") });
  search.addEventListener("input", () => choose("q", search.value));
  const chips = Object.entries({ all: () => true, ...filters }).flatMap(([name, test]) => {
    const count = items.filter(test).length;
    const click = () => choose("show", name === "all" ? "" : name);
    const chip = h("button.chip", { type: "button", value: name, click }, wordOf(name), " ", h("span", number(count)));
    return count || params.get("show") === name ? [chip] : [];
  });

  function choose(name, value) {
    if (value) params.set(name, value);
    else params.delete(name);
    history.replaceState(history.state, "", `${location.hash.split("?")[0] || "#/"}${params.size ? `?${params}` : ""}`);
    draw();
  }

  function draw() {
    const shown = Object.hasOwn(filters, params.get("show")) ? params.get("show") : "all";
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const chip of chips) chip.setAttribute("aria-pressed", chip.value === shown);
    const filtered = shown === "all" ? items : items.filter(filters[shown]);
    matching = filtered.filter((item) => words.every((word) => wordsOf(item).includes(word)));
    replace(others, words.length > 0 && elsewhere?.(words, matching).map((links) => h("li", links)));
    body.replaceChildren();
    drawPage();
  }

  function drawPage() {
    const classes = Object.keys(columns);
    const rows = matching
      .slice(body.rows.length, body.rows.length + PAGE_ROWS)
      .map((item) => h("tr", cellsOf(item).map((cell, place) => h(`td.${classes[place]}`, cell))));
    body.append(...rows);
    more.hidden = body.rows.length === matching.length;
    const total = plural(matching.length, noun);
    status.textContent = more.hidden ? total : `${number(body.rows.length)} of ${total}`;
    if (!matching.length) status.textContent = `No ${noun} matches.`;
    return rows[0];
  }

  draw();
  const head = h("thead", h("tr", Object.entries(columns).map(([name, title]) => h(`th.${name}`, title))));
  return h(
    "section.card.list",
    h("h2.unseen", `List of ${noun}s`),
    h("div.tools", search, h("div.chips", { role: "group", "aria-label": "Filter" }, chips)),
    others,
    h("table.rows", head, body),
    h("div.end", status, more),
  );
}

const reasonLine = (run) => run && run.verdict !== "PASS" && h("div.reason", run.reason);
const runTime = (run) => (run.ms ? duration(run.ms) : "");

const tagFilters = (runOf) => Object.fromEntries(TAGS.map((tag) => [tag, (item) => runOf(item)?.tags.includes(tag)]));

/** A run's id is found from any list, however old the run is, and so are tests. */
function otherMatches(words, listed) {
  const isId = words.length === 1 && words[0].length >= SHORTEST_ID;
  const runs = isId ? RUNS.filter((run) => run.id.startsWith(words[0]) && !listed.includes(run)) : [];
  const tests = currentTests().filter((result) => words.every((word) => testWords(result).includes(word)));
  const links = runs.slice(0, MOST_OTHER_RUNS).map((run) => [
    badge(run.verdict),
    h("a", { href: run.href }, `Run ${run.id.slice(0, 8)} of ${run.scenario.label}, ${when(run.time)}`),
    runTags(run),
  ]);
  const href = `#/tests?${new URLSearchParams({ q: words.join(" ") })}`;
  return tests.length ? [...links, h("a", { href }, `See ${plural(tests.length, "matching test")}`)] : links;
}

/** `ofOne`: they are all one scenario's, so a row is named by its reason. */
function runList(runs, params, ofOne = false) {
  const filters = Object.fromEntries(VERDICTS.map((verdict) => [verdict, (run) => run.verdict === verdict]));
  Object.assign(filters, { "seal-broken": (run) => run.seal === "broken" }, tagFilters((run) => run));
  return filteredList({
    noun: "run",
    items: runs,
    wordsOf: runWords,
    elsewhere: otherMatches,
    filters,
    params,
    columns: { state: "Verdict", name: ofOne ? "Reason" : "Scenario", id: "Run", time: "Duration", date: "Started" },
    cellsOf: (run) => [
      badge(run.verdict),
      ofOne
        ? [h("a.row.wordy", { href: run.href }, run.reason || "Open this run"), runTags(run)]
        : [h("a.row", { href: run.href }, run.scenario.label), runTags(run), reasonLine(run)],
      h("code", run.id.slice(0, 8)),
      runTime(run),
      when(run.time),
    ],
  });
}

function scenarioList(params) {
  const filters = Object.fromEntries(STATES.map((state) => [state, (scenario) => scenario.state === state]));
  Object.assign(filters, { regressed: (scenario) => scenario.regression, "has-flaked": (scenario) => scenario.flaky });
  Object.assign(filters, tagFilters((scenario) => scenario.shown));
  return filteredList({
    noun: "scenario",
    items: SCENARIOS,
    wordsOf: scenarioWords,
    elsewhere: otherMatches,
    filters,
    params,
    columns: { state: "State", name: "Scenario", past: "History", rate: "Passed", time: "Duration", date: "Started" },
    cellsOf: (scenario) => {
      const recent = scenario.runs.slice(0, STRIP_RUNS);
      const last = scenario.shown;
      return [
        badge(scenario.state),
        [h("a.row", { href: (last ?? scenario).href }, scenario.label), last && runTags(last), reasonLine(last)],
        strip(recent),
        last && h("a", { href: scenario.href, title: "Its history" }, `${tally(recent).PASS} of ${recent.length}`),
        last && runTime(last),
        last && when(last.time),
      ];
    },
  });
}
