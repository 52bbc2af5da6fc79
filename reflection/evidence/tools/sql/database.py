"""What the sql tool needs from a database, and the limits that each one enforces."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

MAX_ROWS = 50
MAX_CELL_CHARS = 300
SECONDS: float = 10


class Rows(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[str | None]]


class SqlSource(Protocol):
    dialect: str

    async def query(self, sql: str, limit: int) -> Rows:
        """The first rows of one read-only statement, as text. Raises ToolError."""

    async def tables(self, limit: int) -> list[str]:
        """Names as a query has to write them."""

    def quote(self, name: str) -> str:
        """The name, in quotes if it needs them."""
