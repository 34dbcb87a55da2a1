"""Finds each test's own text in a file. It goes by indentation, so that it needs no parser for each language.

Only running tests decides what they prove. This tells what an edit touched, and whether there is anything to run.
"""

import re
from collections import Counter
from typing import NamedTuple

_START = re.compile(
    r"""[ \t]*(?:
        (?:async[ ])?def[ ](?P<python>test\w*)
      | func[ ](?:\([^)]*\)[ ])?(?P<go>(?:Test|Example|Fuzz)(?!Main\b)\w*)\(
      | (?:await[ ])?(?:[fx]?it|x?test|specify|@test)(?:\.\w+)*[ (]\s*
        (?P<quote>["'`])(?P<title>(?:\\.|(?!(?P=quote)).)*)
      | (?P<table>(?:it|test)(?:\.\w+)*\.(?:each|for)\b)
      | (?:public[ ]|pub[ ]|async[ ])*(?P<marked>(?:fn|void|fun|function)[ ])(?P<method>\w+)
    )""",
    re.VERBOSE,
)
_MARK = re.compile(r"[ \t]*(?:@|#\[)")
_TEST_MARK = re.compile(r"(?i)(?:@|#\[)[\w:.]*test")
_CLOSER = re.compile(r"[ \t]*(?:[)\]}`]|end\b)")
_CONSTANT = re.compile(r"(?:(?:export|const|let|var) )*(\w+)[^=(\n]*= *+(?!.*\b(?:require|import\w*)\()")
_LITERAL = re.compile(r"""\b(?:\d[\w.]*|[Tt]rue|[Ff]alse)\b|"[^"\n]*"|'[^'\n]*'""")
_FOCUS = re.compile(r"\.only\b|\bf(?:it|describe)\(|\bfocus: true")


class TestText(NamedTuple):
    name: str
    first: int  # lines, counted from 0, with its decorators or attributes
    end: int
    text: str

    @property
    def meaning(self) -> str:
        """The text without what a formatter changes."""
        code = re.sub(r"(?m)^\s*(?:#(?!\[)|//).*", "", self.text)
        return re.sub(r"[,;](?=[)\]}]|$)", "", re.sub(r"\s+", "", code)).replace("'", '"')


def find_tests(text: str) -> list[TestText]:
    lines, found, number = text.split("\n"), list[TestText](), 0
    while number < len(lines):
        start = _START.match(lines[number])
        first = _first_line(lines, number, found[-1].end if found else 0) if start else number
        is_test = start and (
            not start["marked"]
            or start["method"].startswith("test")
            or _TEST_MARK.search("\n".join(lines[first:number]))
        )
        if start and is_test:
            end = _end_line(lines, number)
            own = "\n".join(lines[first:end])
            name = start["python"] or start["go"] or start["title"] or start["method"] or _table_title(own)
            found.append(TestText(name, first, end, own))
            number = end
        else:
            number += 1
    return found


def short_name(name: str) -> str:
    """From the name that a runner gives a test to the one in its file."""
    if " > " in name and "::" not in name.partition(" > ")[0]:
        return name.rpartition(" > ")[2]
    plain = name.partition("[")[0]
    if go_test := re.search(r"\.((?:Test|Example|Fuzz)\w*)(?:/|$)", plain):
        return go_test[1]
    return re.split(r"::|\.", plain)[-1]


def without_parameters(name: str) -> str:
    return re.sub(r"(\.(?:Test|Fuzz)\w*)/.*", r"\1", name.partition("[")[0])


def has_focus(text: str) -> bool:
    """A focused test stops the others from running, in some runners also those of other files."""
    return bool(_FOCUS.search(text))


def without_new_tests(old: str, new: str) -> str:
    """`new`, less the tests whose names `old` does not have."""
    known, lines = {test.name for test in find_tests(old)}, new.split("\n")
    for test in reversed(find_tests(new)):
        if test.name not in known and not has_focus(test.text):
            del lines[test.first : test.end]
    return "\n".join(lines)


def altered_tests(old: str, *new: str) -> list[str]:
    """The names of the tests of `old` that none of the `new` texts has as they were."""
    left = Counter(test.meaning for text in new for test in find_tests(text))
    altered = []
    for test in find_tests(old):
        left[test.meaning] -= 1
        if left[test.meaning] < 0:
            altered.append(test.name)
    return list(dict.fromkeys(altered))


def find_tests_with_changed_values(old: str, new: str) -> list[str]:
    """The tests of `old` that use a name to which the top of the file gives other literal values in `new`."""
    before, after = _read_constants(old), _read_constants(new)
    changed = [name for name in before if name in after and before[name] - after[name]]
    return [test.name for test in find_tests(old) if set(re.findall(r"\w+", test.text)).intersection(changed)]


def _read_constants(text: str) -> dict[str, Counter[str]]:
    lines, found = text.split("\n"), {}
    for number, line in enumerate(lines):
        if constant := _CONSTANT.match(line):
            value = "\n".join(lines[number : _end_line(lines, number)])[constant.end() :]
            found[constant[1]] = Counter(literal.strip("\"'") for literal in _LITERAL.findall(value))
    return found


def _table_title(text: str) -> str:
    title = re.search(r"""[)`]\(\s*(["'`])(.*?)\1""", text)
    return title[2] if title else text.strip().partition("\n")[0]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _first_line(lines: list[str], number: int, floor: int) -> int:
    """A decorator's arguments may take many lines, which are deeper or close a bracket."""
    first, depth = number, _indent(lines[number])
    for above in range(number - 1, max(floor, number - 2000) - 1, -1):
        line = lines[above]
        if _indent(line) == depth and _MARK.match(line) and not _START.match(line):
            first = above
        elif (above == first - 1 and not line.rstrip().endswith((")", "]"))) or (
            line.strip() and _indent(line) <= depth and not _CLOSER.match(line)
        ):
            break
    return first


def _end_line(lines: list[str], number: int) -> int:
    end, depth, in_string = number + 1, _indent(lines[number]), _opens_string(lines[number])
    for below in range(number + 1, len(lines)):
        line = lines[below]
        if not line.strip():
            continue
        is_own = _indent(line) > depth or (_indent(line) == depth and (_CLOSER.match(line) or line.strip() == "{"))
        if not in_string and not is_own:
            break
        in_string ^= _opens_string(line)
        end = below + 1
    return end


def _opens_string(line: str) -> bool:
    """Or closes one. The lines of a long string may have any indentation."""
    ticks = 0 if re.search(r"[\"'#]|//", line) else line.count("`")
    return (line.count('"""') + line.count("'''") + ticks) % 2 == 1
