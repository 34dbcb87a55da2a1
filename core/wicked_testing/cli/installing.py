"""What install, update, uninstall and status share: their flags, their targets and their reply."""

from argparse import ArgumentTypeError
from collections.abc import Iterator
from pathlib import Path

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.output import Reply, note
from wicked_testing.errors import WickedError
from wicked_testing.install.doctor import check_command
from wicked_testing.install.outcomes import Row, carry_out, failure
from wicked_testing.install.plan import InstallOptions
from wicked_testing.install.self_test import self_test
from wicked_testing.install.state import is_installed
from wicked_testing.install.targets import Hosts, Target, read_hosts
from wicked_testing.model.text import plural
from wicked_testing.plugins.discovery import OUR_PACKAGE
from wicked_testing.plugins.registry import BrokenPlugin, Registry
from wicked_testing.plugins.skills import all_skills


def names(typed: str) -> list[str]:
    return text(typed.replace(",", " ")).lower().split()


def folder(typed: str) -> Path:
    try:
        return Path(text(typed)).expanduser().absolute()
    except RuntimeError:
        raise ArgumentTypeError(f"{typed.partition('/')[0]} is no user's home folder") from None


def add_target_flags(parser: Parser) -> None:
    parser.add_argument("--cli", type=names, action="extend", default=[], metavar="A,B", help="these AI CLIs")
    parser.add_argument("--path", type=folder, metavar="DIR", help="the host's folder; the skills go in DIR/skills")
    parser.add_argument("--scope", type=str.lower, choices=("user", "project"), default="user", help="default: user")


def add_change_flags(parser: Parser) -> None:
    add_target_flags(parser)
    parser.add_argument("--force", action="store_true", help="replace edited files, with a backup; allow a downgrade")
    parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")


def chosen(hosts: Hosts, options: Options, default: list[str]) -> tuple[list[Target], list[Row]]:
    """The targets, and a row for each name that is none."""
    path = options.path
    if path and not options.cli:
        default = getattr(options, "assume_cli", None) or read_hosts(path) or [hosts.owner_of(path)]
    targets, rows = [], []
    for name in dict.fromkeys(options.cli or default):
        try:
            targets.append(hosts.target(name, options.scope, path))
        except WickedError as error:
            rows.append(failure(name, error))
    return targets, rows


def installed(hosts: Hosts, options: Options) -> list[str]:
    """The default targets, so none is looked at when the user has named some."""
    targets = [] if options.cli or options.path else hosts.everywhere([options.scope])
    return [target.name for target in targets if _has(target)]


def _has(target: Target) -> bool:
    try:
        return is_installed(target)
    except WickedError:
        return True  # Its own row will say what is wrong.
    except OSError as error:
        # No error, since it may never have had the skills.
        note(f"{target.skills} cannot be read, so it may have the skills: {error.strerror}.")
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
    if targets and command != "uninstall":
        _require_our_skills(broken)
        for warning in _warnings(hosts, targets, broken):
            note(warning)
    if tested := bool(installs and targets and not options.skip_self_test and not options.dry_run):
        self_test()
    wishes = InstallOptions(remove=command == "uninstall", force=options.force, hooks=installs and options.hooks)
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
    lines = [opening, *(line for row in rows for line in _lines(row))]
    lines += [f"Nothing is installed with --scope={options.scope}."] * (not rows)
    lines += ["This was a dry run: nothing was changed."] * options.dry_run
    return Reply(data, "\n".join(lines), error=first_error(rows))


def _require_our_skills(broken: list[BrokenPlugin]) -> None:
    """Going on would take a working skill away, and call that a success."""
    if ours := [each for each in broken if each.package == OUR_PACKAGE]:
        raise WickedError("ERR_PLUGIN_BROKEN", ours[0].error, f"Reinstall the {OUR_PACKAGE} package.")


def _warnings(hosts: Hosts, targets: list[Target], broken: list[BrokenPlugin]) -> Iterator[str]:
    """What would make an install look healthy and not work."""
    yield from (f"{each.name} of {each.package} is left out. {each.error}" for each in broken)
    yield from map(str, hosts.broken.values())
    if (command := check_command(needed=True)).fix:
        yield f"{command.message} {command.fix}"
    for root in {target.root for target in targets if target.root.name == "skills"}:
        yield f"The skills go in {root / 'skills'}. To have them in {root}, use --path={root.parent}."


def first_error(rows: list[Row]) -> WickedError | None:
    failed = [row for row in rows if "error" in row]
    message, hint = (" ".join(dict.fromkeys(row[key] for row in failed)) for key in ("error", "hint"))
    return WickedError(failed[0]["code"], message, hint) if failed else None


def _lines(row: Row) -> Iterator[str]:
    if "error" in row:
        yield f"{row['target']}: error. {row['error']}"
        return
    counts = [f"{plural(row[key], 'file')} {key}" for key in ("written", "removed") if row[key]]
    yield ", ".join([f"{row['target']}: {row['status']}, {row['dir']}", *counts, *["with the stop hook"] * row["hook"]])
    # After an uninstall there is no receipt, and so nothing for --force to act on.
    remedy = "" if row["status"] == "uninstalled" else " --force replaces it, and keeps a backup."
    yield from (f"  kept {path}: it is yours, or you edited it.{remedy}" for path in row["kept"])
    yield from (f"  backed up {path}" for path in row["backed_up"])
    if row["swept"]:
        yield f"  moved away what the Node.js package had left: {', '.join(Path(path).name for path in row['swept'])}"
    if row["backup"]:
        yield f"  the backup is in {row['backup']}"
    yield from (f"  {text}" for text in row["notes"])
