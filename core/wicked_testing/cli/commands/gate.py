"""Is every scenario and suite proven on the code as it is now? Exits 0 or 1."""

import json
from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.choosing import add_base
from wicked_testing.cli.gate_text import clearing_command, gate_data, gate_text
from wicked_testing.cli.output import Reply, note
from wicked_testing.cli.stop_hook import stop_hook
from wicked_testing.gate.rules import judge
from wicked_testing.gate.status import Statuses
from wicked_testing.gate.stops import forget_stops, hash_work
from wicked_testing.ledger.names import retire
from wicked_testing.ledger.runs import open_ledger
from wicked_testing.model.gate import Gate


def configure(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these scenarios")
    parser.add_argument("--allow-unreviewed", action="store_true", help="open questions do not block")
    parser.add_argument("--strict", action="store_true", help="warnings block too")
    add_base(parser)
    parser.add_argument("--hook", action="store_true", help="act as an AI CLI's stop hook")
    parser.add_argument(
        "--forget", type=text, metavar="NAME", help="first retire a suite, a capture or a removed scenario"
    )


def run(options: Options) -> Reply:
    if options.hook:
        answer = stop_hook(lambda root: _check(root, options))
        return Reply(answer, json.dumps(answer) if answer else "")
    gate, command, _ = _check(Path.cwd(), options)
    return Reply(gate_data(gate, command), gate_text(gate, command), 0 if gate.passed else 1)


def _check(folder: Path, options: Options) -> tuple[Gate, str | None, str]:
    with open_ledger(folder) as ledger:
        if options.forget:
            retire(ledger, options.forget)
            note(f"{options.forget} is retired.")
        statuses = Statuses(ledger, options.paths)
        gate = judge(statuses, options.allow_unreviewed, options.strict, options.base)
        if gate.passed and not options.paths and not options.hook:
            forget_stops(ledger.root)
        command = clearing_command(ledger, gate, options.allow_unreviewed, whole=not options.paths, base=options.base)
        return gate, command, hash_work(statuses) if options.hook else ""
