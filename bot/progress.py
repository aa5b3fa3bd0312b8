"""Progress of a rebuild, on standard error. Any command may start one, so it draws nothing until it is called."""

import sys

_WIDTH = 30


class RebuildBar:
    """A bar on a terminal; in a log, a line for each tenth."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._shown = -1

    def __call__(self, done: int, total: int) -> None:
        is_terminal = sys.stderr.isatty()
        step = done * (100 if is_terminal else 10) // max(done, total)
        if step != self._shown:
            self._shown, share = step, done / max(done, total)
            line = (
                f"Rebuilding {self._name} for this version of naze [{'#' * round(share * _WIDTH):{_WIDTH}}] {share:.0%}"
            )
            print(line, end="\r" if is_terminal and share < 1 else "\n", file=sys.stderr, flush=True)
