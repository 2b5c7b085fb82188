"""course.toml, and where everything in a course lives. Light to import: every command needs it."""

from tdkit.course.model import (
    Assignment,
    Course,
    LatePolicy,
    Limits,
    bundled_course,
    find_course,
    load_course,
)

__all__ = ["Assignment", "Course", "LatePolicy", "Limits", "bundled_course", "find_course", "load_course"]
