"""Experiments: a data set, run through several recipes and the baselines."""
