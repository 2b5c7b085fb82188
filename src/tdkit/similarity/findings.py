"""A class as it is searched, what is found in it, and the groups that come of that."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from tdkit.course.materials import Materials
from tdkit.course.samples import staffs_answers
from tdkit.results import QuestionResult
from tdkit.roster.people import group_kind
from tdkit.similarity.matching import merged
from tdkit.standings import Finding, Similar, Standing
from tdkit.wording import words


class Class:
    def __init__(self, materials: Materials, students: list[Standing]) -> None:
        self.materials = materials
        self.students = students
        self.few = max(5, len(students) // 100)
        """More than this many with one mistake make it a common one."""
        kind = group_kind(materials.assignment.name)
        self._teams = {
            each.student.id: each.student.aliases.get(kind) or each.team or (each.student.id,)
            for each in students
        }

    def authors(self, students: Iterable[str]) -> int:
        """A group that works together is one."""
        return len({self._teams[student] for student in students})

    def answers(self, question: str) -> Iterator[tuple[str, QuestionResult]]:
        for standing in self.students:
            if (mark := standing.marks.get(question)) and mark.result.answered:
                yield standing.student.id, mark.result

    @cached_property
    def handout(self) -> list[tuple[str, ...]]:
        """The words of each of its cells and helpers."""
        texts = [*(cell.source for cell in self.materials.cells), *self.materials.helpers.values()]
        return list(map(words, texts))

    @cached_property
    def staffs_code(self) -> dict[str, list[str]]:
        """By question: the stub, the reference, and the samples, which are what students commonly write."""
        return {
            name: [
                self.materials.questions[name].cell.source,
                *(each.code for each in staffs_answers(self.materials.assignment, name)),
            ]
            for name in self.materials.code_questions
        }


def grouped(findings: list[Finding], everyone: Class) -> list[Similar]:
    findings = [finding for finding in findings if everyone.authors(finding.texts) > 1]
    groups = [Similar(sorted(students), []) for students in merged(finding.texts for finding in findings)]
    of_student = {student: group for group in groups for student in group.students}
    for finding in findings:
        of_student[min(finding.texts)].findings.append(finding)
    return sorted(groups, key=lambda group: (-len(group.findings), group.students))
