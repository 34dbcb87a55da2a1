"""A writer's plan, as in schemas/plan.json. It can only add to its scenario."""

from attrs import field, frozen


@frozen
class PlannedAssertion:
    id: str
    check: str  # an Assert line without its label


@frozen
class PlannedStep:
    number: int
    commands: tuple[str, ...] = ()  # for a prose step only
    evidence: tuple[str, ...] = ()  # subjects that must have been produced
    assertions: tuple[PlannedAssertion, ...] = ()


@frozen
class Plan:
    steps: tuple[PlannedStep, ...] = ()
    criteria: dict[str, tuple[str, ...]] = field(factory=dict)  # each criterion's assertion ids
    notes: tuple[str, ...] = ()  # where the specification and the code disagree
    scenario: str = ""
    scenario_sha256: str = ""
