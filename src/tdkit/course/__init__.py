"""course.toml, where everything in a course lives, and an assignment's materials for one term.

Every command needs this module, so it leaves out `materials`, which loads NumPy.
"""

from tdkit.course.model import Assignment, Course, bundled_course, find_course, load_course

__all__ = ["Assignment", "Course", "bundled_course", "find_course", "load_course"]
