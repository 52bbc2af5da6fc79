"""Answers with their labels: label sets, where their rows come from, and which are held out."""
