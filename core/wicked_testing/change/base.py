"""The commit that a change is compared with. Committing must never move it past an objection."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.ledger.sources import Sources
from wicked_testing.source import git
from wicked_testing.source.fingerprint import find_differing
from wicked_testing.source.listing import Listing, Source, read_commit

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_FETCH_ALL = "Fetch the history: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab, or `git fetch --unshallow`."
_MOST_LOOKED_AT = 10


class Base(NamedTuple):
    commit: str | None  # None when there is nothing to compare with
    label: str  # how it was chosen, or why there is none
    is_anchor: bool = False  # It follows the gate, since there is no other branch or upstream to go by.


def find_base(root: Path, source: Source, sources: Sources, given: str | None, configured: str | None) -> Base:
    """`given` is from the command line, and `configured` from the config."""
    if not source.commit:
        if given:
            raise WickedError(
                "ERR_REF_INVALID", f"There is no commit here to compare with {given}.", "Leave out --base."
            )
        return Base(None, "there is no git repository with a commit")
    if given:
        return _merge_base(root, given, required=True)
    refs = _Refs(root)
    if configured and configured.startswith(("HEAD", "@")):
        raise WickedError(
            "ERR_CONFIG_INVALID", f'The config\'s "base" is {configured}.', "Name a branch, such as main."
        )
    branch = configured or refs.default_branch()
    if not branch:
        return _none_found("no default branch was found", f'Give --base, or "base" in the config. {_FETCH_ALL}')
    if branch == refs.current and not refs.upstream_of(branch):
        return Base(_follow_anchor(root, source.commit, sources), "the last proven commit", is_anchor=True)
    return _merge_base(root, refs.upstream_of(branch) or branch, required=bool(configured))


def hold_anchor(sources: Sources, commit: str | None) -> None:
    """Something is wrong with the work on this commit. Until the gate opens, a new commit is compared with it too."""
    if commit and not sources.recall("anchor"):
        sources.remember("anchor", {"commit": commit})


def move_anchor(sources: Sources, head: str, then: Listing, now: Listing) -> None:
    """The gate is open on `now`, and HEAD has `then`. The anchor moves to the commit that holds what was proven."""
    work = {path: now.get(path) for path in find_differing(then, now)}
    if any(path in then for path in work):
        sources.remember("anchor", {"commit": sources.recall("anchor").get("commit", head), "on": head, "work": work})
    else:
        sources.remember("anchor", {"commit": head, "on": head, "work": work})


def _follow_anchor(root: Path, head: str, sources: Sources) -> str:
    anchor = sources.recall("anchor")
    if (
        anchor.get("work")
        and anchor.get("on") != head
        and (commit := _commit_of_work(root, anchor["on"], anchor["work"]))
    ):
        sources.remember("anchor", anchor := {"commit": commit})
    if anchor.get("commit", head) == head:
        return head
    return git.answer(root, "merge-base", "--end-of-options", str(anchor["commit"]), head) or head


def _commit_of_work(root: Path, start: str, work: dict[str, str | None]) -> str | None:
    """The commit since `start` that has the proven work, and no other. New files may have been left out of it."""
    since = git.answer(root, "rev-list", "--first-parent", "--reverse", "--end-of-options", f"{start}..HEAD") or ""
    before = read_commit(root, start) if since else {}
    for commit in since.split()[:_MOST_LOOKED_AT]:
        files = read_commit(root, commit)
        edited = {*find_differing(before, files), *(path for path in work if path in before)}
        if all(path in work and work[path] == files.get(path) for path in edited):
            return commit
    return None


def _merge_base(root: Path, ref: str, required: bool) -> Base:
    if commit := git.answer(root, "merge-base", "--end-of-options", ref, "HEAD"):
        return Base(commit, re.sub(r"\b([0-9a-f]{10})[0-9a-f]{30}\b", r"\1", ref))
    shallow = git.answer(root, "rev-parse", "--is-shallow-repository") == "true"
    exists = git.answer(root, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
    why = f"{ref} and HEAD share no commit here" if exists else f"there is no commit {ref} here"
    if not required:
        return _none_found(why, _FETCH_ALL)
    if shallow or exists:
        raise WickedError("ERR_NO_BASE", f"The base is missing: {why}.", _FETCH_ALL)
    raise WickedError("ERR_REF_INVALID", f"The base is missing: {why}.", f"Name a branch or a commit. {_FETCH_ALL}")


def _none_found(why: str, remedy: str) -> Base:
    if os.environ.get("CI", "").lower() not in ("", "0", "false") and "WICKED_TESTING_DEPTH" not in os.environ:
        raise WickedError("ERR_NO_BASE", f"The base is missing: {why}.", remedy)
    return Base(None, why)


class _Refs:
    def __init__(self, root: Path) -> None:
        self._root = root
        form = "--format=%(HEAD)%00%(refname)%00%(upstream)%00%(symref)"
        rows = [
            line.split("\0") for line in git.git(root, "for-each-ref", form, "refs/heads", "refs/remotes").splitlines()
        ]
        self._upstreams = {name: upstream for _, name, upstream, _ in rows}
        self._targets = {name: target for _, name, _, target in rows if target}
        self.current = next((name.removeprefix("refs/heads/") for mark, name, _, _ in rows if mark == "*"), None)

    def default_branch(self) -> str | None:
        named = self._targets.get("refs/remotes/origin/HEAD", "").removeprefix("refs/remotes/origin/")
        usual = [name for name in _USUAL_BRANCHES if f"refs/heads/{name}" in self._upstreams or self.upstream_of(name)]
        # A clone of a folder takes the branch that was checked out there for the default.
        url = git.answer(self._root, "config", "remote.origin.url") if named and usual and named not in usual else None
        if named and not (url and url.startswith(("/", ".", "file:"))):
            return named
        if usual:
            return usual[0]
        # A clone of one branch says nothing of the others.
        alone = not any(name.startswith("refs/remotes/") for name in self._upstreams)
        return self.current if alone else None

    def upstream_of(self, branch: str) -> str | None:
        """The remote's branch, which has none of the commits that were only made here."""
        for name in (self._upstreams.get(f"refs/heads/{branch}", ""), f"refs/remotes/origin/{branch}"):
            if name.startswith("refs/remotes/") and name in self._upstreams:
                return name.removeprefix("refs/remotes/")
        return None
