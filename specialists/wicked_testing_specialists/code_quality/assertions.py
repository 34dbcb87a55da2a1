"""Whether code asserts something, by itself or through helpers and fixtures."""

import ast
import re
from collections.abc import Iterable, Iterator

from wicked_testing_specialists.code_quality.modules import Found, Modules
from wicked_testing_specialists.code_quality.syntax import (
    Definition,
    Function,
    dotted,
    last_name,
    names_in,
    parameters,
    running,
)
from wicked_testing_specialists.code_quality.tautologies import SELF_COMPARISON, why_vacuous

_ASSERTS = re.compile(r"_*assert(_\w*|[A-Z]\w*)|fail(If\w*|Unless\w*)?|(no_)?(fn|re_)match_line\w*|expect")
_EXPECTS = re.compile(r"raises|warns|deprecated_call|RaisesGroup|assert(Raises|Warns|Logs|NoLogs)\w*")
_MAY_CHECK = re.compile(r"_*(check|verify|expect|ensure|should|must)(_\w+|[A-Z]\w*)?|raise_for_status")


def expects_failure(node: ast.AST) -> bool:
    return isinstance(node, ast.With | ast.AsyncWith) and any(
        _EXPECTS.fullmatch(last_name(item.context_expr)) for item in node.items
    )


class Assertions:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._open: set[ast.AST] = set()  # helpers can call each other
        self._known: dict[tuple[ast.AST, ast.AST | None], bool] = {}

    def in_test(self, test: Found) -> bool:
        return self._in_function(test) or self._in_fixtures(test) or self._in_decorators(test)

    def among(self, nodes: Iterable[ast.AST], where: Found) -> Iterator[ast.AST]:
        nodes = list(running(nodes))
        # pytest.raises(Error) on a line of its own checks nothing.
        idle = [n.value for n in nodes if isinstance(n, ast.Expr) and _is_unentered(n.value)]
        for node in nodes:
            if isinstance(node, ast.Assert | ast.Raise) or (
                isinstance(node, ast.Call) and node not in idle and self._call_asserts(node, where)
            ):
                yield node

    def any_in(self, nodes: Iterable[ast.AST], where: Found) -> bool:
        return any(self.among(nodes, where))

    def _in_function(self, found: Found) -> bool:
        key = (found.node, found.owner.node if found.owner else None)
        if key in self._known or found.node in self._open:
            return self._known.get(key, False)
        self._open.add(found.node)
        # `assert True` in a helper must not vouch for the tests that call it.
        checks = self.among(found.node.body, found)
        answer = any(why_vacuous(check) in (None, SELF_COMPARISON) for check in checks) or self._in_nested(
            found.node, found
        )
        self._open.remove(found.node)
        self._known[key] = answer
        return answer

    def _in_nested(self, outer: Definition, where: Found) -> bool:
        """Callbacks and fakes count when they are used. One that only raises is a stub, not a check."""
        used = names_in(outer.body)
        for node in running(outer.body):
            if not isinstance(node, Definition):
                continue
            if node.name in used or node.decorator_list or isinstance(outer, ast.ClassDef):
                checks = self.among(node.body, where)
                if any(not isinstance(c, ast.Raise) or last_name(c.exc) == "AssertionError" for c in checks):
                    return True
                if self._in_nested(node, where):
                    return True
        return False

    def _call_asserts(self, call: ast.Call, where: Found) -> bool:
        name = where.module.full_name(call.func).rpartition(".")[2]
        if any(each.arg == "check" and getattr(each.value, "value", None) is True for each in call.keywords):
            return True  # as in subprocess.run
        if found := self._callee(call.func, where):
            if found.module is where.module or self._modules.is_support(found.module):
                is_class = isinstance(found.node, ast.ClassDef)
                return self._manager_asserts(found) if is_class else self._in_function(found)
            # The project's own check_password() only answers, unless it raises.
            return bool(_ASSERTS.fullmatch(name) or _MAY_CHECK.fullmatch(name)) and self._in_function(found)
        if _ASSERTS.fullmatch(name) or _EXPECTS.fullmatch(name):
            return True
        if name == "validate" and where.module.full_name(call.func).startswith("jsonschema."):
            return True
        if name in ("simplefilter", "filterwarnings"):
            return bool(call.args) and getattr(call.args[0], "value", None) == "error"
        if isinstance(call.func, ast.Attribute) and dotted(call.func).split(".")[0] not in where.module.imported:
            if any(map(self._in_function, self._modules.methods_named(where.module, name))):
                return True
            if not re.fullmatch(r"(self|cls)\.\w+|.*\.raise_for_status", dotted(call.func)):
                return False  # user.check_password() may be the code under test
        return bool(_MAY_CHECK.fullmatch(name))

    def _manager_asserts(self, owner: Found) -> bool:
        methods = (self._modules.method(owner, name) for name in ("__exit__", "__aexit__"))
        return any(self._in_function(method) for method in methods if method)

    def _callee(self, function: ast.expr, where: Found) -> Found | None:
        if where.owner and isinstance(function, ast.Attribute):
            inherited = isinstance(function.value, ast.Call) and last_name(function.value) == "super"
            if inherited or dotted(function.value) in ("self", "cls"):
                return self._modules.method(where.owner, function.attr, inherited=inherited)
        if isinstance(where.node, Function) and dotted(function) in parameters(where.node):
            return None
        return self._modules.resolve(where.module, dotted(function))

    def _in_fixtures(self, test: Found) -> bool:
        """One that checks after its `yield`, or hands the test a checker. A check of the set-up is not the test's."""
        names = parameters(test.node) if isinstance(test.node, Function) else []
        marks = [m for m in test.node.decorator_list if isinstance(m, ast.Call) and last_name(m) == "usefixtures"]
        names += (str(each.value) for mark in marks for each in mark.args if isinstance(each, ast.Constant))
        called = {dotted(node.func) for node in ast.walk(test.node) if isinstance(node, ast.Call)}
        for name in names:
            if fixture := self._modules.fixture(test, name):
                body = fixture.node.body
                handed = min((n.lineno for n in running(body) if isinstance(n, ast.Yield)), default=None)
                if handed and any(getattr(n, "lineno", 0) > handed for n in self.among(body, fixture)):
                    return True
                if name in called and self._in_nested(fixture.node, fixture):
                    return True
        return False

    def _in_decorators(self, test: Found) -> bool:
        for decorator in test.node.decorator_list:
            target = decorator.func if isinstance(decorator, ast.Call) else decorator
            found = self._modules.resolve(test.module, dotted(target))
            if found and self._modules.is_support(found.module) and self._in_nested(found.node, found):
                return True
            if last_name(target) == "raises" or re.search(r"filterwarnings\('error", ast.unparse(decorator)):
                return True
        return False


def _is_unentered(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and last_name(node) in ("raises", "assertRaises") and len(node.args) == 1
