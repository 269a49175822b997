"""Predict: the student picks the node that a search will expand next."""

from typing import Any

import numpy as np

from pathcore.core.replay import TIE, Facts, Replay
from pathcore.core.ties import name_order
from pathcore.world.world import label_of
from workbench.model.search.wording import plain

MOST_QUESTIONS = 20
WHY_FIRST = {
    "oldest": "It has waited longer than {picked}, and this search takes the oldest first.",
    "newest": "It was added after {picked}, and this search takes the newest first.",
}
TIE_RULES = {
    "last": "the node that was added last",
    "first": "the node that was added first",
    "name": "the first by name",
}


class Quiz:
    """`step` is how far the search is shown. Whoever holds the quiz keeps the replay there."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.step = replay, 0
        self.asked = self.right = 0
        self.feedback, self.was_right = "", True
        self._is_given_up = False
        self._advance()  # the start is always first, so it is not asked for

    @property
    def is_complete(self) -> bool:
        return self.step >= self.replay.recording.steps or self.asked == MOST_QUESTIONS

    @property
    def is_over(self) -> bool:
        return self.is_complete or self._is_given_up

    @property
    def waiting(self) -> list[Facts]:
        """The open list in the order of joining it, which gives nothing away."""
        replay = self.replay
        is_kept = replay.recording.queue_order != "none"
        return [*map(replay.facts_of, replay.queued_events().tolist())] if is_kept else []

    def give_up(self) -> None:
        self._is_given_up = True

    def pick(self, node: Any) -> None:
        """A node that is not waiting may be a slip of the finger, and costs nothing."""
        recording = self.replay.recording
        answer = recording.numbering.node(recording.node.item(recording.ends[self.step]))
        nodes = [facts.node for facts in self.waiting]
        self.was_right = node == answer
        if answer in nodes and node not in nodes:
            self.feedback = f"{label_of(node)} is not in the open list. Pick one that is."
            return
        self.asked, self.right = self.asked + 1, self.right + self.was_right
        self.feedback = f"{'Right,' if self.was_right else 'No,'} {label_of(answer)} was next."
        if answer in nodes and not self.was_right:
            self.feedback += " " + self._why(answer, node)
        self._advance()

    def _why(self, answer: Any, node: Any) -> str:
        """A rule is named only if it accounts for the answer."""
        replay, recording, picked = self.replay, self.replay.recording, label_of(node)
        events = replay.queued_events().tolist()
        events = events[::-1] if recording.queue_order == "newest" else events
        # In a tree search a node waits once for each way to it, and the foremost of those counts.
        events.sort(key=lambda event: np.nan_to_num(recording.f[event]))
        foremost = {replay.facts_of(event).node: event for event in reversed(events)}
        first, second = replay.facts_of(foremost[answer]), replay.facts_of(foremost[node])
        is_older = foremost[answer] < foremost[node]
        if recording.queue_order == ("oldest" if is_older else "newest"):
            return WHY_FIRST[recording.queue_order].format(picked=picked)
        if recording.queue_order != "lowest f":
            return "That is the order in which its code takes them."
        if abs(first.f - second.f) > TIE * abs(first.f):
            its, other = (_sum(facts, recording.formula) for facts in (first, second))
            sums = f"It has {its}, and {picked} has {other}."
            is_lower = first.f < second.f
            return f"{sums} " + (
                "The lower goes first." if is_lower else "It was taken out of turn."
            )
        obeys = {"first": is_older, "last": not is_older}.get(
            recording.ties, name_order(first.node) < name_order(second.node)
        )
        rule = TIE_RULES[recording.ties] if obeys else "whichever its code takes"
        return f"It ties with {picked} at {plain(first.f)}, and a tie goes to {rule}."

    def _advance(self) -> None:
        """By one expansion, and on past any step that is not one."""
        replay, has_expanded = self.replay, False
        replay.wind(self.step)
        while not (replay.is_finished or (has_expanded and replay.will_expand)):
            has_expanded |= replay.will_expand
            replay.wind(replay.step + 1)
        self.step = replay.step


def _sum(facts: Facts, formula: str) -> str:
    terms = f"{plain(facts.g)} + {plain(facts.h)}" * (formula == "g + h")
    return " = ".join(filter(None, ("f", formula, terms, plain(facts.f))))
