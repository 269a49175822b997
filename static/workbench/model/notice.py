"""The line of news or complaint over the map."""

import math
import time
from dataclasses import dataclass, field

from workbench.model.changes import Changes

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


class Notices:
    def __init__(self, changes: Changes) -> None:
        self._changes, self.current = changes, Notice()
        self._is_warning_dismissed = False

    def say(self, text: str, is_error: bool = False, offer: Offer | None = None) -> None:
        self.show(Notice(text, is_error, offer))

    def show(self, notice: Notice) -> None:
        self.current = notice
        self._changes.touch("notice")

    def shown(self, has_unsaved_work: bool) -> Notice:
        """While work is unsaved, the warning stands whenever there is nothing else to say."""
        is_due = has_unsaved_work and not self._is_warning_dismissed
        return UNSAVED_WARNING if is_due and not self.current.text else self.current

    def dismiss(self, shown: Notice) -> None:
        self._is_warning_dismissed |= shown is UNSAVED_WARNING
        self.say("")

    def warn_again(self) -> None:
        self._is_warning_dismissed = False
        self.say("")
