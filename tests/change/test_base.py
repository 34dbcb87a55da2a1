from shop import BUG, TAX, blockers, edit


def base(project, *flags, **options):
    return project.json("gate", *flags, **options)["base"]


def test_the_base_is_the_merge_base_with_what_the_remote_has(shop):
    first = shop.git("rev-parse", "main")
    shop.commit()
    shop.git("checkout", "-q", "main")
    shop.write("later.txt", "")
    shop.commit()
    shop.git("clone", "-q", ".", "../clone")
    shop.git("checkout", "-q", "change")
    assert (base(shop), base(shop, "--base", "HEAD")) == (first, shop.git("rev-parse", "HEAD"))
    shop.git("-C", "../clone", "commit", "--allow-empty", "-qm", "not pushed")
    assert base(shop, cwd="../clone") == shop.git("rev-parse", "main")
    assert shop.json("gate", "--base", "nothing", exit_code=3)["code"] == "ERR_REF_INVALID"


def test_a_missing_base_is_an_error_in_ci_and_is_said_elsewhere(shop):
    shop.commit()
    shop.git("clone", "-q", "--depth=1", f"file://{shop.root}", "../shallow")
    shop.git("-C", "../shallow", "remote", "set-head", "origin", "-d")
    error = shop.with_env(CI="true").json("prove", cwd="../shallow", exit_code=3)
    assert (error["code"], "fetch-depth" in error["hint"]) == ("ERR_NO_BASE", True)
    assert "Not compared with a base" in shop.cli("prove", cwd="../shallow").stdout


def test_on_the_default_branch_the_base_follows_the_open_gate(shop):
    shop.git("checkout", "-q", "main")
    edit(shop, "tests/test_shop.py", "total(0) == 0", "not total(0)")
    assert blockers(shop) == []
    shop.commit()
    proven = shop.git("rev-parse", "HEAD")
    shop.write("src/shop.py", BUG)
    edit(shop, "tests/test_shop.py", "== 105", "> 0")
    for _ in range(2):
        shop.commit()
        assert (blockers(shop), base(shop)) == ([("old-tests-fail", [TAX])], proven)
    # An open gate on other files than the commit's does not make that commit the base.
    shop.git("checkout", proven, "--", "src", "tests")
    assert blockers(shop) == []
    shop.git("reset", "-q", "--hard")
    assert blockers(shop) == [("old-tests-fail", [TAX])]
