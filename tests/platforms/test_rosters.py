"""Rosters as people really save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tdkit.errors import UserError
from tdkit.platforms import read_roster
from tests.platforms.samples import PEOPLE, ROSTERS

PLAIN = "Student ID,Name,E-mail\n" + "".join(
    f'00{n},"{last}, {first}",{user}@example.edu\n' for n, (first, last, user) in enumerate(PEOPLE)
)
TEXTS = {platform: make() for platform, make in ROSTERS.items()} | {"plain": PLAIN}
IDS = {
    "canvas": ["401", "402", "403", "404", "405"],
    "moodle": [f"{user}@example.edu" for *_, user in PEOPLE],
    "blackboard": [user for *_, user in PEOPLE],
    "d2l": [user for *_, user in PEOPLE],
    "plain": ["000", "001", "002", "003", "004"],
}


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def separated(text, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(cells(text))
    return out.getvalue()


def workbook(text):
    book, data = Workbook(), io.BytesIO()
    for row in cells(text):
        book.active.append(row)
    for row in book.active:
        for cell in row:
            cell.data_type = "s"
            if cell.value and cell.value.isdigit():
                cell.value, cell.number_format = int(cell.value), "0" * len(cell.value)
    book.save(data)
    return data.getvalue()


SAVED = {
    "utf-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "semicolons": lambda text: ("sep=;\n" + separated(text, ";")).encode("cp1252"),
    "utf-16 with tabs": lambda text: separated(text, "\t").encode("utf-16"),
    "old line ends": lambda text: text.replace("\n", "\r").encode(),
    "title and total": lambda text: (
        f"Class list, spring\nEmail,staff@example.edu\n\n{text},,\n\nTotal,5\n".encode()
    ),
    "header twice": lambda text: (text + text.splitlines()[0]).encode(),
    "xlsx": workbook,
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "roster.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path)

    return read


@pytest.mark.parametrize("platform", TEXTS)
@pytest.mark.parametrize("saved", SAVED)
def test_each_export_however_it_was_saved(read, platform, saved):
    roster = read(SAVED[saved](TEXTS[platform]))
    assert [person.id for person in roster.people] == IDS[platform]
    assert [person.name for person in roster.people] == [f"{first} {last}" for first, last, _ in PEOPLE]
    clean = read(TEXTS[platform])
    assert (roster.people, roster.columns, roster.worksheet) == (clean.people, clean.columns, clean.worksheet)


@pytest.mark.parametrize(
    ("platform", "maxima"), [("canvas", [5, 100, 10]), ("blackboard", [100, 5]), ("d2l", [5, 100])]
)
def test_grade_columns_are_found_and_totals_are_not(read, platform, maxima):
    assert [column.maximum for column in read(TEXTS[platform]).columns] == maxima


def test_canvas_with_split_names_no_sis_id_and_a_decimal_comma(read):
    roster = read(
        "LastName;FirstName;ID;SIS Login ID;Integration ID;Section;hw1 (1)\n"
        "    Points Possible;;;;;;1.000,50\nLee;Ann;7;al;;A;\nStudent;Test;9;x;;A;\n"
    )
    assert [(person.id, person.name, person.section) for person in roster.people] == [("7", "Ann Lee", "A")]
    assert roster.columns[0].maximum == 1000.5


def test_a_worksheet_in_another_language(read):
    roster = read(
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        'Teilnehmer/in7,Ann Lee,ann@example.edu,Abgegeben,Otter,,"20,00",Nein,-,-,\n'
    )
    sheet, (person,) = roster.worksheet, roster.people
    assert sheet.headers == ("ID", "Vollständiger Name", "Bewertung", "Zuletzt geändert (Bewertung)")
    assert (sheet.prefix, sheet.maximum, sheet.participants["7"].locked) == ("Teilnehmer/in", 20, True)
    assert (person.id, person.name, person.aliases["group"]) == ("ann@example.edu", "Ann Lee", "Otter")


def test_a_blind_worksheet(read):
    roster = read(
        "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\nParticipant 7,Submitted,,20.00,-\n"
    )
    assert [(person.id, person.name) for person in roster.people] == [("7", "")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id\n007\n", "007"),
        ("id,first_name,last_name,email,lms_user_id\nal,Ann,Lee,a@x.edu,5\n", "al"),
        ("Name,SID,Email,Total Score,Lateness (H:M:S)\nAnn Lee,007,a@x.edu,3,0\n", "007"),
        (
            "First name,Last name,ID number,Email address,Assignment: A (Real)\nAnn,Lee,,a@x.edu,-\n",
            "a@x.edu",
        ),
        ("name,canvas_user_id,user_id,login_id,sections,group_name\nAnn Lee,401,007,al,A,Otter\n", "401"),
        ('id,name\n"=""007""",Ann\n\'007,Ann\n', "007"),
        ("id,name\n\x1b[32m007\x1b[0m\0,Ann\n", "007"),
        ("id,name\n1234.0,Ann\n", "1234"),
        ("Last name,First name,id\nSum,Wing,007\nSum,,1\nTotal,1 students,1\n", "007"),
        ("username,name\nmean,Sok Mean\nMean,3.5\n", "mean"),
    ],
)
def test_other_lists(read, text, expected):
    assert [person.id for person in read(text).people] == [expected]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.data(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]))
def test_names_survive_in_a_list_of_any_length(tmp_path_factory, data, encoding):
    pool = ["Zoé Núñez", "Åsa Öberg", "O’Neil", "Ærø", "Ñ", "É É", "Bo"]
    pool += [] if encoding == "cp1252" else ["李明", "Иван", "Nguyễn Văn", "Łukasz", "محمد"]
    names = data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=6))
    path = tmp_path_factory.getbasetemp() / "names.csv"
    path.write_text("id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names)), encoding)
    assert [person.name for person in read_roster(path).people] == names


def test_a_row_without_an_id_is_reported(read):
    assert read("id,name\n1,Ann\n,Bo\n").notes == ["No student's id on line 3: skipped."]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "no header"),
        ("s1,Ann\ns2,Bo\n", "no header"),
        ("name\nAnn\n", "no header"),
        ("id,name\n", "no students"),
        (ROSTERS["canvas"]("#REF!"), "line 3: the maximum '#REF!' is not a number"),
        (ROSTERS["blackboard"]().replace("Username", "Notes"), "no Username column"),
        ("id,name\n1,Ann\n1,Bo\n", "line 3: the id 1 is also on line 2"),
        ("id,name\n1.23457E+11,Ann\n", "line 2: a spreadsheet has rounded"),
        ("id,name,email\n1,Lee, Ann,a@x.edu\n", "line 2: it has more cells"),
        ('id,name\n1,"Ann\n2,Bo\n', "line 2: a quote is never closed"),
        ('id;name\n1;"Ann\n2;Bo\n', "line 2: a quote is never closed"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old format"),
        (b"PK\x03\x04 and no more", "not an .xlsx"),
        (bytes(range(256)), "roster.csv"),
    ],
)
def test_what_cannot_be_read_gets_one_line(read, content, said):
    with pytest.raises(UserError, match=said):
        read(content)
