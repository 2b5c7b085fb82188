"""One claim about the grader, and how often it held."""

from dataclasses import dataclass, field


@dataclass
class Proof:
    claim: str
    tried: int = 0
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What no longer applies. It costs no mark, so it is no problem."""
    detail: str = ""

    def record(self, subject: str, problem: str) -> None:
        """Counts one try, which held if there is no problem."""
        self.tried += 1
        if problem:
            self.problems.append(f"{subject}: {problem}")
