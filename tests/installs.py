"""What the installer's tests share."""

from support import CHECKOUT

SKILLS = sorted(f"wicked-testing-{path.parent.name}" for path in (CHECKOUT / "skills").glob("*/SKILL.md"))
MARKER, RECEIPT = ".wicked-testing-version", ".wicked-testing-receipt.toml"
PLAN = "skills/wicked-testing-plan/SKILL.md"


def install(project, *flags, exit_code=0):
    return project.json("install", "--skip-self-test", *flags, exit_code=exit_code)


def statuses(reply):
    return {row["target"]: row["status"] for row in reply["targets"]}


def skills_in(root):
    return sorted(path.parent.name for path in (root / "skills").glob("*/SKILL.md"))


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def times(folder):
    return {path: path.lstat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def findings(project, *flags, exit_code=None):
    return [check for check in project.json("doctor", *flags, exit_code=exit_code)["checks"] if check["status"] != "ok"]
