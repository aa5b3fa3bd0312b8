"""The paper's six rankings, by the names that `--method` takes."""

from enum import StrEnum


class Method(StrEnum):
    FREQ = "freq"
    DEP = "dep"
    SUP = "sup"
    EVEN = "even"
    DEP_PLUS = "dep+"
    SUP_PLUS = "sup+"
