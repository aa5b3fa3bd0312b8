"""Analyse a large import on every core."""

import gc
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")
_FEWEST_BATCHES = 6  # with fewer, starting processes costs more than it saves
_MOST_WORKERS = 6  # past this, the one process that writes is the bottleneck


def in_parallel(work: Callable[[_Batch], _Result], batches: Iterable[_Batch], count: int) -> Iterator[_Result]:
    """The results of `count` batches, in order. Only a few are worked out ahead, so memory stays bounded."""
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    if count < _FEWEST_BATCHES or workers == 1:
        yield from map(work, batches)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, gc.get_threshold()) as pool:
        ahead: deque[Future[_Result]] = deque()
        for batch in batches:
            ahead.append(pool.submit(work, batch))
            if len(ahead) > 2 * workers:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)


def _start_worker(*thresholds: int) -> None:
    gc.set_threshold(*thresholds)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed parent cannot tell its workers to stop."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
