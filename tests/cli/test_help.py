"""`help`, completion in real shells, and --verbose."""

import shutil

import pytest

from support import steps

COMPLETIONS = {
    "pro": ["prove"],
    "prove --mutants-": ["--mutants-budget", "--mutants-report"],
    "install --scope ": ["project", "user"],
    "help ru": ["rules", "run"],
    "completion f": ["fish"],
}
ASK = {
    "bash": 'eval "$(wicked-testing completion bash)"; read -ra COMP_WORDS <<< "wicked-testing $0"; '
    '[[ $0 == *" " ]] && COMP_WORDS+=(""); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); '
    '_wicked_testing; printf "%s\\n" "${COMPREPLY[@]}"',
    "fish": 'wicked-testing completion fish | source; complete -C "wicked-testing $argv[1]" | cut -f1',
}


def test_help_starts_with_prove_and_has_every_command_in_a_group(project):
    commands, text = project.json("help")["commands"], project.cli("help").stdout
    assert (commands[0]["name"], commands[0]["group"]) == ("prove", "Prove a change")
    assert all(f"\n{each['group']}\n" in text and f"\n  {each['name']} " in text for each in commands)


@pytest.mark.parametrize("shell", ASK)
def test_completion(project, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    for typed, offered in COMPLETIONS.items():
        assert sorted(project.call(shutil.which(shell), "-c", ASK[shell], typed).stdout.split()) == offered


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_completion_in_zsh(project):
    script = """zmodload zsh/zpty; zpty shell $0 -f -i
zpty -w shell 'eval "$(wicked-testing completion zsh)"; wicked-testing() { echo "GOT $* END"; }'
zpty -w shell $'wicked-testing pro\\t--fre\\t'
zpty -r shell said '*GOT [^$]* END*'; zpty -d shell; echo $said"""
    assert "GOT prove --fresh END" in project.call(shutil.which("zsh"), "-fc", script, shutil.which("zsh")).stdout


def test_verbose_says_what_runs_and_why_and_masks_secrets(project):
    secret = "ghp_" + "a1B2c3D4e5" * 4
    project.write("shop.py", "")
    project.run(steps("true", frontmatter="inputs: [notes.txt, scenarios/other.md]"), name="other")
    project.run(steps(f"echo {secret}"))
    project.write("shop.py", "TAX = 5\n")
    done = project.cli("--verbose", "prove", "--json")
    assert "verbose: case will run: changed since its PASS: shop.py" in done.stderr
    assert "verbose: other will not run: run " in done.stderr
    assert ": echo [masked]" in done.stderr
    assert secret not in done.stderr
    assert done.stdout.startswith("{")
    assert "verbose" not in project.cli("prove", "--fresh").stderr
