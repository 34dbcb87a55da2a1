"""Which scenarios a command's paths and flags mean."""

from collections.abc import Sequence

from wicked_testing.cli.arguments import Options
from wicked_testing.cli.output import note
from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.selection import Selection, select


def choose(ledger: Ledger, options: Options) -> Selection:
    paths, failed = options.paths, _find_failed_paths(ledger, options.paths) if options.failed else set()
    if options.failed and not paths:
        paths = sorted(str(ledger.root / path) for path in failed if (ledger.root / path).is_file())
    selection = Selection()
    if paths or not options.failed:
        selection = select(paths, ledger.root, Operators(ledger.registry).problem)
    for message in selection.notes:
        note(message)
    found = len(selection.scenarios)
    selection.narrow(options.tag, options.text)
    if options.failed:
        selection.scenarios = [scenario for scenario in selection.scenarios if scenario.path in failed]
    if not selection.scenarios and not selection.malformed:
        if options.failed:
            why, hint = "No selected scenario failed its last run.", "Leave out --failed to run them all."
        elif found:
            why, hint = f"None of the {found} scenarios matches the filters.", "Check --tag and -k."
        else:
            why, hint = "No scenario was found.", "Write one in scenarios/, or name a Markdown file or folder."
        raise WickedError("ERR_NO_SCENARIOS", why, hint)
    return selection


def malformed_error(selection: Selection) -> WickedError | None:
    errors = list(selection.malformed.values())
    return WickedError(errors[0].code, "\n".join(e.message for e in errors), errors[0].hint) if errors else None


def _find_failed_paths(ledger: Ledger, paths: Sequence[str]) -> set[str]:
    """Also those that have been edited since: that is when one wants to run them again."""
    from wicked_testing.gate.status import Statuses

    statuses = Statuses(ledger, paths)
    found = (statuses.of(item) for item in statuses.scope.items if item.path)
    return {status.item.path for status in found if status.run and not status.run.passed}
