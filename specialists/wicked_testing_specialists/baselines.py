"""Visual baselines that differ from the commit. A runner writes a missing one, and then passes against it."""

import re

from wicked_testing.api import Analysis, Finding, Inputs

_BASELINE = re.compile(r"(?:-snapshots|__(?:image_)?s(?:creen|nap)shots__|bitmaps_reference|(?:^|/)baselines?)/")


def changed_baselines(inputs: Inputs) -> Analysis:
    edited = inputs.git("diff", "--name-only", "--relative", "-z", "HEAD")
    new = inputs.git("ls-files", "--others", "--exclude-standard", "-z")
    if edited is None or new is None:
        return Analysis()
    paths = sorted({path for path in (edited + new).split("\0") if _BASELINE.search(path)})
    message = "This baseline is not as committed. Look at it, and commit it if it is right."
    findings = tuple(Finding("error", message, path) for path in paths)
    return Analysis(measures={"changed_baselines": len(paths)}, findings=findings)
