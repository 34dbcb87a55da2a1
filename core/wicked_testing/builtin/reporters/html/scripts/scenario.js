// One scenario's history.

function scenarioView(scenario, params) {
  const { runs, path, shown } = scenario;
  return [
    hero(scenario.state, scenario.label, shown && runTags(shown), path && h("code", path), h("span", plural(runs.length, "run"))),
    scenario.regression && h("div.notice.fail", h("strong", "Regressed. "), regressionWords(scenario)),
    scenario.flaky && h("p.notice.flaky", h("strong", "Flaky. "), flakeWords(scenario)),
    runs.length > 0 && [h("div.pair", trendCard(runs), durationCard(runs)), runList(runs, params, true)],
  ];
}
