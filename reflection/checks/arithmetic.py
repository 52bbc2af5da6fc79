"""The check that works out each sum in a draft again."""

from reflection.checks import values
from reflection.checks.kind import check, met, unmet
from reflection.core.verdict import Finding, Reading

_STATUSES = ("right", "wrong", "not checked")
_SKIPPED = "It may be algebra, a change of units, or rounded to a whole number."


@check("arithmetic", values.SWITCH, lambda _: "its sums are right", mend="redo")
def arithmetic(on: bool, text: str) -> Reading:
    """Each written sum is worked out again."""
    from reflection.checks.sums import sums

    found = list(sums(text))
    if not found:
        return met("no sums", "The answer writes out no sum that could be worked out again.")
    right, wrong, skipped = ([one for one in found if one.status == status] for status in _STATUSES)
    shown = f"{len(right)} of {len(found)} right" + f", {len(skipped)} not checked" * bool(skipped)
    findings = [
        Finding(quote=quote, problem=f"{left} is {result}, not {stated}.", fix=f"Use {left} = {result}.")
        for _, left, stated, result, quote in {one.quote: one for one in wrong}.values()
    ]
    if findings:
        reading = unmet(len(right) / (len(right) + len(wrong)), shown, findings)
    elif skipped:
        reading = met(shown, "No sum was found wrong, but not all could be worked out.")
    else:
        reading = met(shown, "Every sum is right. Whether they are the right sums, code can't tell.")
    unchecked = dict.fromkeys(Finding(quote=one.quote, problem=_SKIPPED) for one in skipped)
    return reading.model_copy(update={"unchecked": tuple(unchecked)})


KINDS = (arithmetic,)
