"""What a reviewer answers, as in schemas/review.json, and what an agent says of a step that it carried out."""

from typing import Literal

from attrs import frozen

Isolation = Literal["enforced", "advisory", "none"]
Cause = Literal["IMPLEMENTATION_BUG", "SPECIFICATION_BUG", "ENVIRONMENT_ISSUE", "TEST_DESIGN_ISSUE"]


@frozen
class Quote:
    """Words from a file of the evidence, on which an answer rests."""

    file: str
    text: str


@frozen
class ReviewAnswer:
    """A reviewer's answer to one question."""

    id: str
    verdict: Literal["PASS", "FAIL", "INCONCLUSIVE"]
    reason: str = ""
    quotes: tuple[Quote, ...] = ()
    cause: Cause | None = None


@frozen
class ReviewAnswers:
    """A reviewer's whole reply, once it is read."""

    answers: tuple[ReviewAnswer, ...]


@frozen
class Review:
    """What a reviewer's process gave back, before it is read."""

    reviewer: str
    isolation: Isolation
    reply: str = ""
    problem: str = ""  # why there is no reply, or why it cannot count


@frozen
class Attestation:
    """An agent's account of a step that it carried out."""

    status: Literal["done", "failed", "manual"]
    output: str = ""
    attachments: tuple[str, ...] = ()  # paths
    commands: tuple[str, ...] = ()  # for code to run and capture, in the scenario's shell
