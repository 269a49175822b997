"""The browser's storage, address bar and worker, in the plain forms that the model uses."""

from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy, to_js

from workbench.dom import js_object
from workbench.model.storage.document import State
from workbench.model.storage.scene_store import StorageError


class LocalStorage(MutableMapping[str, str]):
    """Where storage is forbidden, it reads as empty and refuses to be written."""

    def __getitem__(self, key: str) -> str:
        with suppress(JsException):
            if isinstance(value := js.localStorage.getItem(key), str):
                return value
        raise KeyError(key)

    def __setitem__(self, key: str, value: str) -> None:
        try:
            js.localStorage.setItem(key, value)
        except JsException as error:
            raise StorageError from error

    def __delitem__(self, key: str) -> None:
        with suppress(JsException):
            js.localStorage.removeItem(key)

    def __iter__(self) -> Iterator[str]:
        with suppress(JsException):
            yield from js.Object.keys(js.localStorage).to_py()

    def __len__(self) -> int:
        return sum(1 for _ in self)


def show_address(state: State, is_new_entry: bool) -> None:
    write = js.history.pushState if is_new_entry else js.history.replaceState
    write(js_object(id=state.id, link=state.link), "", f"#{state.fragment}")


def read_address() -> tuple[str, State | None]:
    """The fragment, and the state that this tab left with it, if it was this tab's doing."""
    kept = js.history.state
    return js.location.hash[1:], State(kept.id, kept.link) if kept else None


class WorkerPort:
    """The worker that boot.js starts, and starts again when asked."""

    def __init__(self) -> None:
        self.is_ready = False
        self._port: Any = None

    def connect(self, hear: Callable[[bytes | None], object]) -> None:
        """`hear` gets each message, and None when a worker has become ready."""
        on_message = create_proxy(lambda event: hear(event.data.to_bytes()))

        def on_ready(port: Any) -> None:
            self._port, self.is_ready = port, True
            port.onmessage = on_message
            hear(None)

        js.pathcore.onWorker(create_proxy(on_ready))

    def post(self, data: bytes) -> None:
        array = to_js(data)
        self._port.postMessage(array, to_js([array.buffer]))

    def replace(self) -> None:
        self.is_ready = False
        js.pathcore.startWorker()
