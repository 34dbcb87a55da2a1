"""Takes the examples in doc comments from one version of a Rust file, and puts them into another."""

import re
from collections import Counter

Owner = tuple[str, str, int]  # the block around an item, the item, and how many such came before

_ITEM = re.compile(
    r"(?m)^(?P<docs>(?:[ \t]*(?:///.*|#\[.*\])\r?\n)*)(?P<indent>[ \t]*)"
    r'(?:(?:pub(?:\([\w :]*\))?|const|async|unsafe|extern|"\w+") +)*'
    r"(?P<item>impl\b[^{\n]*|(?:fn|struct|enum|union|trait|type|const|static|mod|macro_rules!) +\w+)?"
)
_OF_THE_FILE = re.compile(r"(?m)(?:^//!.*\n)+")


def swap_doc_examples(with_tests: str, with_code: str) -> str:
    """`with_code`, with the doc comments of `with_tests` wherever an example of theirs is no longer in the file."""
    if "```" not in with_tests:
        return with_code
    spans = _find_docs(with_code)
    kept = {example for start, end in spans.values() for example in _list_examples(with_code[start:end])}
    wanted = {owner: with_tests[start:end] for owner, (start, end) in _find_docs(with_tests).items()}
    for owner, (start, end) in sorted(spans.items(), key=lambda each: each[1], reverse=True):
        if not _list_examples(wanted.get(owner, "")) <= kept:
            # Attributes are about the code, so today's stay.
            lines = [line for line in wanted[owner].splitlines(keepends=True) if _is_doc(line)]
            lines += [line for line in with_code[start:end].splitlines(keepends=True) if not _is_doc(line)]
            with_code = with_code[:start] + "".join(lines) + with_code[end:]
    return with_code


def _find_docs(text: str) -> dict[Owner, tuple[int, int]]:
    """Where each item's comments and attributes are, or would be."""
    own = _OF_THE_FILE.search(text)
    spans = {("", "", 0): own.span() if own else (0, 0)}
    seen: Counter[tuple[str, str]] = Counter()
    block = ""
    for found in (each for each in _ITEM.finditer(text) if each["item"]):
        item = " ".join(found["item"].split())
        block = block if found["indent"] else item
        spans[block, item, seen[block, item]] = found.span("docs")
        seen[block, item] += 1
    return spans


def _is_doc(line: str) -> bool:
    return line.lstrip().startswith(("///", "//!"))


def _list_examples(docs: str) -> set[str]:
    """Each with its fence's words, since `ignore` or `no_run` turns it off. Layout does not count."""
    text = "\n".join(line.lstrip()[3:] for line in docs.splitlines() if _is_doc(line))
    examples = re.findall(r"(?ms)^ *```(.*?)$(.*?)^ *```", text)
    run = (each for each in examples if not re.search(r"\b(?:text|ignore|toml|json|sh|bash|console)\b", each[0]))
    return {"".join((words.replace("rust", "") + "|" + code).split()) for words, code in run}
