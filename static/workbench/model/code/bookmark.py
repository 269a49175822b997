"""What an entry of the tab's history keeps of the Code view, for Back, Forward and a reload.

It names the user's searches by their ids. It holds no code, and is no part of a link.
"""

import json
from typing import NamedTuple


class Bookmark(NamedTuple):
    is_open: bool = False
    active: int = 0  # the pane
    drafts: tuple[str, ...] = ()  # the id of each pane's own search, or "" where it has none
    way_back: tuple[str, ...] = ()  # from a counterexample: the map's id, link and bookmark

    @property
    def text(self) -> str:
        return json.dumps(self) if self.is_open or any(self.drafts) else ""

    @classmethod
    def read(cls, text: str) -> "Bookmark":
        is_open, active, drafts, way_back = json.loads(text) if text else cls()
        return cls(is_open, active, tuple(drafts), tuple(way_back))
