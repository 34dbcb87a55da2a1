"""What kind of file a path is: code, a test, a document or a program's output. Paths start from the project's root."""

import re
from pathlib import PurePath, PurePosixPath

from wicked_testing.model.patterns import lazy_pattern

SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_OTHER_CODE = """.py .pyi .vue .svelte .go .rs .rb .java .kt .kts .scala .groovy .cs .fs .php .swift .dart .ex .exs
    .c .h .cc .cpp .hpp .sh .bash .bats .lua .pl .tf .sql"""
_CODE_SUFFIXES = frozenset([*SCRIPT_SUFFIXES, *_OTHER_CODE.split()])
_SETTINGS = lazy_pattern(
    r".*\.(?:toml|ya?ml|ini|cfg|conf|gradle|proto|graphql|mk|cmake|csproj|mod|dockerfile)|\.env.*|\.\w+rc(?:\.\w+)?"
    r"|(?:gnu)?makefile|justfile|gemfile|rakefile|(?:docker|container)file(?:\..*)?|pom\.xml|cmakelists\.txt"
    r"|(?:package|composer|turbo|[tj]sconfig.*|.*\.config)\.json|requirements.*\.txt"
)
_TEST_FOLDERS = {"test", "tests", "testing", "spec", "__tests__", "e2e"}
_SUPPORT_FOLDERS = {"test", "tests", "__tests__", "e2e", "testdata", "__fixtures__", "__snapshots__", "__mocks__"}
_SUPPORT_FOLDERS |= {f"test{mark}{word}" for mark in ("", "-", "_") for word in ("util", "utils", "helpers")}
_AMBIGUOUS_FOLDERS = {"testing", "spec", "specs", "scenarios", "fixtures"}  # Inside a package, these hold its own code.
_TEST_SETTINGS = lazy_pattern(
    r"conftest\.py|\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|noxfile\.py|\.coveragerc|\.mocharc\..*|\.rspec|phpunit\.xml.*"
    r"|(?:jest|vitest|playwright|cypress|karma|ava)[.-](?:[\w-]+\.)*(?:config|conf|setup|workspace)(?:\.[\w-]+)+"
    r"|setupTests\.\w+|nextest\.toml"
)
_NOT_PRODUCT = lazy_pattern(
    r"^(?:docs?|\.[^/]+)/|(?:^|/)(?:examples?|benchmarks?|benches|vendor|third_party)/|(?:^|/)(?:setup\.py|build\.rs|\.[^/]*)$"
    r"|\.(?:config|d|min|stories)\.\w+$|\.(?:pyi|sh|bash|bats|sql|tf|h|hpp)$"
)
_TEST_STEM = lazy_pattern(r"test[_-].*|tests?|.*[._-](test|spec|cy)|.*[a-z0-9](Tests?|Spec)")
_PROSE = (".md", ".rst", ".adoc")
_PAPERS = lazy_pattern(r"(readme|licen[cs]e|changelog|changes|contributing|authors|notice|copying)(\.(txt|md|rst))?")
_TOOL_FOLDER = lazy_pattern(
    r"(?:^|/)(?:\.git|\.hg|\.wicked-testing|node_modules|__pycache__|\.\w+_cache|\.tox|\.hypothesis|\.?venv|\.DS_Store)(?:/|$)"
)
_CREDENTIALS = lazy_pattern(
    r"\.env.*|.*\.(?:env|pem|key|p12|p8|pfx|jks|keystore|ppk|kdbx|tfstate|tfvars)|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*"
    r"|[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)|kubeconfig"
    r"|\.?(?:credentials?|secrets?|service-account)(?:\.(?:json|ya?ml|toml|ini))?"
)
_OUTPUT = lazy_pattern(
    r"\.(?:log|out|err|tmp|pid|pyc|o|class|lcov|info|prof|trx|sarif|tsbuildinfo)$"
    r"|(?:^|[/._-])(?:out|outputs?|results?|reports?|logs?|coverage|htmlcov|junit|tmp|cache|dist|target|egg-info)(?:$|[/._-])"
)


def is_code(path: str | PurePath) -> bool:
    """True for a file in a programming language, a test included."""
    return PurePosixPath(path).suffix in _CODE_SUFFIXES


def is_product_code(path: str) -> bool:
    """True for code that tests are expected to run: no test, example, build script or other project's code."""
    return is_code(path) and not belongs_to_tests(path) and not _NOT_PRODUCT.search(path)


def is_test(path: str | PurePath) -> bool:
    """True for a file that holds tests, by the default patterns of the usual runners."""
    path = PurePosixPath(path)
    if path.suffix == ".py":
        return bool(re.fullmatch(r"test_.*|.*_test|tests?", path.stem))
    if not is_code(path):
        return False
    # mocha, node --test and cargo run whatever is in their folder.
    if (path.parent.name == "test" and path.suffix in SCRIPT_SUFFIXES) or path.match("tests/*.rs"):
        return True
    return "__tests__" in path.parts or path.suffix == ".bats" or bool(_TEST_STEM.fullmatch(path.stem))


def in_test_folder(path: str | PurePath) -> bool:
    """True for any file below a folder of tests."""
    return not _TEST_FOLDERS.isdisjoint(PurePosixPath(path).parts[:-1])


def belongs_to_tests(path: str | PurePath) -> bool:
    """True for a test, and for a test's helper, fixture or snapshot."""
    path = PurePosixPath(path)
    folders = path.parts[:-1]
    if (
        is_test(path)
        or path.name == "conftest.py"
        or path.suffix == ".snap"
        or not _SUPPORT_FOLDERS.isdisjoint(folders)
    ):
        return True
    return not _AMBIGUOUS_FOLDERS.isdisjoint(folders[:1] if is_code(path) else folders)


def is_test_settings(path: str) -> bool:
    """True for a file that holds nothing but a test runner's settings."""
    return bool(_TEST_SETTINGS.fullmatch(path.rpartition("/")[2]))


def is_document(path: str | PurePath) -> bool:
    """True for a file that only people read. Markdown elsewhere may be a template, a fixture or a scenario."""
    path = PurePosixPath(str(path).lower())
    in_docs = path.parts[0] in ("doc", "docs") and path.suffix in (*_PROSE, ".txt", ".png", ".jpg", ".gif", ".svg")
    at_the_top = len(path.parts) == 1 and path.suffix in _PROSE
    return (in_docs or at_the_top or bool(_PAPERS.fullmatch(path.name))) and not in_test_folder(path)


def is_tool_state(path: str | PurePath) -> bool:
    """True for a tool's cache, installed packages or history, and for all that is in one."""
    return bool(_TOOL_FOLDER.search(str(path)))


def is_task_list(path: str) -> bool:
    """True for the list that Kiro ticks after a task, when its tests have already run."""
    return path.startswith(".kiro/specs/") and path.endswith("/tasks.md")


def is_settings(path: str) -> bool:
    """True for a file that says how code is built or run."""
    return bool(_SETTINGS.fullmatch(path.rpartition("/")[2].lower()))


def is_env_file(path: str) -> bool:
    return path.rpartition("/")[2].startswith(".env")


def holds_credentials(name: str) -> bool:
    """True for the name of a key, a .env file or a tool's login file."""
    return bool(_CREDENTIALS.fullmatch(name.lower()))


def looks_like_output(path: str) -> bool:
    """True for a name that programs give to logs, reports and caches."""
    return is_tool_state(path) or (bool(_OUTPUT.search(path.lower())) and not is_code(path) and not is_settings(path))
