"""What an entry of the tab's history keeps of the Code view and the lesson, for Back and a reload.

It names the user's searches by their ids. It holds no code, and is no part of a link.
"""

import json
from typing import NamedTuple


class Bookmark(NamedTuple):
    is_open: bool = False
    active: int = 0  # the pane
    drafts: tuple[str, ...] = ()  # the id of each pane's own search, or "" where it has none
    way_back: tuple[str, ...] = ()  # from a counterexample: the map's id, link and bookmark
    place: tuple[int, ...] = ()  # in the lesson: the open step, and then those that are done

    @property
    def text(self) -> str:
        return json.dumps(self) if self.is_open or any(self.drafts) or self.place else ""

    @classmethod
    def read(cls, text: str) -> "Bookmark":
        stored = cls(*json.loads(text or "[]"))
        return cls(*stored[:2], tuple(stored.drafts), tuple(stored.way_back), tuple(stored.place))
