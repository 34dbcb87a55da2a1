"""What a number of runs can prove about a failure rate."""

import math


def failure_rate_bound(failures: int, runs: int, confidence: float = 0.95) -> float:
    """In percent, the highest true failure rate that so few failures leave plausible (one-sided Clopper-Pearson)."""

    def chance_of_so_few(rate: float) -> float:
        return sum(
            math.exp(
                math.lgamma(runs + 1) - math.lgamma(count + 1) - math.lgamma(runs - count + 1)
                + count * math.log(rate) + (runs - count) * math.log1p(-rate)
            )
            for count in range(failures + 1)
        )  # fmt: skip

    low, high = 0.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if chance_of_so_few(middle) > 1 - confidence else (low, middle)
    return round(100 * high, 1)
