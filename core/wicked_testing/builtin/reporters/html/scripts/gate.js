// The gate's answer: the headline, the waivers, the objections, and what the change did to the tests.

const GATE = DATA.gate;
const MOST_OBJECTIONS = 8;
const MOST_NAMES = 5;

function gateHeadline() {
  const { passed, answer, counts, facts, judged_at: time } = GATE;
  const tone = passed ? (counts.waived ? "doubt" : "pass") : "fail";
  const numbers = Object.entries({ blocker: counts.blockers, waiver: counts.waived, warning: counts.warnings });
  return h(
    `div.hero.answer.${tone}`,
    h("h1", icon(tone), answer),
    h(
      "p.facts",
      numbers.map(([noun, count]) => count && h("strong", plural(count, noun))),
      facts.map((fact) => h("span", fact)),
      h("time", { datetime: time }, when(time, "full")),
    ),
  );
}

/** On the other views, where a run's PASS could be taken for the answer. */
function gateReminder() {
  if (!GATE || (GATE.passed && !GATE.counts.waived)) return null;
  const link = h("a", { href: "#/" }, GATE.passed ? "See the waivers" : `See ${plural(GATE.counts.blockers, "blocker")}`);
  return h(`p.notice.reminder.${GATE.passed ? "doubt" : "fail"}`, h("strong", `${GATE.answer}. `), link);
}

function nameList({ names, count, of_files: ofFiles }, scenario) {
  const row = ([name, what]) => {
    const test = !ofFiles && findTest(scenario, name);
    const code = h("code", name);
    return h("li", test ? h("a", { href: test.href }, code) : code, what && h("span.quiet", ` ${what}`));
  };
  const missing = count > names.length && h("p.absent", `${number(count - names.length)} more are not in this report.`);
  // An objection's own words name its first ten files.
  if (ofFiles) return count > 10 && folded(`All ${plural(count, "file")}`, () => [h("ul.names", names.map(row)), missing]);
  return [someOf("ul.names", names, MOST_NAMES, row), missing];
}

function objectionItem(entry, tone) {
  const scenario = SCENARIOS.find((each) => each.name === entry.scenario);
  const name = scenario ? h("a", { href: (scenario.shown ?? scenario).href }, entry.scenario) : entry.scenario;
  return h(
    "li.objection",
    h("div.head", h(`span.badge.${tone}`, icon(tone), entry.reason), h("strong", name), h("code.quiet", entry.id)),
    h("p", entry.detail),
    nameList(entry, scenario),
  );
}

function objectionsCard(title, group, tone) {
  if (!GATE.counts[group]) return null;
  const missing = GATE.counts[group] - GATE[group].length;
  const reasons = [...Map.groupBy(GATE[group], (entry) => entry.reason)];
  // One of each reason comes first, so that fifty stale scenarios hide no failure.
  const entries = [...reasons.map(([, all]) => all[0]), ...reasons.flatMap(([, all]) => all.slice(1))];
  const most = group === "waived" ? Infinity : Math.max(MOST_OBJECTIONS, reasons.length);
  return card(
    title,
    reasons.map(([reason, all]) => `${number(all.length)} ${reason}`).join(", "),
    someOf("ul.objections", entries, most, (entry) => objectionItem(entry, tone)),
    missing && h("p.absent", `${number(missing)} more are not in this report.`),
  );
}

function changeCard() {
  if (!GATE.change) return null;
  const { code, tests, counts } = GATE.change;
  const rows = [
    ...Object.entries(counts).map(([title, said]) => h("li", h("strong", `${title}: ${said}`))),
    ...GATE.changes.map((entry) => h("li", h("strong", `${entry.reason}: ${number(entry.count)}`), nameList(entry))),
  ];
  return card(
    "The change",
    `${plural(code, "file")} of code, ${number(tests)} of tests, ${GATE.facts.at(-1)}`,
    rows.length ? h("ul.changes", rows) : h("p.quiet", "No test was added, removed, skipped or rewritten."),
  );
}

function gateSections() {
  return [
    gateHeadline(),
    objectionsCard("Waivers", "waived", "doubt"),
    objectionsCard("Blockers", "blockers", "fail"),
    objectionsCard("Warnings", "warnings", "flaky"),
    objectionsCard("Notes", "notes", "none"),
    changeCard(),
  ];
}
