"""One result as Gradescope's results.json: public checks at once, marks and diagnoses once published."""

from collections.abc import Sequence
from typing import Any

from tdkit.results import QuestionInfo, QuestionResult, Result

Json = dict[str, Any]

_GRADED = (
    "Your notebook was read. The public checks below carry no points. "
    "Marks and feedback from the hidden tests appear when grades are published."
)
_RESUBMIT = (
    "Please put this right and submit again: upload your own copy of {name}.ipynb, saved from Jupyter or "
    "VS Code, or from Colab with File > Download > Download .ipynb, and no other notebook. "
    "If you think that your file is fine, tell the course staff."
)
_FAULT = (
    "The autograder could not finish marking your work, so this score may not be your mark. "
    "Submit again, and tell the course staff if this message comes back."
)


def results_json(assignment: str, questions: Sequence[QuestionInfo], result: Result) -> Json:
    found = {question.id: question for question in result.questions}
    marked = [(info, found[info.id]) for info in questions if info.id in found]
    readable = any(question.score is not None for _, question in marked) or not result.attention
    tests: list[Json] = []
    if readable:
        tests += [_public(info, question) for info, question in marked if info.kind == "code"]
        tests += [_blanks(marked), *(_hidden(info, question) for info, question in marked)]
        tests += [_test("Notes", "\n".join(result.notes), "after_published")] if result.notes else []
    if not result.repeatable:
        # The causes may quote a hidden test, so they go to the output that only staff read.
        status, lines = "fault", [_FAULT]
    elif result.attention:
        opening, advice = "Your submission could not be marked in full.", _RESUBMIT.format(name=assignment)
        status, lines = "attention", [opening, *result.attention, advice]
    else:
        status, lines = "graded", [_GRADED]
    return {
        "score": round(sum(question.score or 0 for _, question in marked), 6),
        "output": "\n\n".join(lines),
        # Text throughout, since Gradescope's default would render a student's HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }


def _public(info: QuestionInfo, question: QuestionResult) -> Json:
    lines = [
        f"passed: {check.title}" if check.score else f"FAILED: {check.title}\n    {check.note}".rstrip()
        for check in question.checks
    ]
    passed = question.answered and question.score is not None and all(c.score for c in question.checks)
    output = "\n".join(lines) if question.answered else "No answer was found."
    return _test(f"Public checks: {info.title}", output, "visible", passed)


def _blanks(marked: list[tuple[QuestionInfo, QuestionResult]]) -> Json:
    blank = [info.id for info, question in marked if not question.answered]
    output = f"No answer was found for: {', '.join(blank)}." if blank else ""
    return _test("Every question has an answer", output, "visible", not blank)


def _hidden(info: QuestionInfo, question: QuestionResult) -> Json:
    if info.kind == "written":
        output = f"Marked by hand, out of {info.max_score:g}.\n\n{question.answer or '(No answer.)'}"
        return _test(f"Written answer: {info.title}", output, "after_published") | {"tags": [info.id]}
    score = question.score or 0.0
    test = _test(info.title, question.feedback(), "after_published", score >= question.max_score)
    return test | {"score": score, "max_score": question.max_score, "tags": [info.id]}


def _test(name: str, output: str, visibility: str, passed: bool | None = None) -> Json:
    status = {} if passed is None else {"status": "passed" if passed else "failed"}
    return {"name": name, "output": output, "visibility": visibility, **status}
