"""Measures a child from outside, where its code cannot interfere."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.limits import Limits

WAITING_RATE = 1 / 3
MAX_THREADS = 128
MAX_FILES = 2000


@dataclass
class Allowance:
    """Seconds that the child may still use. Processor time counts in full, and waiting at a lower rate."""

    seconds: float
    within: "Allowance | None" = None
    cause: str = ""
    """What to call running out of it, if not "time" or "wall"."""
    computed: float = 0
    waited: float = 0

    @property
    def used(self) -> float:
        return self.computed + self.waited * WAITING_RATE

    def charge(self, computed: float, waited: float) -> None:
        self.computed += computed
        self.waited += waited
        if self.within:
            self.within.charge(computed, waited)
        if self.used > self.seconds:
            busy = self.computed > self.waited
            doing = "running" if busy else "waiting"
            raise Stopped(self.cause or ("time" if busy else "wall"), f"was still {doing} at the time limit")


class Watch:
    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._pid = pid
        self._scratch = scratch
        self._limits = limits
        self._process: psutil.Process | None = None
        self._computed = 0.0
        self._queued: float | None = None

    def check(self, allowance: Allowance, elapsed: float) -> None:
        """Charges what the child did since the last check, `elapsed` being how long we waited on it."""
        try:
            process = self._process = self._process or psutil.Process(self._pid)
            with process.oneshot():
                computed, threads = sum(process.cpu_times()[:2]), process.num_threads()
                memory = process.memory_info().rss
        except psutil.NoSuchProcess:
            return
        queued = _time_in_queue(self._pid) + _time_in_queue(os.getpid())
        spent, delayed = computed - self._computed, elapsed if self._queued is None else queued - self._queued
        self._computed, self._queued = computed, queued
        # Time spent queueing for a busy processor is not the student's doing.
        allowance.charge(min(spent, elapsed), max(-allowance.waited, elapsed - spent - delayed))
        # On Linux an address-space limit acts first. The margin is for the libraries that it starts with.
        if memory > (self._limits.memory_mb + 512) << 20:
            raise Stopped("memory", "ran out of memory")
        if threads > MAX_THREADS:
            raise Stopped("threads", f"started more than {MAX_THREADS} threads")
        if max(self._stored(), self._written(process)) > self._limits.disk_mb << 20:
            raise Stopped("disk", f"wrote more than {self._limits.disk_mb} MB or {MAX_FILES} files")

    def _stored(self) -> float:
        size, count, folders = 0, 0, [str(self._scratch)]
        for folder in folders:
            try:
                for entry in os.scandir(folder):
                    count += 1
                    if count > MAX_FILES:
                        return float("inf")
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
            except FileNotFoundError:
                continue
            except OSError:
                return float("inf")
        return size

    @staticmethod
    def _written(process: psutil.Process) -> float:
        """Catches files that were deleted while open. Calls to `write` count less: output is among them."""
        with suppress(psutil.Error, AttributeError, OSError, ValueError):
            counters = process.io_counters()
            return float(max(counters.write_bytes / 4, counters.write_chars / 16))
        return 0


def _time_in_queue(pid: int) -> float:
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0
