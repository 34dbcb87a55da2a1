import subprocess
import sys
import zipfile

from support import CHECKOUT

PLACES = {
    "core/": "",
    "specialists/": "",
    "installers/": "",
    "skills/": "wicked_testing/_data/skills/",
    "schemas/": "wicked_testing/_data/schemas/",
}


def test_a_wheel_built_from_the_sdist_holds_every_source_file(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    wanted = {
        place + path.relative_to(CHECKOUT / folder).as_posix()
        for folder, place in PLACES.items()
        for path in (CHECKOUT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == wanted
    assert "wicked_testing/py.typed" in wanted
