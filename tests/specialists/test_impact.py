import pytest

from wicked_testing import api

FILES = {
    "src/shop/__init__.py": "",
    "src/shop/prices.py": "a = 1\nb = 2\n",
    "src/shop/cart.py": "from . import prices\n",
    "src/shop/db.py": "",
    "tests/test_cart.py": "from shop.cart import prices\n",
    "tests/db/conftest.py": "import shop.db\n",
    "tests/db/test_db.py": "",
    "web/sum.ts": "",
    "web/lib/index.ts": "export * from '../sum.js'\n",
    "web/sum.test.ts": "import {\n  sum,\n} from '@/lib'\n",
    "README.md": "",
}
ALL = {"tests/test_cart.py", "tests/db/test_db.py", "web/sum.test.ts"}


@pytest.fixture
def repo(project):
    for name, text in FILES.items():
        project.write(name, text)
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    return project


def impact(repo, *paths, **options):
    return api.assess("test-impact-analyzer", paths, root=repo.root, options=options)


def selected(result):
    return result.verdict, {finding.file for finding in result.findings if finding.rule == "selected"}


@pytest.mark.parametrize(
    ("name", "verdict", "tests"),
    [
        ("src/shop/prices.py", "PASS", {"tests/test_cart.py"}),
        ("src/shop/db.py", "PASS", {"tests/db/test_db.py"}),
        ("src/shop/__init__.py", "PASS", {"tests/test_cart.py", "tests/db/test_db.py"}),
        ("web/sum.ts", "PASS", {"web/sum.test.ts"}),
        ("tests/test_né w.py", "PASS", {"tests/test_né w.py"}),
        ("README.md", "PASS", set()),
        ("src/shop/unused.py", "FAIL", ALL),
        ("requirements.txt", "FAIL", ALL),
        ("src/shop/template.md", "FAIL", ALL),
    ],
)
def test_a_change_selects_its_tests(repo, name, verdict, tests):
    repo.write(name, "c = 3\n")
    assert selected(impact(repo)) == selected(impact(repo, name)) == (verdict, tests)


def test_a_deletion_since_the_base_selects_what_still_imports_it(repo):
    repo.git("rm", "src/shop/prices.py")
    repo.git("commit", "-m", "Remove")
    assert selected(impact(repo, base="HEAD~1")) == ("PASS", {"tests/test_cart.py"})


@pytest.mark.parametrize("base", ["HEAD", "nowhere", "--stat"])
def test_no_change_is_no_pass(repo, base):
    assert impact(repo, base=base).verdict == "INCONCLUSIVE"


def test_an_unreadable_file_selects_its_dependents(repo):
    repo.write("src/shop/db.py", "def (")
    assert selected(impact(repo, "web/sum.ts")) == ("PARTIAL", {"web/sum.test.ts", "tests/db/test_db.py"})


@pytest.mark.parametrize(
    ("file", "hits", "verdict"),
    [("src/shop/prices.py", 1, "PASS"), ("shop/prices.py", 0, "FAIL"), ("src/shop/cart.py", 1, "PARTIAL")],
)
def test_changed_lines_must_have_run(repo, file, hits, verdict):
    repo.write("src/shop/prices.py", "a = 1\nb = 3\n")
    repo.write("lcov.info", f"SF:{file}\nDA:1,{1 - hits}\nDA:2,{hits}\nend_of_record\n")
    result = impact(repo, "lcov.info")
    assert (result.verdict, result.measures["changed_lines"]) == (verdict, verdict != "PARTIAL")


def test_the_command_lists_the_tests(repo):
    repo.write("src/shop/db.py", "c = 3\n")
    done = repo.cli("assess", "--init", "test-impact-analyzer")
    assert done.returncode == 0, done.stdout
    assert "tests/db/test_db.py" in done.stdout
    assert "tests/test_cart.py" not in done.stdout


def test_a_branch_is_compared_with_its_merge_base(repo):
    repo.git("switch", "-c", "trunk")
    repo.write("requirements.txt", "attrs\n")
    repo.git("add", ".")
    repo.git("commit", "-m", "Elsewhere")
    repo.git("switch", "-c", "feature", "HEAD~1")
    repo.write("src/shop/db.py", "c = 3\n")
    repo.git("commit", "-am", "Here")
    assert selected(impact(repo, base="trunk")) == ("PASS", {"tests/db/test_db.py"})
    repo.git("checkout", "--orphan", "unrelated")
    repo.git("commit", "-m", "Apart")
    result = impact(repo, base="trunk")
    assert (result.verdict, "share no commit" in result.checks[0].found) == ("INCONCLUSIVE", True)


LAYOUTS = {
    "money/package.json": '{"name": "@acme/pricing"}',
    "money/src/rate.ts": "",
    "money/src/rate.test.ts": "import './rate'",
    "site/receipt.test.ts": "import {rate} from '@acme/pricing/extra'",
    "site/tsconfig.json": '{"compilerOptions": {"paths": {"ui/*": ["./widgets/v2/*"], /* more */}}}',
    "site/widgets/v2/button.tsx": "",
    "site/page.test.ts": "import 'ui/button'",
    "go.mod": "module example.com/shop\n",
    "tax/tax.go": "package tax\n",
    "tax/tax_test.go": "package tax\n",
    "bill/bill.go": 'package bill\nimport "example.com/shop/tax"\n',
    "bill/bill_test.go": "package bill\n",
    "core/Cargo.toml": '[package]\nname = "core"\n',
    "core/src/lib.rs": "#[test]\nfn adds() {}\n",
    "core/src/sum.rs": "",
    "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\ncore = { path = "../core" }\n',
    "app/src/lib.rs": "",
    "app/tests/cli.rs": "",
}


@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("money/src/rate.ts", {"money/src/rate.test.ts", "site/receipt.test.ts"}),
        ("site/widgets/v2/button.tsx", {"site/page.test.ts"}),
        ("tax/tax.go", {"tax/tax_test.go", "bill/bill_test.go"}),
        ("bill/bill.go", {"bill/bill_test.go"}),
        ("core/src/sum.rs", {"core/src/lib.rs", "app/tests/cli.rs"}),
        ("app/src/lib.rs", {"app/tests/cli.rs"}),
    ],
)
def test_workspaces_aliases_go_and_rust_are_followed(repo, name, tests):
    for path, text in LAYOUTS.items():
        repo.write(path, text)
    repo.commit()
    repo.write(name, LAYOUTS[name] + "\n// changed\n")
    assert selected(impact(repo)) == ("PASS", tests)
