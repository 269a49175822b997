"""What one step of a replay did, in a sentence."""

import math

import numpy as np

from pathcore.core.events import GENERATE, NO_SIGHT, PHASE, RELAX, SCAN, SIGHT
from pathcore.core.replay import TIE, Replay
from pathcore.world.world import label_of
from workbench.model.search.shown import ShownSearch
from workbench.model.search.wording import plain

WHY_TAKEN = {"oldest": ", the oldest in the queue,", "newest": ", the newest on the stack,"}


def step_sentence(shown: ShownSearch) -> str:
    if not (replay := shown.replay):
        return ""
    recording = replay.recording
    if shown.searched.is_repair and not recording.steps and shown.result:
        return "The last search still holds, so the repair had nothing to expand."
    sentence = _sentence(replay)
    if recording.is_cut:
        sentence += f" The replay is cut after step {recording.steps:,}."
        sentence += " The figures above are for the whole run."
    return sentence


def _sentence(replay: Replay) -> str:
    recording, first = replay.recording, replay.events_of_step.start
    if not replay.step:
        waiting = " The start waits in the open list." * (replay.end == 1)
        return "Nothing has been expanded yet." + waiting
    if recording.kind[first] == PHASE:
        return recording.phases[int(recording.node[first])].caption
    where = label_of(recording.numbering.node(int(recording.node[first])))
    if recording.queue_order == "none":
        return f"Stepped onto {where}."
    has_ended = replay.is_finished and not recording.is_cut
    did = " and ".join(_deeds(replay)) or ("ended the search" if has_ended else "queued nothing")
    so_far = " so far" * (replay.end < int(recording.ends[replay.step]))
    return f"Expanded {where}{_why_taken(replay, first)} and {did}{so_far}."


def _why_taken(replay: Replay, expansion: int) -> str:
    recording = replay.recording
    if recording.queue_order != "lowest f":
        return WHY_TAKEN.get(recording.queue_order, "")
    before = slice(replay.begin, expansion)
    keys, leaves_at = recording.f[before], recording.leaves_queue_at[before]
    taken = keys[leaves_at == expansion]
    f = float(taken[-1] if taken.size else recording.f[expansion])
    if math.isnan(f):
        return ""
    if recording.is_own:  # a user's search may take a node out of turn
        waiting = keys[(recording.kind[before] <= RELAX) & (leaves_at > expansion)]
        if (lowest := float(waiting.min(initial=f))) < f - TIE * abs(f):
            return f", though its f ({plain(f)}) was not the lowest ({plain(lowest)}),"
    return f", which had the lowest f ({plain(f)}),"


def _deeds(replay: Replay) -> list[str]:
    recording = replay.recording
    counts = np.bincount(recording.kind[replay.events_of_step], minlength=PHASE).tolist()
    # Of a search that keeps its own queue, only what the problem offered it is known.
    queued, found = ("was offered",) * 2 if recording.queue_order == "own" else ("queued", "found")
    deeds = (
        ("made {} scan{}", counts[SCAN]),
        ("checked {} line{} of sight", counts[SIGHT] + counts[NO_SIGHT]),
        (queued + " {} new node{}", counts[GENERATE]),
        (found + " a cheaper way to {} known node{}", counts[RELAX]),
    )
    return [text.format(count, "s" * (count != 1)) for text, count in deeds if count]
