"""The check that works out each sum in a draft again."""

from reflection.checks import values
from reflection.checks.kind import CheckKind, met, unmet
from reflection.core.verdict import Finding, Reading

_STATUSES = ("right", "wrong", "not checked")
_SKIPPED = "It may be algebra, a change of units, or rounded to a whole number."


def arithmetic(text: str) -> Reading:
    from reflection.checks.sums import sums

    found = list(sums(text))
    if not found:
        return met("no sums", "The answer writes out no sum that could be worked out again.")
    right, wrong, skipped = ([one for one in found if one.status == status] for status in _STATUSES)
    shown = f"{len(right)} of {len(found)} right" + f", {len(skipped)} not checked" * bool(skipped)
    findings = [
        Finding(
            quote=one.quote,
            problem=f"{one.expression} is {one.result}, not {one.stated}.",
            fix=f"Use {one.expression} = {one.result}.",
        )
        for one in {one.quote: one for one in wrong}.values()
    ]
    if findings:
        reading = unmet(len(right) / (len(right) + len(wrong)), shown, findings)
    elif skipped:
        reading = met(shown, "No sum was found wrong, but not all could be worked out.")
    else:
        reading = met(shown, "Every sum is right. Whether they are the right sums, code can't tell.")
    unchecked = tuple(
        Finding(quote=quote, problem=_SKIPPED) for quote in dict.fromkeys(s.quote for s in skipped)
    )
    return reading.model_copy(update={"unchecked": unchecked})


KINDS = (
    CheckKind(
        "arithmetic",
        "Each written sum is worked out again.",
        values.SWITCH,
        lambda _: "its sums are right",
        lambda _, text: arithmetic(text),
        mend="redo",
    ),
)
