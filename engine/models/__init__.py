"""Fitted weights, as data. `python -m training` writes them."""

import json
import os
from pathlib import Path
from typing import Any

from engine.errors import NazeError

SHIPPED = Path(__file__).parent


def model_path(name: str) -> Path:
    """The file in the folder that NAZE_MODELS names, or else the shipped one."""
    if folder := os.environ.get("NAZE_MODELS"):
        if not Path(folder).is_dir():
            raise NazeError(f"NAZE_MODELS names {folder}, which is not a folder.")
        if (path := Path(folder) / name).exists():
            return path
    return SHIPPED / name


def read_model(name: str) -> Any:
    return json.loads(model_path(name).read_text(encoding="utf-8"))
