"""Fitted weights, as data. `python -m training` writes them.

Each file records the versions of the analyser and of the features that it was fitted with.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine.errors import NazeError

SHIPPED = Path(__file__).parent
_Loaded = TypeVar("_Loaded")
_folder = SHIPPED
_caches: list[Callable[[], None]] = []


class WeightsFile(NamedTuple):
    name: str
    analyser: int
    features: int

    @property
    def versions(self) -> dict[str, int]:
        return {"analyser_version": self.analyser, "feature_version": self.features}

    def read(self) -> Mapping[str, Any]:
        path = model_path(self.name)
        try:
            parts = json.loads(path.read_bytes()) if path.suffix == ".json" else dict(np.load(path))
        except (OSError, ValueError) as error:
            raise NazeError(f"Cannot read the weights {path}: {error}.") from error
        if any(parts.get(name) != version for name, version in self.versions.items()):
            raise NazeError(f"{path} was fitted for another version of naze. Refit it, or remove it from NAZE_MODELS.")
        return dict(parts)


def use_models(folder: Path | None) -> None:
    """From now on, prefer this folder's files to the shipped ones. A process loads each file once."""
    global _folder
    if folder and not folder.is_dir():
        raise NazeError(f"NAZE_MODELS names {folder}, which is not a folder.")
    if _folder != (folder or SHIPPED):
        _folder = folder or SHIPPED
        reload_models()


def reload_models() -> None:
    for clear in _caches:
        clear()


def model_path(name: str) -> Path:
    return path if (path := _folder / name).exists() else SHIPPED / name


def loaded_once(load: Callable[[], _Loaded]) -> Callable[[], _Loaded]:
    cached = cache(load)
    clear_on_reload(cached.cache_clear)
    return cached


def clear_on_reload(clear: Callable[[], None]) -> None:
    _caches.append(clear)
