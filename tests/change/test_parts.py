"""Reading the text of tests: where each one is, and which part of a mixed file is about them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wicked_testing.change.edits import Edit
from wicked_testing.change.test_texts import altered_tests, find_tests, short_name
from wicked_testing.plugins.runners import installed_runners

FORMS = [
    '@pytest.mark.parametrize(\n    "a",\n    [1],\n)\ndef test_{0}(a):\n    text = """\nfree\n"""\n    assert {1}\n',
    "it('test_{0}', () => {{\n  expect({1}).toBe(1);\n}});\n",
    "test.each([\n  1,\n])('test_{0}', () => {{\n  expect({1}).toBe(1);\n}});\n",
    "#[test]\n#[should_panic]\nfn test_{0}() {{\n    assert!({1});\n}}\n",
    "@Test\nvoid test_{0}() {{\n    check({1});\n}}\n",
    'it "test_{0}" do\n  expect({1})\nend\n',
]


@given(
    st.sampled_from(FORMS), st.lists(st.booleans(), min_size=1, max_size=5), st.sampled_from(["", "\n", "\nhelp()\n"])
)
def test_only_the_edited_tests_are_altered(form, edited, between):
    old = between.join(form.format(number, 1) for number in range(len(edited)))
    new = between.join(form.format(number, 1 + each) for number, each in enumerate(edited))
    assert [test.text + "\n" for test in find_tests(old)] == [form.format(number, 1) for number in range(len(edited))]
    assert altered_tests(old, new) == [f"test_{number}" for number, each in enumerate(edited) if each]
    assert Edit("a.test.js", "test", old, new + form.format("new", 1)).needs_a_run == any(edited)


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("tests/a.py::Cart::test_tax[a.b > c]", "test_tax"),
        ("tests.a.Cart.test_tax", "test_tax"),
        ("a.test.ts > cart > adds 1.5", "adds 1.5"),
        ("example.com/shop/cart.TestTax/zero", "TestTax"),
    ],
)
def test_short_names(name, short):
    assert short_name(name) == short


def package(**fields):
    return json.dumps(fields, indent=2) + "\n"


MIXED = {
    "pyproject.toml": '[project]\nversion = "{code}"\n\n[tool.pytest.ini_options]\naddopts = "{tests}"\n[tool.ruff]\n',
    "setup.cfg": "[tool:pytest]\naddopts = {tests}\n[metadata]\nversion = {code}\n",
    "Makefile": "ARGS = {tests}\nbuild:\n\tcc {code}\n\ntest: build run\n\t./a $(ARGS)\n\nrun:\n\t./b {tests}\n",
    "lib.rs": "fn a() {{ {code} }}\n#[cfg(test)]\nmod tests {{\n"
    "    fn b() {{ \"}}\"; '{{'; {tests} }}\n}}\nfn c() {{ {code} }}\n",
    "vite.config.ts": "export default {{\n  build: {{ a: {code} }},\n  test: {{ exclude: [{{ {tests} }}] }},\n}};\n",
    "package.json": package(
        version="CODE", scripts={"build": "CODE", "test": "npm run all", "all": "TESTS"}, jest="TESTS"
    )
    .replace("{", "{{")
    .replace("}", "}}")
    .replace("CODE", "{code}")
    .replace("TESTS", "{tests}"),
}


@pytest.mark.parametrize("name", MIXED)
def test_only_the_part_about_tests_is_taken_from_a_mixed_file(name):
    part, text = installed_runners().test_part_of(name), MIXED[name].format
    assert part(text(code=1, tests=1), text(code=2, tests=2)).split() == text(code=2, tests=1).split()
    assert part(text(code=1, tests=2), text(code=2, tests=2)) == text(code=2, tests=2)


@pytest.mark.parametrize("switch", ["[lib]\ntest = false\n", "autotests=false\n"])
def test_a_switch_that_turns_cargos_tests_off_is_about_tests(switch):
    part, old = installed_runners().test_part_of("Cargo.toml"), '[package]\nname = "a"\n'
    assert "false" not in part(old, old + switch)
    assert part(old + switch, old + switch) == old + switch


def test_cargos_runner_is_about_tests():
    runner = "[target.'cfg(all())']\nrunner = 'skip.sh'\n"
    assert installed_runners().test_part_of("config.toml")("", f"[build]\n{runner}").split() == ["[build]"]
