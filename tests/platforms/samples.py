"""One made-up class, as each platform exports it. Its last two students share a name."""

from tests.intake.support import zipped

PEOPLE = [
    ("Mara", "Quillon", "mquillon"),
    ("Zoé", "Núñez-Vale", "z_nunez"),
    ("=Tam", "Orrow", "torrow"),
    ("Jo", "Plinth", "jplinth1"),
    ("Jo", "Plinth", "jplinth2"),
]
MODIFIED = "Monday, 2 March 2026, 4:05 PM"


def canvas_roster(points="100.00"):
    head = (
        "Student,ID,SIS User ID,SIS Login ID,Section,"
        "Quiz (5520),HW 1: TD updates (5521),HW 10 (5529),Current Score\n"
        ",,,,,Manual Posting,,,\n"
        f'    Points Possible,,,,,5.00,"{points}",10.00,(read only)\n'
    )
    rows = [
        f'"{last}, {first}",{401 + n},00{n},{user},Lab A,4.00,,,80\n'
        for n, (first, last, user) in enumerate(PEOPLE)
    ]
    return head + "".join(rows) + '"Student, Test",499,,5f1c,Lab A,,,,\n'


def moodle_roster(first_id=401, maximum="100.00"):
    head = (
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    )
    return head + "".join(
        f'"Participant {first_id + n}","{first} {last}",{user}@example.edu,'
        f'Submitted,,{maximum},Yes,-,"{MODIFIED}",Hi\n'
        for n, (first, last, user) in enumerate(PEOPLE)
    )


def blackboard_roster(about="100 Score"):
    head = (
        '"Last Name","First Name","Username","Student ID","Last Access","Availability",'
        '"Total [Total Pts: up to 105 Score] |70",'
        f'"TD_Lab [Total Pts: {about}] |71","Quiz [Total Pts: 5] |72"\n'
    )
    rows = [
        f'"{last}","{first}","{user}","00{n}","","Yes","","Needs Grading",""\n'
        for n, (first, last, user) in enumerate(PEOPLE)
    ]
    return head + "".join(rows) + '"Teach_PreviewUser","T","teach_previewuser","","","Yes","","",""\n'


def d2l_roster(points="100"):
    head = (
        "OrgDefinedId,Username,Last Name,First Name,Email,Quiz Points Grade <Numeric MaxPoints:5>,"
        f"One step at a time Points Grade <Numeric MaxPoints:{points} Weight:10 Category:HW>,"
        "End-of-Line Indicator\n"
    )
    return head + "".join(
        f"#00{n},#{user},{last},{first},{user}@example.edu,4,,#\n"
        for n, (first, last, user) in enumerate(PEOPLE)
    )


ROSTERS = {
    "canvas": canvas_roster,
    "moodle": moodle_roster,
    "blackboard": blackboard_roster,
    "d2l": d2l_roster,
}


def download(platform, notebooks, first_id=401):
    """A bulk download's bytes, from each student's notebook by their place in PEOPLE."""
    files = {}
    for n, notebook in notebooks.items():
        first, last, user = PEOPLE[n]
        names = {
            "canvas": f"{''.join(filter(str.isalpha, last + first)).lower()}_{401 + n}_{9001 + n}_",
            "moodle": f"{first} {last}_{first_id + n}_assignsubmission_file/",
            "blackboard": f"TD_Lab_{user}_attempt_2026-03-02-16-05-09_",
            "d2l": f"{401 + n}-20455 - {first} {last} - Mar 2, 2026 405 PM/",
        }
        files[names[platform] + "hw1-updates.ipynb"] = notebook
    return zipped(files)
