"""Read testing tools' reports, and print their measures. Exits 2 when one cannot prove anything."""

from pathlib import Path
from typing import Any

from wicked_testing.assess.families import add_derived_measures
from wicked_testing.assess.judging import round_measures
from wicked_testing.assess.reading import open_subject, read_report
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.cli.table import table
from wicked_testing.model.text import join_lines
from wicked_testing.plugins.registry import Registry


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="the format is told by its content")


def run(options: Options) -> Reply:
    registry, rows = Registry(), list[dict[str, Any]]()
    for name in options.files:
        report = read_report(registry, open_subject(Path(name), name))
        rows.append(
            {
                "path": name,
                "format": report.format,
                "measures": round_measures(add_derived_measures(report.family, report.measures)),
                "usable": report.usable,
                "problems": report.problems,
                "notes": report.notes,
            }
        )
    return Reply({"reports": rows}, "\n\n".join(map(_text, rows)), 0 if all(row["usable"] for row in rows) else 2)


def _text(row: dict[str, Any]) -> str:
    heading = f"{row['path']}: {row['format']}" + ("" if row["usable"] else ", not usable")
    remarks = [*(f"problem: {each}" for each in row["problems"]), *(f"note: {each}" for each in row["notes"])]
    measures = table([{"measure": name, "value": value} for name, value in row["measures"].items()])
    return "\n".join(filter(None, [join_lines([heading, *remarks]), measures]))
