"""The check that works out each sum in a draft again."""

from reflection.checks import values
from reflection.checks.kind import Kind
from reflection.checks.measured import Measured, met, unmet
from reflection.checks.sums import sums
from reflection.core.verdict import Finding


def arithmetic(text: str) -> Measured:
    found = list(sums(text))
    if not found:
        return met("no sums", "The answer writes out no sum that could be worked out again.")
    wrong = {one.quote: one for one in found if not one.right}
    shown = f"{sum(one.right for one in found)} of {len(found)} right"
    findings = [
        Finding(
            quote=one.quote,
            problem=f"{one.expression} is {one.result}, not {one.stated}.",
            fix=f"Use {one.expression} = {one.result}.",
        )
        for one in wrong.values()
    ]
    if findings:
        return unmet(sum(one.right for one in found) / len(found), shown, findings)
    return met(shown, "Every sum is right. Whether they are the right sums, code can't tell.")


KINDS = (
    Kind(
        "arithmetic",
        "Each written sum is worked out again.",
        values.SWITCH,
        lambda _: "its sums are right",
        lambda _, text: arithmetic(text),
        mend="redo",
    ),
)
