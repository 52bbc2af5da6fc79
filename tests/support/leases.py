"""Sparing a test the wait for a killed process's leases."""

from reflection.store import tables
from reflection.store.database import database


def run_out():
    """As they would in a few seconds."""
    for table in (tables.runs, tables.jobs):
        database().change(table.update().values(lease_until=0))
