"""On PostgreSQL, app processes and workers share background runs through Procrastinate's queue.

The queue only says who tries next. The lease says who owns a run, so a job that is given twice does no harm.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import sqlalchemy as sa

from reflection.errors import StoreError
from reflection.service.jobs import engine
from reflection.store.database import MIGRATION_LOCK, Database

try:
    import procrastinate
    from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
    from procrastinate.jobs import Status
    from procrastinate.schema import SchemaManager
    from psycopg.conninfo import make_conninfo
    from psycopg_pool import AsyncConnectionPool
except ImportError:
    raise StoreError("PostgreSQL needs an extra; in a clone, run: pip install “.[postgres]”.") from None

_TASK = "reflection.advance"
_PATIENCE_SECONDS = 5
# An outage is told in one sentence. Their line for each try, and their tracebacks, are for whoever sets up logging.
for _library in ("procrastinate", "psycopg.pool"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


class Queue:
    """Lives on the engine's event loop."""

    def __init__(self, db: Database, job: Callable[[str], Awaitable[None]]) -> None:
        # Not as a URL: libpq reads a space, a plus and several hosts otherwise than SQLAlchemy writes them.
        _, settings = db.engine.dialect.create_connect_args(db.engine.url)
        self._address = make_conninfo(
            **{name: value for name, value in settings.items() if name != "context"}
        )
        self._db = db
        self._app = procrastinate.App(connector=procrastinate.PsycopgConnector())
        self._opening = asyncio.Lock()
        self._is_open = False

        async def advance(run_id: str) -> None:
            await job(run_id)

        self._task = self._app.task(name=_TASK)(advance)

    async def _open(self) -> None:
        async with self._opening:
            if not self._is_open:
                await asyncio.to_thread(self._make_tables)
                # Procrastinate's own pool waits for its first connection, and stays closed if that times out.
                pool = AsyncConnectionPool(
                    self._address,
                    min_size=1,
                    max_size=4,
                    open=False,
                    check=AsyncConnectionPool.check_connection,
                    timeout=_PATIENCE_SECONDS,
                    reconnect_timeout=_PATIENCE_SECONDS,
                )
                await pool.open()
                await self._app.open_async(pool)
                self._is_open = True

    def _make_tables(self) -> None:
        with self._db.write() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            if not sa.inspect(connection).has_table("procrastinate_jobs"):
                connection.connection.cursor().execute(SchemaManager.get_schema())

    async def offer(self, run_id: str, queue: str) -> None:
        # A run whose offer is lost is found again by the next sweep.
        with suppress(AlreadyEnqueued, ConnectorException, StoreError):
            await self._open()
            await self._task.configure(queue=queue, queueing_lock=run_id).defer_async(run_id=run_id)

    async def work(self, queue: str, concurrency: int) -> None:
        """For ever, also across a restart of the database."""
        await asyncio.gather(self._take_jobs(queue, concurrency), self._forget_dead_workers())

    async def _take_jobs(self, queue: str, concurrency: int) -> None:
        while True:
            try:
                await self._open()
                await self._app.run_worker_async(
                    queues=[queue],
                    concurrency=concurrency,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                    shutdown_graceful_timeout=1,  # its runs go on; waiting for them would hold up new ones
                )
            except ConnectorException as error:
                engine.complain(StoreError(f"The queue can't be reached ({error.__cause__}); trying again."))
            except Exception as fault:
                engine.complain(fault)
            await asyncio.sleep(2)

    async def _forget_dead_workers(self) -> None:
        manager = self._app.job_manager
        while True:
            with suppress(ConnectorException, StoreError):
                await self._open()
                for job in await manager.get_stalled_jobs(task_name=_TASK, seconds_since_heartbeat=60):
                    await manager.finish_job(job, Status.FAILED, delete_job=True)
            await asyncio.sleep(60)
