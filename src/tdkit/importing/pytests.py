"""Writes a test cell as a pytest function."""

import ast
import re

from tdkit.importing.names import Needs, Statement, behind, free_names, is_written, needs_of
from tdkit.importing.parts import statements_of

_IN_GLOBALS = re.compile(r"\bin (globals|locals|vars|dir)\(\)(\.keys\(\))?")
_NOSE = re.compile(r"(?m)^([ \t]*)from nose\.tools import (\([^)]*\)|.*)")
_NOSE_ALIASES = {"ok_": "assert_true", "eq_": "assert_equal"}
_ALL_OF_NOSE = "assert_equal, assert_not_equal, assert_almost_equal, assert_true, assert_false, assert_raises"


def without_nose(code: str) -> str:
    """nose no longer installs. Its assertions were unittest's under other names."""

    def assignments(found: re.Match[str]) -> str:
        lines = ["import unittest"]
        names = _ALL_OF_NOSE if "*" in found[2] else found[2].partition("#")[0]
        for name, alias in re.findall(r"(\w+)(?: as (\w+))?", names):
            method = re.sub(r"_(\w)", lambda letter: letter[1].upper(), _NOSE_ALIASES.get(name, name))
            if method.startswith("assert"):
                lines.append(f"{alias or name} = unittest.TestCase().{re.sub('Equals$', 'Equal', method)}")
        return "\n".join(found[1] + line for line in lines)

    return _NOSE.sub(assignments, code)


class Translation:
    def __init__(self, code: str, earlier: list[Statement]) -> None:
        code = _IN_GLOBALS.sub("in dir(notebook)", code)
        code = re.sub(r"(?m)^if __name__ == .__main__.:", "if True:", code)
        # A test that is only defined would pass for anyone.
        for node in statements_of(code):
            match node:
                case ast.FunctionDef(name=name, args=ast.arguments(args=[])) if name.startswith("test"):
                    code += f"\n{name}()" if len(re.findall(rf"\b{name}\(", code)) == 1 else ""
        self.needs: Needs = needs_of(code, earlier)
        self.code = self._in_the_notebook(code, earlier)
        self.looks_at_answers = bool(self.needs.names) or "notebook" in free_names(statements_of(self.code))

    def _in_the_notebook(self, code: str, earlier: list[Statement]) -> str:
        """Over there are the globals that it deletes or sets for an answer, and files that one wrote."""
        nodes = list(ast.walk(ast.Module(statements_of(code), [])))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        there = {name.id for name in names if isinstance(name.ctx, ast.Del)} & {*self.needs.names}
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        there |= stored & (behind(self.needs.names, earlier) - {*self.needs.names})
        self._over_there = there
        places = [name for name in names if name.id in there]
        for node in nodes:
            match node:
                case ast.Call(ast.Attribute(ast.Name() as module), [ast.Constant(str(file)), *_]):
                    places += [module] if is_written(file, earlier) and module not in places else []
        lines = [line.encode() for line in code.split("\n")]
        for name in sorted(places, key=lambda name: -name.col_offset):
            line = lines[name.lineno - 1]
            lines[name.lineno - 1] = line[: name.col_offset] + b"notebook." + line[name.col_offset :]
        return b"\n".join(lines).decode()

    def function(self, name: str, title: str, question: str, *, is_cell: bool) -> str:
        body = _without_title(self.code)
        stars = re.findall(r"(?m)^from \S+ import \*.*\n?", body)
        self.needs.imports += [line.strip() for line in stars]
        taken = [each for each in self.needs.names if each != question and each not in self._over_there]
        lines = [f"{each} = notebook.{each}" for each in taken] + [each.text for each in self.needs.copied]
        body = "\n".join([*lines, re.sub(r"(?m)^from \S+ import \*.*\n?", "", body)])
        fixtures = [question]
        if is_cell:
            body = re.sub(r"\bnotebook(?=\.\w|\))", question, body)
        elif "notebook" in free_names(statements_of(body)):
            fixtures.append("notebook")
        title = title.replace("\\", "").replace('"', "'")
        return f'def test_{name}({", ".join(fixtures)}):\n    """{title}"""\n{_indented(body.rstrip())}\n'


def title_of(public: str, *, is_all: bool) -> str:
    """Its docstring or opening comment, or else its only public line."""
    said = ast.get_docstring(ast.Module(statements_of(public), []))
    if not said and (comment := re.match(r"\s*#+ (.*)", public)):
        said = comment[1]
    elif not said and (line := re.match(r"\s*assert (.*)\s*\Z", public)):
        return line[1].strip()[:100] + ("" if is_all else ", and hidden checks")
    return (said or "").strip().partition("\n")[0][:100]


def _without_title(code: str) -> str:
    nodes = statements_of(code)
    has_one = ast.get_docstring(ast.Module(nodes, [])) is not None
    return "\n".join(code.split("\n")[nodes[0].end_lineno if has_one else 0 :]).strip("\n")


def _indented(code: str) -> str:
    """Except within a string, which that would change."""
    nodes = ast.walk(ast.Module(statements_of(code), []))
    strings = [node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr)]
    within = {line for node in strings for line in range(node.lineno + 1, (node.end_lineno or 0) + 1)}
    lines = enumerate(code.split("\n"), 1)
    return "\n".join(line if number in within else f"    {line}".rstrip() for number, line in lines)
