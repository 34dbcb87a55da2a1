"""The names by which other tools dispatch the specialists. Those of tier 1 are kept for good."""

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply, note
from wicked_testing.cli.table import table
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import all_skills


def configure(parser: Parser) -> None:
    pass


def run(options: Options) -> Reply:
    skills, broken = all_skills(Registry())
    for each in broken:
        note(f"{each.name} of {each.package} is left out. {each.error}")
    agents = [{"subagent_type": f"wicked-testing:{s.name}", "tier": s.tier} for s in skills if s.tier != "workflow"]
    return Reply({"version": __version__, "agents": agents}, f"wicked-testing {__version__}\n\n{table(agents)}")
