"""The base's files are worked out from the index. Whatever state that is in, they must be the commit's own."""

import random

import pytest

from shop import BUG, CODE, blockers
from wicked_testing.source.listing import read_commit, read_source

NAMES = ["a", "a/b", "app/x", "app/x/y", "app/t\tab", "app/ü\n", "lib/:z", "app/.wicked-testing/c", "apple"]


def scramble(project, chance):
    for name in chance.sample(NAMES, 4):
        project.call("rm", "-rf", name, *([name.rpartition("/")[0]] if name in ("a/b", "app/x/y") else []))
        if chance.random() < 0.8:
            path = project.write(name, str(chance.randrange(3)))
            path.chmod(chance.choice([0o644, 0o755]))
            if chance.random() < 0.2:
                path.unlink()
                path.symlink_to("elsewhere")


def assert_listed_alike(project, commits):
    for root in (project.root, project.root / "app"):
        source = read_source(root)
        for commit in commits:
            assert read_commit(root, commit, near=source) == read_commit(root, commit) != {}


@pytest.mark.parametrize("seed", range(8))
def test_a_commit_is_listed_alike_from_any_index(project, seed):
    chance, commits = random.Random(seed), []
    project.git("init", "-qb", "main")
    project.write("app/kept", "")
    for _ in range(3):
        scramble(project, chance)
        project.commit()
        commits.append(project.git("rev-parse", "HEAD"))
    for flags in (["-A"], ["-N", "."]):
        scramble(project, chance)
        project.git("add", *flags)
        assert_listed_alike(project, commits)


def test_a_commit_is_listed_alike_in_a_conflict_with_a_submodule_and_a_sparse_index(project):
    project.git("init", "-qb", "main")
    project.git("init", "-q", "app/inner")
    project.git("-C", "app/inner", "commit", "-qm", "One", "--allow-empty")
    commits = []
    for text, start in (("base", []), ("ours", ["ours"]), ("theirs", ["theirs", "main"])):
        if start:
            project.git("checkout", "-qb", *start)
        project.write("app/both", text)
        project.write(f"far/{text}", text)
        project.commit()
        commits.append(project.git("rev-parse", "HEAD"))
    project.git("sparse-checkout", "set", "--sparse-index", "app")
    project.write("app/inner/file", "")
    project.git("-C", "app/inner", "add", ".")
    project.git("-C", "app/inner", "commit", "-qm", "Two")
    assert "CONFLICT" in project.call("git", "-c", "user.name=T", "-c", "user.email=t@t", "merge", "ours").stdout
    project.git("add", "app/inner")
    assert_listed_alike(project, commits)


def test_a_file_that_held_only_code_is_looked_at_again_when_it_changes(shop):
    documented = CODE.replace("    return", '    """\n    >>> total(100)\n    105\n    """\n    return')
    shop.write("src/shop.py", documented)
    shop.configure(suites={"unit": {"run": "pytest -q --doctest-modules src"}})
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.write("src/shop.py", f"{documented}RATE = 5\n")
    assert blockers(shop) == blockers(shop, command="gate") == []
    shop.write("src/shop.py", BUG.replace("    return", '    """\n    >>> total(100)\n    140\n    """\n    return'))
    assert blockers(shop) == [("old-tests-fail", ["src/shop.py::shop.total"])]
