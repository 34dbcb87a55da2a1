"""New tests, changed lines and mutants, with the real go and cargo."""

import pytest

from runners.compiled.toolchains import cargo_variables, go_variables
from shop import append, blockers, edit, missed, on_base, start_change, survivors

GO = """package cart

func Shipping(price int) int {
	return 5
}
"""
GO_TESTS = """package cart

import "testing"

func TestSmall(t *testing.T) {
	if Shipping(10) != 5 {
		t.Fatal("not 5")
	}
}
"""
RUST = """pub fn shipping(price: u32) -> u32 {
    let _ = price;
    5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small() {
        assert_eq!(shipping(10), 5);
    }
}
"""


def test_go(project):
    go = project.with_env(**go_variables(project.env["PATH"]))
    files = {"go.mod": "module example.com/shop\n\ngo 1.22\n", "cart/cart.go": GO, "cart/cart_test.go": GO_TESTS}
    start_change(go, "go test ./...", files)
    edit(go, "cart/cart.go", "\treturn 5", "\t// Free from 50.\n\tif price >= 50 {\n\t\treturn 0\n\t}\n\treturn 5")
    append(go, "cart/cart.go", "\nfunc Refund(price int) int {\n\treturn 0 - price\n}\n")
    go.write("tax/tax.go", "package tax\n\nfunc Rate() int {\n\treturn 5\n}\n")
    append(
        go,
        "cart/cart_test.go",
        '\nfunc TestFree(t *testing.T) {\n\tif Shipping(80) != 0 {\n\t\tt.Fatal("paid")\n\t}\n}\n',
    )
    proof = go.json("prove", "--mutants", exit_code=0)
    change = proof["change"]
    assert on_base(change) == {"example.com/shop/cart.TestFree": "fails"}
    assert missed(change) == ["cart/cart.go:11", "cart/cart.go:12", "tax/tax.go:3", "tax/tax.go:4"]
    assert survivors(change) == ["if price > 50 {", "return 0 + price", "return 6"]
    assert change["mutants"]["caught"] == 3
    (printed,) = (go.root / proof["runs"][0]["evidence_path"]).glob("artifacts/*stdout.txt")
    assert "coverage" not in printed.read_text()


def test_rust(project, tmp_path):
    cargo = project.with_env(**cargo_variables(project.env["PATH"], tmp_path / "linker"))
    manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
    start_change(
        cargo, "cargo test --lib", {"Cargo.toml": manifest, ".gitignore": "target\nCargo.lock\n", "src/lib.rs": RUST}
    )
    code = "    if price >= 50 {\n        return 255u8 as u32 - u8::max(255, 0) as u32;\n    }\n"
    edit(cargo, "src/lib.rs", "    let _ = price;\n", code)
    edit(
        cargo,
        "src/lib.rs",
        "    #[test]\n",
        "    #[test]\n    fn free() {\n        assert_eq!(shipping(80), 0);\n    }\n\n    #[test]\n",
    )
    change = cargo.json("prove", "--mutants", exit_code=0)["change"]
    assert on_base(change) == {"shop/src/lib.rs::tests::free": "fails"}
    assert change["lines"] is None
    assert survivors(change) == ["if price > 50 {", "return 255u8 as u32 - u8::max(255, 1) as u32;"]
    assert (change["mutants"]["caught"], change["mutants"]["invalid"]) == (3, 1)  # 256 is no u8


DOCUMENTED = """pub struct Cart;

impl Cart {
    /// With tax.
    ///
    /// ```
    /// assert_eq!(shop::Cart::total(100), 105);
    /// ```
    #[inline]
    pub fn total(price: u32) -> u32 {
        price + price * 5 / 100
    }
}

#[test]
fn nothing() {
    assert_eq!(Cart::total(0), 0);
}
"""


@pytest.mark.parametrize(
    ("shown", "hidden"),
    [("105", "140"), ("```\n    /// assert", "```no_run\n    /// assert"), ("///", "//")],
    ids=["edited", "not-run", "no-doc-comment"],
)
def test_an_example_in_a_doc_comment(project, tmp_path, shown, hidden):
    cargo = project.with_env(**cargo_variables(project.env["PATH"], tmp_path / "linker"))
    manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {"Cargo.toml": manifest, ".gitignore": "target\nCargo.lock\n", "src/lib.rs": DOCUMENTED}
    start_change(cargo, "cargo test", files)
    edit(cargo, "src/lib.rs", "With tax.", "With the tax,\n    /// which is 5%.")
    assert blockers(cargo) == []
    cargo.write("src/lib.rs", cargo.read("src/lib.rs").replace("* 5", "* 40").replace(shown, hidden))
    ((reason, (test,)),) = blockers(cargo)
    assert (reason, "Cart::total" in test) == ("old-tests-fail", True)


@pytest.mark.parametrize(("shown", "hidden"), [("105", "140"), ("```rust", "```ignore")], ids=["edited", "not-run"])
def test_an_example_in_a_readme_that_the_docs_include(project, tmp_path, shown, hidden):
    cargo = project.with_env(**cargo_variables(project.env["PATH"], tmp_path / "linker"))
    files = {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        ".gitignore": "target\nCargo.lock\n",
        "src/lib.rs": '#![doc = include_str!("../README.md")]\n' + DOCUMENTED.replace("105", "shop::Cart::total(100)"),
        "README.md": "With tax:\n\n```rust\nassert_eq!(shop::Cart::total(100), 105);\n```\n",
    }
    start_change(cargo, "cargo test", files)
    edit(cargo, "README.md", "With tax:", "With the tax,\nwhich is 5%:")
    assert blockers(cargo) == []
    edit(cargo, "src/lib.rs", "* 5", "* 40")
    edit(cargo, "README.md", shown, hidden)
    assert [reason for reason, _ in blockers(cargo)] == ["old-tests-fail"]
