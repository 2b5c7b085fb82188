"""Works out the changes that bring a course's shipped files up to date. It writes nothing in the course."""

from collections.abc import Collection
from dataclasses import dataclass, field

import tomlkit

from tdkit import __version__
from tdkit.course import Course, bundled_course, load_course
from tdkit.course.fingerprint import fingerprint, graded_content
from tdkit.scaffold.course import gitignore_for
from tdkit.scaffold.journal import Changes, name_for_copy
from tdkit.scaffold.merging import Conflict, merge, same
from tdkit.scaffold.shipped import ORIGINAL, Files, Shipped, original_of, read_files
from tdkit.scaffold.trial import asked_anew, fault_in, staged
from tdkit.scaffold.units import Unit, part_of, units


@dataclass
class Outcome:
    changes: list[str] = field(default_factory=list)
    released: list[str] = field(default_factory=list)
    """If it is left for their sake."""
    unanswerable: list[str] = field(default_factory=list)
    """If it is left because the work that is in could not answer these questions."""
    fault: str = ""
    """If it is left for this reason."""
    edits: list[str] = field(default_factory=list)
    """The edited files that may be behind the fault, and that the shipped ones could replace."""


class Upgrade:
    def __init__(self, course: Course, protected: Collection[str], with_work: Collection[str]) -> None:
        """Nothing that the `protected` assignments use will change, nor what those `with_work` ask."""
        self.course, self._protected, self._with_work = course, protected, with_work
        self.old, self.new = original_of(course), Shipped.of(read_files(bundled_course()))
        self.present = read_files(course.root)
        self._merged: dict[str, bytes | None] = {}
        self._conflicts: list[str] = []
        for name in sorted(self.old.files | self.new.files):
            self._merge(name)
        changing = [name for name, data in self._merged.items() if not same(data, self.present.get(name))]
        self.units = units(course, load_course(bundled_course()), self.old, self.new, changing)
        # The course as it will be, with the units that have been taken so far.
        self._files = dict(self.present)
        self._original = Shipped(dict(self.old.files), dict(self.old.assignments))
        self._fingerprints = _fingerprints(course)

    def _merge(self, name: str) -> None:
        old, present, new = self.old.files.get(name), self.present.get(name), self.new.files.get(name)
        try:
            self._merged[name] = merge(old, present, new)
        except Conflict:
            self._merged[name] = new
            if not (old and present and graded_content(name, old) == graded_content(name, present)):
                self._conflicts.append(name)

    def attempt(self, unit: Unit, take_shipped: bool) -> Outcome:
        """Takes the whole unit into the upgrade, or none of it."""
        names = [name for name in self._merged if part_of(name) in unit.parts]
        conflicts = [name for name in names if name in self._conflicts]
        edits = [name for name in names if not same(self.present.get(name), self.old.files.get(name))]
        files, changes = self._upgraded(unit, names, conflicts)
        if changes and (released := sorted(unit.assignments.intersection(self._protected))):
            return Outcome(released=released)
        if conflicts and not take_shipped:
            return Outcome(fault="your edits conflict with the shipped changes", edits=conflicts)
        outcome = self._try(unit, files, changes) if changes else Outcome()
        if outcome.fault and take_shipped:
            files, changes = self._upgraded(unit, names, edits)
            outcome = self._try(unit, files, changes)
        if outcome.fault or outcome.released or outcome.unanswerable:
            outcome.edits = edits if outcome.fault and not take_shipped else []
            return outcome
        self._files = files
        self._original.files = _updated(self._original.files, {n: self.new.files.get(n) for n in names})
        self._original.assignments |= {name: self.new.assignments[name] for name in unit.assignments}
        return outcome

    def _upgraded(self, unit: Unit, names: list[str], replaced: list[str]) -> tuple[Files, list[str]]:
        """The course's files with this unit upgraded, and each change in words."""
        updates: dict[str, bytes | None] = {}
        changes = []
        for name in names:
            present, new = self.present.get(name), self.new.files.get(name)
            after = new if name in replaced else self._merged[name]
            if same(after, present):
                continue
            updates[name] = after
            verb = "added" if present is None else "replaced" if after == new else "merged"
            changes.append(f"{'deleted' if after is None else verb} {name}")
            if name in replaced and present is not None:
                updates[name_for_copy(name, present)] = present
                changes[-1] += f", and kept yours as {name_for_copy(name, present)}"
        settings = tomlkit.parse(self._files["course.toml"].decode("utf-8-sig"))
        for name in sorted(unit.assignments):
            changes += self._update_points(settings, name)
        return _updated(self._files, updates | {"course.toml": tomlkit.dumps(settings).encode()}), changes

    def _update_points(self, settings: tomlkit.TOMLDocument, name: str) -> list[str]:
        tables, new = settings["assignments"], self.new.assignments[name]
        if name not in tables:
            tables[name] = {"weight": 0} | new
            return [f"added {name} to course.toml with `weight = 0`, so that the term's totals stay"]
        points, old = tables[name]["points"], self.old.assignments.get(name, {"points": {}})["points"]
        added = {q: value for q, value in new["points"].items() if q not in old and q not in points}
        gone = {q: points[q] for q in old if q not in new["points"] and q in points}
        points.update(added)
        for question in gone:
            del points[question]
        return [
            f"{verb} `{question} = {tomlkit.item(value).as_string()}` in course.toml"
            for verb, questions in (("added", added), ("deleted", gone))
            for question, value in questions.items()
        ]

    def _try(self, unit: Unit, files: Files, changes: list[str]) -> Outcome:
        with staged(self.course, files) as course:
            fingerprints = _fingerprints(course)
            affected = {name for name, _ in fingerprints.items() - self._fingerprints.items()}
            if released := sorted(affected.intersection(self._protected)):
                return Outcome(released=released)
            for name in sorted(affected | unit.assignments):
                if fault := fault_in(course.assignments[name]):
                    return Outcome(fault=f"{name} would not work: {fault}")
                if name in self._with_work and (
                    new := asked_anew(self.course.assignments[name], course.assignments[name])
                ):
                    return Outcome(unanswerable=[f"{name}'s {question}" for question in new])
        self._fingerprints = fingerprints
        return Outcome(changes)

    def changes(self) -> Changes:
        before, after = dict(self.present), dict(self._files)
        settings = tomlkit.parse(after["course.toml"].decode("utf-8-sig"))
        settings["made_with"] = __version__
        after["course.toml"] = tomlkit.dumps(settings).encode()
        if (kept := self.course.root / ORIGINAL).exists():
            before[ORIGINAL] = after[ORIGINAL] = kept.read_bytes()
        if self._original != self.old or not kept.exists():
            after[ORIGINAL] = self._original.zipped()
        if self.course.settings.made_with == "0.1.0":
            # Its rules let rosters, downloads and exported marks into git.
            if (ignore := self.course.root / ".gitignore").exists():
                before[ignore.name] = ignore.read_bytes()
            after[ignore.name] = gitignore_for(self.course.root)
        pairs = {name: (before.get(name), after.get(name)) for name in sorted(before | after)}
        return {name: pair for name, pair in pairs.items() if not same(*pair)}


def _fingerprints(course: Course) -> dict[str, str]:
    return {name: fingerprint(assignment) for name, assignment in course.assignments.items()}


def _updated(files: Files, updates: dict[str, bytes | None]) -> Files:
    return {name: data for name, data in (files | updates).items() if data is not None}
