"""`run --update`: shows how each transcript differs from what is printed now, and then rewrites it."""

from wicked_testing.cli.arguments import Options
from wicked_testing.cli.choosing import choose, malformed_error
from wicked_testing.cli.output import EXIT_CODES, Reply, emit, note
from wicked_testing.cli.project import open_project
from wicked_testing.errors import WickedError
from wicked_testing.model.text import plural
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.update import find_update, write_update


def update_transcripts(options: Options) -> Reply:
    if options.repeat or options.shard or options.fails_on or options.jobs > 1:
        message = "--update cannot be combined with --repeat, --shard, --fails-on or -j."
        raise WickedError("ERR_USAGE", message, "Update first, then run again with that flag.")
    updated = []
    with open_project(options.init) as ledger:
        selection = choose(ledger, options)
        with Session(ledger, selection.scenarios) as session:
            found = [(each, find_update(session, each)) for each in selection.scenarios if not session.interrupted]
        # After the session, which would take a rewritten file for the output of a run.
        for scenario, update in found:
            for message in update.notes:
                note(f"{scenario.path}: {message}.")
            if update.diff:
                if not options.json:
                    emit(Reply({}, update.diff), as_json=False)
                write_update(ledger.root, scenario, update)
                updated.append({"path": scenario.path, "diff": update.diff})
    text = (
        f"Updated {plural(len(updated), 'file')}. This proves nothing: read any difference, then run without --update."
    )
    error = malformed_error(selection)
    exit_code = 130 if session.interrupted else 3 if error else EXIT_CODES["INCONCLUSIVE"]
    return Reply({"verdict": "INCONCLUSIVE", "runs": [], "updated": updated}, text, exit_code, error)
