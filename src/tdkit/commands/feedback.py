"""`tdkit feedback`: a page for each student, and one for the class."""

from pathlib import Path

from tdkit.course import Assignment
from tdkit.gradebook import open_gradebook
from tdkit.gradebook.term import private_folder
from tdkit.reports import Feedback, write_reports


def feedback(assignment: Assignment, *, section: str | None = None, by_section: bool = False) -> Feedback:
    """Writes the reports of the class, or of one section. `by_section` adds a class report for each."""
    with open_gradebook(assignment.course) as gradebook:
        report = gradebook.class_standing(assignment)
        private_folder(assignment.course, "reports")
        done = write_reports(report, assignment.course.data, section=section, by_section=by_section)
        gradebook.prepare_feedback(assignment)
    return done


def default_zip(assignment: Assignment, platform: str) -> Path:
    """Refuses a platform that takes none."""
    from tdkit.lms.feedback_zip import zip_platform

    return assignment.course.data / "reports" / f"{assignment.name}-{zip_platform(platform)}.zip"


def zip_for_platform(done: Feedback, platform: str, target: Path) -> str:
    """Packs the pages just written for a bulk upload, and gives the closing line."""
    from tdkit.lms import write_feedback_zip

    return write_feedback_zip(platform, done.summary.report, done.pages, target)
