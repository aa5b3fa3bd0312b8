"""Threads for blocking work, so that the event loop only does I/O and no job can hold a worker for ever."""

import asyncio
import contextlib
import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Job = tuple[Future[Any], Callable[[], Any]]

STUCK_AFTER = 900  # seconds; the slowest honest job is an LLM's, which may be given ten minutes
_LAST_WAIT = 20  # seconds for the job in hand at shutdown
_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)  # only glibc has it, and only glibc needs it


class _Abandoned(BaseException):
    """Raised inside a thread whose result nobody waits for."""


class WorkerPool:
    """Each kind of work has its own, so that no kind waits behind another."""

    def __init__(self, name: str, threads: int = 1, *, may_abandon: bool = False) -> None:
        """With `may_abandon`, a job ends when its caller is cancelled. That suits only work that writes nothing."""
        self._name, self._size, self._may_abandon = name, threads, may_abandon
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._threads: set[threading.Thread] = set()
        self._running: dict[Future[Any], tuple[threading.Thread, float]] = {}
        self._abandoned: set[threading.Thread] = set()
        self._lock = threading.Lock()

    async def __call__(
        self, work: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        future: Future[_Result] = Future()
        self._fill()
        self._jobs.put((future, partial(work, *args, **kwargs)))
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            if self._may_abandon and not future.cancel():
                self._abandon(future)
            raise

    @property
    def is_stuck(self) -> bool:
        """Whether a job has run for too long, or has not ended though it was abandoned."""
        with self._lock:
            self._abandoned = {thread for thread in self._abandoned if thread.is_alive()}
            is_late = any(time.monotonic() - began > STUCK_AFTER for _, began in self._running.values())
            return is_late or bool(self._abandoned)

    def close(self) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        deadline = time.monotonic() + _LAST_WAIT
        for thread in self._threads | self._abandoned:
            thread.join(max(0, deadline - time.monotonic()))

    def _fill(self) -> None:
        while len(self._threads) < self._size:
            # An executor's threads would not do: the interpreter waits for them at exit, even for a stuck one.
            self._threads.add(thread := threading.Thread(target=self._work, name=self._name, daemon=True))
            thread.start()

    def _abandon(self, future: Future[Any]) -> None:
        """Python code stops at once. A thread that is inside a library stops when that returns."""
        with self._lock:
            if running := self._running.pop(future, None):
                thread = running[0]
                self._threads.remove(thread)
                self._abandoned.add(thread)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
                )
        self._fill()

    def _work(self) -> None:
        thread = threading.current_thread()
        with contextlib.suppress(_Abandoned):
            while thread in self._threads and (job := self._jobs.get()):
                self._run(*job)
                del job  # or an idle thread would keep its last result alive

    def _run(self, future: Future[Any], work: Callable[[], Any]) -> None:
        with self._lock:
            if not future.set_running_or_notify_cancel():
                return
            self._running[future] = threading.current_thread(), time.monotonic()
        try:
            settle = partial(future.set_result, _without_stop_iteration(work))
        except Exception as error:
            settle = partial(future.set_exception, error)
        with self._lock:
            self._running.pop(future, None)
        settle()


def _without_stop_iteration(work: Callable[[], _Result]) -> _Result:
    """asyncio cannot put a StopIteration in a future, and would leave the caller waiting for ever."""
    try:
        return work()
    except StopIteration as error:
        raise RuntimeError("An iterator was empty.").with_traceback(error.__traceback__) from error


def release_memory() -> None:
    """Give freed memory back to the system, or each thread would keep what its largest answer took."""
    if _TRIM:
        _TRIM(0)
