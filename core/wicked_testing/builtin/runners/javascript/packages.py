"""Finds the command that runs a JavaScript package's tests."""

import json
import re
from pathlib import Path
from typing import Any

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
_DEEPEST = 3  # how far below a workspace's root a package is looked for, and a lock file above a package
# These watch even with no terminal. Plain `vitest` does not.
_WATCH_OFF = (
    (r"\bjest\b[^&|;]* --watch(?:All)?(?: [^&|;]*)?$", "--watch=false --watchAll=false"),
    (r"\bvitest\b[^&|;]* (?:--watch|-w)(?: [^&|;]*)?$|\bvitest (?:watch|dev)\b[^&|;]*$", "--run"),
    (r"\bmocha\b[^&|;]* (?:--watch|-w)(?: [^&|;]*)?$", "--no-watch"),
    (r"\bnode(?=[^&|;]* --watch\b)(?: --[^\s&|;]+)+$", "--no-watch"),
    (r"\b(?:react-scripts|craco|react-app-rewired) test\b(?![^&|;]*--watchAll)[^&|;]*$", "--watchAll=false"),
)


def find_test_command(folder: Path) -> str | None:
    package = read_package(folder)
    if package is None and not (folder / "pnpm-workspace.yaml").is_file():
        return None
    manager = _find_manager(folder)
    if script := _test_script(package):
        flags = next((flags for pattern, flags in _WATCH_OFF if re.search(pattern, script)), "")
        separator = " -- " if manager == "npm" else " "
        return f"{manager} test{separator}{flags}" if flags else f"{manager} test"
    return _find_recursive_command(folder, package or {}, manager)


def _find_recursive_command(folder: Path, package: dict[str, Any], manager: str) -> str | None:
    members = [read_package(member) or {} for member in find_members(folder, package)]
    tested = [member for member in members if _test_script(member)]
    if not tested:
        return None
    # npm's stub fails, and yarn 1 fails at a package with no such script, so then the others are named.
    has_stub = any("test" in _scripts(member) and not _test_script(member) for member in members)
    names = [name for member in tested if re.fullmatch(r"[\w@][\w@./-]*", name := str(member.get("name", "")))]
    can_name = len(names) == len(tested)
    if manager == "pnpm":
        chosen = "".join(f" --filter {name}" for name in names) if has_stub and can_name else ""
        return f"pnpm -r{chosen} test"
    if manager == "npm":
        chosen = " ".join(f"--workspace {name}" for name in names)
        return f"npm test {chosen}" if has_stub and can_name else "npm test --workspaces --if-present"
    is_berry = (folder / ".yarnrc.yml").is_file() or re.match(r"yarn@(?!1\.)", str(package.get("packageManager")))
    if can_name and (has_stub or (not is_berry and len(tested) < len(members))):
        return " && ".join(f"yarn workspace {name} test" for name in names)
    return "yarn workspaces foreach --all run test" if is_berry else "yarn workspaces run test"


def find_members(folder: Path, package: dict[str, Any]) -> list[Path]:
    members: set[Path] = set()
    for pattern in _workspace_patterns(folder, package):
        plain = pattern.removeprefix("!").removeprefix("./").rstrip("/")
        # A real ** would walk every node_modules.
        globs = {plain.replace("**", "/".join("*" * depth)) for depth in range(1, _DEEPEST + 1)}
        found = {path.parent for each in globs if _is_below(each) for path in folder.glob(f"{each}/package.json")}
        members = members - found if pattern.startswith("!") else members | found
    return sorted(member for member in members if "node_modules" not in member.relative_to(folder).parts)


def _is_below(pattern: str) -> bool:
    return pattern not in ("", ".") and not pattern.startswith(("/", "..")) and "**" not in pattern


def _workspace_patterns(folder: Path, package: dict[str, Any]) -> list[str]:
    declared = package.get("workspaces")
    if (folder / "pnpm-workspace.yaml").is_file():
        import yaml  # Slow to import, and every run loads this module.

        try:
            declared = yaml.safe_load((folder / "pnpm-workspace.yaml").read_bytes())
        except (OSError, yaml.YAMLError):
            return []
    if isinstance(declared, dict):
        declared = declared.get("packages")
    return [each for each in declared if isinstance(each, str)] if isinstance(declared, list) else []


def _find_manager(folder: Path) -> str:
    for place in [folder, *folder.parents][: _DEEPEST + 1]:
        declared = str((read_package(place) or {}).get("packageManager")).partition("@")[0]
        if declared in _LOCK_FILES.values():
            return declared
        for name, manager in _LOCK_FILES.items():
            if (place / name).is_file():
                return manager
        if (place / ".git").exists():
            break
    return "npm"


def read_package(folder: Path) -> dict[str, Any] | None:
    try:
        package = json.loads((folder / "package.json").read_bytes())
    except (OSError, ValueError):
        return None
    return package if isinstance(package, dict) else None


def _scripts(package: dict[str, Any] | None) -> dict[str, Any]:
    scripts = (package or {}).get("scripts")
    return scripts if isinstance(scripts, dict) else {}


def _test_script(package: dict[str, Any] | None) -> str:
    script = _scripts(package).get("test")
    return script.strip() if isinstance(script, str) and "no test specified" not in script else ""
