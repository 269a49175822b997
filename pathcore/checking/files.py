"""Reads a user's Python file, and loads the search in it. The page and the command share this."""

import builtins
import codecs
import inspect
import sys
import threading
from collections.abc import Mapping
from importlib.util import decode_source
from types import CodeType, ModuleType
from typing import Any, NoReturn

from pathcore.core.problem import SearchFunction
from pathcore.errors import InputError

MODULE = "your_search"


def text_of(data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError) as error:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            cause = "it is saved as UTF-16"
        elif "unknown encoding" in str(error):
            cause = str(error)
        else:
            cause = "it is not UTF-8, and may be Windows-1252"
        template = "Python cannot read the file's encoding: {cause}. Save it as UTF-8."
        raise InputError("bad-encoding", template, cause=cause) from None


def load_search(code: CodeType, **names: object) -> SearchFunction:
    """From a fresh run of the file, so that nothing outlives a search. `names` are added to it."""
    module = sys.modules[MODULE] = ModuleType(MODULE)
    own_builtins = vars(builtins) | {"__import__": _import_a_copy, "input": _no_input}
    vars(module).update(names, __file__=code.co_filename, __builtins__=own_builtins)
    exec(code, vars(module))
    return search_in(vars(module))


def search_in(namespace: Mapping[str, Any]) -> SearchFunction:
    """Of the names that a file has defined: `search`, or else its last function of `problem`."""
    named: SearchFunction | None = namespace.get("search")
    if callable(named):
        if not _takes_one_argument(named):
            template = "search must take one argument, the problem: def search(problem):"
            line = named.__code__.co_firstlineno if inspect.isfunction(named) else None
            raise InputError("no-search", template, line=line)
        return named
    callables: list[SearchFunction] = list(filter(callable, namespace.values()))
    for search in reversed(callables):
        function = inspect.unwrap(search)  # from its decorators
        if inspect.isfunction(function) and function.__globals__ is namespace:
            parameters = inspect.signature(function).parameters.values()
            if [each.name for each in parameters if each.default is each.empty] == ["problem"]:
                return search
    raise InputError("no-search", "There is no search here. Begin one with: def search(problem):")


def _takes_one_argument(search: SearchFunction) -> bool:
    try:
        inspect.signature(search, follow_wrapped=False).bind("problem")
    except TypeError:
        return False
    except ValueError:  # a decorator that is written in C, such as @cache, has no signature
        pass
    return True


def _import_a_copy(name: str, *arguments: Any, **options: Any) -> ModuleType:
    """A file has its own copy of each standard module, so `math.inf = 999` harms nothing else."""
    module = __import__(name, *arguments, **options)
    if module.__name__ not in sys.stdlib_module_names:
        return module
    copy = ModuleType(name)
    vars(copy).update(vars(module))
    if module is threading:
        vars(copy).update(Thread=_Thread, Timer=_Timer)
    return copy


class _Thread(threading.Thread):
    """A browser has no threads. So that the verdict is the same there, one runs when joined."""

    def start(self) -> None:
        pass

    def join(self, timeout: float | None = None) -> None:
        self.run()


class _Timer(_Thread, threading.Timer):
    pass


def _no_input(*_: object) -> NoReturn:
    raise OSError("input() has no keyboard to read here")
