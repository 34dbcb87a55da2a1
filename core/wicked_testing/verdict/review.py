"""What a review is worth. It can answer questions and lower a verdict, and nothing else."""

from collections.abc import Callable, Sequence

from attrs import evolve

from wicked_testing.model.replies import read_reply
from wicked_testing.model.result import OpenQuestion, StepResult
from wicked_testing.model.review import Quote, Review, ReviewAnswer, ReviewAnswers
from wicked_testing.verdict.rules import judge_answers

# Says what is wrong with a quote, or None when it stands in that evidence file.
QuoteChecker = Callable[[Quote], str | None]

_WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PASS")


def counted_answers(questions: Sequence[OpenQuestion], review: Review, check: QuoteChecker) -> tuple[ReviewAnswer, ...]:
    """One for each question, and any failure that the reviewer found besides."""
    problem = review.problem
    try:
        given = () if problem else read_reply(review.reply, ReviewAnswers).answers
    except ValueError as error:
        given, problem = (), f"The reviewer's reply cannot be read: {error}."
    counted: dict[str, ReviewAnswer] = {}
    for answer in sorted((_counted(answer, check) for answer in given), key=lambda a: _WORST_FIRST.index(a.verdict)):
        counted.setdefault(answer.id, answer)
    missing = problem or "The reviewer did not answer it."
    asked = [counted.pop(question.id, ReviewAnswer(question.id, "INCONCLUSIVE", missing)) for question in questions]
    return (*asked, *(answer for answer in counted.values() if answer.verdict == "FAIL"))


def _counted(answer: ReviewAnswer, check: QuoteChecker) -> ReviewAnswer:
    quotes = tuple(quote for quote in answer.quotes if quote.text.strip())
    problems = list(filter(None, map(check, quotes)))
    if answer.verdict == "PASS" and not quotes:
        problems.append("it quotes no evidence")
    if problems:
        return ReviewAnswer(
            answer.id, "INCONCLUSIVE", f"The reviewer's {answer.verdict} does not count: {problems[0]}."
        )
    return evolve(answer, quotes=quotes, cause=answer.cause if answer.verdict == "FAIL" else None)


def reviewed_step(step: StepResult, questions: Sequence[OpenQuestion], answers: Sequence[ReviewAnswer]) -> StepResult:
    """A step that an agent vouched for passes only now. No other is ever raised."""
    ids = {question.id for question in questions if question.step == step.number}
    own = sorted((answer for answer in answers if answer.id in ids), key=lambda a: _WORST_FIRST.index(a.verdict))
    if not own or step.status == "FAIL" or (step.status == "INCONCLUSIVE" and own[0].verdict != "FAIL"):
        return step
    if own[0].verdict != "PASS":
        return evolve(step, status=own[0].verdict, details=next(judge_answers(own)).reason, awaits_review=False)
    if step.awaits_review and any(answer.id == step.label for answer in own):
        return evolve(step, status="PASS", details="attested, and confirmed by the review", awaits_review=False)
    return step
