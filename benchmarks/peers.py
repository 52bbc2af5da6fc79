"""The same job three ways: 3 drafts, each judged on 4 aspects."""

import json
import operator
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, TypedDict
from uuid import uuid4

from openai import AsyncOpenAI

DRAFTS = 3
ASPECTS = ("accuracy", "completeness", "clarity", "relevance")
Job = Callable[[str], Awaitable[None]]


@asynccontextmanager
async def ours(url: str, folder: Path) -> AsyncIterator[Job]:
    from reflection import areflect

    async def job(question: str) -> None:
        run = await areflect(
            question, critics=["aspects"], max_iterations=DRAFTS, base_url=url, model="scripted"
        )
        assert run.usage.calls == DRAFTS * (1 + len(ASPECTS)), run

    yield job


async def _write(client: AsyncOpenAI, question: str, findings: list[Any]) -> str:
    content = f"{question}\n{findings[-len(ASPECTS) :]}"
    reply = await client.chat.completions.create(
        model="scripted", messages=[{"role": "user", "content": content}]
    )
    return reply.choices[0].message.content or ""


async def _judge(client: AsyncOpenAI, draft: str, aspect: str) -> Any:
    reply = await client.chat.completions.create(
        model="scripted",
        messages=[{"role": "user", "content": f"{draft}\nJudge its {aspect} in JSON."}],
        response_format={"type": "json_object"},
    )
    return json.loads(reply.choices[0].message.content or "")


@asynccontextmanager
async def serial(url: str, folder: Path) -> AsyncIterator[Job]:
    async with AsyncOpenAI(base_url=url, api_key="none") as client:

        async def job(question: str) -> None:
            verdicts: list[Any] = []
            for _ in range(DRAFTS):
                draft = await _write(client, question, verdicts)
                verdicts += [await _judge(client, draft, aspect) for aspect in ASPECTS]

        yield job


class _State(TypedDict):
    question: str
    draft: str
    verdicts: Annotated[list[Any], operator.add]


@asynccontextmanager
async def langgraph(url: str, folder: Path) -> AsyncIterator[Job]:
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.graph import END, START, StateGraph

    total = DRAFTS * len(ASPECTS)
    async with (
        AsyncOpenAI(base_url=url, api_key="none") as client,
        AsyncSqliteSaver.from_conn_string(str(folder / "langgraph.db")) as saver,
    ):

        async def write(state: _State) -> dict[str, Any]:
            return {"draft": await _write(client, state["question"], state["verdicts"])}

        def critic(aspect: str) -> Any:
            async def judge(state: _State) -> dict[str, Any]:
                return {"verdicts": [await _judge(client, state["draft"], aspect)]}

            return judge

        async def gather(state: _State) -> dict[str, Any]:
            return {}

        async def next_step(state: _State) -> str:
            return "write" if len(state["verdicts"]) < total else END

        builder = StateGraph(_State).add_node(write).add_node(gather).add_edge(START, "write")
        for aspect in ASPECTS:
            builder.add_node(aspect, critic(aspect)).add_edge("write", aspect)
        graph = (
            builder.add_edge(list(ASPECTS), "gather")
            .add_conditional_edges("gather", next_step)
            .compile(saver)
        )

        async def job(question: str) -> None:
            start = _State(question=question, draft="", verdicts=[])
            state = await graph.ainvoke(start, {"configurable": {"thread_id": uuid4().hex}})
            assert len(state["verdicts"]) == total

        yield job
