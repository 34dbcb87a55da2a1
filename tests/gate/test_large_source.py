"""With many files, the kernel's notices say when to look at them. Nothing that a look would find may be lost."""

import os
import sys
from pathlib import Path

import pytest

from support import steps
from wicked_testing.source.notices import Notices

THROUGH_MMAP = "import mmap; file = open('notes.txt', 'r+b'); mmap.mmap(file.fileno(), 0)[0] = 98"


def add_files(project, count):
    for number in range(count):
        project.write(f"data/{number // 500}/{number}.txt", "")


def run_around(shop, command, *flags):
    """Quick scenarios before and after one with this command. The names of those that saw the source change."""
    add_files(shop, 2000)
    for name in "abcdefghi":
        shop.write(f"scenarios/{name}.md", steps(command if name == "h" else "ls notes.txt"))
    shop.commit()
    runs = shop.json("run", *flags, exit_code=0)["runs"]
    return [run["scenario"] for run in runs if "changed while it ran" in "".join(run["notes"])]


@pytest.mark.parametrize(
    "command",
    [
        "echo b >> notes.txt",
        "chmod +x notes.txt",
        "sed -i s/a/b/ notes.txt",
        "touch src/new.sql",
        'ln notes.txt "$HOME/other"; echo b >> "$HOME/other"',
        f'python -S -c "{THROUGH_MMAP}"',
    ],
)
def test_an_edit_in_one_of_many_quick_runs_is_laid_to_that_run(shop, command):
    assert run_around(shop, command) == ["h"]
    shop.git("checkout", "notes.txt")
    shop.git("clean", "-fq", "src")
    assert shop.objections("scenarios") == [("h", "stale"), ("i", "stale")]


def test_a_write_through_a_link_that_was_there_before_is_seen(shop):
    os.link(shop.root / "notes.txt", shop.root.parent / "home/other")
    assert run_around(shop, 'echo b >> "$HOME/other"') == ["h"]


def test_workers_do_not_take_each_others_notices(shop):
    assert "h" in run_around(shop, "echo b >> notes.txt", "-j", "2")


def test_writing_the_same_content_is_no_change(shop):
    assert run_around(shop, "echo a > notes.txt") == []
    assert shop.objections("scenarios") == []


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, a large project is looked at less often.")
@pytest.mark.parametrize(
    "undo", ["echo b > notes.txt; sleep 0.3; echo a > notes.txt", "git stash; sleep 0.3; git stash pop"]
)
def test_a_short_edit_that_is_undone_is_seen_in_a_large_project(shop, undo):
    add_files(shop, 12_000)
    shop.configure(suites={"unit": {"run": undo}})
    shop.commit()
    shop.write("src/rate.txt", "55\n")
    identity = {
        f"GIT_{role}_{part}": "test@example.com" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    assert shop.with_env(**identity).objections(command="prove") == [("unit", "stale")]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has these watches.")
def test_all_workers_together_take_an_eighth_of_the_users_watches_at_most(project):
    for name in "abcd":
        project.write(name, "")
    notices = Notices(project.root)
    notices.workers = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text()) // 8 // 3
    assert [notices.follow(paths) for paths in (["a", "b"], ["c", "d"], ["a", "b", "c"])] == [True, False, True]
    notices.close()
