from hypothesis import given
from hypothesis import strategies as st

from wicked_testing.model.result import StepResult
from wicked_testing.shell_syntax.tree import parse
from wicked_testing.verdict.rules import conclude, judge_steps

STATUSES = st.sampled_from(["PASS", "FAIL", "INCONCLUSIVE", "SKIPPED", "MANUAL"])


def verdict(setup, statuses):
    steps = [StepResult(number, "step", "bash", 1, status) for number, status in enumerate(statuses, 1)]
    return conclude(judge_steps(StepResult(0, "Setup", "bash", 1, setup), steps), steps, 0).verdict


@given(STATUSES, st.lists(STATUSES))
def test_pass_needs_steps_and_every_one_to_pass(setup, statuses):
    assert (verdict(setup, statuses) == "PASS") == (bool(statuses) and {setup, *statuses} == {"PASS"})


@given(STATUSES, st.lists(STATUSES))
def test_only_a_failed_step_gives_fail_and_it_always_does(setup, statuses):
    assert (verdict(setup, statuses) == "FAIL") == ("FAIL" in statuses)


@given(STATUSES, st.lists(STATUSES))
def test_order_does_not_matter(setup, statuses):
    assert verdict(setup, statuses) == verdict(setup, statuses[::-1])


WORDS = ["if", "then", "fi", "case", "in", "esac", "for", "do", "done", "a", "f()", "[[", "]]", "((", "$(", "${", "<<E"]


@given(st.lists(st.sampled_from([*WORDS, *"(){}|&;`'\"\\!#<>\n"])))
def test_the_shell_parser_ends_on_any_text(words):
    code = " ".join(words)
    assert all(node.text in code for node in parse(code).walk())
