"""How a model is spoken to. A small one gets less to read, a bound on what it writes, and less trust."""

from typing import NamedTuple


class Style(NamedTuple):
    prompt_suffix: str  # of the default prompts' files
    steers_writer: bool  # with a system message of ours
    cites: bool  # names the file of each passage
    explains: bool  # tells the writer each problem beside its fix
    trusts_advice: bool  # a judge's own findings beat those that code can write
    bounded: bool  # in schemas and tokens: many endpoints refuse bounds, but a small model needs them to end
    passages: int  # found for the question
    more_passages: int  # found for the statements that are judged in one call
    source_chars: int  # documents up to this size are shown whole beside each claim
    statements: int  # judged in one call
    requirements: int  # of a derived checklist
    draft_tokens: int  # these three are typical sizes, for estimates
    verdict_tokens: int
    instruction_tokens: int


FULL = Style(
    prompt_suffix=".txt",
    steers_writer=False,
    cites=True,
    explains=True,
    trusts_advice=True,
    bounded=False,
    passages=5,
    more_passages=10,
    source_chars=12_000,
    statements=30,
    requirements=8,
    draft_tokens=300,
    verdict_tokens=110,
    instruction_tokens=220,
)
BRIEF = Style(
    prompt_suffix=".brief.txt",
    steers_writer=True,
    cites=False,
    explains=False,
    trusts_advice=False,
    bounded=True,
    passages=2,
    more_passages=1,
    source_chars=4_000,
    statements=4,
    requirements=3,
    draft_tokens=70,
    verdict_tokens=50,
    instruction_tokens=45,
)
