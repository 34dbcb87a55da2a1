"""The HTML report in Chromium. `visit` also holds each test to no console message and no request."""

import re
import shutil
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from benchmarks.report import MOST_BYTES, RUNS, SELECTIONS, build, png
from pages import card, written
from support import CHECKOUT, steps

AXE = CHECKOUT / ".cache/browser/node_modules/axe-core/axe.min.js"
MARKUP = "</script><img src=x onerror=alert(1)><b>bold</b>"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30">
<script>console.error("the picture ran")</script><image href="beside.png"/><rect width="40" height="30"/></svg>"""
REVIEWER = """import json
request = json.load(open("review-request.json"))
quotes = [{"file": request["evidence"][0], "text": "Thank you!"}]
answer = {"verdict": "PASS", "reason": "It thanks.", "quotes": quotes}
print(json.dumps({"answers": [{"id": question["id"], **answer} for question in request["questions"]]}))
"""
TOO_SMALL = """(all) => all.filter((each) => {
    const { width, height } = each.getBoundingClientRect();
    return each.checkVisibility() && Math.min(width, height) < 43.5;
}).map((each) => each.outerHTML)"""
TAP = "echo 1..150; for n in $(seq 150); do [ $n = 7 ] && printf 'not '; echo ok $n case $n; done; exit 1"
TOTAL = steps(
    ("echo opened", "**Assert**: file:page.png EXISTS\n\n**Assert**: file:logo.svg EXISTS"),
    ("sh total.sh", '**Assert** (A1): stdout EQUALS "42"\n\n**Assert**: stdout EQUIVALENT_TO_BASELINE golden.txt'),
    frontmatter="assertions: [{id: A1, description: The total includes tax}]",
    setup="true",
)


@pytest.fixture(scope="module")
def shop(module_project):
    """A report of real runs, one of each kind, and the address of each."""
    project, runs = module_project, {}
    project.git("init", "-q")
    files = {".gitignore": "coin", "page.png": png(60), "logo.svg": SVG, "golden.txt": "42\n", "review.py": REVIEWER}
    for name, content in (files | {"tap.sh": TAP}).items():
        project.write(name, content)
    for name, total in {"passed": 42, "failed": 41}.items():
        project.write("total.sh", f"echo {total}")
        runs[name] = project.run(TOTAL, name="total")
    for coin in ("false", "true"):
        project.write("coin", coin)
        project.run(steps("sh coin && echo heads"), name="webhook")
    runs["tests"] = project.run(steps("sh tap.sh"), name="tap")
    runs["doubted"] = project.run(steps("sh -c 'exit 3' | sort"), name="export")
    runs["markup"] = project.run(steps(f"echo '{MARKUP}{'x' * 300}'; seq 99; false", frontmatter=f"name: '{MARKUP}'"))
    runs["broken"] = project.run(steps("echo hello"), name="greet")
    project.write(f"{runs['broken']['evidence_path']}/artifacts/step-1.stdout.txt", "forged")
    runs["partial"] = project.run(steps("absent-tool", frontmatter="tools: [absent-tool]"), name="load")
    project.write("scenarios/email.md", steps(("echo 'Thank you!'", "**Expect**: The message is friendly")))
    runs["unreviewed"] = project.json("run", "scenarios/email.md")["runs"][0]
    runs["reviewed"] = project.json("accept", "scenarios/email.md", "--reviewer-cmd", "python review.py")["runs"][0]
    project.write("scenarios/new.md", steps("echo hello"))
    return SimpleNamespace(path=written(project), at={name: f"#/run/{run['run_id']}" for name, run in runs.items()})


def go(page, fragment):
    changed = "new Promise((done) => { addEventListener('hashchange', () => done()); location.hash = to; })"
    page.evaluate(f"(to) => {changed}", fragment)


@pytest.mark.parametrize("width", [1280, 340])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_is_accessible_and_fits(visit, shop, scheme, width):
    page = visit(shop.path, width=width, color_scheme=scheme)
    page.evaluate(AXE.read_text())
    scenarios = [f"#/scenario/{name}" for name in ("total", "webhook", "new")]
    of_tests = ("#/tests", "#/test/tap?name=case+7&file=")
    for fragment in ("#/", "#/runs?history=1", *scenarios, *of_tests, *shop.at.values()):
        go(page, fragment)
        expect(page.locator("h1")).not_to_have_text("Not in this report")
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        result = page.evaluate("axe.run({ resultTypes: ['violations'] })")
        assert "color-contrast" in [rule["id"] for rule in result["passes"]]
        assert [(v["id"], v["impact"], v["nodes"][0]["html"]) for v in result["violations"]] == [], fragment
        assert page.evaluate("document.documentElement.scrollWidth") <= width, fragment
        if width < 600:
            assert page.locator("a, button, input, summary").evaluate_all(TOO_SMALL) == [], fragment


def test_firefox_draws_every_view_as_chromium_does(visit, firefox, shop):
    if not firefox:
        pytest.skip("There is no firefox on PATH.")
    page = visit(shop.path)
    texts = "[...document.querySelectorAll('main :is(h1, h2, .badge, .tag, pre)')].map((each) => each.textContent)"
    for fragment in ("#/runs", "#/", "#/tests", "#/scenario/total", *shop.at.values()):
        go(page, fragment)
        firefox.goto(shop.path.as_uri() + fragment)
        assert firefox.evaluate(texts) == page.evaluate(texts), fragment


def test_the_overview(visit, shop):
    page = visit(shop.path)
    expect(page.locator("h1")).to_have_text("Not safe to merge")
    legend = ["3 failing", "2 inconclusive", "1 flaky", "1 partial", "1 never run", "1 passing"]
    expect(card(page, "Health").get_by_role("link")).to_have_text(legend)
    chart = card(page, "Trend").get_by_role("img")
    expect(chart).to_have_accessible_name(re.compile("4 FAIL, 2 INCONCLUSIVE, 1 PARTIAL, 4 PASS"))
    expect(card(page, "Regressed")).to_contain_text(re.compile("total.*Changed: total.sh"))
    expect(card(page, "Flaky")).to_contain_text(re.compile("webhook.*Failed 1 of 2 runs on unchanged code"))
    card(page, "Flaky").get_by_role("link").click()
    expect(page.locator(".rows .badge")).to_have_text(["PASS", "FAIL"])


def test_each_verdict_has_its_own_shape(visit, shop):
    shapes = "(all) => Object.fromEntries(all.map((b) => [b.textContent, b.querySelector('path').getAttribute('d')]))"
    by_verdict = visit(shop.path, "#/runs").locator(".badge").evaluate_all(shapes)
    assert len(by_verdict) == len(set(by_verdict.values())) == 4


def test_a_run_shows_its_evidence(visit, shop):
    page = visit(shop.path, shop.at["failed"][:14])
    expect(page.locator("h1")).to_have_text("FAIL total")
    expect(page.locator(".seal")).to_have_text("Seal holds")
    boxes = page.locator(".item", has_text='EQUALS "42"').first.locator(".box:visible")
    expect(boxes).to_have_text([re.compile("Expected.*42"), re.compile("Found.*41")])
    expect(page.get_by_text("sh total.sh", exact=True)).to_be_visible()
    expect(card(page, "Criteria")).to_contain_text("FAILA1: The total includes tax")
    assert page.locator("img").evaluate_all("(all) => all.map((image) => image.naturalWidth)") == [40, 60]
    assert page.locator("main :is(script, image, object, iframe)").count() == 0
    go(page, shop.at["doubted"])
    expect(page.get_by_text("Doubt: hidden-failure")).to_be_visible()
    go(page, shop.at["reviewed"])
    expect(card(page, "Review")).to_contain_text(re.compile("PASSQ1: The message is friendly.*It thanks"))
    expect(page.locator("blockquote")).to_have_text("Thank you!artifacts/step-1.stdout.txt")
    go(page, shop.at["unreviewed"])
    expect(page.locator(".hero")).to_contain_text("1 question unreviewed")
    for nowhere in ("#/run/nothing", "#/scenario/%E0", "#constructor"):
        go(page, nowhere)
        expect(page.locator("h1")).to_have_text("Not in this report")


def test_a_broken_seal_shows_no_pass(visit, shop):
    page = visit(shop.path, shop.at["broken"])
    expect(page.locator("h1")).to_have_text("INCONCLUSIVE greet")
    expect(page.locator(".notice.fail:not(.reminder)")).to_contain_text(
        re.compile("Seal broken.*step-1.stdout.txt was edited")
    )
    expect(page.locator(".step .badge").first).to_have_text("UNPROVEN")
    assert page.locator("main .pass").count() == 0 and "PASS" not in page.locator("main").text_content()


def test_markup_stays_text(visit, shop):
    page = visit(shop.path)
    for fragment in ("#/", "#/runs", f"#/scenario/{quote(MARKUP, safe='')}", shop.at["markup"]):
        go(page, fragment)
        expect(page.get_by_text(MARKUP, exact=True).first).to_be_visible()
        assert page.locator("img, b").count() == 0
    expect(page.locator(".box.output pre:visible", has_text=f"{MARKUP}xxx").last).to_be_visible()


def test_search_and_filter_live_in_the_address(visit, shop):
    page = visit(shop.path)
    names = page.locator("a.row")
    expect(names).to_have_count(9)
    page.get_by_role("searchbox").fill("WEBH")
    expect(names).to_have_text(["webhook"])
    page.get_by_role("searchbox").fill("golden.txt")
    expect(names).to_have_text(["total"])
    page.get_by_role("button", name="inconclusive").click()
    expect(page.get_by_role("status")).to_have_text("No scenario matches.")
    page.get_by_role("searchbox").fill("")
    expect(names).to_have_text(["export", "greet"])
    page.get_by_role("searchbox").fill("seal")
    page.reload()
    expect(names).to_have_text(["greet"])
    go(page, "#/runs?history=1&show=FAIL")
    expect(names).to_have_text([MARKUP, "tap", "webhook", "total"])


def test_the_keyboard_alone_is_enough(visit, shop):
    page = visit(shop.path, color_scheme="light")
    press, focused = page.keyboard.press, page.locator(":focus")
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        press(key)
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 22)")
    for key in "jjjjk":
        press(key)
    expect(focused).to_have_text("total")
    press("/")
    page.keyboard.type("total")
    press("Enter")
    press("Enter")
    expect(focused).to_have_text("FAIL total")
    press("[")
    expect(focused).to_have_text("PASS total")
    press("]")
    expect(focused).to_have_text("FAIL total")
    expect(page.locator(".step").first.locator(".code")).to_be_hidden()
    press("j")
    press("Enter")
    expect(page.locator(".step").first.locator(".code")).to_be_visible()
    for _ in range(30):
        press("Tab")
        if focused.get_attribute("title") == "Enlarge":
            break
    press("Enter")
    expect(page.get_by_role("dialog").get_by_role("img")).to_be_visible()
    press("Escape")
    expect(focused).to_have_attribute("title", "Enlarge")
    page.go_back()
    expect(page.locator("h1")).to_have_text("PASS total")


def test_back_keeps_the_place_and_a_reload_the_theme(visit, shop):
    page = visit(shop.path, "#/tests")
    page.get_by_role("button", name="Show more").click()
    link = page.get_by_role("link", name="case 130")
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    expect(page.locator("h1")).to_have_text("passed case 130")
    page.evaluate("history.back()")
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == top > 1000
    page.get_by_role("button", name="Dark theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 22)")


def test_an_older_runs_id_is_found_from_any_list(visit, shop):
    for fragment in ("#/", "#/runs", "#/scenario/webhook"):
        page = visit(shop.path, fragment)
        page.get_by_role("searchbox").fill(shop.at["passed"].removeprefix("#/run/")[:8])
        page.locator(".elsewhere a").click()
        expect(page.locator("h1")).to_have_text("PASS total")


def test_on_a_phone_the_blockers_come_before_the_charts(visit, shop):
    page = visit(shop.path, width=375)
    assert card(page, "Blockers").bounding_box()["y"] < 400 < card(page, "Health").bounding_box()["y"]


def test_tags_are_shown_and_searched_for(visit, project):
    project.run(steps("echo old"), name="old")
    project.write("app.py", "an edit")
    project.cli("prune", "--older-than", "0h", "--apply")
    project.run(steps("echo gone"), name="gone")
    (project.root / "scenarios/gone.md").unlink()
    project.run(steps(("echo 'Thank you!'", "**Expect**: The message is friendly")), name="email")
    review = project.write("../review.py", REVIEWER.replace('"PASS"', '"FAIL"'))
    project.cli("accept", "scenarios/email.md", "--reviewer-cmd", f"python {review}")
    project.cli("run", "scenarios/email.md")
    path = written(project)
    tags = {"stale": "old", "pruned": "old", "removed": "gone", "rejected": "email", "unreviewed": "email"}
    for fragment in ("#/", "#/runs"):
        page = visit(path, fragment)
        for tag, name in tags.items():
            page.get_by_role("searchbox").fill(tag)
            expect(page.locator("a.row")).to_have_text([name])
            expect(page.locator(".rows .tag", has_text=tag)).to_be_visible()
    go(page, "#/")
    expect(card(page, "Flaky")).to_contain_text("No scenario")
    expect(card(page, "Health")).not_to_contain_text("flaky")
    assert project.json("insight", "--query", "flaky_scenarios")["rows"] == []


def test_a_trailing_space_shows(visit, project):
    run = project.run(
        steps(
            ("printf 'total 42 \\nend'", '**Assert**: stdout MATCHES "42\\nend"'),
            ("true", '**Assert**: stdout CONTAINS "a b  "'),
        )
    )
    page = visit(written(project), f"#/run/{run['run_id']}")
    expect(page.locator(".box", has_text="Foundtotal").locator(".blank")).to_have_count(1)
    expect(page.locator(".box.value", has_text="a b").locator(".blank")).to_have_count(2)
    assert page.locator(".blank").first.evaluate("(blank) => getComputedStyle(blank, '::before').content") == '"·"'


def test_a_regression_after_a_flake_names_every_changed_file(visit, project):
    check, names = steps('test ! -e "$HOME/flake" && test ! -e part-10.py'), [f"part-{n}.py" for n in range(10, 40)]
    project.run(check)
    flake = project.write("../home/flake", "")
    project.run(check)
    flake.unlink()
    for name in names:
        project.write(name, "")
    project.run(check)
    regressed = card(visit(written(project)), "Regressed")
    regressed.get_by_text("All 30 changed files").click()
    expect(regressed.locator(".names code")).to_have_text(names)


def test_without_scripts_it_lists_what_did_not_pass(visit, shop):
    page = visit(shop.path, java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("Not safe to merge")
    expect(page.get_by_text("never-run new")).to_be_visible()
    expect(page.get_by_role("list").last.get_by_role("listitem")).to_have_count(6)
    expect(page.get_by_text(f"FAIL {MARKUP}")).to_be_visible()


def test_every_run_of_the_node_package_opens(visit, project):
    shutil.copytree(CHECKOUT / "tests/ledger/legacy-store", project.root, dirs_exist_ok=True)
    page = visit(written(project), "#/runs?history=1")
    links = page.locator("a.row").evaluate_all("(all) => all.map((link) => link.hash)")
    assert len(links) > 10
    for link in links:
        go(page, link)
        expect(page.locator(".seal")).to_have_text("Seal not verifiable")


def test_ten_thousand_runs(visit, project):
    build(project.root)
    for flags in SELECTIONS.values():
        path = written(project, *flags)
        assert path.stat().st_size < MOST_BYTES
        page = visit(path)
        expect(card(page, "Trend")).to_contain_text(f"of {RUNS:,} runs passed")
        expect(card(page, "Left out to keep this file small")).to_contain_text("Runs without their steps")
        go(page, "#/runs?history=1")
        page.get_by_role("button", name="Show more").click()
        expect(page.get_by_role("status")).to_have_text(f"200 of {RUNS:,} runs")
        page.get_by_role("button", name="FAIL").click()
        page.locator("a.row").first.click()
        expect(page.locator(".seal")).to_have_text("Seal holds")
        expect(page.locator(".step img")).to_be_visible()
        go(page, "#/scenario/case-00")
        page.get_by_role("button", name="Show more").click()
        page.locator("tr", has=page.locator(".badge.pass")).last.locator("a.row").click()
        expect(page.get_by_text("This run's steps were left out")).to_be_visible()
