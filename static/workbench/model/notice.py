"""The line of news or complaint over the map."""

import math
import time
from dataclasses import dataclass, field

from pathcore import ALGORITHMS, Scene

Offer = tuple[str, str, str]  # a button beside the text: its label, its action and its value

SECONDS_TO_NOTICE, LETTERS_A_SECOND = 10, 12


@dataclass(frozen=True)
class Notice:
    text: str = ""
    is_error: bool = False
    offer: Offer | None = None
    is_refusal: bool = False  # it lasts only as long as the search is refused
    shown_at: float = field(default_factory=time.monotonic)

    @property
    def has_expired(self) -> bool:
        """News goes once there has been time to read it. What needs an answer stays."""
        seconds = SECONDS_TO_NOTICE + len(self.text) / LETTERS_A_SECOND
        if self.is_error or self.offer or not self.text:
            seconds = math.inf
        return time.monotonic() > self.shown_at + seconds


def refusal_notice(scene: Scene, algorithm: str, refusal: str) -> Notice:
    """Why there is no search, in the page's own terms, with a button that mends it."""
    entry = ALGORITHMS[algorithm]
    marked = scene.blocked or scene.extra_costs or scene.guards
    text, remedy = refusal.partition(" Use ")[0], ("Use A*", "use_astar")
    if entry.name not in refusal:
        remedy = "Search again", "search_again"
    elif scene.grid.tiling not in ("square", *entry.rules):
        text = f"{entry.title} works on square cells only."
    elif (marked and "blocked" not in entry.options) or (scene.more_goals and not entry.many_goals):
        text = f"{entry.title} cannot allow for this scene's guards, marked cells or extra goals."
        remedy = "Remove them", "unmark"
    elif "cost the same" in refusal:
        text = f"{entry.title} needs all passable cells to cost the same, and this map mixes costs."
        remedy = "Turn all passable cells to ground", "flatten"
    else:
        text = text.replace(entry.name, entry.title, 1)
    return Notice(text, is_error=True, offer=(*remedy, ""), is_refusal=True)
