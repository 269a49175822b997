"""The library's errors and reasons in the page's words, made from their code and fields."""

from dataclasses import replace
from typing import Any

from pathcore import ALGORITHMS, OPTIONS, Algorithm, Scene
from pathcore.api.compatibility import takes_many_goals
from pathcore.errors import Message
from workbench.model.notice import Notice
from workbench.model.search.messages import Setup

VALUE_LABELS = {
    "never": "Never",
    "clear": "No corner cutting",
    "corner": "May cut a corner",
    "always": "Always",
    "straight-first": "Straight ones first",
    "last": "Newest first",
    "first": "Oldest first",
    "name": "By name, A to Z",
}
# Where the library speaks of arguments, the page speaks of its own controls.
TEMPLATES = {
    "bad-option-value": "{option} must be {wanted}.",
    "bad-number": "{option} cannot be {value}. Give a number {span}.",
    "bad-amount": "{what} cannot be {value}. Give 0, or a positive number of ordinary size.",
    "cost-too-small": "The cost of {owner} is too small. Scale the costs up.",
    "cost-too-large": "A cost is too large. Scale the costs down.",
    "bad-cell-size": "Pixels per cell must be from 1 to 10,000.",
    "picture-too-large": "This picture is {width} × {height} pixels, and a map may have {limit} × "
    "{limit} cells. Pixels per cell must be {least} or more.",
    "tree-too-large": "This tree has more than {limit:,} nodes. Go back to an earlier step.",
    "unknown-symbol": "Line {line}, column {column}: “{symbol}” is not a terrain.",
    "not-a-scene": "This JSON is neither a scene, a Tiled map nor an LDtk project.",
    "not-whole": "{option} must be a whole number, 0 or more.",
    "grids-only": "{algorithm} works on maps only, and not on graphs.",
    "one-goal-only": "{algorithm} takes one goal, and this scene has more.",
    "hexagons-unsupported": "{algorithm} works on square cells only.",
    "diagonals-unsupported": "{algorithm} cannot search with diagonals set to “{rule}”.",
    "mixed-costs-unsupported": "{algorithm} needs all passable cells to cost the same, and this "
    "map mixes costs.",
    "step-rule-unsupported": "{algorithm} cannot allow for this map's {rule}.",
    "option-unsupported": "{algorithm} cannot allow for {option}.",
}
MARKS = {"blocked": "blocked cells", "extra_costs": "guards or costlier cells"}
SCENE_MARKS = {
    "more_goals": "extra goals",
    "blocked": "blocked cells",
    "extra_costs": "costlier cells",
    "guards": "guards",
}
# These show beside the code that caused them, and not over the map.
CODE_ERRORS = (
    *("code-error", "runaway", "no-search", "not-run", "not-a-route", "illegal-route"),
    *("route-not-returned", "heuristic-error"),
)


def worded(message: str) -> str:
    """A message with labels in place of names. Any other text is given back as it is."""
    if not isinstance(message, Message):
        return message
    fields = {name: _labelled(name, value) for name, value in message.fields.items()}
    if message.code == "diagonals-unsupported":
        fields["rule"] = value_label(fields["rule"])
    template = message.template
    if message.code in TEMPLATES:
        template = "{context}: " * ("context" in fields) + TEMPLATES[message.code]
    return str(Message(message.code, template, **fields))


def error_notice(error: Message | None, setup: Setup, scene: Scene) -> Notice | None:
    """Why there is no search, with a button that fixes it."""
    if error is None or error.code in CODE_ERRORS or (setup.program and error.code == "stuck"):
        return None
    remedy = "Search again", "search_again", ""
    is_about_marks = error.code == "one-goal-only" or error.fields.get("option") in MARKS
    if is_about_marks and _unsupported_marks(scene, setup.algorithm):
        error = Message(
            "marks-unsupported",
            "{algorithm} cannot allow for this scene's {marks:and}.",
            algorithm=setup.algorithm.name,
            marks=[SCENE_MARKS[name] for name in _unsupported_marks(scene, setup.algorithm)],
        )
        remedy = "Remove them", "unmark", ""
    elif setup.held:
        remedy = "Leave out your heuristic", "drop_expression", ""
    elif error.code == "mixed-costs-unsupported":
        remedy = "Turn all passable cells to ground", "flatten", ""
    elif (option := error.fields.get("option")) in setup.options:
        remedy = f"Leave out “{OPTIONS[option].label}”", "drop_option", option
    elif able := error.fields.get("able"):
        name = "astar" if "astar" in able else able[0]
        remedy = f"Use {ALGORITHMS[name].title}", "use_algorithm", name
    return Notice(worded(error), is_error=True, offer=remedy, is_refusal=True)


def without_unsupported(scene: Scene, algorithm: Algorithm) -> Scene:
    """The scene without those of its marks that the algorithm cannot honour, and with the rest."""
    emptied = {name: type(getattr(scene, name))() for name in _unsupported_marks(scene, algorithm)}
    return replace(scene, world=scene.world.copy(), **emptied)


def _unsupported_marks(scene: Scene, entry: Algorithm) -> list[str]:
    takes = {"more_goals": takes_many_goals(entry), "guards": "extra_costs" in entry.options}
    unsupported = (name for name in SCENE_MARKS if not takes.get(name, name in entry.options))
    return [name for name in unsupported if getattr(scene, name)]


def algorithm_label(name: str) -> str:
    """The title of an algorithm, or else the name of a method or a phase as it is."""
    return ALGORITHMS[name].title if name in ALGORITHMS else name.capitalize()


def value_label(value: Any) -> str:
    """An option's value, as its control shows it."""
    if isinstance(value, str):
        return VALUE_LABELS.get(value, value.capitalize())
    return f"{value:g}" if isinstance(value, float) else str(getattr(value, "name", value))


def _labelled(field: str, value: Any) -> Any:
    if isinstance(value, Message):
        return worded(value)
    if field == "option" and value in OPTIONS:
        return MARKS.get(value) or f"“{OPTIONS[value].label}”"
    if field == "algorithm" and value in ALGORITHMS:
        return ALGORITHMS[value].title
    if field == "value" and isinstance(value, float) and abs(value) < 1e15 and value.is_integer():
        return int(value)
    if field == "able":
        return [_labelled("algorithm", name) for name in value]
    return value
