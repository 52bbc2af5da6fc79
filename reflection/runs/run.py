"""A run: its events, and the result that follows from them."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, TypeVar

from reflection.core.draft import Confidence, Draft
from reflection.core.events import (
    OWN_ANSWER,
    Called,
    Commented,
    Compared,
    Critiqued,
    Drafted,
    Judged,
    Listed,
    Paused,
    Planned,
    Rated,
    Resumed,
    Reviewed,
    Slot,
    Stopped,
    StopReason,
    Suggested,
    Synthesized,
    Undone,
    Withdrawn,
)
from reflection.core.task import say
from reflection.core.verdict import Verdict
from reflection.critics.critic import Critic
from reflection.runs.events import Event, Started

State = Literal["running", "paused", "awaiting_review", "done"]
ReviewReason = Literal["needs_help", "did_not_pass", "all", "sample", "no_draft"]
E = TypeVar("E")
_DRAFT_FIELDS = {field.name for field in fields(Draft)}


@dataclass(frozen=True)
class Usage:
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Run:
    def __init__(self, id: str, events: Iterable[Event]) -> None:
        started, *rest = events
        assert isinstance(started, Started)
        self.id = id
        self.started = started
        self.question = started.question
        self.messages = [*started.messages, say("user", started.question), *started.tool_turns]
        self.context = list(started.context)
        self.metadata = dict(started.metadata)
        self.original_id = started.original or id  # the run that the caller began, before any send-back
        self.recipe = started.recipe
        self.holds_functions = bool(started.own_writer) or self.recipe.holds_functions  # of its own program
        self.setup = self.recipe.setup
        self.events: list[Event] = [started]
        self.drafts: list[Draft] = []
        self.decisions: list[Reviewed | Undone] = []
        self.standing: list[Reviewed] = []  # the decisions that were not undone
        self.withdrawn = False
        self.paused = False
        self.ratings: dict[Slot, Rated] = {}
        self.successor: Run | None = None  # set for callers: the run that holds an answer that was sent back
        self._stopped: Stopped | None = None
        for event in rest:
            self.apply(event)

    def apply(self, event: Event) -> None:
        self.events.append(event)
        vars(self).pop("best_draft", None)
        match event:
            case Drafted():
                self.drafts.append(Draft(**event.model_dump(include=_DRAFT_FIELDS)))
            case Judged():
                insort(self.drafts[event.iteration - 1].verdicts, event.verdict, key=self._place)
            case Synthesized():
                self.drafts[event.iteration - 1].synthesis = event.text
            case Planned():
                self.setup = replace(self.setup, plan=event)
            case Suggested():
                self.drafts[event.iteration - 1].suggestions = event.findings
            case Compared():
                self.drafts[event.iteration - 1].comparison = event
            case Critiqued():
                self.drafts[event.iteration - 1].critiqued = True
            case Commented():
                self.drafts[event.iteration - 1].commented = event
            case Paused():
                self.paused = True
            case Stopped():
                self._stopped = event
            case Resumed():
                self._reopen()
            case Reviewed():
                self.decisions.append(event)
                self.standing.append(event)
            case Undone():
                self.decisions.append(event)
                del self.standing[-1:]
            case Withdrawn():
                self.withdrawn = not event.undone
            case Rated(right=None):
                self.ratings.pop(event.slot, None)
            case Rated():
                self.ratings[event.slot] = event

    def _place(self, verdict: Verdict) -> tuple[int, int]:
        """The recipe's order, whichever reply came first."""
        for position, critic in enumerate(self.recipe.critics):
            if critic.name == verdict.critic:
                names = self.aspects(critic)
                return position, names.index(verdict.aspect) if verdict.aspect in names else len(names)
        return len(self.recipe.critics), 0

    def _reopen(self) -> None:
        """Verdicts that a failed call left unscored are asked for again."""
        self._stopped, self.paused = None, False
        if self.drafts and any(verdict.fault for verdict in self.drafts[-1].verdicts):
            last = self.drafts[-1]
            last.verdicts = [verdict for verdict in last.verdicts if not verdict.fault]
            last.critiqued = False

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def checklist(self) -> tuple[str, ...]:
        given = (critic.listed_aspects for critic in self.recipe.critics)
        return next(filter(None, given), ()) or next((event.items for event in self.all(Listed)), ())

    @property
    def own_answers(self) -> list[Called]:
        """What each judging model answered before it saw a draft."""
        return [event for event in self.all(Called) if event.critic == OWN_ANSWER and not event.call.error]

    def aspects(self, critic: Critic) -> list[str]:
        """The verdicts that this critic owes on each draft."""
        if critic.listed_aspects is not None and self.checklist:
            return list(self.checklist)
        return critic.aspect_names(self.setup)

    @property
    def review(self) -> Reviewed | None:
        return self.standing[-1] if self.standing else None

    @property
    def sent_to(self) -> str | None:
        return self.review.sent_to if self.review else None

    @property
    def answer(self) -> str | None:
        """The text that the screens show, and so the one that the next decision is about."""
        return (self.review and self.review.text) or self.output

    @property
    def review_note(self) -> str:
        """Why the standing decision was made. An approved override keeps its author's note."""
        notes = []
        for review in reversed(self.standing):
            notes.append(review.note)
            if not review.confirms:
                break
        return " ".join(filter(None, reversed(notes)))

    @property
    def stop_reason(self) -> StopReason | None:
        return self._stopped.reason if self._stopped else None

    @property
    def error(self) -> str | None:
        return self._stopped.error if self._stopped else None

    @property
    def failed(self) -> bool:
        """Whether a failed call ended it, so that another try may get further."""
        lost_a_call = self.stop_reason == "critic_failed" and any(v.fault for v in self.drafts[-1].verdicts)
        return not self.review and (self.stop_reason == "error" or lost_a_call)

    def contenders(self, count: int | None = None) -> list[Draft]:
        """Of the first `count` drafts, those from the last one that a person went on from."""
        drafts = self.drafts[:count]
        return drafts[max((draft.iteration - 1 for draft in drafts if draft.commented), default=0) :]

    @cached_property
    def best_draft(self) -> Draft | None:
        contenders = self.contenders()
        judged = [draft for draft in contenders if draft.critiqued] or contenders
        return max(judged, key=lambda draft: (draft.rank, draft.iteration), default=None)

    @property
    def best(self) -> int | None:
        return draft.iteration if (draft := self.best_draft) else None

    @property
    def output(self) -> str | None:
        return draft.text if (draft := self.best_draft) else None

    @property
    def self_score(self) -> float | None:
        return draft.score if (draft := self.best_draft) else None

    @property
    def passed(self) -> bool:
        return any(draft.passed for draft in self.contenders())

    @property
    def confidence(self) -> Confidence | None:
        draft = self.best_draft
        if draft is None or not (draft.critiqued or self._stopped):
            return None
        if self.stop_reason == "critic_failed":
            return "low"
        return "medium" if draft.confidence == "high" and self.unverified else draft.confidence

    @property
    def unverified(self) -> bool:
        """Whether a pass rests on a small model's opinion alone."""
        draft = self.best_draft
        if not draft or not draft.passed or any(verdict.source != "opinion" for verdict in draft.counted):
            return False
        return all(critic.is_small(self.setup) for critic in self.recipe.critics if not critic.observe)

    @property
    def needs_help(self) -> bool:
        return self.confidence == "low"

    @property
    def state(self) -> State:
        if self.successor:
            return self.successor.state
        if not self._stopped:
            return "paused" if self.paused else "running"
        return "awaiting_review" if self.review_reason and not self.review else "done"

    @property
    def review_reason(self) -> ReviewReason | None:
        """Why this run is one for a person to decide, if it is."""
        if self.started.experiment or self.started.rival or self.withdrawn:
            return None
        if not self.drafts:  # every uploaded row needs a decision, even one whose run failed
            return "no_draft" if self.started.batch and self.recipe.review == "all" else None
        if self.needs_help or not self.passed:
            return "needs_help" if self.needs_help else "did_not_pass"
        if self.recipe.review == "all":
            return "all"
        drawn = self.started.review_draw < self.recipe.review_sample
        return "sample" if self.recipe.review == "sample" and drawn else None

    @property
    def final_answer(self) -> str | None:
        if self.successor:
            return self.successor.final_answer
        if self.state != "done" or self.withdrawn:
            return None
        if self.review:
            return None if self.review.decision == "rejected" else self.review.text
        return self.output

    @property
    def usage(self) -> Usage:
        calls = [event.call for event in self.all(Called) if not event.inherited]
        costs = [call.cost for call in calls if call.cost is not None]
        return Usage(
            calls=len(calls),
            input_tokens=sum(call.input_tokens for call in calls),
            output_tokens=sum(call.output_tokens for call in calls),
            cost=sum(costs, 0.0) if len(costs) == len(calls) else None,
        )

    @property
    def seconds(self) -> float:
        """Working time: the gap before a resume and the wait for a review are left out."""
        own = [event for event in self.events if not event.inherited]
        return sum(
            max(0.0, event.at - before.at)
            for before, event in pairwise(own)
            if not isinstance(event, Resumed | Reviewed | Undone | Withdrawn | Rated)
        )

    def to_dict(self) -> dict[str, Any]:
        review = self.review and self.review.model_dump(include={"decision", "text", "note", "reviewer"})
        return {
            "id": self.id,
            "state": self.state,
            "question": self.question,
            "output": self.output,
            "self_score": self.self_score,
            "confidence": self.confidence,
            "needs_help": self.needs_help,
            "stop_reason": self.stop_reason,
            "best": self.best,
            "final_answer": self.final_answer,
            "error": self.error,
            "drafts": [draft.to_dict() for draft in self.drafts],
            "usage": asdict(self.usage),
            "review": review,
            "sent_to": self.sent_to,
            "messages": self.messages,
            "context": self.context,
            "metadata": self.metadata,
        }

    def __repr__(self) -> str:
        return (
            f"Run(id={self.id!r}, state={self.state!r}, stop_reason={self.stop_reason!r}, "
            f"self_score={self.self_score!r}, output={self.output!r})"
        )
