"""Putting existing answers before a recipe's critics, and keeping what they said."""
