"""Is every scenario and suite proven on the code as it is now? Exits 0 or 1."""

import json

from wicked_testing import verbose
from wicked_testing.cli.arguments import Options, Parser, text, usage_error
from wicked_testing.cli.flags import add_base
from wicked_testing.cli.output import Reply, note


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
    """Each way imports only what it needs, since agents call the hook at every turn."""
    if options.hook and options.forget:
        raise usage_error("Give --hook or --forget, not both.", "gate")
    return _run_as_hook(options) if options.hook else _run_gate(options)


def _run_as_hook(options: Options) -> Reply:
    from wicked_testing.cli.stop_event import read_event
    from wicked_testing.gate.silence import is_still_silent

    event = read_event()
    if is_still_silent(event, vars(options)):
        verbose.log("nothing has changed since the hook last judged, so it stays silent")
        return Reply({}, "")
    from wicked_testing.cli.stop_hook import answer_stop

    answer = answer_stop(event, options)
    return Reply(answer, json.dumps(answer) if answer else "")


def _run_gate(options: Options) -> Reply:
    from wicked_testing.cli.gate_text import clearing_command, gate_data, gate_text
    from wicked_testing.gate.rules import check_gate
    from wicked_testing.gate.stops import forget_stops
    from wicked_testing.ledger.names import retire
    from wicked_testing.ledger.opening import open_ledger

    with open_ledger() as ledger:
        if options.forget:
            retire(ledger, options.forget)
            note(f"{options.forget} is retired.")
        gate = check_gate(ledger, options.paths, options.allow_unreviewed, options.strict, options.base)
        if gate.passed and not options.paths:
            forget_stops(ledger.root)
        command = clearing_command(ledger, gate, options.allow_unreviewed, whole=not options.paths, base=options.base)
    return Reply(gate_data(gate, command), gate_text(gate, command), 0 if gate.passed else 1)
