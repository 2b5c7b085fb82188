"""The page of the whole term, and the index of every report."""

from pathlib import Path

from tdkit.files import write_if_changed
from tdkit.reports.layout import render_page
from tdkit.reports.writing import link_to, page_path
from tdkit.standings import TermStanding


def write_term_pages(term: TermStanding, data: Path) -> Path:
    """They link whichever reports have been written. Returns the index."""
    folder = data / "reports"
    # An assignment's class report has first call on its name.
    index, page = (folder / f"{'_' * (name in term.weights)}{name}.html" for name in ("index", "term"))
    links = {
        name: {
            row.student.id: link_to(path, data)
            for row in term.students
            if (path := page_path(data, row.student.id, name)).exists()
        }
        for name in term.weights
    }
    sections = {
        name: {path.suffixes[0][1:]: link_to(path, data) for path in sorted(folder.glob(f"{name}.*.html"))}
        for name in term.weights
    }
    classes = [name for name in term.weights if (folder / f"{name}.html").exists()]
    write_if_changed(page, render_page("term", term=term, links=links, index=index.name))
    write_if_changed(
        index,
        render_page("index", term=term, links=links, classes=classes, sections=sections, page=page.name),
    )
    return index
