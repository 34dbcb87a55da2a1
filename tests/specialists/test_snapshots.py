import pytest

from wicked_testing import api

JEST = """describe('cart', () => {
  it('adds', () => { expect(add()).toMatchSnapshot('total') })
  // it('removes', () => { expect(remove()).toMatchSnapshot() })
  it.each([[1], [f(2)]])('holds %i items', (n) => { expect(n).toMatchSnapshot() })
})
"""
PYTHON = "def test_a(snapshot): ...\ndef test_plain(): ...\nclass TestB:\n    def test_b(self, snapshot): ...\n"
PLAYWRIGHT = """test('home page', async ({ page }) => {
  await expect(page).toHaveScreenshot()
  await expect(page).toHaveScreenshot('top_bar.png')
})
"""
SNAP = "__snapshots__/cart.test.js.snap"


def audit(project, root=".", **options):
    return api.assess("snapshot-hygiene-auditor", root=project.root / root, options=options)


def jest(project, name="cart adds 1", value='"x"', test=JEST):
    project.write("cart.test.js", test)
    project.write(SNAP, f"// Jest Snapshot v1\n\nexports[`{name}`] = `{value}`;\n")


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        *(
            (name, "PASS")
            for name in ("cart adds 1", "cart > adds > total 1", "cart adds: total 2", "cart holds 2 items 1")
        ),
        *((name, "FAIL") for name in ("cart removes 1", "basket adds 1", "cart adds twice 1", "cart 1")),
    ],
)
def test_jest_and_vitest_entries(project, name, verdict):
    jest(project, name)
    result = audit(project)
    assert result.verdict == verdict
    assert [(f.file, f.line) for f in result.findings] == [(SNAP, 3)] * (verdict == "FAIL")


@pytest.mark.parametrize(
    ("name", "orphans"),
    [("test_a", 0), ("test_a[x.y].1", 0), ("TestB.test_b", 0), ("test_b", 2), ("TestB.test_a", 2), ("test_plain", 2)],
)
def test_syrupy_entries(project, name, orphans):
    project.write("test_x.py", PYTHON)
    project.write("__snapshots__/test_x.ambr", f"\ufeff# serializer version: 1\r\n# name: {name}\r\n  1\r\n# ---\r\n")
    project.write(f"__snapshots__/test_x/{name}.json", "1")
    result = audit(project)
    assert (result.measures["orphans"], result.verdict) == (orphans, "FAIL" if orphans else "PASS")


@pytest.mark.parametrize(("name", "verdict"), [("home-page-1", "PASS"), ("top-bar", "PASS"), ("about-1", "FAIL")])
def test_playwright_images(project, name, verdict):
    project.write("a.spec.ts", PLAYWRIGHT)
    project.write(f"a.spec.ts-snapshots/{name}-chromium-linux.png", b"\x89PNG")
    assert audit(project).verdict == verdict


def test_a_file_whose_test_is_gone_fails(project):
    jest(project)
    (project.root / "cart.test.js").unlink()
    done = project.cli("assess", "--init", "snapshot-hygiene-auditor")
    assert done.returncode == 1
    assert "cart.test.js is gone" in done.stdout


def test_what_cannot_be_told_is_no_pass(project):
    assert audit(project).verdict == "INCONCLUSIVE"
    jest(project, "other 1", test=JEST + "it(title, () => {})")
    assert audit(project).verdict == "PARTIAL"
    jest(project)
    project.write("snapshots/insta.snap", "---")
    assert audit(project).verdict == "PARTIAL"
    project.write(SNAP, "exports[`cart adds 1`] = `cut")
    assert audit(project).verdict == "INCONCLUSIVE"


def test_size_and_history_are_advice_and_need_a_full_clone(project):
    project.git("init")
    project.env["GIT_COMMITTER_DATE"] = "2001-01-01T00:00:00Z"
    for lines in (1, 300):
        jest(project, value="x\n" * lines)
        project.write("cart.js", str(lines))
        project.git("add", ".")
        project.git("commit", "-m", "Change")
    result = audit(project)
    assert (result.verdict, [f.rule for f in result.findings]) == ("PASS", ["oversized", "old", "changed-with-source"])
    assert [f.rule for f in audit(project, max_lines="300", max_age_days="99999").findings] == ["changed-with-source"]
    project.git("clone", "--depth=1", project.root.as_uri(), "../shallow")
    shallow = audit(project, "../shallow")
    assert "old" not in shallow.measures
    assert "shallow clone" in shallow.notes[0]
