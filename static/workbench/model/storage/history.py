"""Undo and redo for one map. A state of the map is its link, which is small and exact."""

MOST_STEPS = 200
MOST_CHARACTERS = 30_000_000


class History:
    def __init__(self) -> None:
        self.past: list[str] = []
        self.future: list[str] = []

    def remember(self, link: str) -> None:
        self.past = [*self.past[1 - MOST_STEPS :], link]
        while sum(map(len, self.past[1:])) > MOST_CHARACTERS:
            del self.past[0]
        self.future.clear()

    def step(self, present: str, forward: bool) -> str | None:
        """The state a step away, if there is one."""
        source, other = (self.future, self.past) if forward else (self.past, self.future)
        if not source:
            return None
        other.append(present)
        return source.pop()
