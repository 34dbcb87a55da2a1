"""What every specialist must hold to. Subclass SpecialistContract as Test…, and set `name`."""

from pathlib import Path

import pytest

from wicked_testing.assess.gates import parse_thresholds
from wicked_testing.model.assessment import Assessment
from wicked_testing.pipeline.assessing import assess
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import read_skill
from wicked_testing.testing._skill_lint import find_problems


class SpecialistContract:
    name: str

    def test_its_skill_is_sound(self, tmp_path: Path) -> None:
        registry = Registry()
        problems = list(find_problems(read_skill(registry, self.name), registry, tmp_path))
        assert not problems, "\n".join(problems)

    def test_its_gates_name_its_measures(self) -> None:
        assessment = self._assessment()
        assert parse_thresholds((*assessment.gates, *assessment.floors), assessment), "it has no gate"

    @pytest.mark.parametrize("paths", [(), (".",), ("absent",)], ids=["no path", "an empty folder", "a missing file"])
    def test_nothing_is_not_a_pass(self, tmp_path: Path, paths: tuple[str, ...]) -> None:
        self._assessment()
        assessed = assess(self.name, paths, root=tmp_path)
        assert assessed.verdict != "PASS"
        assert not [check for check in assessed.checks if "in wicked_testing.specialists failed" in check.found]

    def _assessment(self) -> Assessment:
        assessment = Registry().call("specialists", self.name, "wicked_assessment", Assessment)
        return assessment or pytest.skip("it has no assessment")
