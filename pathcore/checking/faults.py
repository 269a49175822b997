"""Says what a search did wrong in one run.

A fault's sentence states only what was observed. What may have caused it is left to its hint.
"""

from collections import Counter
from typing import Any

from pathcore.checking.limits import ENDLESS, Stopped, line_of
from pathcore.checking.observing import Observation, expanded_again
from pathcore.checking.order import ROUNDING, fault_in_order
from pathcore.checking.promise import ORDERED
from pathcore.core.result import Result, Status
from pathcore.errors import InputError, Message

MANY_EXPANSIONS = 20  # of one node, by a search that did not end

_SENTENCES = {
    "raised": "It raised {kind}: {text}",
    "out-of-memory": "It used up its memory.",
    "gave-up": "It gave up.",
    "start-is-goal": "The start is the goal, and it did not return the route of that one node.",
    "missed-route": "It found no route, though there is one.",
    "visits-twice": "Its route visits {node} twice.",
    "too-many-steps": "Its route has {length} steps, and the shortest has {best:.0f}.",
    "too-costly": "Its route costs {length:.2f}, and the cheapest costs {best:.2f}.",
}
HINTS = {
    "too-costly": "Step to where the two routes part. Does it add each step's cost? Does it keep a "
    "cheaper way to a waiting node? Does it stop only when it takes the goal from the open list?",
    "too-many-steps": "Does it expand the oldest cell first, and keep each cell's first parent?",
    "wrong-order": "What is the open list ordered by, and is it still in order after a change?",
    "expands-again": "Does it skip a cell that it has expanded before?",
    "endless-loop": "What should end this loop? If it follows parents, can they form a circle?",
    "too-deep": "Does a function call itself with nothing changed?",
    "waits": "A queue from the module queue is true even when empty. Does the loop test empty()?",
    "keeps-state": "Are its tables global, or default arguments? Make them inside the function.",
}


def fault_in(seen: Observation) -> Message | None:
    if seen.result is None:
        return _why_it_did_not_end(seen)
    fault = _fault_in_route(seen, seen.result)
    if not fault and seen.promise.aim in ORDERED:
        return fault_in_order(seen, seen.result.nodes)
    return fault


def described(error: BaseException) -> Message:
    """What ended the user's code, and at which line."""
    if isinstance(error, Stopped):
        return _at(error.line, error.message)
    line = line_of(error)
    if isinstance(error, InputError) and not line:  # the library refused what the code gave it
        return _at(error.fields.get("line"), error.message)
    if isinstance(error, MemoryError):
        return _at(line, _say("out-of-memory"))
    text = str(error)
    if isinstance(error, SyntaxError) and not line:
        text, line = error.msg, error.lineno
    return _at(line, _say("raised", kind=type(error).__name__, text=text[:300]))


def _why_it_did_not_end(seen: Observation) -> Message:
    assert seen.error
    if isinstance(seen.error, Stopped) and seen.error.message is ENDLESS:
        for node, times in seen.times.most_common(1):
            if times >= MANY_EXPANSIONS:
                return _at(seen.error.line, expanded_again(node, times))
    return described(seen.error)


def _fault_in_route(seen: Observation, result: Result) -> Message | None:
    route, promise = result.nodes, seen.promise
    if result.status is Status.GAVE_UP:
        return None if promise.aim == "may-give-up" else _say("gave-up")
    if seen.problem.start in seen.problem.goals and len(route) != 1:
        return _say("start-is-goal")
    if not route:
        return _say("missed-route") if seen.best < float("inf") else None
    length = len(route) - 1 if promise.counts_steps else result.cost
    if not promise.is_optimal or length <= seen.best * (1 + ROUNDING):
        return None
    ((node, visits),) = Counter(route).most_common(1)
    if visits > 1:
        return _say("visits-twice", node=node)
    code = "too-many-steps" if promise.counts_steps else "too-costly"
    return _say(code, length=length, best=seen.best)


def _at(line: int | None, message: Message) -> Message:
    if not line:
        return message
    sentence = message.template.removesuffix(".")
    template = sentence + " (line {line})" + message.template.removeprefix(sentence)
    return Message(message.code, template, **message.fields | {"line": line})


def _say(code: str, **fields: Any) -> Message:
    return Message(code, _SENTENCES[code], **fields)
