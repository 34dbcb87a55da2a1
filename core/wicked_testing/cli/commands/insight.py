"""Ask about the history: "what was the last verdict for login?"."""

import re

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project

_QUERY = "last_verdict_for_scenario"


def configure(parser: Parser) -> None:
    parser.add_argument("question", nargs="+")


def run(options: Options) -> Reply:
    asked = re.search(r"(?i)verdict (?:for|of) (.+?)\W*$", " ".join(options.question))
    if not asked:
        return Reply({"query": None, "supported": [_QUERY]}, "Ask: what was the last verdict for NAME?", 2)
    params = {"scenario_name": asked[1]}
    with open_project() as ledger:
        rows = ledger.query(_QUERY, params)
    said = [f"{row['scenario_name']}: {row['verdict']} at {row['created_at']}. {row['reason']}" for row in rows]
    data = {"query": _QUERY, "params": params, "rows": rows, "count": len(rows)}
    return Reply(data, "\n".join(said) or f"{asked[1]} has no verdict.")
