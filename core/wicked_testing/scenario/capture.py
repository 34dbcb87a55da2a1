"""Any command as a scenario of one step."""

import re
import shlex
from collections.abc import Sequence

from wicked_testing.model.checks import OperandValidator
from wicked_testing.model.scenario import Block, Check, Question, Scenario, Step
from wicked_testing.model.text import one_line
from wicked_testing.scenario.asserts import parse_assert

_CODE_LINE = 4


def captured(
    name: str | None,
    command: Sequence[str],
    asserts: Sequence[str],
    allow: Sequence[str],
    folder: str,
    validate: OperandValidator,
) -> Scenario:
    """Raises ValueError for an Assert that cannot be read."""
    # Run as a block, a script's hidden failures can be seen.
    is_script = len(command) == 1 or (len(command) == 3 and list(command[:2]) == ["bash", "-c"])
    own = command[-1] if is_script else shlex.join(command)
    code = own if folder == "." else f"cd {shlex.quote(f'./{folder}')} || exit\n{own}"
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    first = _CODE_LINE + code.count("\n") + 3
    parsed = [parse_assert(text, first + 2 * place, (), validate) for place, text in enumerate(asserts)]
    text = f"## Step 1: capture\n\n{fence}bash\n{code}\n{fence}\n" + "".join(f"\n**Assert**: {a}\n" for a in asserts)
    text += "".join(f"\n**Allow**: {kind}\n" for kind in allow)
    block = Block("bash", code, _CODE_LINE, tuple(each for each in parsed if isinstance(each, Check)))
    questions = tuple(each for each in parsed if isinstance(each, Question))
    step = Step(1, one_line(own, 60), 1, blocks=(block,), questions=questions, allow=tuple(allow))
    return Scenario(name or one_line(own, 80), "", text, (step,))
