"""Work in several processes at once. Each piece keeps to one, so a scenario's steps stay in order."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import TypeVar

from wicked_testing.errors import WickedError
from wicked_testing.runner.interrupts import Interrupts

T = TypeVar("T")


def in_parallel(
    count: int, jobs: int, work: Callable[[int], T], interrupts: Interrupts, show: Callable[[list[int]], None]
) -> Iterator[tuple[int, T | WickedError]]:
    """Gives each of `count` pieces of work as it ends. No database connection may be open: the workers are forks."""
    todo, workers, busy, passed_on = iter(range(count)), dict[Connection, int](), dict[Connection, int](), 0
    lifeline, held = os.pipe()

    def give_work(worker: Connection) -> None:
        if not interrupts.count and (number := next(todo, None)) is not None:
            busy[worker] = number
            with suppress(OSError):
                worker.send(number)

    try:
        for _ in range(min(jobs, count)):
            ours, theirs = Pipe()
            if not (process := os.fork()):
                _serve(theirs, work, lifeline, [held, ours.fileno(), *(each.fileno() for each in workers)])
            theirs.close()
            workers[ours] = process
            give_work(ours)
        while busy:
            show(list(busy.values()))
            if interrupts.count > passed_on:
                passed_on = interrupts.count
                for worker in busy:
                    os.kill(workers[worker], signal.SIGTERM)
            ready = wait(list(busy), 0.05)
            for worker in [each for each in busy if each in ready]:
                number = busy.pop(worker)
                try:
                    outcome = worker.recv()
                    give_work(worker)
                except (EOFError, OSError):
                    outcome = WickedError("ERR_WORKER_DIED", "A process of -j was killed.", "Try fewer at once.")
                yield number, outcome
    finally:
        os.close(lifeline)
        os.close(held)
        for worker, process in workers.items():
            worker.close()
            os.waitpid(process, 0)


def _serve(parent: Connection, work: Callable[[int], object], lifeline: int, inherited: list[int]) -> None:
    def stop_with_parent() -> None:
        os.read(lifeline, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    try:
        # Ctrl-C must arrive once, from the parent: a second one would cut Cleanup short.
        os.setsid()
        for descriptor in inherited:
            os.close(descriptor)
        threading.Thread(target=stop_with_parent, daemon=True).start()
        while True:
            number = parent.recv()
            try:
                outcome = work(number)
            except WickedError as error:
                outcome = WickedError(error.code, error.message, error.hint)
            except Exception as error:
                outcome = WickedError("ERR_INTERNAL", f"{type(error).__name__}: {error}", "Try it without -j.")
            parent.send(outcome)
    finally:
        os._exit(0)
