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
    "lesson",  # how far it has got
]


class Changes:
    """The topics that have changed since the views last asked."""

    def __init__(self) -> None:
        self._topics: set[Topic] = set()

    def touch(self, *topics: Topic) -> None:
        self._topics.update(topics)

    def take(self) -> set[Topic]:
        topics, self._topics = self._topics, set()
        return topics
