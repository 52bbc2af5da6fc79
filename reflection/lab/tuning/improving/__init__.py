"""Improving a critic from labelled answers: by learning rules, or by rewriting its prompt."""
