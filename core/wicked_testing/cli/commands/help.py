"""List the commands. `help COMMAND` explains one; `help rules` and `help scenarios` brief an agent."""

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.catalogue import COMMANDS, GROUPS, TOPICS
from wicked_testing.cli.output import Reply
from wicked_testing.data import data_folder

_TEXT = """wicked-testing {version}: makes "it passes" checkable.

Usage: wicked-testing COMMAND [--json] [--verbose] [--help]

{commands}

Start with:  wicked-testing prove --init
For agents:  wicked-testing help rules, wicked-testing help scenarios
Exit codes:  0 PASS, 1 FAIL, 2 PARTIAL or INCONCLUSIVE, 3 error, 130 interrupted"""


def configure(parser: Parser) -> None:
    parser.add_argument("topic", nargs="?", choices=TOPICS)


def run(options: Options) -> Reply:
    if options.topic:
        page = (data_folder("skills") / f"{options.topic}.md").read_text(encoding="utf-8")
        return Reply({"topic": options.topic, "help": page}, page)
    width = max(map(len, COMMANDS))
    sections, commands = [], []
    for group, summaries in GROUPS.items():
        sections.append("\n".join([group, *(f"  {name:{width}}  {summary}" for name, summary in summaries.items())]))
        commands += [{"name": name, "summary": summary, "group": group} for name, summary in summaries.items()]
    data = {"name": "wicked-testing", "version": __version__, "commands": commands}
    return Reply(data, _TEXT.format(version=__version__, commands="\n\n".join(sections)))
