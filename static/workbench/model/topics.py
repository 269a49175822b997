"""What can change in the model. Each view redraws for the topics that it shows."""

from typing import Literal

Topic = Literal[
    "scene",  # a setting, or a finished edit
    "opened",  # another scene altogether
    "map",  # anything on the canvas
    "marks",  # what is laid over the cells
    "answer",
    "measures",
    "table",
    "crowd",  # its counts
    "code",  # the Code view
    "step",
    "tool",
    "hover",
    "notice",
    "layout",
    "theme",
]
