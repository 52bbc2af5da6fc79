"""Reading quantities out of text, for the figures that grounding compares and the sums that are worked out."""
