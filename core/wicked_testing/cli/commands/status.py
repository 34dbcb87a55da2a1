"""Say which AI CLIs have the skills, and whether `update` would change anything."""

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.installing import add_target_flags, chosen, first_error, installed
from wicked_testing.cli.output import Reply
from wicked_testing.cli.table import table
from wicked_testing.install.outcomes import carry_out
from wicked_testing.install.plan import InstallOptions
from wicked_testing.install.state import installed_version
from wicked_testing.install.targets import Hosts
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import all_skills


def configure(parser: Parser) -> None:
    add_target_flags(parser)


def run(options: Options) -> Reply:
    registry = Registry()
    hosts, skills, rows = Hosts(registry), all_skills(registry)[0], []
    targets, failures = chosen(hosts, options, sorted({*hosts.detected(), *installed(hosts, options)}))
    for target in targets:
        (foreseen,) = carry_out(registry, skills, [target], InstallOptions(), dry_run=True)
        try:
            version = installed_version(target)
        except OSError:
            version = None  # The dry run has the reason.
        rows.append(
            {
                "cli": target.name,
                "dir": str(target.skills),
                "installed_version": version,
                "current_version": __version__,
                "up_to_date": foreseen["status"] == "up-to-date",
                "present": version is not None,
                "edited": foreseen.get("kept", []),
                "problem": foreseen.get("error"),
            }
        )
    lines = [table([{key: row[key] for key in ("cli", "dir", "installed_version", "up_to_date")} for row in rows])]
    lines += [f"{row['cli']}: {path} is yours, or you edited it." for row in rows for path in row["edited"]]
    lines += [f"{row['cli']}: {row['problem']}" for row in rows if row["problem"]]
    lines += [f"This package is version {__version__}."]
    nothing = "" if failures else f"No AI CLI was found, and nothing is installed with --scope={options.scope}."
    text = "\n".join(lines) if rows else nothing
    return Reply({"version": __version__, "targets": rows}, text, error=first_error(failures))
