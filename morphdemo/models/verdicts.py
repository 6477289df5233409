"""How good a fine-tuned part is, in plain words."""

import math
from collections.abc import Sequence
from statistics import linear_regression

from morphdemo.models.config import HELD_OUT_ONE_IN, About, Estimate
from morphdemo.models.tasks import TASKS

Curve = Sequence[tuple[int, float]]  # held-out accuracy after some numbers of examples

# With fewer held out than these, a percentage is mostly luck.
_FEWEST_ITEMS = 5
_FEWEST_ANSWERS = 20
_ANSWERS_TO_SEE_A_PLATEAU = 200
_WORTHWHILE_GAIN = 0.015  # from a doubling of the examples
_NEARLY_ALL = 0.97


def counted(number: int, plural: str) -> str:
    """
    >>> counted(1, "forms"), counted(1200, "forms")
    ('1 form', '1,200 forms')
    """
    return f"{number:,} {plural.removesuffix('s') if number == 1 else plural}"


def percent(share: float) -> str:
    """Only a perfect score is 100%.

    >>> percent(0.998)
    '99%'
    """
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def telling_estimate(about: About) -> Estimate | None:
    """Its estimate, unless too little was held out for that to mean anything."""
    estimate = about.estimate
    if estimate and estimate.held_out >= _FEWEST_ITEMS and estimate.answers >= _FEWEST_ANSWERS:
        return estimate
    return None


def _enough(about: About) -> int:
    """How many items would give a telling estimate; 0 if that cannot be told yet."""
    if not about.estimate or not about.estimate.answers:
        return 0
    items = math.ceil(_FEWEST_ANSWERS * about.estimate.held_out / about.estimate.answers)
    return HELD_OUT_ONE_IN * max(items, _FEWEST_ITEMS)


def _prospect(unit: str, estimate: Estimate, curve: Curve) -> str:
    """Whether more examples will pay, from the slope of accuracy against the logarithm of their number."""
    if estimate.interval[0] >= _NEARLY_ALL:
        return f"more {unit} like these will add little"
    if not curve:
        return ""
    points = [*curve, (estimate.trained_on, estimate.accuracy)]
    gain = linear_regression([math.log2(count) for count, _ in points], [accuracy for _, accuracy in points]).slope
    if gain >= _WORTHWHILE_GAIN:
        return f"more {unit} will pay, for each doubling so far has added about {100 * gain:.0f} points"
    if estimate.answers >= _ANSWERS_TO_SEE_A_PLATEAU:
        return f"more {unit} like these will add little"
    return f"it is too early to tell how much more {unit} will add"


def verdict(name: str, about: About, curve: Curve = ()) -> str:
    """One sentence on a part of the named task."""
    task = TASKS[name]
    estimate = telling_estimate(about)
    if not estimate:
        verb = "is" if about.size == 1 else "are"
        words = f"{counted(about.size, task.unit)} {verb} too few to tell how good it is"
        enough = _enough(about)
        return f"{words}: that takes about {enough}." if enough > about.size else f"{words}: add more."
    low, high = map(percent, estimate.interval)
    words = f"It gets about {percent(estimate.accuracy)} of {task.counted} right ({low} to {high})"
    if not estimate.prompted:  # a model's own accepted suggestions are no test of it
        words += f", where {estimate.baseline} gets {percent(estimate.accuracy_before)}"
    prospect = _prospect(task.unit, estimate, curve)
    return f"{words}; {prospect}." if prospect else f"{words}."


def method(name: str, about: About) -> str:
    """What a part learnt from, and how it was scored."""
    task = TASKS[name]
    words = f"Learnt from {counted(about.size, task.unit)}"
    words += f", starting from {about.source}." if about.source else "."
    if estimate := telling_estimate(about):
        words += (
            f" Scored on {counted(estimate.held_out, task.unit)} that a trial run never saw, with a 95% interval;"
            " the model then learnt those too."
        )
    return words
