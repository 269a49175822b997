"""The line of news or complaint over the map."""

import math
import time
from dataclasses import dataclass, field

Offer = tuple[str, str, str]  # a button beside the text: its label, its action and its value

SECONDS_TO_NOTICE, LETTERS_A_SECOND = 10, 12


@dataclass(frozen=True)
class Notice:
    text: str = ""
    is_error: bool = False
    offer: Offer | None = None
    is_refusal: bool = False  # it lasts only as long as the search is refused
    aside: Offer | None = None  # a lesser button, which does not keep the notice from expiring
    shown_at: float = field(default_factory=time.monotonic)

    @property
    def has_expired(self) -> bool:
        """News goes once there has been time to read it. What needs an answer stays."""
        seconds = SECONDS_TO_NOTICE + len(self.text) / LETTERS_A_SECOND
        if self.is_error or self.offer or not self.text:
            seconds = math.inf
        return time.monotonic() > self.shown_at + seconds


UNSAVED_WARNING = Notice(
    "This browser's storage is full or switched off, so your work is kept in this tab only. "
    "Share or export it before you close the tab, or make room by deleting a map under Open.",
    is_error=True,
)
