"""Holds the one documented name that is imported from here."""
