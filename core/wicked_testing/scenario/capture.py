"""A suite, or any other command, as a scenario of one step."""

import json
import re
import shlex
from collections.abc import Sequence

from wicked_testing.model.scenario import Block, Check, OperandValidator, Question, Scenario, Step
from wicked_testing.model.suite import DEFAULT_TIMEOUT, Suite
from wicked_testing.model.text import one_line
from wicked_testing.scenario.asserts import parse_assert

_CODE_LINE = 4


def join_command(command: Sequence[str]) -> str:
    """A command's words as a script. Run as a block, a script's hidden failures can be seen."""
    is_script = len(command) == 1 or (len(command) == 3 and list(command[:2]) == ["bash", "-c"])
    return command[-1] if is_script else shlex.join(command)


def as_scenario(suite: Suite, validate: OperandValidator) -> Scenario:
    """Raises ValueError for an Assert that cannot be read. A suite with no name is a single command."""
    code = suite.run if suite.dir == "." else f"cd {shlex.quote(f'./{suite.dir}')} || exit\n{suite.run}"
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    first = _CODE_LINE + code.count("\n") + 3
    parsed = [parse_assert(text, first + 2 * place, (), validate) for place, text in enumerate(suite.asserts)]
    text = f"## Step 1: capture\n\n{fence}bash\n{code}\n{fence}\n"
    text += "".join(f"\n**Assert**: {each}\n" for each in suite.asserts)
    text += "".join(f"\n**Allow**: {kind}\n" for kind in suite.allow)
    text += _other_settings(suite)
    block = Block("bash", code, _CODE_LINE, tuple(each for each in parsed if isinstance(each, Check)))
    questions = tuple(each for each in parsed if isinstance(each, Question))
    step = Step(1, one_line(suite.run, 60), 1, blocks=(block,), questions=questions, allow=suite.allow)
    name = suite.name or one_line(suite.run, 80)
    return Scenario(name, "", text, (step,), timeout=suite.timeout, inputs=suite.inputs, suite=suite)


def _other_settings(suite: Suite) -> str:
    """They belong in the text, because its hash stands for the whole definition."""
    settings: dict[str, object] = {"inputs": suite.inputs, "report": suite.report, "coverage": suite.coverage}
    if suite.timeout != DEFAULT_TIMEOUT:
        settings["timeout"] = float(suite.timeout)
    given = {key: value for key, value in settings.items() if value}
    return f"\n<!-- {json.dumps(given)} -->\n" if given else ""
