"""The workbench without a browser: the real model, wired straight to the real engine."""

from collections import deque

from workbench.model.editing.camera import Camera
from workbench.model.editing.tool_controller import ToolController
from workbench.model.search.messages import Done, pack, unpack
from workbench.model.session import Session
from workbench.model.storage.address import Address
from workbench.model.storage.courses import Courses
from workbench.model.storage.store import StorageError
from workbench.worker.engine import Engine

from pathcore import Grid, Scene

LESSONS = Courses({}).ours.lessons


class InlineWorker:
    is_ready = True

    def __init__(self):
        self.engine, self.inbox, self.replaced = Engine(), deque(), 0

    def post(self, data):
        self.inbox.append(data)

    def replace(self):
        self.inbox.clear()
        self.replaced += 1


class BrowserStorage(dict):
    def __init__(self, entries=(), is_full=False):
        super().__init__(entries)
        self.is_full = is_full

    def __setitem__(self, key, value):
        """A full store still takes a value that is no longer than the one that it replaces."""
        if self.is_full and len(value) > len(self.get(key, "")):
            raise StorageError
        super().__setitem__(key, value)


class TabHistory(list):
    """A tab's history, whose entries outlast a reload."""

    def __init__(self, fragment=""):
        super().__init__([Address(fragment)])
        self.place = 0

    def read(self):
        return self[self.place]

    def show(self, address, is_new_entry):
        if is_new_entry:
            self.place += 1
            self[self.place :] = [address]
        self[self.place] = address


class Tab:
    """With a scene it opens that. Without, it starts as the page does, at `fragment`."""

    def __init__(self, scene=None, storage=None, fragment=""):
        self.history, self.storage = TabHistory(fragment), {} if storage is None else storage
        self.reload(scene)

    def reload(self, scene=None):
        self.worker = InlineWorker()
        self.session = Session(self.storage, self.history, self.worker, reduced_motion=True)
        self.document, self._hand = self.session.document, None
        if scene:
            self.document.open(scene)
        else:
            self.session.start(field)
        self.settle()

    @property
    def hand(self):
        self._hand = self._hand or ToolController(self.session, Camera(self.scene.grid))
        return self._hand

    def go(self, steps):
        """Back or Forward."""
        if 0 <= self.history.place + steps < len(self.history):
            self.history.place += steps
            self.session.follow(self.history.read())

    @property
    def scene(self):
        return self.session.scene

    @property
    def result(self):
        return self.session.searches.active.result

    def settle(self):
        solver = self.session.searches.solver
        self.session.settle()
        while self.worker.inbox:
            number, request = unpack(self.worker.inbox.popleft())
            for reply in [*filter(None, self.worker.engine.run(request)), Done()]:
                solver.hear(pack(number, reply))
            self.session.settle()

    def drag(self, first, *others, tool=None):
        self.hand.press(first, tool)
        for cell in others:
            self.hand.drag(cell)
        self.hand.release(is_click=not others)
        self.settle()


def field(width=9, height=5, tiling="square", **settings):
    ends = (0, height // 2), (width - 1, height // 2)
    return Scene(Grid(width, height, tiling), *ends, **{"algorithm": "astar"} | settings)
