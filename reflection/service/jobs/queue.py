"""On PostgreSQL, app processes and workers share background runs through Procrastinate's queue.

The queue only says who tries next. The lease says who owns a run, so a job that is given twice does no harm.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import sqlalchemy as sa

from reflection.errors import StoreError
from reflection.store.database import MIGRATION_LOCK, Database

try:
    import procrastinate
    from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
    from procrastinate.jobs import Status
    from procrastinate.schema import SchemaManager
except ImportError:
    raise StoreError("PostgreSQL needs an extra; in a clone, run: pip install “.[postgres]”.") from None

_TASK = "reflection.advance"
_NAMES = {False: "reflection-people", True: "reflection-batches"}  # by `batch`
_log = logging.getLogger("reflection")


class Queue:
    """Lives on the engine's event loop."""

    def __init__(self, db: Database, job: Callable[[str], Awaitable[None]]) -> None:
        address = db.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._db = db
        self._app = procrastinate.App(
            connector=procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=4)
        )
        self._opening = asyncio.Lock()
        self._is_open = False

        async def advance(run_id: str) -> None:
            await job(run_id)

        self._task = self._app.task(name=_TASK)(advance)

    async def _open(self) -> None:
        async with self._opening:
            if not self._is_open:
                await asyncio.to_thread(self._make_tables)
                await self._app.open_async()
                self._is_open = True

    def _make_tables(self) -> None:
        with self._db.write() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            if not sa.inspect(connection).has_table("procrastinate_jobs"):
                connection.connection.cursor().execute(SchemaManager.get_schema())

    async def offer(self, run_id: str, *, batch: bool) -> None:
        await self._open()
        # A run whose offer is lost is found again by the next sweep.
        with suppress(AlreadyEnqueued, ConnectorException):
            await self._task.configure(queue=_NAMES[batch], queueing_lock=run_id).defer_async(run_id=run_id)

    async def work(self, *, batch: bool, concurrency: int) -> None:
        """For ever, also across a restart of the database."""
        while True:
            try:
                await self._open()
                await self._app.run_worker_async(
                    queues=[_NAMES[batch]],
                    concurrency=concurrency,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                )
            except (StoreError, ConnectorException) as error:
                _log.error("The queue can't be reached (%s); trying again.", error)
            await asyncio.sleep(2)

    async def forget_dead_workers(self) -> None:
        await self._open()
        with suppress(ConnectorException):
            for job in await self._app.job_manager.get_stalled_jobs(
                task_name=_TASK, seconds_since_heartbeat=60
            ):
                await self._app.job_manager.finish_job(job, Status.FAILED, delete_job=True)
