"""Print the script that completes this program's commands and flags. Load it from your shell's start-up file."""

from argparse import Action
from shlex import quote

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.catalogue import COMMANDS
from wicked_testing.cli.main import build_parser
from wicked_testing.cli.output import Reply

# With no word to offer, `-o default` completes file names.
_BASH = """_wicked_testing() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=
    if [ "$COMP_CWORD" = 1 ]; then
        words=%s
    else
        case "${COMP_WORDS[1]} $before $word" in
%s
        esac
    fi
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _wicked_testing wicked-testing
"""
_ZSH_START = "autoload -U +X compinit bashcompinit\nwhence compdef >/dev/null || compinit -i\nbashcompinit\n"


def configure(parser: Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(options: Options) -> Reply:
    actions = {name: build_parser(name).actions for name in COMMANDS}
    script = _write_for_fish(actions) if options.shell == "fish" else _write_for_bash(actions)
    if options.shell == "zsh":
        script = _ZSH_START + script
    return Reply({"shell": options.shell, "script": script}, script)


def _list_choices(command: str, action: Action) -> str:
    more = COMMANDS if (command, action.dest) == ("help", "topic") else ()
    return " ".join([*map(str, action.choices or ()), *more])


def _write_for_bash(actions: dict[str, list[Action]]) -> str:
    cases = []
    for command, own in actions.items():
        cases.append((f"'{command} '*' -'*", " ".join(flag for action in own for flag in action.option_strings)))
        for action in own:
            if choices := _list_choices(command, action):
                cases += [(f"'{command} {before} '*", choices) for before in action.option_strings or [command]]
    lines = (f"            {pattern}) words={quote(words)} ;;" for pattern, words in cases)
    return _BASH % (quote(" ".join(COMMANDS)), "\n".join(lines))


def _write_for_fish(actions: dict[str, list[Action]]) -> str:
    lines = [["-f", "-n", "__fish_use_subcommand", "-a", name, "-d", summary] for name, summary in COMMANDS.items()]
    for command, own in actions.items():
        for action in own:
            words = []
            for flag in action.option_strings:
                words += ["-l" if flag.startswith("--") else "-s", flag.lstrip("-")]
            if words and action.nargs != 0:
                words.append("-r")
            if choices := _list_choices(command, action):
                words += ["-f", "-a", choices]
            if words:
                lines.append(["-n", f"__fish_seen_subcommand_from {command}", *words, "-d", action.help or command])
    return "".join(f"complete -c wicked-testing {' '.join(map(quote, words))}\n" for words in lines)
