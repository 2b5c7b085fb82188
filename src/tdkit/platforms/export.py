"""What every platform's grade file shares: who is in it, on which scale, and the line that says so."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from tdkit.course import Assignment
from tdkit.errors import UserError
from tdkit.roster.records import PlatformData
from tdkit.spreadsheets.writing import number_cell
from tdkit.standings import ClassStanding, Standing
from tdkit.wording import count, one_line

NOT_FINAL = "not fully marked"
ATTENTION = "needing attention"


@dataclass
class Tally:
    """Who went into a file and who did not, by reason."""

    written: int = 0
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    remarks: list[str] = field(default_factory=list)

    def leave_out(self, standing: Standing, reason: str) -> None:
        self.left_out[reason].append(standing.student.id)

    def line(self, opening: str, standing: ClassStanding) -> str:
        reasons = [f"{len(ids)} {reason}{_some(ids)}" for reason, ids in self.left_out.items()]
        if standing.strays:
            reasons.append(f"{count(len(standing.strays), 'submission')} with no owner")
        left_out = [f"Left out: {', '.join(reasons)}."] if reasons else []
        return one_line(" ".join([opening, *left_out, *self.remarks]))


@dataclass
class Export:
    """One run of `export` to a platform."""

    assignment: Assignment
    standing: ClassStanding
    saved: PlatformData
    column: str = ""
    partial: bool = False
    scale: bool = True
    individually: bool = False
    """The platform grades a group's members one by one."""
    out_of: float | None = None
    """The platform's maximum, where staff give it."""
    tally: Tally = field(default_factory=Tally)

    def grades(
        self, maximum: float | None, obstacle: Callable[[Standing], str], *, excused: str = ""
    ) -> list[tuple[Standing, str]]:
        """Each student who may be sent, with their cell. None is ever blank, since a blank can erase.

        `obstacle` says why the platform cannot take a student's mark. `excused` is its cell for the excused.
        """
        ours, theirs = self.standing.max_score, self.maximum(maximum)
        sent = []
        for standing in self.standing.students:
            if reason := self.held_back(standing, bool(excused)) or obstacle(standing):
                self.tally.leave_out(standing, reason)
            else:
                sent.append((standing, excused if standing.excused else self.cell(standing, theirs)))
        self.tally.written = len(sent)
        self.tally.remarks += self._remarks(ours, theirs, [standing for standing, _ in sent])
        if above := sum(cell != excused and float(cell) > theirs for _, cell in sent):
            self.tally.remarks.append(f"Above the maximum, which the platform may cap: {above}.")
        return sent

    def maximum(self, read: float | None) -> float:
        """The platform's. It is never assumed, not even from another assignment's."""
        name, ours = self.assignment.name, self.standing.max_score
        if self.scale and self.out_of is None and read is None:
            raise UserError(
                f"What is {name} out of on the platform? If it is {ours:g}, as here, add --out-of {ours:g}."
                " Or read its gradebook export, or its own Moodle worksheet, with"
                f" `tdkit roster FILE --assignment {name}`."
            )
        return self.out_of or read or ours

    def held_back(self, standing: Standing, can_excuse: bool) -> str:
        if standing.excused:
            return "" if can_excuse else "excused"
        unsettled = standing.status == "attention" or not standing.complete
        if standing.score is not None and (self.partial or not unsettled):
            return ""
        return {"missing": "missing", "attention": ATTENTION}.get(standing.status, NOT_FINAL)

    def cell(self, standing: Standing, maximum: float) -> str:
        assert standing.score is not None
        if self.scale and standing.max_score and standing.max_score != maximum:
            return number_cell(round(standing.score * maximum / standing.max_score, 2))
        return number_cell(standing.score)

    def _remarks(self, ours: float, theirs: float, sent: list[Standing]) -> list[str]:
        remarks = []
        if theirs != ours:
            done = (
                "so marks are scaled (--no-scale sends points)" if self.scale else "and marks are not scaled"
            )
            remarks.append(f"The column is out of {theirs:g}, the assignment out of {ours:g}, {done}.")
        if self.scale and (fewer := sum(s.max_score != ours and not s.excused for s in sent)):
            remarks.append(f"{count(fewer, 'mark')} with an excused question scaled to the whole.")
        if so_far := sum(not s.excused and (s.status == "attention" or not s.complete) for s in sent):
            remarks.append(f"Not final yet: {so_far}.")
        if any(self.held_back(s, True) and s.score is not None for s in self.standing.students):
            remarks.append("--partial sends the marks so far.")
        return remarks


@dataclass(frozen=True)
class GradeFile:
    data: bytes
    destination: str
    """Where the marks will land, in words."""


def _some(ids: list[str]) -> str:
    return f" ({', '.join(ids)})" if len(ids) <= 3 else ""
