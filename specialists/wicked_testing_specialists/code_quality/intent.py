"""Whether a test asserts nothing on purpose."""

import ast
import re

from wicked_testing_specialists.code_quality.modules import Found
from wicked_testing_specialists.code_quality.syntax import Function, dotted, last_name, names_in, parameters

# "Works" and "success" are left out: every test claims those.
SAYS_SO = re.compile(
    r"\b(not|no|never|without|nothing|neither|doesnt|\w+n't)( [^\s.]+){0,5}? "
    r"(rais(e|es|ed|ing)|crash\w*|throw\w*)\b"
    r"|\b(not|no|never|without|doesnt|\w+n't)( an?| any)? (fail|error|exception|explod|blow|break|hang)"
    r"|\b(smoke|nothing happens|accepts|(is|are) (accepted|allowed|legal)|it's (legal|possible))\b",
    re.IGNORECASE,
)


def words_of(test: Found) -> str:
    names = f"{test.owner.node.name if test.owner else ''} {test.node.name}"
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", names) + " " + " ".join((ast.get_docstring(test.node) or "").split())


def _marks(test: Found) -> set[str]:
    marks = [*test.node.decorator_list, *(test.owner.node.decorator_list if test.owner else ())]
    for node in test.module.tree.body:
        if isinstance(node, ast.Assign) and dotted(node.targets[0]) == "pytestmark":
            marks += getattr(node.value, "elts", [node.value])
    return set(map(last_name, marks))


def is_benchmark(test: Found) -> bool:
    return "benchmark" in {*_marks(test), *parameters(test.node)} if isinstance(test.node, Function) else False


def is_placeholder(test: Found) -> bool:
    calls = {last_name(each.value) for each in test.node.body if isinstance(each, ast.Expr)}
    marked = _marks(test) & {"skip", "xfail", "expectedFailure", "abstractmethod"}
    return bool(marked or calls & {"skip", "skipTest", "xfail"})


def may_be_smoke_test(test: Found) -> bool:
    """It does something, and does not end by keeping a result that it then forgets."""
    inner = (each for statement in test.node.body for each in ast.walk(statement))
    last = test.node.body[-1]
    forgets = isinstance(last, ast.Assign) and isinstance(last.targets[0], ast.Name) and last.targets[0].id != "_"
    return not forgets and any(isinstance(each, ast.Name | ast.Import | ast.ImportFrom) for each in inner)


def is_smoke_test(test: Found, lines: list[str]) -> bool:
    node = test.node
    if is_benchmark(test) or names_in(node.body) & {"does_not_raise", "not_raises"}:
        return True
    # An import or a class statement has no result to assert on.
    body = node.body[ast.get_docstring(node) is not None :]
    declares = all(isinstance(each, ast.Import | ast.ImportFrom | ast.ClassDef) for each in body)
    comments = [word for line in lines[node.lineno - 1 : node.end_lineno] for word in line.partition("#")[2].split()]
    return may_be_smoke_test(test) and (declares or bool(SAYS_SO.search(" ".join([words_of(test), *comments]))))
