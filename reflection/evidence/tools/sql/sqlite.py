"""SQLite for the sql tool.

Each query has a process of its own: SQLite's memory limit holds for a whole process, and only a
process can be stopped in the middle of one slow function.
"""

import json
import pickle
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import PIPE, Popen

from reflection.core.threads import in_thread
from reflection.evidence.tools.sql import database
from reflection.evidence.tools.sql.database import Rows
from reflection.evidence.tools.tool import ToolError

_COMMAND = (sys.executable, "-I", "-S", Path(__file__).with_name("sqlite_process.py"))


@dataclass
class SQLite:
    """A file on disk, or the bytes of one or more databases."""

    path: Path | None = None
    images: Sequence[bytes] = field(default=(), repr=False)
    dialect: str = "SQLite"

    async def query(self, sql: str, limit: int) -> Rows:
        request = {
            "sql": sql,
            "uri": f"{self.path.as_uri()}?mode=ro" if self.path else ":memory:",
            "images": dict(zip(self._schemas(), self.images, strict=False)),
            "rows": limit,
            "cell_chars": database.MAX_CELL_CHARS + 1,
            "seconds": database.SECONDS,
        }
        process = Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        try:
            output, _ = await in_thread(lambda: process.communicate(pickle.dumps(request)))
        finally:
            process.kill()
        if process.returncode:
            raise ToolError("SQLite stopped unexpectedly; try a simpler query.")
        reply = json.loads(output)
        if "error" in reply:
            raise ToolError(reply["error"])
        return Rows(reply["columns"], reply["rows"])

    async def tables(self, limit: int) -> list[str]:
        listing = " UNION ALL ".join(
            f"SELECT '{schema}', name FROM {schema}.sqlite_master "
            "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
            for schema in self._schemas()
        )
        names: dict[str, str] = {}
        for schema, name in (await self.query(listing, limit)).rows:
            quoted = self.quote(name or "")
            written = f"{schema}.{quoted}" if quoted.lower() in names else quoted
            names[written.lower()] = written
        return list(names.values())

    def quote(self, name: str) -> str:
        from sqlalchemy.dialects import sqlite

        rules = sqlite.dialect().identifier_preparer
        return name if rules.quote(name.lower()) == name.lower() else rules.quote_identifier(name)

    def _schemas(self) -> list[str]:
        return ["main", *(f"file{number}" for number in range(2, len(self.images) + 1))]
