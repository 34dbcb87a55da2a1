import pytest

from wicked_testing.api import assess


def record(name, hits, more=""):
    return f"SF:{name}\n" + "".join(f"DA:{n},{hit}\n" for n, hit in enumerate(hits, 1)) + f"{more}end_of_record\n"


def assessed(project, *records, report="lcov.info", root=None, require=()):
    project.write(report, "".join(records))
    return assess("coverage-archaeologist", [project.root / report], root=root or project.root, require=require)


def commit(project, *names):
    for name in names:
        project.write(name, (project.read(name) if (project.root / name).exists() else "") + "x = 1\n")
    project.git("add", *names)
    project.git("commit", "-m", "Change")


@pytest.mark.parametrize(
    ("hits", "more", "verdict"),
    [("11110", "", "PASS"), ("1110", "", "FAIL"), ("1", "BRDA:1,0,0,0\n", "FAIL"), ("", "", "INCONCLUSIVE")],
)
def test_default_gates(project, hits, more, verdict):
    result = assessed(project, record("a.py", hits, more))
    assert result.verdict == verdict and "no git history" in " ".join(result.notes)


def test_code_that_changes_most_comes_first_though_the_report_is_from_another_checkout(project):
    project.git("init")
    commit(project, "shop/calm.py", "shop/büsy.py")
    commit(project, "shop/büsy.py")
    result = assessed(project, record("/ci/shop/calm.py", "00000"), record("/ci/shop/büsy.py", "101001"))
    assert [(each.file, each.line, each.message) for each in result.findings] == [
        ("shop/büsy.py", 4, "Lines 4-5 never ran; the file changed in 2 commits"),
        ("shop/büsy.py", 2, "Line 2 never ran; the file changed in 2 commits"),
        ("shop/calm.py", 1, "No line of this file ran; the file changed in 1 commit"),
    ]
    clone = project.root.parent / "clone"
    project.git("clone", "--depth=1", project.root.as_uri(), str(clone))
    assert "shallow" in " ".join(assessed(project, record("shop/calm.py", "0"), root=clone).notes)


def test_source_files_that_the_report_leaves_out(project):
    for name in ("shop/cart.py", "shop/old/tax.py", "shop/test_cart.py", "shop/page.js", "tools/x.py", "setup.py"):
        project.write(name, "x = 1\n")
    project.write("shop/__init__.py", "")
    result = assessed(project, record("shop/cart.py", "1"), require=["missing_files==0"])
    assert result.verdict == "FAIL" and [each.file for each in result.findings] == ["shop/old/tax.py"]


def test_a_package_s_report_is_about_that_package(project):
    for name in ("web/src/a.js", "api/src/a.js"):
        project.write(name, "x\n")
    result = assessed(project, record("src/a.js", "0"), report="web/coverage/lcov.info")
    assert [each.file for each in result.findings] == ["web/src/a.js"]


def test_missing_files_are_unknown_when_the_report_is_about_other_code(project):
    project.write("shop/cart.py", "x = 1\n")
    assert assessed(project, record("else/where.py", "1"), require=["missing_files==0"]).verdict == "INCONCLUSIVE"
