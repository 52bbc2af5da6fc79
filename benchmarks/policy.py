"""Do documents fix wrong figures? Twenty questions on the example shop policy, on the model in use.

python -m benchmarks.policy

An answer is right if it states the expected figure. The loop never sees that figure as an expected answer.
"""

from fractions import Fraction

from reflection import Recipe, reflect
from reflection.checks.quantities.numerals import numerals
from reflection.checks.quantities.style import Style

QUESTIONS = {
    "How many days do I have to return an unopened item?": "45",
    "How many days do I have to return opened headphones?": "14",
    "How long does a refund take to reach my card?": "6",
    "What is the restocking fee for an opened turntable?": "12",
    "How much does standard delivery cost?": "4.95",
    "Above what order value is delivery free?": "85",
    "How much does express delivery cost?": "17",
    "By what time must I place an express order?": "3",
    "How long do deliveries to Canada take?": "9",
    "How long is the warranty on speakers?": "4",
    "How long is the warranty on cables?": "18",
    "What is the inspection fee for a repair?": "35",
    "How soon must I report damage in transit?": "72",
    "How long do I have to cancel an order?": "90",
    "When do gift cards expire?": "36",
    "What is the largest gift card that you sell?": "400",
    "What discount do students get?": "8",
    "For how long after my purchase do you match a lower price?": "21",
    "How long do you hold an order for collection?": "11",
    "How many points do I need for a voucher?": "650",
}


def is_right(answer: str | None, expected: str) -> bool:
    return any(Fraction(expected) in number.values for number in numerals(answer or "", Style("en", ".")))


def main() -> None:
    for given in (False, True):
        recipe = Recipe(
            critics=["grounding"],
            docs=["example:1-support/policy.md"],
            writer_passages=given,
            writer_prompt="You answer a shop's customers in one sentence.",
        )
        first = returned = broken = tokens = 0
        for question, expected in QUESTIONS.items():
            run = reflect(question, recipe=recipe)
            before = is_right(run.drafts[0].text if run.drafts else None, expected)
            after = is_right(run.output, expected)
            first, returned, broken = first + before, returned + after, broken + (before and not after)
            tokens += run.usage.tokens
            print(f"  {run.id} {before:d} {after:d} {run.stop_reason}: {run.output!r}", flush=True)
        print(
            f"Writer given the passages: {given}. Right of {len(QUESTIONS)}: first draft {first}, "
            f"returned draft {returned}; {broken} broken; {tokens // len(QUESTIONS)} tokens a question.",
            flush=True,
        )


if __name__ == "__main__":
    main()
