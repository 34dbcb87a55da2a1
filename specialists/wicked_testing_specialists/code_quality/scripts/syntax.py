"""Small questions about the syntax tree of JavaScript and TypeScript."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

DECLARED = ("function_declaration", "generator_function_declaration")
FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "method_definition", *DECLARED)
LOOPS = ("while_statement", "do_statement", "for_statement", "for_in_statement")
_LINKS = ("call_expression", "member_expression")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression")
_LEAVES = ("return_statement", "throw_statement", "break_statement", "continue_statement")


class Link(NamedTuple):
    """A part of a chain: `expect(a).not.toBe(b)` has three. One that is not called has no arguments."""

    name: str
    arguments: "list[Node] | None" = None


def get_text(node: "Node | None") -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode()


def get_field(node: "Node", name: str) -> str:
    return get_text(node.child_by_field_name(name))


def get_line(node: "Node") -> int:
    return node.start_point[0] + 1


def list_parts(node: "Node | None") -> "list[Node]":
    return [child for child in node.named_children if child.type != "comment"] if node else []


def list_parameters(function: "Node") -> list[str]:
    single = get_field(function, "parameter")
    if single:
        return [single]
    parts = list_parts(function.child_by_field_name("parameters"))
    names = [get_field(part, "pattern") or get_text(part) for part in parts]
    return [name for name in names if name != "this"]  # TypeScript's `this: Context` takes no argument


def unwrap(node: "Node") -> "Node":
    while node.type in _WRAPPERS:
        node = list_parts(node)[0]
    return node


def climb(node: "Node") -> "Iterator[Node]":
    while node.parent:
        node = node.parent
        yield node


def walk(node: "Node") -> "Iterator[Node]":
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(node.named_children)


def walk_running(start: "Node", *, callbacks: bool = True) -> "Iterator[Node]":
    """Every node that can run. A function with a name is left out: it runs only where the name is used."""
    stack = [start]
    while stack:
        node = stack.pop()
        yield node
        dead = list_dead(node)
        for child in reversed(node.named_children):
            is_named = child.type in DECLARED or node.type == "variable_declarator"
            if child not in dead and (child.type not in FUNCTIONS or (callbacks and not is_named)):
                stack.append(child)


def list_dead(node: "Node") -> "list[Node]":
    """The statements directly in `node` that can never run."""
    if node.type == "if_statement" and get_field(node, "condition") in ("(false)", "(0)"):
        return node.children_by_field_name("consequence")
    parts = list_parts(node) if node.type == "statement_block" else []
    for at, part in enumerate(parts):
        if part.type in _LEAVES:
            return [later for later in parts[at + 1 :] if later.type not in DECLARED]  # those are hoisted
    return []


def read_chain(node: "Node") -> list[Link]:
    """A start that is no name is `?`, and the call of a call's result has an empty name."""
    links = []
    arguments = None
    node = unwrap(node)
    while node.type in _LINKS:
        if node.type == "member_expression":
            links.append(Link(get_field(node, "property"), arguments))
            arguments = None
        else:
            if arguments is not None:
                links.append(Link("", arguments))
            arguments = list_parts(node.child_by_field_name("arguments"))
        node = unwrap(list_parts(node)[0])
        if node.type == "await_expression":  # the TypeScript grammar binds `await f<T>()` this way
            node = unwrap(list_parts(node)[0])
    links.append(Link(get_text(node) if node.type in ("identifier", "this") else "?", arguments))
    return links[::-1]


def is_chain(node: "Node") -> bool:
    """True for a whole chain, and not for the start of a longer one."""
    if node.type not in _LINKS:
        return False
    parent = node.parent
    return not (parent and parent.type in _LINKS and parent.named_children[0] == node)


def is_dropped(node: "Node") -> bool:
    return bool(node.parent and node.parent.type == "expression_statement")


def collect_names(node: "Node") -> set[str]:
    return {get_text(each) for each in walk(node) if each.type in ("identifier", "shorthand_property_identifier")}
