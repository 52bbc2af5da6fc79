"""A run as a trace in the terminal."""

import time
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.text import Text

from reflection.core.draft import Draft
from reflection.core.events import Compared, Critiqued, Drafted, Noted, Suggested, ToolUsed
from reflection.render import story
from reflection.render.diff import diff, is_rewrite
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.text.encoding import printable

_TELL_SECONDS = 5
_STYLES = {"passes": "green", "fails": "red", "unscored": "yellow"}


class Trace:
    def __init__(self, *, stderr: bool = False, steps: bool = True) -> None:
        self._console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
        self._steps = steps
        self._journal: Journal | None = None
        self._spinner = Spinner("dots")
        self._told_at = -float(_TELL_SECONDS)
        self._live = Live(
            console=self._console, get_renderable=self._now, transient=True, redirect_stdout=False
        )

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    @property
    def run(self) -> Run | None:
        return self._journal.run if self._journal else None

    def follow(self, journal: Journal) -> None:
        self._journal = journal
        self._say(f"Run {journal.run.id}", "dim")
        for event in journal.run.events:
            self._step(journal.run, event)
        journal.on_event = lambda event: self._step(journal.run, event)

    def replay(self, run: Run) -> None:
        self._say(run.question, "bold")
        for event in run.events:
            self._step(run, event)
        self.outcome(run)
        if run.review:
            by = f" by {run.review.reviewer}" if run.review.reviewer else ""
            self._say(f"{run.review.outcome.capitalize()}{by}. {run.review.note}", "bold")
        if answer := run.answer:
            self._say(answer)

    def outcome(self, run: Run) -> None:
        self._say(f"\n{story.headline(run)}", "bold")
        if problem := run.error or story.why_doubt(run):
            self._say(problem, "red" if run.error else "yellow")
        if run.drafts:
            rules = f" ({change})" if (change := story.blocking_change(run)) else ""
            result = (
                f"Score {story.score_change(run)}{rules} · confidence {run.confidence or 'not yet known'}"
            )
            self._say(f"{result} · {story.duration(run.seconds)} · {story.spent(run.usage)}\n", "dim")

    def _now(self) -> Spinner:
        """The line that moves: the end of the streaming draft, or what the run waits for."""
        streams = dict(self._journal.live) if self._journal else {}
        waiting = next((live.waiting for live in streams.values() if live.waiting), "")
        writing = next((live.text for slot, live in streams.items() if not slot.critic), "")
        if waiting and not self._console.is_terminal and time.monotonic() - self._told_at > _TELL_SECONDS:
            self._told_at = time.monotonic()
            self._say(waiting)  # a log has no moving line
        doing = story.headline(self.run) if self.run else "Starting"
        line = waiting or " ".join(writing.split())[-300:] or doing
        self._spinner.update(text=Text(printable(line), "dim"))
        return self._spinner

    def _step(self, run: Run, event: Event) -> None:
        if isinstance(event, Noted):
            self._say(event.text, "yellow")
        elif isinstance(event, ToolUsed) and self._steps:
            self._say(f"Tool {event.tool}{'' if event.ok else ' failed'}: {event.input}", "cyan")
            self._indent((event.result, "dim"))
        elif isinstance(event, Drafted) and self._steps:
            self._draft(run, run.drafts[event.iteration - 1])
        elif isinstance(event, Critiqued) and self._steps:
            self._critique(run.drafts[event.iteration - 1])
        elif isinstance(event, Suggested) and self._steps:
            for finding in event.findings:
                self._indent(f"Could be better: {finding.as_line(quote=True)}")
        elif isinstance(event, Compared) and self._steps:
            self._say(story.comparison(run.drafts[event.iteration - 1]), "bold")

    def _draft(self, run: Run, draft: Draft) -> None:
        self._say(f"\nDraft {draft.iteration}" + (" (given)" if draft.given else ""), "bold")
        self._indent(draft.text)
        if not draft.revises:
            return
        pieces = diff(run.drafts[draft.revises - 1].text, draft.text)
        if is_rewrite(pieces):
            self._say(f"A total rewrite of draft {draft.revises}", "dim")
            return
        self._say(f"Changes from draft {draft.revises}", "dim")
        marks = {"same": ("{}", "dim"), "removed": ("[-{}-]", "red strike"), "added": ("{{+{}+}}", "green")}
        self._indent(*((marks[kind][0].format(text), marks[kind][1]) for kind, text in pieces))

    def _critique(self, draft: Draft) -> None:
        result = "passes" if draft.passed else "does not pass"
        self._say(f"Critique of draft {draft.iteration}: {result}, score {story.score(draft.score)}", "bold")
        for verdict in draft.verdicts:
            sign, word = story.standing(verdict)
            title = f"{sign} {verdict.aspect} {verdict.shown or word}{' (observing)' * verdict.observe}"
            self._indent((title, _STYLES[word]), "  ", (story.reason(verdict), "dim"))
            for finding in verdict.findings:
                self._indent(f"- {finding.as_line(quote=True)}", columns=4)
                if source := finding.passage:
                    self._indent((f"{source.citation}: {source.text}", "cyan"), columns=6)
            for one in verdict.unchecked:
                self._indent((f"? Not checked: {one.as_line(quote=True)}", "yellow"), columns=4)
        for remark in (story.disagreement(draft), draft.synthesis and f"Synthesis: {draft.synthesis}"):
            if remark:
                self._indent(remark)

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style), soft_wrap=True)

    def _indent(self, *parts: str | tuple[str, str], columns: int = 2) -> None:
        """A part is a text, or a text with its style."""
        styled = ((part, "") if isinstance(part, str) else part for part in parts)
        text = Text.assemble(*((printable(text), style) for text, style in styled))
        self._console.print(Padding(text, (0, 0, 0, columns), expand=False))
