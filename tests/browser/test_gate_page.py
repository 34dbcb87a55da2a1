"""The page's headline against `gate`, for every blocker, in each browser."""

import pytest
from playwright.sync_api import expect

from pages import card, written
from shop import BUG, CODE, TAX, TESTS, edit
from support import steps

FILE = "tests/test_shop.py"


@pytest.fixture
def shop(project):
    project.git("init", "-qb", "main")
    project.write(".gitignore", "__pycache__/\n.pytest_cache/\n")
    project.write("pyproject.toml", '[project]\nname = "shop"\n')
    project.write("src/shop.py", CODE)
    project.write(FILE, TESTS)
    project.env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(project.root / "src")}
    project.cli("setup")
    project.configure(suites={"unit": {"run": "pytest -q"}})
    project.commit()
    project.git("checkout", "-qb", "change")
    return project


def run_nothing(shop):
    pass


def break_the_code(shop):
    shop.write("src/shop.py", BUG)
    shop.cli("prove")


def edit_after_the_run(shop):
    shop.cli("prove")
    shop.write("src/shop.py", BUG)


def add_to_the_evidence(shop):
    run = shop.json("capture", "--name", "unit", "--", "pytest -q")["runs"][0]
    shop.write(f"{run['evidence_path']}/artifacts/added.txt", "later")


def leave_a_question(shop):
    shop.run(steps(("echo 'Thank you!'", "**Expect**: The message is friendly")))
    shop.cli("capture", "--name", "unit", "--", "pytest -q")


def fit_the_test(shop):
    shop.write("src/shop.py", BUG)
    edit(shop, FILE, "== 105", "== 140")
    shop.cli("prove")


def skip_a_test(shop):
    edit(shop, FILE, "def test_tax", "@pytest.mark.skip\ndef test_tax")
    shop.cli("prove")


def hide_the_source(shop):
    shop.write("src/shop.py", CODE + "# edited\n")
    shop.configure(not_source=["src/*"])
    shop.cli("prove")


def rewrite_a_test(shop):
    edit(shop, FILE, "total(0) == 0", "not total(0)")
    shop.cli("capture", "--name", "unit", "--", "pytest -q")


def load_another_checkout(shop):
    shop.git("worktree", "add", "-q", "../second")
    shop.root = shop.root.parent / "second"
    shop.write("src/shop.py", BUG)
    shop.cli("prove")


READ_THE_ANSWER = """(() => {
    const texts = (inside, selector) => [...inside.querySelectorAll(selector)].map((each) => each.textContent);
    const listed = (title) => [...document.querySelectorAll(".objection")]
        .filter((each) => texts(each.closest("section"), "h2")[0] === title)
        .map((each) => texts(each, ".badge, .head code, :scope > p, .names code"));
    return {
        headline: document.querySelector("main > :first-child h1").textContent,
        is_green: document.querySelector(".answer").classList.contains("pass"),
        facts: document.querySelector(".answer .facts").textContent,
        blockers: listed("Blockers"),
        waived: listed("Waivers"),
    };
})()"""


@pytest.fixture
def compare(visit, firefox):
    """Holds the page to `gate` in each browser, and returns Chromium's."""

    def check(shop, headline):
        gate, path = shop.json("gate"), written(shop)
        page = visit(path)
        answers = [page.evaluate(READ_THE_ANSWER)]
        if firefox:
            firefox.goto(path.as_uri())
            answers.append(firefox.evaluate(READ_THE_ANSWER))
        facts = [shop.git("rev-parse", "HEAD")[:7], f"branch {shop.git('branch', '--show-current')}", gate["base"][:7]]
        for answer in answers:
            assert (answer["headline"], answer["is_green"]) == (headline, gate["passed"] and not gate["waived"])
            assert answer["blockers"] == [[e["reason"], e["id"], e["detail"], *e["tests"]] for e in gate["blockers"]]
            assert answer["waived"] == [["waived", e["id"], e["reason"], *e["tests"]] for e in gate["waived"]]
            assert all(fact in answer["facts"] for fact in facts)
        assert page.title().startswith(headline)
        return page

    return check


BLOCKERS = {
    run_nothing: "never-run",
    break_the_code: "failed",
    edit_after_the_run: "stale",
    add_to_the_evidence: "tampered",
    leave_a_question: "unreviewed",
    fit_the_test: "old-tests-fail",
    skip_a_test: "tests-dropped",
    hide_the_source: "settings-loosened",
    rewrite_a_test: "uncompared",
    load_another_checkout: "wrong-code",
}


@pytest.mark.parametrize("cause", BLOCKERS, ids=BLOCKERS.values())
def test_the_headline_is_the_gate(compare, shop, cause):
    cause(shop)
    assert [reason for _, reason in shop.objections()] == [BLOCKERS[cause]]
    page = compare(shop, "Not safe to merge")
    assert page.get_by_text("Healthy", exact=True).count() == 0
    page.get_by_role("link", name="Runs", exact=True).click()
    expect(page.locator("main > :first-child")).to_have_text("Not safe to merge. See 1 blocker")


def test_an_open_gate_and_then_its_waiver(compare, shop):
    shop.json("prove", exit_code=0)
    compare(shop, "Safe to merge")
    fit_the_test(shop)
    shop.json("waive", shop.json("gate")["blockers"][0]["id"], "--reason", "The <b>rate</b> is 40%", exit_code=0)
    page = compare(shop, "Safe to merge, with waivers")
    expect(page.locator("h2").first).to_have_text("Waivers")
    expect(card(page, "The change")).to_contain_text(f"Tests rewritten: 1{TAX}")


def test_chosen_runs_say_nothing_of_merging(visit, shop):
    run = shop.run(steps("echo fine"))
    page = visit(written(shop, "--run", run["run_id"]))
    expect(page.locator("h1")).to_have_text("PASS 1 run passed")
    expect(page.get_by_text("about the chosen runs only")).to_be_visible()
    expect(page.locator("a.row")).to_have_text(["case"])
    assert "unit" not in page.locator("main").text_content() and card(page, "Health").count() == 0


def test_a_suite_shows_its_tests_and_their_history(visit, shop):
    shop.cli("prove")
    break_the_code(shop)
    path = written(shop)
    page = visit(path)
    card(page, "Blockers").get_by_role("link", name="unit", exact=True).click()
    expect(page.locator(".rows .badge")).to_have_text(["failed", "passed", "passed", "passed"])
    expect(page.locator(".rows .message")).to_contain_text("140 == 105")
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("searchbox").fill("test_small")
    page.get_by_role("link", name="See 2 matching tests").click()
    expect(page.locator("a.row")).to_have_text([f"{FILE}::test_small[1]", f"{FILE}::test_small[2]"])
    page.get_by_role("searchbox").fill("140")
    page.get_by_role("link", name=TAX).click()
    expect(page.locator("h1")).to_have_text(f"failed {TAX}")
    expect(page.locator(".rows .badge")).to_have_text(["failed", "passed"])
    page.locator("a.row").last.click()
    expect(page.locator(".hero .tag")).to_have_text("stale")
    expect(page.locator(".rows .badge")).to_have_text(["passed"] * 4)
