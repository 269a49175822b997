"""The workbench without a browser: the real model, wired straight to the real engine."""

from collections import deque

from workbench.model.editing.tool_controller import ToolController
from workbench.model.search.messages import Done, pack, unpack
from workbench.model.session import Session
from workbench.model.storage.document import Document
from workbench.model.storage.scene_store import SceneStore
from workbench.worker.engine import Engine

from pathcore import Grid, Scene


class InlineWorker:
    is_ready = True

    def __init__(self):
        self.engine, self.inbox, self.replaced = Engine(), deque(), 0

    def post(self, data):
        self.inbox.append(data)

    def replace(self):
        self.inbox.clear()
        self.replaced += 1


class Tab:
    def __init__(self, scene=None, storage=None):
        self.history, self.worker = [], InlineWorker()
        self.document = Document(SceneStore({} if storage is None else storage), self._show_address)
        self.session = Session(self.document, self.worker, reduced_motion=True)
        self.hand = ToolController(self.session)
        if scene:
            self.session.open(scene)
            self.settle()

    def _show_address(self, state, is_new_entry):
        self.history[len(self.history) - (not is_new_entry) :] = [state]

    @property
    def scene(self):
        return self.session.scene

    @property
    def result(self):
        return self.session.searches.outcome.result

    def settle(self):
        solver = self.session.searches.solver
        solver.flush()
        while self.worker.inbox:
            number, request = unpack(self.worker.inbox.popleft())
            for reply in [*filter(None, self.worker.engine.run(request)), Done()]:
                solver.hear(pack(number, reply))
            solver.flush()

    def drag(self, first, *others, tool=None):
        self.hand.press(first, tool)
        for cell in others:
            self.hand.drag(cell)
        self.hand.release(is_click=not others)
        self.settle()


def field(width=9, height=5, tiling="square", **settings):
    ends = (0, height // 2), (width - 1, height // 2)
    return Scene(Grid(width, height, tiling), *ends, **{"algorithm": "astar"} | settings)
