// Verdicts, states and seals. Each has a shape and a word as well as a colour.

const SHAPES = {
  pass: "M4 8.4l2.7 2.7L12 5.3",
  fail: "M5 5l6 6M11 5l-6 6",
  doubt: "M5.8 6.2a2.2 2.2 0 1 1 3.3 1.9C8.4 8.5 8 8.8 8 9.5M8 12v.01",
  partial: "M8 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8v8M6.5 5v6",
  flaky: "M3.5 9.5l2.5-4 4 5 2.5-4",
  none: "M5 8h6",
};
const TONES = {
  pass: ["PASS", "passing", "passed"],
  fail: ["FAIL", "failing", "failed"],
  doubt: ["INCONCLUSIVE", "inconclusive", "errored", "unproven"],
  partial: ["PARTIAL", "partial"],
  flaky: ["flaky", "passed-on-retry"],
};
const SEALS = {
  holds: ["pass", "Seal holds"],
  broken: ["fail", "Seal broken"],
  unverifiable: ["none", "Seal not verifiable"],
};
const STRIP_RUNS = 20;

const toneOf = (status) => Object.keys(TONES).find((tone) => TONES[tone].includes(status)) ?? "none";
const wordOf = (status) => status.replaceAll("-", " ");

function icon(tone) {
  const attributes = { class: `icon ${tone}`, viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: SHAPES[tone] }));
}

function badge(status) {
  return h(`span.badge.${toneOf(status)}`, icon(toneOf(status)), wordOf(status));
}

function sealMark(seal) {
  const [tone, words] = SEALS[seal];
  return h(`span.seal.${tone}`, icon(tone), words);
}

const counted = (counts, order) => order.filter((key) => counts[key]);
const spoken = (counts) => counted(counts, VERDICTS).map((key) => `${number(counts[key])} ${key}`).join(", ");

/** What a verdict alone does not tell. */
function runTags(run) {
  return [
    run.seal === "broken" && h("span.tag.fail", "seal broken"),
    run.tags.map((tag) =>
      h(`span.tag.${tag === "rejected" ? "fail" : "doubt"}`, tag === "unreviewed" && `${number(run.unreviewed)} `, tag),
    ),
  ];
}

/** Oldest on the left. A shortcut for the mouse: the scenario's page lists the same runs as links. */
function strip(runs, current) {
  const cells = runs.toReversed().map((run) => {
    const attributes = { title: `${run.verdict}, ${when(run.time)}`, click: () => (location.hash = run.href) };
    return h(run === current ? "span.current" : "span", attributes, icon(toneOf(run.verdict)));
  });
  const label = `${plural(runs.length, "run")}: ${spoken(tally(runs))}`;
  return runs.length > 0 && h("span.strip", { role: "img", "aria-label": label }, cells);
}
