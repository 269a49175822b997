"""The browser's storage, address bar and worker, in the plain forms that the model uses."""

from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from dataclasses import asdict, fields, replace
from functools import cache
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy, to_js

from workbench.dom import js_object
from workbench.model.storage.address import Address
from workbench.model.storage.map_store import SPARE_KEY
from workbench.model.storage.store import Storage, StorageError

CACHES = ("pathcore.picture", SPARE_KEY)  # they give way to work; the first is first-picture.js's


class LocalStorage(MutableMapping[str, str]):
    """Where storage is forbidden, it reads as empty and refuses to be written."""

    def __getitem__(self, key: str) -> str:
        with suppress(JsException):
            if isinstance(value := js.localStorage.getItem(key), str):
                return value
        raise KeyError(key)

    def __setitem__(self, key: str, value: str) -> None:
        with suppress(JsException):
            js.localStorage.setItem(key, value)
            return
        try:
            for key_of_a_cache in CACHES:
                js.localStorage.removeItem(key_of_a_cache)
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


def storage() -> Storage:
    """An embedded figure has a storage of its own, which goes with it."""
    return {} if is_embedded() else LocalStorage()


class AddressBar:
    def __init__(self) -> None:
        self.is_leaving = False  # a reload has chosen its address already, so that must stand

    def read(self) -> Address:
        """What this tab left with the history's entry counts only while the fragment is its own."""
        fragment, left = js.location.hash[1:], js.history.state
        given = left.to_py() if left else {}
        known = {field.name: given[field.name] for field in fields(Address) if field.name in given}
        address = Address(**{"fragment": fragment} | known)
        return address if address.fragment == fragment else Address(fragment)

    def show(self, address: Address, is_new_entry: bool) -> None:
        if self.is_leaving:
            address = replace(address, fragment=js.location.hash[1:])
        write = js.history.pushState if is_new_entry else js.history.replaceState
        with suppress(JsException):  # Safari limits how often, and a sandboxed frame forbids it
            write(js_object(**asdict(address)), "", f"#{address.fragment}")


@cache
def ask_to_keep_storage() -> None:
    """Once, and only when there is work to keep, since Firefox puts the question to the user."""
    if hasattr(js.navigator, "storage") and not is_embedded():
        js.navigator.storage.persist().catch(lambda _: False)


async def is_storage_kept() -> bool:
    """Whether the browser has promised not to clear it unasked."""
    with suppress(JsException, AttributeError):
        return bool(await js.navigator.storage.persisted())
    return False


@cache
def is_embedded() -> bool:
    return bool(js.URLSearchParams.new(js.location.search).has("embed"))


def page_address() -> str:
    """Where others reach the full page: the address that shared links begin with."""
    public = js.document.querySelector("meta[name=pathcore-public-url]").content
    return str(public or js.location.href.partition("#")[0].partition("?")[0])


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
