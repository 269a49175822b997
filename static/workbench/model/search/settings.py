"""Changing how the map is searched and shown. These are saved, but are not edits to undo."""

from pathcore import OPTIONS
from pathcore.formats.scene import Pane
from workbench.model.session import Session
from workbench.model.storage.remaking import fitted
from workbench.model.tactics.state import TacticsState

MAX_PANES = 4
FIRST_RIVALS = ("dijkstra", "astar", "greedy", "bfs")


def choose_algorithm(session: Session, name: str) -> None:
    """Options that it does not take are set aside, for the next algorithm that does."""
    options = session.set_aside.get(session.active, {}) | session.pane.options
    session.set_aside[session.active] = options
    session.expressions.pop(session.active, None)
    _put(session, Pane(name, options))
    session.start_over()
    session.commit(is_edit=False)


def set_option(session: Session, name: str, value: object, is_final: bool = True) -> None:
    """A slider that is still being dragged is not final."""
    option = OPTIONS[name]
    options = {key: old for key, old in session.pane.options.items() if key != name}
    if value is not None and option.check(value) != option.default:
        options[name] = value
    session.set_aside.get(session.active, {}).pop(name, None)
    _put(session, Pane(session.pane.algorithm, options))
    session.edited()
    if is_final:
        session.say("")
        session.commit(is_edit=False)


def set_mode(session: Session, mode: str) -> None:
    scene = session.scene
    if mode == scene.mode:
        return
    scene.mode = mode  # type: ignore[assignment]
    if mode == "compare" and not scene.panes:
        _add_rival(session)
    if mode == "tactics":
        session.tool = "@select"
    elif session.tool.startswith("@"):
        session.tool = "wall"
    session.wants_crowd, session.tactics = False, TacticsState()
    session.start_over()
    session.commit(is_edit=False)


def add_pane(session: Session) -> None:
    _add_rival(session)
    session.active = len(session.panes) - 1
    session.start_over()
    session.commit(is_edit=False)


def remove_pane(session: Session) -> None:
    scene, gone = session.scene, session.active
    first, *scene.panes = [pane for index, pane in enumerate(session.panes) if index != gone]
    scene.algorithm, scene.options = first.algorithm, first.options
    typed = session.expressions.items()
    session.expressions = {index - (index > gone): text for index, text in typed if index != gone}
    session.set_aside = {}
    session.start_over()
    session.commit(is_edit=False)


def _add_rival(session: Session) -> None:
    shown = {pane.algorithm for pane in session.panes}
    name = next(name for name in FIRST_RIVALS if name not in shown)
    session.scene.panes.append(fitted(Pane(name, session.scene.options), session.scene.grid.tiling))


def _put(session: Session, pane: Pane) -> None:
    scene = session.scene
    pane = fitted(pane, scene.grid.tiling)
    if session.active:
        scene.panes[session.active - 1] = pane
    else:
        scene.algorithm, scene.options = pane.algorithm, pane.options
