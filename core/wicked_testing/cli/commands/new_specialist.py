"""Make a wicked-testing-NAME package with a skill, an assessment and tests."""

import shlex
from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser, text, usage_error
from wicked_testing.cli.output import Reply
from wicked_testing.errors import WickedError
from wicked_testing.model.skill import PREFIX
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import NAME
from wicked_testing.scaffold.package import package_files


def configure(parser: Parser) -> None:
    parser.add_argument("name", type=text, metavar="NAME", help="such as graphql-tester")
    parser.add_argument("--dir", type=Path, default=Path(), help="where to put the package's folder; default: here")


def run(options: Options) -> Reply:
    name, registry = options.name.removeprefix(PREFIX), Registry()
    if not NAME.fullmatch(name):
        raise usage_error("A name is at most 49 lower-case letters, digits and single hyphens.", "new-specialist")
    if name in registry.names("specialists"):
        owner = registry.package("specialists", name)
        raise WickedError("ERR_NAME_TAKEN", f"The name {name} belongs to {owner}.", "Choose another.")
    if name in ("specialists", "installers"):
        raise WickedError("ERR_NAME_TAKEN", f"wicked_testing_{name} is one of our own modules.", "Choose another name.")
    folder = options.dir.expanduser().absolute() / f"{PREFIX}{name}"
    if folder.exists() and any(folder.iterdir()):
        raise WickedError("ERR_NAME_TAKEN", f"{folder} already exists.", "Choose another name or --dir.")
    for relative, content in package_files(name).items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        (folder / relative).write_text(content, encoding="utf-8")
    steps = f"cd {shlex.quote(str(folder))}\n  pip install -e '.[test]' && pytest\n  wicked-testing update"
    return Reply({"path": str(folder)}, f"Made {folder}. Beside wicked-testing, in the same environment:\n  {steps}")
