"""What install, update, uninstall and status share: their flags, their targets and their reply."""

from collections.abc import Iterator
from pathlib import Path

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.output import Reply, note
from wicked_testing.errors import WickedError
from wicked_testing.install.outcomes import Row, carry_out, failure
from wicked_testing.install.plan import Wishes
from wicked_testing.install.receipt import RECEIPT
from wicked_testing.install.self_test import self_test
from wicked_testing.install.state import is_installed
from wicked_testing.install.targets import CUSTOM, Hosts, Target
from wicked_testing.model.text import plural
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import all_skills


def names(typed: str) -> list[str]:
    return text(typed.replace(",", " ")).lower().split()


def add_target_flags(parser: Parser) -> None:
    parser.add_argument("--cli", type=names, action="extend", default=[], metavar="A,B", help="these AI CLIs")
    parser.add_argument("--path", type=text, metavar="DIR", help="the host's folder; the skills go in DIR/skills")
    parser.add_argument("--scope", type=str.lower, choices=("user", "project"), default="user", help="default: user")


def add_change_flags(parser: Parser) -> None:
    add_target_flags(parser)
    parser.add_argument("--force", action="store_true", help="replace edited files, with a backup; allow a downgrade")
    parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")


def chosen(hosts: Hosts, options: Options, default: list[str]) -> tuple[list[Target], list[Row]]:
    """The targets, and a row for each name that is none."""
    path = Path(options.path).expanduser().absolute() if options.path else None
    if path and not options.cli:
        custom = hosts.target(CUSTOM, options.scope, path)
        there = [name for name in (*hosts.known, CUSTOM) if _has(custom._replace(name=name), by_receipt=True)]
        default = getattr(options, "assume_cli", None) or there or [hosts.owner_of(path)]
    targets, rows = [], []
    for name in dict.fromkeys(options.cli or default):
        try:
            targets.append(hosts.target(name, options.scope, path))
        except WickedError as error:
            rows.append(failure(name, error))
    return targets, rows


def installed(hosts: Hosts, options: Options) -> list[str]:
    return [target.name for target in hosts.everywhere([options.scope]) if _has(target)]


def _has(target: Target, by_receipt: bool = False) -> bool:
    try:
        return is_installed(target) and (not by_receipt or (target.skills / RECEIPT).exists())
    except WickedError:
        return not by_receipt  # Its own row will say what is wrong.
    except OSError:
        return False


def change(options: Options, command: str) -> Reply:
    registry = Registry()
    hosts, installs = Hosts(registry), command == "install"
    default = [*hosts.detected(), *options.assume_cli] if installs else installed(hosts, options)
    targets, rows = chosen(hosts, options, default or (hosts.detected() if command == "update" else []))
    if not targets and not rows and command != "uninstall":
        hint = f"Name one with --cli={'|'.join(hosts.known)}, or give its folder with --path."
        raise WickedError("ERR_NO_CLI", "No AI CLI was found on PATH or in your home folder.", hint)
    skills, broken = all_skills(registry)
    for message in (*(f"{b.name} of {b.package} is left out. {b.error}" for b in broken), *hosts.broken.values()):
        note(str(message))
    if tested := bool(installs and targets and not options.skip_self_test and not options.dry_run):
        self_test()
    wishes = Wishes(remove=command == "uninstall", force=options.force, hooks=installs and options.hooks)
    rows = [*carry_out(registry, skills, targets, wishes, options.dry_run), *rows]
    data = {
        "version": __version__,
        "targets": rows,
        "skills": len(skills),
        "legacy_layout_removed": list(dict.fromkeys(path for row in rows for path in row.get("swept", ()))),
        "dry_run": options.dry_run,
        **({"self_test": "passed" if tested else "skipped"} if installs else {}),
    }
    opening = f"wicked-testing {__version__}, {plural(len(skills), 'skill')}." + " The self-test passed." * tested
    lines = [opening, *(line for row in rows for line in _lines(row)), *["It is not installed anywhere."] * (not rows)]
    lines += ["This was a dry run: nothing was changed."] * options.dry_run
    return Reply(data, "\n".join(lines), error=first_error(rows))


def first_error(rows: list[Row]) -> WickedError | None:
    failed = [row for row in rows if "error" in row]
    message = " ".join(dict.fromkeys(row["error"] for row in failed))
    return WickedError(failed[0]["code"], message, failed[0]["hint"]) if failed else None


def _lines(row: Row) -> Iterator[str]:
    if "error" in row:
        yield f"{row['target']}: error. {row['error']}"
        return
    counts = [f"{plural(row[key], 'file')} {key}" for key in ("written", "removed") if row[key]]
    yield ", ".join([f"{row['target']}: {row['status']}, {row['dir']}", *counts, *["with the stop hook"] * row["hook"]])
    yield from (
        f"  kept {path}: it is yours, or you edited it. --force backs it up and goes on." for path in row["kept"]
    )
    yield from (f"  backed up {path}" for path in row["backed_up"])
    if row["swept"]:
        yield f"  moved away what the Node.js package had left: {', '.join(Path(path).name for path in row['swept'])}"
    if row["backup"]:
        yield f"  the backup is in {row['backup']}"
    yield from (f"  {text}" for text in row["notes"])
