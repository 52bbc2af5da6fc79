"""Learning rules: a question from the reason of each missed answer, kept if it helps, at a fitted threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.fuzz import token_set_ratio

from reflection.critics.aspects import Aspects
from reflection.critics.judging.criteria import MAX_CRITERIA, Criterion
from reflection.critics.rules import Rules
from reflection.lab.tuning.improving import fitting, proposing
from reflection.lab.tuning.improving.existing_judges import ExistingJudges, Part
from reflection.lab.tuning.improving.fitting import SURE, Fit, Values
from reflection.lab.tuning.improving.plan import reading_tokens
from reflection.lab.tuning.improving.search import WORDING, Proposal, Search
from reflection.lab.tuning.labels.rows import Labelled, Outcome
from reflection.lab.tuning.prompts_in_use import in_words
from reflection.text.phrases import counted

_ROUNDS = (6, 4, 3, 3)  # how many questions each tries. From the third, each needs a gain in the one before
_MISSED = 0.2  # a bad answer that passes with more chance than this needs a rule
_PROPOSAL_TOKENS = 400


async def learn(search: Search) -> Proposal:
    return await _Learning(search).proposal()


@dataclass
class _Learning:
    search: Search
    rules: list[Criterion] = field(default_factory=list)  # all that were put to the rows
    odds: dict[int, Values] = field(default_factory=dict)  # by the rule's place
    written: dict[int, Criterion | None] = field(default_factory=dict)  # by the place of its reason's row
    weighted: bool = False  # the judge gives probabilities

    async def proposal(self) -> Proposal:
        search = self.search
        own = next((critic for critic in search.recipe.critics if isinstance(critic, Rules)), None)
        if not await self._plainly_misses():
            await search.see(search.rows)
        if own:
            self._record(own, [search.before[row.sample] for row in search.rows])
        fit, gained = self._fit(), True
        for number, size in enumerate(_ROUNDS, 1):
            search.progress.text = f"Writing rules from reasons, round {number}"
            count = min(size, self._affordable()) if gained or number <= 2 else 0
            if not (candidates := await self._candidates(self._missed(fit), count)):
                break
            search.progress.text = f"Trying {counted(len(candidates), 'rule')}, round {number}"
            await self._try(candidates, own)
            before, fit = fit, self._fit()
            gained = len(fit.thresholds) > len(before.thresholds)
            search.progress.rules = [in_words(self.rules[place]) for place in fit.thresholds]
        caught = fitting.clearly_caught(search.good, self.odds)
        await search.see([row for row, is_caught in zip(search.rows, caught, strict=True) if not is_caught])
        fit = self._fit()
        for place in fit.thresholds:
            if any(rule and rule.question == self.rules[place].question for rule in self.written.values()):
                self.rules[place] = await proposing.worded(search, self.rules[place])
        return self._result(fit, own)

    async def _plainly_misses(self) -> bool:
        """Whether rules can be sought at once: the recipe has only aspects, and they pass some bad answer."""
        search = self.search
        if all(isinstance(critic, Aspects) and not critic.guide for critic in search.recipe.critics):
            for row in (row for row in search.rows if not row.good):
                await search.see([row])
                if search.before[row.sample].passed:
                    return True
        return False

    @property
    def existing(self) -> ExistingJudges:
        return ExistingJudges.of(self.search.recipe, self.search.rows, self.search.before)

    def _fit(self) -> Fit[int, Part]:
        existing = self.existing
        return fitting.fit(self.search.good, self.odds, existing.droppable, existing.fixed)

    def _affordable(self) -> int:
        search = self.search
        guess = sum(reading_tokens(row, search.recipe, "rules") for row in search.rows) + _PROPOSAL_TOKENS
        each = max(guess, search.spent / max(1, len(self.rules)))
        return int(max(0, search.left - 2 * _PROPOSAL_TOKENS) // each)

    async def _candidates(self, missed: Sequence[int], count: int) -> list[tuple[int | None, Criterion]]:
        """Each with the row that it was written for.

        A small judge is first shown the reply alone. If the row is still missed, its rule is tried with the question.
        """
        search, found = self.search, list[tuple[int | None, Criterion]]()
        known = {_plain(rule) for rule in self.rules}
        usual = Criterion(**WORDING["keeps_to_context"])
        has_context = any(search.rows[place].sample.context for place in missed)
        if count and has_context and _plain(usual) not in known:
            found.append((None, usual))
        for place in missed[: 2 * count]:
            if len(found) == count:
                break
            row, is_first = search.rows[place], place not in self.written
            if is_first:
                self.written[place] = await proposing.rule_for(search, row)
            if written := self.written[place]:
                alone = is_first and search.recipe.setup.profile.style.brief and not row.sample.context
                if _plain(rule := written.model_copy(update={"reply_only": alone})) not in known:
                    known.add(_plain(rule))
                    found.append((place, rule))
        return found

    def _missed(self, fit: Fit[int, Part]) -> list[int]:
        """The bad answers that no rule catches: untried ones first, and reasons that are unlike each other."""
        rows = self.search.rows
        waiting = [n for n, row in enumerate(rows) if not row.good and fit.passing_rules[n] > _MISSED]
        if (np.abs(fit.passing - self.search.good) <= _MISSED).all():
            return []
        likeness, order = dict.fromkeys(waiting, 0.0), list[int]()
        while waiting and len(order) < 2 * max(_ROUNDS):
            order.append(min(waiting, key=lambda n: (n in self.written, not rows[n].reason, likeness[n])))
            waiting.remove(order[-1])
            for other in waiting:
                alike = token_set_ratio(_about(rows[other]), _about(rows[order[-1]]))
                likeness[other] = max(likeness[other], alike)
        return order

    async def _try(self, candidates: Sequence[tuple[int | None, Criterion]], own: Rules | None) -> None:
        numbered = [rule.model_copy(update={"name": str(n)}) for n, (_, rule) in enumerate(candidates)]
        critic = Rules(rules=tuple(numbered), model=own.model if own else None)
        outcomes = await self.search.judge({"critics": [critic]}, self.search.rows)
        for (place, rule), asked in zip(candidates, numbered, strict=True):
            odds = self._odds(asked.name, outcomes)
            # The answer that the rule was written for must fail it.
            fails_on_yes = place is not None and odds[place] > np.median(odds[self.search.good])
            self.odds[len(self.rules)] = -odds if fails_on_yes else odds
            self.rules.append(rule.model_copy(update={"fails_on": "yes" if fails_on_yes else "no"}))

    def _record(self, own: Rules, outcomes: Sequence[Outcome]) -> None:
        for rule in own.rules:
            self.odds[len(self.rules)] = self._odds(rule.name, outcomes)
            self.rules.append(rule)

    def _odds(self, name: str, outcomes: Sequence[Outcome]) -> Values:
        """For each answer. One with no verdict stands at even odds."""
        found = np.zeros(len(outcomes))
        for place, outcome in enumerate(outcomes):
            for verdict in outcome.draft.verdicts if outcome.draft else ():
                if (verdict.critic, verdict.aspect) == ("rules", name) and verdict.score is not None:
                    self.weighted |= verdict.odds is not None
                    plain = SURE if verdict.passed else -SURE
                    found[place] = plain if verdict.odds is None else verdict.odds
        return np.clip(found, -SURE, SURE)

    def _result(self, fit: Fit[int, Part], own: Rules | None) -> Proposal:
        search, given = self.search, len(own.rules) if own else 0
        model = search.recipe.setup.on(own.model if own else None).model.model or ""
        kept: dict[str, Criterion] = {}
        for place, rule in enumerate(self.rules):
            if place in fit.thresholds and self.weighted:
                thresholds = {**rule.thresholds, model: fit.thresholds[place]}
                rule = rule.model_copy(update={"thresholds": thresholds})
            if place in fit.thresholds or (place < given and self._fails_no_good_answer(rule, place, model)):
                name = rule.name if rule.name.casefold() not in kept else f"{rule.name} {place + 1}"
                kept[name.casefold()] = rule.model_copy(update={"name": name})
        notes = [f"It tried {counted(len(self.rules) - given, 'new rule')}."]
        if any(not search.rows[place].reason for place in self.written):
            notes.append("Where a label had no reason, the model proposed one.")
        if not self._affordable() and self._missed(fit):
            notes.append("The budget ended the search; a larger one may find more.")
        rules = tuple(kept.values())[:MAX_CRITERIA]
        critics = {critic.name: critic for critic in self.existing.without(fit.dropped)}
        if rules:
            critics["rules"] = own.model_copy(update={"rules": rules}) if own else Rules(rules=rules)
        else:
            critics.pop("rules", None)
        if all(critic.observe for critic in critics.values()):  # nothing would be left to judge
            return Proposal(notes=notes)
        return Proposal({"critics": list(critics.values())}, [*notes, *self.existing.notes(fit.dropped)])

    def _fails_no_good_answer(self, rule: Criterion, place: int, model: str) -> bool:
        """A rule that the recipe has stays unless it does harm: these rows may hold nothing that breaks it."""
        return bool((self.odds[place][self.search.good] >= rule.thresholds.get(model, 0)).all())


def _plain(rule: Criterion) -> tuple[str, bool]:
    return "".join(filter(str.isalnum, rule.question.casefold())), rule.reply_only


def _about(row: Labelled) -> str:
    return (row.reason or row.sample.answer)[:300].casefold()
