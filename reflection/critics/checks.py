"""Rules that code measures, with no model."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator
from pydantic import model_serializer as serializer
from pydantic import model_validator as validator

from reflection.checks import describe_check, measure, parse_check, validate_check
from reflection.checks.functions import measure_callable
from reflection.checks.kind import MET
from reflection.core.settings import About, Settings
from reflection.core.threads import name_of
from reflection.core.verdict import Reading
from reflection.critics.critic import Critic
from reflection.critics.judging.case import Case
from reflection.critics.judging.setup import Setup


class Check(Settings):
    """One rule that code measures. A Python callable is stored by its name alone."""

    kind: str
    value: Any
    function: Callable[[str], object] | None = None

    @serializer
    def _as_written(self) -> dict[str, Any]:
        return {self.kind: self.value}

    async def measure(self, text: str) -> Reading:
        if self.function:
            return await measure_callable(self.function, text)
        return await measure(self.kind, self.value, text)

    def describe(self) -> str:
        return str(self.value) if self.kind == "python" else describe_check(self.kind, self.value)


def read_checks(given: Any) -> list[Check]:
    """Checks from a mapping, a `kind=value` text, a callable, or a list of those."""
    if isinstance(given, Check):
        return [given]
    if isinstance(given, list | tuple):
        return [check for item in given for check in read_checks(item)]
    if isinstance(given, str):
        given = dict([parse_check(given, files=False)])
    if isinstance(given, Mapping):
        return [_read_check(str(kind), value) for kind, value in given.items()]
    if callable(given):
        return [_read_check(name_of(given), given)]
    raise ValueError("a check is a mapping such as {'max_words': 60}, or a function of the draft")


def _read_check(kind: str, value: Any) -> Check:
    if callable(value):
        return Check(kind="python", value=kind, function=value)
    return Check(kind=kind, value=str(value) if kind == "python" else validate_check(kind, value))


class Checks(Critic):
    label = "Length and wording"
    help = "Code, not a model: word limits, words to use or avoid, a pattern, valid JSON."
    place = 5
    asks_for_input = True
    blocking = True

    name: str = "checks"
    checks: Annotated[tuple[Check, ...], BeforeValidator(read_checks), About("Checks")] = ()

    @validator(mode="after")
    def _something_to_check(self) -> Self:
        if not self.checks:
            raise ValueError("the checks critic has nothing to check; add one, such as max_words=60")
        return self

    def aspect_names(self, setup: Setup) -> list[str]:
        kinds = [str(check.value) if check.kind == "python" else check.kind for check in self.checks]
        repeats = [kinds[:index].count(kind) for index, kind in enumerate(kinds)]
        return [f"{kind} #{count + 1}" if count else kind for kind, count in zip(kinds, repeats, strict=True)]

    def pass_mark_in(self, setup: Setup) -> float:
        return MET

    @property
    def holds_functions(self) -> bool:
        return any(check.kind == "python" for check in self.checks)

    async def critique(self, case: Case) -> None:
        # One after another, so that a run's slow checks leave workers free for other runs.
        for aspect, check in zip(self.aspect_names(case.setup), self.checks, strict=True):
            if not case.has(aspect):
                case.record(aspect, await check.measure(case.draft.text), "code")
