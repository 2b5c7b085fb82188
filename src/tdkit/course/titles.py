"""What staff and students call an assignment, in the name of a folder, a file or a grade column."""

import re

from tdkit.course import Assignment, Course
from tdkit.wording import words

NAMELESS = re.compile(r"untitled\d*|notebook|submission|homework|assignment|handout")
FILLER = re.compile(r"my|copy|of|lab|final|new|old|latest|draft|done|completed|checkpoint|v\d+|\d")


def phrase(text: str) -> str:
    """The words of a title, with `Homework 01` and `HW #1` as `hw1`."""
    return re.sub(r"\b(?:homework|hw) ?0*(?=\d)", "hw", " ".join(words(text)))


def short_name(assignment: Assignment) -> str:
    """`hw1` for `hw1-updates`, if that start is numbered and is its own."""
    start = phrase(assignment.name).split()[0]
    sharing = [name for name in assignment.course.assignments if phrase(name).split()[0] == start]
    return start if start[-1].isdigit() and len(sharing) == 1 else phrase(assignment.name)


def is_called(assignment: Assignment, text: str) -> bool:
    """Whether `text` is, as a whole, the assignment's name, title or short name."""
    return phrase(text) in (phrase(assignment.name), phrase(assignment.title), short_name(assignment))


def assignments_named(text: str, course: Course) -> list[str]:
    """The assignments whose title or short name is part of `text`."""
    return [
        assignment.name
        for assignment in course.assignments.values()
        if any(
            f" {part} " in f" {phrase(text)} " for part in (phrase(assignment.title), short_name(assignment))
        )
    ]


def names_only(assignment: Assignment, text: str) -> bool:
    """Whether `text` names it in the course's own words: `HW 1: TD updates`, but not `HW1 quiz`."""
    course = assignment.course
    own = " ".join([assignment.name, assignment.title, course.settings.title, *subject_names(course)])
    is_named = assignments_named(text, course) == [assignment.name]
    return is_named and set(phrase(text).split()) <= set(phrase(own).split())


def subject_names(course: Course) -> set[str]:
    """`temporal difference` and `td`, for a course called "Temporal-difference learning"."""
    start = words(course.settings.title)[:2]
    return {" ".join(start), "".join(word[0] for word in start)} if len(start) == 2 else set()


class CourseWords:
    """The words that any student of this course might have in a file's name."""

    def __init__(self, assignment: Assignment) -> None:
        names = [words(name) for name in assignment.course.assignments]
        subject = subject_names(assignment.course)
        self._leading = {name[0] for name in names} | {"".join(name) for name in names} | subject
        self._others = {word for name in names for word in name} | set(words(assignment.title)) | subject

    def tell_nobody_apart(self, name: str) -> bool:
        """True of `hw1-updates`, `Copy of hw1 (2)` and `Untitled3`; false of `s001` and `hw1-s001`."""
        found = words(re.sub(r"\(\d+\)", "", re.sub(r"(?i)\b(hw)[ _-](?=\d)", r"\1", name)))
        anchors = [word for word in found if word in self._leading or NAMELESS.fullmatch(word)]
        rest = [word for word in found if word not in anchors and word not in self._others]
        return bool(anchors) and all(FILLER.fullmatch(word) for word in rest)

    def remainder(self, name: str) -> str:
        """`hw1-updates_s001` without the assignment's name: `s001`."""
        pieces = re.split(r"([ _-]+)", name)
        if not any(piece.casefold() in self._leading for piece in pieces):
            return name
        return "".join(piece for piece in pieces if piece.casefold() not in self._others).strip(" _-")
