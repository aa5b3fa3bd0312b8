"""Analyse a large import on several cores."""

import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")
FEWEST_BATCHES = 4  # with fewer, starting processes costs more than it saves
# One core is left for the process that writes, which keeps up with four workers at most.
_WORKERS = min((os.cpu_count() or 1) - 1, 4)
_shared: ContextVar[Executor | None] = ContextVar("workers", default=None)


@contextmanager
def shared_workers() -> Iterator[None]:
    """For several files in turn. A new worker is slow until it has met the common words."""
    with _pool() as pool:
        token = _shared.set(pool)
        try:
            yield
        finally:
            _shared.reset(token)


def in_parallel(work: Callable[[_Batch], _Result], batches: Iterable[_Batch], count: int) -> Iterator[_Result]:
    """The results of `count` batches, in order. Only a few are worked out ahead, so memory stays bounded."""
    if count < FEWEST_BATCHES or _WORKERS < 2:  # a lone worker saves little time, and takes 100 MB
        yield from map(work, batches)
        return
    with nullcontext(shared) if (shared := _shared.get()) else _pool() as pool:
        ahead: deque[Future[_Result]] = deque()
        for batch in batches:
            ahead.append(pool.submit(work, batch))
            if len(ahead) > _WORKERS:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)


def _pool() -> Executor:
    """Its processes start when they are first needed."""
    import multiprocessing  # every command imports this module, and few need these
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(_WORKERS or 1, multiprocessing.get_context("spawn"), _start_worker, gc.get_threshold())


def _start_worker(*thresholds: int) -> None:
    gc.set_threshold(*thresholds)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed parent cannot tell its workers to stop."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
