// One run: its verdict and seal, its steps, and the review.

// What files under a broken seal claim is no pass.
const trusted = (run, status) => (run.seal === "broken" && status === "PASS" ? "UNPROVEN" : status);
const lineOf = (line) => line && h("span.quiet.line", `line ${line}`);

function item(status, title, ...children) {
  return h("li.item", h("div.head", badge(status), title), children);
}

function checkItem(run, check) {
  const found = h("div.compare", textBox("Expected", check.expected ?? "", "value"), textBox("Found", check.found ?? "", "value"));
  const proves = (check.criteria ?? []).map((id) => h("span.tag", id));
  const title = [h("code", check.text), proves, lineOf(check.line)];
  const summary = h("summary.head", badge(trusted(run, check.status)), title);
  return h("li.item", h("details", { open: check.status !== "PASS" }, summary, found));
}

function doubtNotice(doubt, allowed) {
  const title = h("strong", `${allowed ? "Doubt allowed by the author" : "Doubt"}: ${doubt.kind}. `);
  return h(`p.notice.${allowed ? "none" : "doubt"}`, title, doubt.detail);
}

function blockBoxes(block, shelf) {
  const facts = [block.kind, `line ${block.line}`, block.exit_code !== undefined && `exit code ${block.exit_code}`];
  return [
    textBox(facts.filter(Boolean).join(" · "), block.code ?? "", "code"),
    ["stdout", "stderr"].map((stream) => block[stream] && shelf.output(stream, block[stream])),
    block.cut && h("p.absent", "The output passed the size limit, and its end was not kept."),
  ];
}

function stepPanel(run, step, shelf, open) {
  const checks = step.checks ?? [];
  const blocks = (step.blocks ?? []).map((block) => blockBoxes(block, shelf));
  const files = shelf.under(`artifacts/${step.number ? `step-${step.number}` : step.name?.toLowerCase()}.`);
  const facts = [
    step.tests !== undefined && plural(step.tests, "test"),
    checks.length && plural(checks.length, "check"),
    duration(step.duration_ms),
  ];
  const explained = step.doubts || checks.some((check) => check.status !== "PASS");
  return h(
    "details.step",
    { open: open || step.status !== "PASS" || files.some((file) => file.image !== undefined) },
    h(
      "summary.head.row",
      badge(trusted(run, step.status)),
      h("strong", step.number ? `${step.number}. ${step.name ?? ""}` : step.name),
      h("span.quiet.line", facts.filter(Boolean).join(" · ")),
    ),
    h(
      "div.inside",
      !explained && step.details && h("p", step.details),
      (step.doubts ?? []).map((doubt) => doubtNotice(doubt, false)),
      (step.allowed ?? []).map((doubt) => doubtNotice(doubt, true)),
      step.attested && h("p.notice.none", `Attested by an agent, not captured by code: ${step.attested.join(", ")}`),
      checks.length > 0 && h("ul.items", checks.map((check) => checkItem(run, check))),
      blocks,
      attachments(files),
    ),
  );
}

function criteriaCard(run) {
  const { criteria } = detailOf(run);
  const row = ({ id, text, status, evidence }) =>
    item(trusted(run, status), h("span", `${id}: ${text ?? ""}`), evidence && h("p.quiet", evidence.join("; ")));
  return criteria && card("Criteria", "", h("ul.items", criteria.map(row)));
}

function reviewCard(run) {
  const { questions = [], answers = [], reviewer, isolation } = detailOf(run);
  const asked = new Map(questions.map((question) => [question.id, question]));
  const title = (id) => {
    const question = asked.get(id);
    const text = question ? `${id}: ${question.text}` : "A failure that the reviewer found";
    return [h("span", text), lineOf(question?.line)];
  };
  const quote = ({ file, text }) => h("blockquote", h("p", text), h("cite", file));
  const answered = answers.map(({ id, verdict, reason, cause, quotes = [] }) =>
    item(trusted(run, verdict), title(id), h("p", reason, cause && h("span.tag", cause)), quotes.map(quote)),
  );
  const open = questions.filter(({ id }) => !answers.some((answer) => answer.id === id));
  const by = answers.length ? `${reviewer} · isolation: ${isolation}` : "No reviewer has answered";
  const items = [...answered, ...open.map(({ id }) => item("UNREVIEWED", title(id)))];
  return items.length > 0 && card("Review", by, h("ul.items", items));
}

function runBody(run) {
  if (!detailOf(run)) {
    const command = h("code", `wicked-testing report --run ${run.id} -o run.html`);
    return h("p.notice.none", "This run's steps were left out of this report. To see them: ", command);
  }
  const { sections = [], notes = [], unlisted } = detailOf(run);
  const shelf = fileShelf(run);
  const steps = sections.map((step) => stepPanel(run, step, shelf, sections.length === 1));
  const files = shelf.under("");
  const sealNotes = detailOf(run).seal_notes ?? [];
  return [
    sealNotes.length > 0 &&
      h(`p.notice.${SEALS[run.seal][0]}`, h("strong", `${SEALS[run.seal][1]}. `), sealAdvice(run, sealNotes)),
    notes.filter((note) => !sealNotes.some((said) => note.includes(said))).map((note) => h("p.notice.none", note)),
    card("Steps", "", steps.length ? h("div.steps", steps) : h("p.quiet", "No steps are stored for this run.")),
    criteriaCard(run),
    reviewCard(run),
    files.length + unlisted > 0 &&
      card(
        "Files",
        detailOf(run).evidence_path,
        attachments(files),
        unlisted && h("p.absent", `Left out of this report: ${plural(unlisted, "more file")}.`),
      ),
  ];
}

function sealAdvice(run, notes) {
  if (run.seal === "broken") return `Nothing below can be trusted: ${notes.join("; ")}.`;
  return `${sentence(notes.join("; "))} The verdict is the ledger's record.`;
}

function runView(run, params) {
  const { runs, label, href } = run.scenario;
  const place = runs.indexOf(run);
  const start = Math.max(0, Math.min(place - STRIP_RUNS / 2, runs.length - STRIP_RUNS));
  const neighbour = (other, rel, text) => other && h("a", { href: other.href, rel }, text);
  const path = detailOf(run)?.scenario_path;
  const reason = detailOf(run)?.reason ?? run.reason;
  return [
    hero(
      run.verdict,
      label,
      runTags({ tags: run.tags.filter((tag) => tag !== "unreviewed") }),
      sealMark(run.seal),
      run.unreviewed && h("span", `${plural(run.unreviewed, "question")} unreviewed`),
      h("span", when(run.time, "full")),
      run.ms && h("span", duration(run.ms)),
      path && h("code", path),
      h("code", run.id),
    ),
    h(
      "nav.around",
      { "aria-label": "This scenario's runs" },
      strip(runs.slice(start, start + STRIP_RUNS), run),
      neighbour(runs[place + 1], "prev", "Older"),
      neighbour(runs[place - 1], "next", "Newer"),
      h("a", { href }, `History of ${plural(runs.length, "run")}`),
    ),
    // A broken seal's own notice says the same.
    reason && !(run.seal === "broken" && detailOf(run)) && h(`p.notice.${toneOf(run.verdict)}`, reason),
    runTests(run, params),
    runBody(run),
  ];
}
