"""A bounded cache whose hits cost no more than a dictionary's, for work done once for each word of a text."""

from collections.abc import Callable
from typing import TypeVar

_LARGEST = 100_000
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Bounded(dict[_Key, _Value]):
    def keep(self, key: _Key, value: _Value) -> _Value:
        if len(self) >= _LARGEST:
            self.clear()
        self[key] = value
        return value


class Memo(Bounded[_Key, _Value]):
    def __init__(self, load: Callable[[_Key], _Value]) -> None:
        self._load = load

    def __missing__(self, key: _Key) -> _Value:
        return self.keep(key, self._load(key))
