"""Profiles: how each kind of model is best used, and what was measured of it. Each is a YAML file here."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import yaml
from pydantic import Field

from reflection.core.settings import Settings
from reflection.models.choice import CappedChoice, ModelChoice
from reflection.models.endpoints import BUILT_IN

FOLDER = Path(__file__).parent
# The recipe keys that override a profile. True takes these fields from `small`, and false from `standard`.
OVERRIDES = {
    "brief": ("style",),
    "yes_no": ("method",),
    "answer_first": ("answer_first",),
    "narrow_questions": ("examples", "extra_criteria", "plans"),
    "patch": ("patch",),
}


class Style(Settings):
    brief: bool  # short prompts, and bounds in schemas: many endpoints refuse those, but a small model needs them
    cites: bool  # names the file of each passage
    explains: bool  # tells the writer each problem beside its fix
    trusts_advice: bool  # a critic's own findings beat those that code can write
    passages: int  # found for the question
    more_passages: int  # found for the statements that are judged in one call
    source_chars: int  # documents up to this size are shown whole beside each claim
    statements: int  # judged in one call
    requirements: int  # of a derived checklist
    draft_tokens: int  # these three are typical sizes, for estimates
    verdict_tokens: int
    instruction_tokens: int

    def capped(self, model: ModelChoice, tokens: int) -> ModelChoice:
        """Only a small model is capped: another may reason before it answers."""
        cap = {"max_tokens": tokens, "own_max_tokens": model.max_tokens}
        return CappedChoice(**dict(model) | cap) if self.brief else model


class ErrorRates(Settings):
    """Of the default critic, on `rows` bad and as many good answers, by `python -m benchmarks.quality plain`."""

    caught: int
    false_alarms: int
    rows: int


class Profile(Settings):
    model: str = ""  # the one that it is for; with none, it is for a kind of model
    method: str
    answer_first: bool  # as a critic, it answers the question itself before it reads a draft
    examples: bool  # go before its yes/no questions
    extra_criteria: tuple[str, ...]  # that the default critic also judges
    plans: bool  # the default critic first works out what a request calls for, and asks only that
    patch: bool  # as a writer, it mends a failed check in part
    small: bool
    style: Style
    thresholds: dict[str, float] = Field(
        default_factory=dict
    )  # by criterion: the log odds at which a draft passes
    measured: ErrorRates | None = None

    @property
    def trusted(self) -> bool:
        """To restate its own verdict, and to give high confidence by its opinion alone."""
        return not (self.small or self.style.brief)


@cache
def profiles() -> dict[str, Profile]:
    files = {path.stem: yaml.safe_load(path.read_text(encoding="utf-8")) for path in FOLDER.glob("*.yaml")}
    return {name: Profile(**files.get(own.pop("extends", ""), {}) | own) for name, own in files.items()}


def profile_for(choice: ModelChoice, overrides: Mapping[str, bool] | None = None) -> Profile:
    known, name = profiles(), (choice.model or "").casefold()
    usual = known["small" if choice.endpoint == BUILT_IN else "standard"]
    profile = next((one for one in known.values() if name and one.model.casefold() == name), usual)
    changes = {
        field: getattr(known["small" if is_on else "standard"], field)
        for key, is_on in (overrides or {}).items()
        for field in OVERRIDES[key]
    }
    return profile.model_copy(update=changes) if changes else profile
