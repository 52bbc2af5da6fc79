"""Nothing invented: where the request supplies the facts, a draft may add no figure or offer of its own."""

from collections.abc import Sequence

from reflection.core.task import say
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging import planning
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import Criterion
from reflection.critics.methods import questions
from reflection.critics.methods.method import Instructions
from reflection.critics.methods.quoting import quoted
from reflection.evidence.documents.search_terms import query_terms
from reflection.text.words import sentences

NOTHING_INVENTED = "nothing invented"
_HAS_OFFER = "Does it offer a discount, a refund, a gift or something free?"
_SHARED_TERMS = 1 / 3  # an offer with this share of its terms in the request is the request's own


async def judge(case: Case, criteria: Sequence[Criterion], how: Instructions) -> None:
    [criterion] = criteria
    if findings := await new_figures(case):
        case.record(criterion.name, _reading(findings), "code")
    else:
        case.record(criterion.name, _reading(await _new_offer(case, criterion.name)))


async def judge_figures(case: Case) -> None:
    """For a critic with no plan, which is asked about the request only once code has found a new figure."""
    with case.or_unscored(NOTHING_INVENTED):
        if (findings := await new_figures(case)) and await planning.request_kind(case) == "writing":
            case.record(NOTHING_INVENTED, _reading(findings), "code")


async def new_figures(case: Case) -> list[Finding]:
    """Prices, dates and measures. A bare number, as in “3 tips”, is mostly the draft's own count."""
    if not case.caller.checks_figures:
        return []
    from reflection.checks.figures import checked_in_time

    stated = await checked_in_time(case.draft.text, _given(case), case.passages)
    return [_finding(one.quote) for one in stated if one.status == "wrong" and one.figure.family]


async def _new_offer(case: Case, aspect: str) -> list[Finding]:
    if await questions.ask_narrow(case, aspect, _HAS_OFFER) <= 0:
        return []
    quote = await quoted(case, aspect, [say("user", case.fill(case.setup.template("offer")))])
    if quote and quote not in case.draft.text:  # it was copied loosely, or after a lead-in
        copied = set(query_terms(quote))
        quote = max(sentences(case.draft.text), key=lambda one: len(copied.intersection(query_terms(one))))
    terms = query_terms(quote)
    given = set(query_terms(" ".join([_given(case), *(passage.text for passage in case.passages)])))
    return [_finding(quote)] if sum(term in given for term in terms) < _SHARED_TERMS * len(terms) else []


def _given(case: Case) -> str:
    return f"{case.setup.writer_prompt}\n\n{case.question}"


def _finding(quote: str) -> Finding:
    return Finding(quote=quote, problem=f"The request does not give “{quote}”.", fix=f"Leave out “{quote}”.")


def _reading(findings: Sequence[Finding]) -> Reading:
    if findings:
        return Reading(score=25, shown=f"{len(findings)} invented", findings=tuple(findings), refused=True)
    return Reading(
        score=100,
        shown="none found",
        reason="No price, date, measure or offer was found that the request lacks.",
    )
