"""Proofs that go through real notebooks and the real sandbox."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tdkit.authoring import Number
from tdkit.course.materials import Materials
from tdkit.course.samples import Sample, load_samples
from tdkit.grading import grade_all
from tdkit.handout import build_handout, fill_in, leaks, notebook_bytes, right_answers
from tdkit.handout.building import Notebook
from tdkit.results import OUR_FAULT, QuestionResult, Result, Submission
from tdkit.verify.proof import Proof

_STYLES, _WRONG = "right styles earn full marks", "wrong samples lose marks, and are named"


@dataclass
class _Case:
    proof: Proof
    subject: str
    answers: Mapping[str, str]
    judge: Callable[[Result], str]
    only: tuple[str, ...] = ()


def prove_notebooks(
    materials: Materials, handout: Notebook, meanwhile: Callable[[], list[Proof]]
) -> list[Proof]:
    """Other processes grade the notebooks, while this one makes the other proofs."""
    cases = list(_cases(materials))
    with tempfile.TemporaryDirectory(prefix="tdkit-verify-") as folder:
        submissions = []
        for number, case in enumerate(cases):
            path = Path(folder, f"{number}.ipynb")
            path.write_bytes(notebook_bytes(fill_in(materials, handout, case.answers)))
            submissions.append(
                Submission(str(number), {materials.assignment.notebook.name: path}, only=case.only)
            )
        graded = grade_all(materials.assignment, submissions, jobs=max((os.cpu_count() or 1) - 1, 1))
        with ThreadPoolExecutor(1) as listener:
            pending, others = listener.submit(lambda: dict(graded)), meanwhile()
        results = pending.result()
    for number, case in enumerate(cases):
        result = results[str(number)]
        case.proof.record(case.subject, "; ".join(result.attention) or case.judge(result))
    proofs = list({case.proof.claim: case.proof for case in cases}.values())
    if any(proof.problems for proof in proofs if proof.claim in (_STYLES, _WRONG)):
        proofs[-1].notices.append(
            "If you have changed a question, the samples listed above no longer apply:"
            " fix or delete them in samples.toml."
        )
    return proofs + others


def grade_solution(materials: Materials, handout: Notebook) -> Result:
    with tempfile.TemporaryDirectory(prefix="tdkit-verify-") as folder:
        path = Path(folder, materials.assignment.notebook.name)
        path.write_bytes(notebook_bytes(fill_in(materials, handout, right_answers(materials))))
        solution = Submission("", {path.name: path}, is_solution=True)
        return dict(grade_all(materials.assignment, [solution]))[""]


def faults_of_solution(materials: Materials, handout: Notebook) -> list[str]:
    """Why the handout with the reference's answers does not run, or does not earn every automatic point."""
    result = grade_solution(materials, handout)
    lost = (
        f"The reference earns {mark.score:g} of {mark.max_score:g} for {mark.id}. {mark.feedback()}"
        for mark in result.questions
        if mark.score is not None and _lost(mark) and materials.questions[mark.id].info.kind != "written"
    )
    return [*(text.rpartition(OUR_FAULT)[2] for text in result.attention), *lost]


def prove_handout(materials: Materials) -> Proof:
    proof = Proof("the handout leaks nothing")
    proof.record("handout", "; ".join(leaks(materials, build_handout(materials))))
    return proof


def _cases(materials: Materials) -> Iterator[_Case]:
    right = {
        name: answer
        for name, answer in right_answers(materials).items()
        if materials.questions[name].info.kind != "written"
    }
    solved = right_answers(materials)
    yield _Case(Proof("the reference earns everything"), "reference", solved, partial(_all_full, right))
    yield _Case(Proof("the blank earns 0"), "blank", {}, _all_zero)
    styles, wrong = Proof(_STYLES), Proof(_WRONG)
    for name, samples in load_samples(materials.assignment).items():
        for sample in samples:
            answers = {**right, name: sample.code}
            if sample.mistakes is None:
                yield _Case(styles, f"{name}, {sample.about}", answers, partial(_is_right, right), (name,))
            else:
                judge = partial(_only_this_wrong, right, name, sample)
                yield _Case(wrong, f"{name}, {sample.about}", answers, judge, (name,))
    slips = Proof("by-hand slips lose marks, and are named")
    for name, question in materials.questions.items():
        for mistake, value in question.answer.slips if isinstance(question.answer, Number) else ():
            slip = Sample(mistake.id, f"{name} = {float(value)!r}", (mistake.id,), earns_nothing=True)
            judge = partial(_only_this_wrong, {}, name, slip)
            yield _Case(slips, f"{name}, {mistake.id}", {name: slip.code}, judge, (name,))


def _all_full(names: Mapping[str, str], result: Result, apart_from: str = "") -> str:
    return "; ".join(
        f"{mark.id} earns {mark.score} of {mark.max_score:g}" if _lost(mark) else f"{mark.id} is accused"
        for mark in result.questions
        if mark.id in names and mark.id != apart_from and (_lost(mark) or mark.diagnosis)
    )


def _is_right(right: Mapping[str, str], result: Result) -> str:
    examples = (mark.diagnosis.examples for mark in result.questions if mark.diagnosis)
    case = next((found[0].sentence() for found in examples if found), "")
    return (problem := _all_full(right, result)) and f"{problem}. {case}".rstrip()


def _all_zero(result: Result) -> str:
    return "; ".join(
        f"{mark.id} earns {mark.score}" if mark.score != 0 else f"{mark.id} seems answered"
        for mark in result.questions
        if mark.score != 0 or mark.answered
    )


def _only_this_wrong(right: Mapping[str, str], name: str, sample: Sample, result: Result) -> str:
    mark = next(mark for mark in result.questions if mark.id == name)
    named = sorted(mistake.id for mistake in mark.diagnosis.mistakes) if mark.diagnosis else []
    if mark.max_score and not _lost(mark):
        return "it earns full marks"
    least, most = (0 if sample.earns_nothing else round(share * mark.max_score, 6) for share in sample.earns)
    if mark.score is not None and not least <= mark.score <= most:
        return f"it earns {mark.score:g}, not {least:g}" + (f" to {most:g}" if most > least else "")
    if not result.repeatable:
        return "; ".join(result.notes)
    if sample.mistakes and named != sorted(sample.mistakes):
        return f"it is named {named}, not {sorted(sample.mistakes)}"
    if not (mark.diagnosis and (mark.diagnosis.examples or mark.diagnosis.error)):
        return "it gets no counter-example"
    return _all_full(right, result, apart_from=name)


def _lost(mark: QuestionResult) -> bool:
    return mark.score != mark.max_score
