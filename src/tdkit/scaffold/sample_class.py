"""A made-up class, for the demo and the benchmark: distinct notebooks, as students hand them in."""

import base64
import json
import random
import re
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from tdkit.authoring import Choice, Choices, Matching, Number, Written, show
from tdkit.authoring.answers import Answer
from tdkit.course.materials import Materials
from tdkit.course.samples import Sample, load_samples
from tdkit.handout import build_handout, fill_in, notebook_bytes, right_answers
from tdkit.handout.answers import stub_cells
from tdkit.handout.building import Notebook

_COLOURS = "amber azure beige coral cyan ebony indigo ivory jade lilac mauve ochre olive ruby sepia teal"
_ANIMALS = "badger bison crane dingo egret ferret gecko heron ibex koala lemur marten newt puffin quail yak"
HESITANT = (
    "I think they come to the same thing in the end, but I ran out of time to check.",
    "Not sure. My plots looked much like the ones in the lecture \N{THINKING FACE}",
)


@dataclass(frozen=True)
class MadeUpStudent:
    id: str
    path: Path
    wrong: frozenset[str]
    """The automatically marked questions that it gets wrong or leaves blank."""


@dataclass(frozen=True)
class Writing:
    """A hand-marked answer, and the PNG that its cell has drawn."""

    text: str
    plot: bytes = b""


def write_class(
    materials: Materials,
    folder: Path,
    size: int,
    seed: int,
    *,
    flawless: float = 0.5,
    writing: Sequence[Writing] = (),
    restyle: Callable[[str, bool, random.Random], str] = lambda code, is_wrong, rng: code,
) -> list[MadeUpStudent]:
    """Writes `size` submissions into `folder`, each named after its student.

    About the share `flawless` are right throughout. Each of `writing` is one student's.
    """
    rng = random.Random(seed)
    handout = build_handout(materials, hints=False)
    pool = _AnswerPool(materials, rng)
    folder.mkdir(parents=True, exist_ok=True)
    students = []
    for number, student in enumerate(_ids(size, rng)):
        answers, wrong = pool.draw(rng.random() < flawless)
        for name in sorted(answers.keys() & materials.code_questions):
            answers[name] = f"{restyle(answers[name], name in wrong, rng)}\n# by {student}"
        notebook = fill_in(materials, handout, answers)
        _save_outputs(notebook, wrong, rng)
        if number < len(writing):
            _write_in(materials, notebook, writing[number])
        path = folder / f"{student}.ipynb"
        path.write_bytes(notebook_bytes(notebook))
        students.append(MadeUpStudent(student, path, wrong))
    return students


class _AnswerPool:
    def __init__(self, materials: Materials, rng: random.Random) -> None:
        self._rng = rng
        self._questions = materials.questions
        self._samples = load_samples(materials.assignment)
        self._right = right_answers(materials)

    def draw(self, flawless: bool) -> tuple[dict[str, str], frozenset[str]]:
        """One student's answers, and which of them are wrong."""
        marked = [name for name, asked in self._questions.items() if not isinstance(asked.answer, Written)]
        code = [name for name in marked if self._questions[name].answer is None] or marked
        wrong: set[str] = set()
        if marked and not flawless:
            shakiness = self._rng.uniform(0.05, 0.4)
            wrong = {self._rng.choice(code), *(name for name in marked if self._rng.random() < shakiness)}
        answers = {
            name: self._wrong(name) if name in wrong else self._sound(name) for name in self._questions
        }
        return {name: answer for name, answer in answers.items() if answer}, frozenset(wrong)

    def _sound(self, name: str) -> str:
        if self._questions[name].cell.kind != "code":
            sentences = re.split(r"(?<=\.)\s+", self._right[name])
            partial = " ".join(sentences[: self._rng.randint(1, len(sentences))])
            return self._rng.choice([self._right[name], partial, partial, partial, *HESITANT, ""])
        styles = [sample.code.strip() for sample in self._samples.get(name, ()) if sample.mistakes is None]
        return self._rng.choice(styles or [self._right[name]])

    def _wrong(self, name: str) -> str:
        """A wrong answer, or nothing for a stub left as it is."""
        answer = self._questions[name].answer
        if self._rng.random() < 0.05:
            return ""
        if answer is not None:
            return f"{name} = {self._slip(answer)}"
        samples: list[Sample] = [sample for sample in self._samples.get(name, ()) if sample.mistakes]
        # samples.toml lists the commonest mistakes first.
        weights = [1 / rank for rank in range(1, len(samples) + 1)]
        return self._rng.choices(samples, weights)[0].code.strip() if samples else ""

    def _slip(self, answer: Answer) -> str:
        match answer:
            case Number(value=value, slips=slips, tolerance=tolerance):
                margin = 2 * tolerance * max(1, abs(value))
                far = [slip for _, slip in slips if abs(slip - value) > margin]
                return show(self._rng.choice(far or [value + 1 + round(margin)]))
            case Choice(value=option, options=options):
                return json.dumps(self._rng.choice(sorted(set(options) - {option})))
            case Choices(value=picked, options=options):
                return json.dumps(sorted(set(picked) ^ {self._rng.choice(sorted(options))}))
            case Matching(value=pairs, options=options):
                key = self._rng.choice(list(pairs))
                return json.dumps({**pairs, key: self._rng.choice(sorted(set(options) - {pairs[key]}))})
        raise TypeError(answer)


def _ids(size: int, rng: random.Random) -> list[str]:
    names = ["-".join(pair) for pair in product(_COLOURS.split(), _ANIMALS.split())]
    rng.shuffle(names)
    rounds = [divmod(number, len(names)) for number in range(size)]
    return [f"{names[index]}-{lap + 1}" if lap else names[index] for lap, index in rounds]


def _save_outputs(notebook: Notebook, wrong: frozenset[str], rng: random.Random) -> None:
    """Stand-ins for what running it would have saved: pictures, and the checks that passed."""
    code_cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for count, cell in enumerate(code_cells, rng.randint(1, 40)):
        cell["execution_count"] = count
        question = cell["id"].removeprefix("tdkit-check-")
        if "picture" in cell["metadata"].get("tags", ()):
            data = {"image/png": _blank_picture(rng), "text/plain": "<Figure>"}
        elif question != cell["id"] and question not in wrong:
            data = {"text/plain": f"{question} results: All test cases passed!"}
        else:
            continue
        cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]


def _write_in(materials: Materials, notebook: Notebook, writing: Writing) -> None:
    for name, cell in stub_cells(materials, notebook).items():
        if (question := materials.questions[name]).info.kind == "written":
            cell["source"] = writing.text or question.cell.source
            if writing.plot:
                data = {"image/png": base64.b64encode(writing.plot).decode()}
                cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]


def _blank_picture(rng: random.Random) -> str:
    """A PNG of faint noise, as heavy as a plot: 20 kB."""
    width, height = 640, 250
    rows = b"".join(b"\0" + rng.randbytes(width // 8) for _ in range(height))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 3, 0, 0, 0),
        b"PLTE" + bytes([255, 255, 255, 245, 245, 245]),
        b"IDAT" + zlib.compress(rows, 0),
        b"IEND",
    ]
    framed = [
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    ]
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode()
