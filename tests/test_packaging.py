import json
import subprocess
import sys
import zipfile

from installs import SKILLS, skills_in
from support import CHECKOUT

PLACES = {
    "core/": "",
    "specialists/": "",
    "installers/": "",
    "skills/": "wicked_testing/_data/skills/",
    "schemas/": "wicked_testing/_data/schemas/",
}


def test_a_wheel_built_from_the_sdist_holds_every_source_file_and_installs_the_skills(tmp_path, project):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    wanted = {
        place + path.relative_to(CHECKOUT / folder).as_posix()
        for folder, place in PLACES.items()
        for path in (CHECKOUT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    } | {"wicked_testing/_data/scenarios/test-runner.md"}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == wanted
    assert "wicked_testing/py.typed" in wanted
    assert "wicked_testing/scaffold/templates/skill.txt" in wanted

    site = tmp_path / "site"
    done = project.call(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    assert done.returncode == 0, done.stderr
    project.env |= {"PYTHONPATH": str(site), "PATH": f"{site / 'bin'}:{project.env['PATH']}"}
    done = project.call("wicked-testing-install", "--cli=kiro", "--json")
    assert (json.loads(done.stdout).get("self_test"), done.stderr) == ("passed", ""), done.stdout
    assert skills_in(tmp_path / "home/.kiro") == SKILLS

    # Damage to this copy is seen, which also shows that it is the one in use.
    (site / "wicked_testing/_data/skills/plan/SKILL.md").unlink()
    assert project.json("update", exit_code=3)["code"] == "ERR_PLUGIN_BROKEN"
    assert project.json("doctor", exit_code=1)["healthy"] is False
    assert skills_in(tmp_path / "home/.kiro") == SKILLS
