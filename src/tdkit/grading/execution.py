"""One submission's time in the sandbox: it loads the notebook, and loads it again after a hang or a crash."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from time import monotonic

from tdkit.authoring import Raised
from tdkit.notebook.choosing import ParsedNotebook
from tdkit.notebook.program import Placed
from tdkit.sandbox.calls import Stopped
from tdkit.sandbox.child import Child
from tdkit.sandbox.protocol import Load, Loaded, Read, Starting, Step, Value
from tdkit.sandbox.remote import RemoteFunction
from tdkit.sandbox.server import Server
from tdkit.sandbox.watch import Allowance

# With others waiting, a submission that needs more than this at once is put off until they are done.
HURRY_SECONDS = 0.25
_SLOW_SECONDS = 0.05
# A quick load ends before it is ever measured, so each is charged this much.
_SECONDS_A_LOAD = 0.005
_STOPS_BEFORE_TRIMMING = 2
_MAX_STOPS = 30
_FLOOD_BYTES = 1 << 20


class Execution:
    def __init__(self, server: Server, work: ParsedNotebook, *, hurry: bool) -> None:
        self.program = work.program
        self.errors: dict[Placed, Raised] = {}
        self.stops: dict[Placed, Stopped] = {}
        self.notes: list[str] = []
        self.repeatable = True
        self._server = server
        self._files = work.files
        self._hurry = hurry
        self._whole = Allowance(server.limits.submission_seconds, cause="budget")
        self._statements = list(self.program.placed)
        self._times_stopped = 0
        self._child: Child | None = None
        self._loaded: list[Placed] | None = None

    def allow(self, seconds: float) -> Allowance:
        if self._hurry and seconds > HURRY_SECONDS:
            return Allowance(HURRY_SECONDS, self._whole, cause="hurry")
        return Allowance(seconds, self._whole)

    def begin(self) -> None:
        """Runs the whole notebook once. Later loads leave out what was slow and is not needed."""
        self._load(None)

    def read(self, name: str) -> Value:
        try:
            return self._read(name, None)
        except Stopped as stop:
            if stop.concerns_submission:
                raise
            return self._read(name, self.program.needed_for([name]))

    def _read(self, name: str, only: list[Placed] | None) -> Value:
        child = self._ready(only, self.allow(self._server.limits.cell_seconds))
        child.send(Read(name))
        return child.receive(Value)

    def function(self, name: str, allowance: Allowance, only: list[Placed] | None = None) -> RemoteFunction:
        """`only` gives the statements to load in place of the whole notebook."""
        return RemoteFunction(self._ready(only, allowance), name)

    def retire(self) -> None:
        """Ends the child, so that whatever comes next gets one that has seen nothing."""
        if self._child:
            self._child.close()

    def _ready(self, only: list[Placed] | None, allowance: Allowance) -> Child:
        child = (
            self._child if self._child and self._child.alive and self._loaded is only else self._load(only)
        )
        child.allowance = allowance
        return child

    def _load(self, only: list[Placed] | None) -> Child:
        self._loaded = only
        while True:
            self.retire()
            self._whole.charge(_SECONDS_A_LOAD, 0)
            wanted = self._statements if only is None else only
            statements = [placed for placed in wanted if placed not in self.stops]
            self._child = Child(self._server, self._whole, self._files)
            loaded = self._run(self._child, statements)
            if loaded and not (loaded.threads and self._trim(self._statements, "that leave threads running")):
                return self._child

    def _run(self, child: Child, statements: list[Placed]) -> Loaded | None:
        """None if the notebook must be loaded again, with less in it."""
        seconds = self._server.limits.cell_seconds
        loading = Allowance(self._whole.seconds / 4, self._whole)
        current: Placed | None = None
        slow: list[Placed] = []
        steps = [Step(placed.statement.code, tuple(placed.statement.binds)) for placed in statements]
        try:
            child.send(Load(steps, self.program.filenames))
            while True:
                started = monotonic()
                reply = child.receive(Starting, Loaded)
                if current and monotonic() - started > _SLOW_SECONDS:
                    slow.append(current)
                    loading.computed += child.allowance.used
                if isinstance(reply, Loaded):
                    break
                if not 0 <= reply.step < len(statements):
                    child.stop_for_meddling()
                if loading.used > loading.seconds and self._trim(self._statements, "that are slow"):
                    return None
                current, child.allowance = statements[reply.step], self.allow(seconds)
        except Stopped as stop:
            if current is None or stop.concerns_submission or self._times_stopped >= _MAX_STOPS:
                raise
            self._blame(current, stop)
            return None
        self._record(reply, statements)
        self._trim(slow, "")
        return reply

    def _blame(self, statement: Placed, stop: Stopped) -> None:
        self._times_stopped += 1
        self.repeatable &= stop.cause != "wall"
        # An earlier statement may be the real cause, so one that an answer needs gets a try without the rest.
        if statement in self._needed and self._trim(self._statements, "that may have stopped an answer"):
            return
        self.stops[statement] = stop
        if len(self.stops) >= _STOPS_BEFORE_TRIMMING:
            self._trim(self._statements, "that had to be stopped")
            self._spare_the_same_hang(stop)

    def _spare_the_same_hang(self, stop: Stopped) -> None:
        """Once a function has hung twice, other trial calls of it are not given their full time each."""
        hangs = Counter(
            name for placed, why in self.stops.items() if why.is_timeout for name in placed.statement.uses
        )
        hanging = {name for name in self.program.questions if hangs[name] > 1}
        for placed in self._statements:
            statement = placed.statement
            if statement.kind in ("call", "other") and statement.uses & hanging:
                self.stops.setdefault(placed, Stopped(stop.cause, "calls a function that does not finish"))

    @property
    def has_stray_statements(self) -> bool:
        return any(p.statement.kind in ("call", "other") and p not in self._needed for p in self._statements)

    @cached_property
    def _needed(self) -> set[Placed]:
        return set(self.program.needed_for(self.program.questions))

    def _record(self, loaded: Loaded, statements: list[Placed]) -> None:
        for index, placed in enumerate(statements):
            if index in loaded.errors:
                self.errors.setdefault(placed, loaded.errors[index])
        if loaded.printed > _FLOOD_BYTES:
            self.notes.append(f"The notebook printed {loaded.printed >> 20} MB. That output was cut off.")

    def _trim(self, among: Collection[Placed], why: str) -> bool:
        """Leaves out of later loads those of these statements that no answer needs. Says whether any were."""
        spare = {placed for placed in among if placed not in self._needed}
        self._statements = [placed for placed in self._statements if placed not in spare]
        if spare and why:
            self.notes.append(f"Statements that no answer needs were skipped, among them some {why}.")
        return bool(spare)
