// Shows the view that the address names, and handles the keys and the theme.

const main = document.querySelector("main");
const reportTitle = document.title;
const THEME_KEY = "wicked-testing-theme";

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
  if (kind === "tests") return testsView(params);
  const run = kind === "run" && findRun(name);
  const scenario = SCENARIOS.find((each) => each.label === name);
  if (run) return runView(run, params);
  if (scenario && kind === "scenario") return scenarioView(scenario, params);
  const test = scenario && kind === "test" && testView(scenario, params);
  if (test) return test;
  const back = h("a", { href: "#/" }, "Go to the overview");
  return h("div.hero", h("h1", "Not in this report"), h("p.facts", h("code", name || kind), back));
}

function show(moved) {
  const [, kind, name, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/);
  const params = new URLSearchParams(query);
  if (moved) leavePlace();
  replace(main, kind && gateReminder(), viewOf(kind, decoded(name), params));
  for (const link of document.querySelectorAll(".top nav a")) {
    link.setAttribute("aria-current", link.hash === `#/${kind}` ? "page" : "false");
  }
  const heading = main.querySelector("h1");
  document.title = kind ? `${heading.textContent} · ${DATA.summary.project}` : reportTitle;
  heading.tabIndex = -1;
  if (enterPlace() || !moved) return;
  scrollTo(0, 0);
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

/** A page in a sandbox, as on some CI servers, is refused any storage. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const saved = withStorage((storage) => storage.getItem(THEME_KEY));
  if (["light", "dark"].includes(saved)) root.dataset.theme = saved;
  const other = () => ((root.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const name = () => (button.textContent = other() === "dark" ? "Dark theme" : "Light theme");
  button.addEventListener("click", () => {
    root.dataset.theme = other();
    withStorage((storage) => storage.setItem(THEME_KEY, root.dataset.theme));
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
