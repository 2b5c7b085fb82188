"""Where each report goes under the course's data, and when there should be none."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from tdkit.errors import UserError
from tdkit.files import write_if_changed
from tdkit.reports.class_page import class_page
from tdkit.reports.student_page import student_page
from tdkit.reports.summary import Summary, summarise
from tdkit.reports.withholding import without_key
from tdkit.standings import ClassStanding, Similar, Standing


@dataclass(frozen=True)
class Feedback:
    summary: Summary
    pages: dict[str, Path]
    """Each student's, by id."""
    class_report: Path
    section_reports: list[Path]


def write_reports(
    report: ClassStanding,
    data: Path,
    *,
    section: str | None = None,
    by_section: bool = False,
    withhold: bool = False,
    similar: Sequence[Similar] = (),
) -> Feedback:
    check_is_current(report)
    sections = _section_paths(report, data)
    target = data / "reports" / f"{report.assignment}.html"
    if (section is not None or by_section) and not sections:
        raise UserError("No student has a section. Read a roster that gives them with `tdkit roster FILE`.")
    section = section if section is None else find_section(section, sections)
    _remove_other_pages(report, data)
    if section is not None:
        report, target, sections = _only(report, section), sections[section], {}

    pages = {s.student.id: _write_page(report, s, data, withhold) for s in filter(_has_page, report.students)}
    links = {student: link_to(page, data) for student, page in pages.items()}
    summary = summarise(report)
    write_if_changed(target, class_page(summary, links, section or "", similar))
    # A section's report from an earlier run is renewed too, so that it never shows old marks.
    wanted = {name: path for name, path in sections.items() if by_section or path.exists()}
    for name, path in wanted.items():
        write_if_changed(path, class_page(summarise(_only(report, name)), links, name, similar))
    return Feedback(summary, pages, target, list(wanted.values()))


def page_path(data: Path, student: str, assignment: str) -> Path:
    return data.joinpath("feedback", student, assignment, f"{assignment}.html")


def link_to(path: Path, data: Path) -> str:
    """From a page in reports/."""
    return "../" + quote(path.relative_to(data).as_posix())


def check_is_current(report: ClassStanding) -> None:
    grade = f"`tdkit grade {report.assignment}`"
    if not report.strays and not any(map(_has_page, report.students)):
        raise UserError(f"Nothing has been graded for {report.assignment} yet. Run {grade} first.")
    if report.stale:
        raise UserError(f"The tests or settings have changed since these marks were made. Run {grade} first.")


def _has_page(standing: Standing) -> bool:
    """They handed something in, or staff decided their mark without it."""
    return standing.status != "missing" or standing.score is not None or standing.excused


def _remove_other_pages(report: ClassStanding, data: Path) -> None:
    """They may show work that has since gone to its real owner."""
    readers = {standing.student.id for standing in report.students if _has_page(standing)}
    for folder in data.glob(f"feedback/*/{report.assignment}"):
        if folder.parent.name not in readers:
            page_path(data, folder.parent.name, report.assignment).unlink(missing_ok=True)


def _write_page(report: ClassStanding, standing: Standing, data: Path, withhold: bool) -> Path:
    page = page_path(data, standing.student.id, report.assignment)
    write_if_changed(page, student_page(report, without_key(report, standing) if withhold else standing))
    return page


def _section_paths(report: ClassStanding, data: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for name in sorted({standing.student.section for standing in report.students} - {""}):
        stem = "-".join(re.findall(r"\w+", name.lower()))[:50] or "section"
        while (path := data / "reports" / f"{report.assignment}.{stem}.html") in paths.values():
            stem += "_"
        paths[name] = path
    return paths


def find_section(wanted: str, sections: Collection[str]) -> str:
    alike = [name for name in sections if name.casefold() == wanted.casefold()]
    if alike:
        return wanted if wanted in alike else alike[0]
    raise UserError(f"No section is named {wanted!r}. The class has {', '.join(map(repr, sections))}.")


def _only(report: ClassStanding, section: str) -> ClassStanding:
    """Files with no owner stay, since they could be from any section."""
    return replace(report, students=[s for s in report.students if s.student.section == section])
