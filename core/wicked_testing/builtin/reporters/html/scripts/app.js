// Shows the view that the address names, and handles the keys and the theme.

const main = document.querySelector("main");
const reportTitle = document.title;

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function viewOf(kind, name, params) {
  if (!kind) return overviewView(params);
  if (kind === "runs") return runsView(params);
  const run = kind === "run" && findRun(name);
  const scenario = kind === "scenario" && SCENARIOS.find((each) => each.label === name);
  if (run || scenario) return run ? runView(run) : scenarioView(scenario, params);
  const back = h("a", { href: "#/" }, "Go to the overview");
  return h("div.hero", h("h1", "Not in this report"), h("p.facts", h("code", name || kind), back));
}

function show(moved) {
  const [, kind, name, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/);
  const params = new URLSearchParams(query);
  replace(main, viewOf(kind, decoded(name), params));
  for (const link of document.querySelectorAll(".top nav a")) {
    link.setAttribute("aria-current", link.hash === `#/${kind}` ? "page" : "false");
  }
  const heading = main.querySelector("h1");
  document.title = kind ? `${heading.textContent} · ${DATA.summary.project}` : reportTitle;
  if (!moved) return;
  scrollTo(0, 0);
  heading.tabIndex = -1;
  const pressed = !kind && params.has("show") && main.querySelector(".chip[aria-pressed=true]");
  (pressed || heading).focus();
}

function moveRow(by) {
  const rows = [...main.querySelectorAll(".row")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + by)]?.focus();
}

const KEYS = {
  "/": () => main.querySelector("input")?.focus(),
  j: () => moveRow(1),
  k: () => moveRow(-1),
  "[": () => main.querySelector("a[rel=prev]")?.click(),
  "]": () => main.querySelector("a[rel=next]")?.click(),
};

function onKey(event) {
  // Many keyboards need AltGr or Option for a bracket.
  const modified = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
  if (modified || main.querySelector("dialog")) return;
  const inSearch = event.target.matches("input");
  const action = inSearch ? ["Enter", "ArrowDown"].includes(event.key) && KEYS.j : KEYS[event.key];
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
}

function setUpTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const other = () => ((root.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const name = () => (button.textContent = other() === "dark" ? "Dark theme" : "Light theme");
  button.addEventListener("click", () => {
    root.dataset.theme = other();
    name();
  });
  system.addEventListener("change", name);
  name();
}

show(false);
setUpTheme(document.getElementById("theme"));
for (const part of document.querySelectorAll(".top [hidden], footer")) part.hidden = false;
addEventListener("hashchange", () => show(true));
addEventListener("keydown", onKey);
