"""Grading an answer against the one that was expected."""
