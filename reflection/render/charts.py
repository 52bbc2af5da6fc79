"""What the Plotly charts share."""

from typing import Any

# Mid tones that hold on light and dark. Shape tells the lines apart too.
COLOURS = ("#6d66f2", "#e07b16", "#12a594", "#d6409f", "#2f95e6", "#8a9a1b", "#e5484d", "#9a7b66")
GREY = "#8a8fa6"
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down")
Figure = dict[str, Any]
