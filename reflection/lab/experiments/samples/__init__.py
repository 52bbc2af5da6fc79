"""Two small data sets to try an experiment with."""

from pathlib import Path

SAMPLES = {
    "Word problems": Path(__file__).with_name("word-problems.csv"),
    "Support replies": Path(__file__).with_name("support-replies.csv"),
}
