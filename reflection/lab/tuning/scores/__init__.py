"""How well a critic's verdicts match the labels."""
