"""Which of a platform's grade columns is an assignment's. Unless a title says so, staff do."""

from collections.abc import Iterable

from tdkit.course.titles import is_called, names_only, phrase
from tdkit.errors import UserError
from tdkit.platforms.export import Export
from tdkit.roster.records import Column
from tdkit.wording import one_line


def choose_column(export: Export, platform: str, titles: Iterable[str] = ()) -> Column:
    """The one asked for, else one titled as its download or the assignment is, else the last one used."""
    assignment, asked, columns = export.assignment, export.column, export.saved.columns[platform]
    sent, downloaded = export.saved.sent.setdefault(platform, {}), set(map(phrase, titles))
    if asked:
        found = [column for column in columns if asked in (column.header, column.title, column.id)]
        found = found or [c for c in columns if phrase(asked) in (phrase(c.header), phrase(c.title))]
    else:
        found = (
            [column for column in columns if phrase(column.title) in downloaded]
            or [column for column in columns if is_called(assignment, column.title)]
            or [column for column in columns if names_only(assignment, column.title)]
            or [column for column in columns if column.key == sent.get(assignment.name)]
        )
    if len(found) != 1:
        listed = "; ".join(one_line(column.header) for column in (found or columns)[:30]) or "none"
        raise UserError(
            f"Which column is {repr(asked) if asked else assignment.name}? Run this again with"
            f" --column TITLE_OR_ID, or read a newer export with `tdkit roster`. There are: {listed}."
        )
    sent[assignment.name] = found[0].key
    return found[0]


def unread_column(export: Export, header: str = "{}") -> Column:
    """For a platform that offers to make a column on import, when none of its own is known."""
    title, ours = export.column or export.assignment.name, export.standing.max_score
    if export.column or export.out_of or not export.scale:
        return Column(header.format(title), title)
    # Under the plain name, the points could land in a column that is there with another maximum.
    title = f"{title} out of {ours:g}"
    export.tally.remarks.append(f"Have the import make this new column, with {ours:g} points.")
    return Column(header.format(title), title, maximum=ours)
