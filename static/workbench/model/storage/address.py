"""The address bar, and what a tab leaves with each entry of its history to come back to."""

from dataclasses import dataclass
from typing import Protocol

MAX_FRAGMENT = 8000
LOCAL = "local="  # and a saved map's id, where its link would be longer than that
LESSON = "lesson="  # and a lesson's id


@dataclass(frozen=True)
class Address:
    """An address that was typed or followed from elsewhere has only its fragment."""

    fragment: str
    id: str = ""
    link: str = ""
    revision: str = ""  # of the saved map that `link` shows; empty if it was never saved
    held: str = ""  # all the tab's work that the browser would not save, as JSON
    bookmark: str = ""  # of the Code view and the user's own searches


class AddressBar(Protocol):
    def read(self) -> Address: ...

    def show(self, address: Address, is_new_entry: bool) -> None: ...
