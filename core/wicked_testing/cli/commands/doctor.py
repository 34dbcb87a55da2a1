"""Check bash, the command, the plugins, the installed files and the project's store. Exits 1 on a fail."""

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.installing import add_target_flags, chosen, first_error
from wicked_testing.cli.output import Reply
from wicked_testing.install.doctor import examine
from wicked_testing.install.targets import Hosts
from wicked_testing.model.text import inline
from wicked_testing.plugins.registry import Registry


def configure(parser: Parser) -> None:
    add_target_flags(parser)


def run(options: Options) -> Reply:
    registry = Registry()
    hosts = Hosts(registry)
    targets, failures = chosen(hosts, options, [])
    if error := first_error(failures):
        raise error
    expected = [target.name for target in targets] or hosts.detected()
    # In the home folder, a project's place is the user's.
    everywhere = {(target.name, target.root): target for target in hosts.everywhere(["project", "user"])}
    checks = examine(registry, targets or list(everywhere.values()), expected)
    healthy = all(check.status != "fail" for check in checks)
    data = {
        "healthy": healthy,
        "detected_clis": hosts.detected(),
        "sqlite_ok": all(check.status == "ok" for check in checks if check.name == "sqlite"),
        "checks": [check._asdict() for check in checks],
    }
    lines = [
        f"{c.status:4}  {c.name}: {inline(c.message)}" + (f"\n      fix: {inline(c.fix)}" if c.fix else "")
        for c in checks
    ]
    return Reply(data, "\n".join([*lines, "Healthy." if healthy else "Not healthy."]), 0 if healthy else 1)
