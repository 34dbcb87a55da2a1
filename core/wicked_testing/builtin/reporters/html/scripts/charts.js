// The share bar, the trend and the durations. They are boxes, so they fit any width.

const MOST_COLUMNS = 45;
const MINUTE = 60_000;
const PERIODS = [
  [MINUTE / 6, "10 seconds", "second"],
  [MINUTE, "minute", "minute"],
  [10 * MINUTE, "10 minutes", "minute"],
  [60 * MINUTE, "hour", "minute"],
  [1440 * MINUTE, "day", "day"],
  [7 * 1440 * MINUTE, "week", "day"],
  [14 * 1440 * MINUTE, "two weeks", "day"],
  [30 * 1440 * MINUTE, "30 days", "day"],
  [365 * 1440 * MINUTE, "365 days", "day"],
];

const segments = (counts, order) =>
  counted(counts, order).map((key) => h(`span.fill.${toneOf(key)}`, { style: { flexGrow: counts[key] } }));

/** Its legend says the same in words, and links to each share. */
function shareBar(counts, order, hrefOf) {
  const entry = (key) =>
    h("li", h("a", { href: hrefOf(key) }, icon(toneOf(key)), h("strong", number(counts[key])), ` ${wordOf(key)}`));
  return [h("div.share", segments(counts, order)), h("ul.legend", counted(counts, order).map(entry))];
}

/** Grouped by the shortest period that gives few enough columns, oldest first. A period with no run has none. */
function periods(runs) {
  const zone = new Date().getTimezoneOffset() * MINUTE;
  const dated = runs.filter((run) => Number.isFinite(run.time)).reverse();
  const slot = (run, length) => Math.floor((run.time - zone) / length);
  const fits = ([length]) => new Set(dated.map((run) => slot(run, length))).size <= MOST_COLUMNS;
  const [length, name, form] = PERIODS.find(fits) ?? PERIODS.at(-1);
  const groups = [...Map.groupBy(dated, (run) => slot(run, length)).values()];
  const counts = groups.map((all) => ({ from: when(all[0].time, form), total: all.length, ...tally(all) }));
  return { name, groups: counts, end: when(dated.at(-1)?.time, form) };
}

function columnChart(label, top, columns, first, last) {
  return h(
    "div.chart",
    { role: "img", "aria-label": label },
    h("div.scale", h("span", top), h("span", "0")),
    h("div.columns", columns),
    h("div.axis", h("span", first), last !== first && h("span", last)),
  );
}

function chartKey(counts) {
  return h("ul.key", counted(counts, VERDICTS).map((verdict) => h("li", h(`span.fill.${toneOf(verdict)}`), verdict)));
}

function trendCard(runs) {
  const { name, groups, end } = periods(runs);
  if (!groups.length) return null;
  const counts = tally(runs);
  const most = Math.max(...groups.map((group) => group.total));
  const columns = groups.map((group) => {
    const style = { height: `${(100 * group.total) / most}%` };
    return h("div.column", { title: `From ${group.from}: ${spoken(group)}`, style }, segments(group, VERDICTS));
  });
  const row = (group) => h("tr", h("td", group.from), VERDICTS.map((verdict) => h("td", number(group[verdict]))));
  const head = h("thead", h("tr", ["From", ...VERDICTS].map((title) => h("th", title))));
  const label = `Runs by verdict, a column for each ${name}: ${spoken(counts)}`;
  return card(
    "Trend",
    `${percent(counts.PASS, runs.length)} of ${plural(runs.length, "run")} passed · by ${name}`,
    columnChart(label, number(most), columns, groups[0].from, end),
    h(
      "div.under",
      chartKey(counts),
      h("details", h("summary", "As a table"), h("table.figures", head, h("tbody", groups.map(row)))),
    ),
  );
}

function durationCard(runs) {
  const timed = runs.filter((run) => run.ms > 0).slice(0, MOST_COLUMNS).reverse();
  if (!timed.length) return null;
  const sorted = timed.map((run) => run.ms).sort((a, b) => a - b);
  const median = Math.floor((sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2);
  const columns = timed.map((run) => {
    const title = `${run.verdict}, ${when(run.time)}: ${duration(run.ms)}`;
    const style = { height: `${(100 * run.ms) / sorted.at(-1)}%` };
    const click = () => (location.hash = run.href);
    return h("div.column.link", { title, style, click }, segments({ [run.verdict]: 1 }, VERDICTS));
  });
  const words = `median ${duration(median)} over the last ${plural(timed.length, "run")}`;
  const ends = [timed[0], timed.at(-1)].map((run) => when(run.time));
  const chart = columnChart(`Durations: ${words}`, duration(sorted.at(-1)), columns, ...ends);
  return card("Duration", words, chart, h("div.under", chartKey(tally(timed))));
}
