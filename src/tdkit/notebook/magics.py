"""Turns IPython's own syntax into Python. What cannot bear on an answer becomes nothing at all."""

import re

_WRITE_FILES = frozenset({"writefile", "file"})
_SHELLS = frozenset({"pip", "conda", "mamba", "uv", "bash", "sh", "script", "system", "sx", "sc", "shell"})
_OTHER_LANGUAGES = frozenset(
    {"html", "markdown", "latex", "javascript", "js", "svg", "sql", "r", "perl", "ruby"}
)
_WITHOUT_EFFECT = frozenset(
    "matplotlib config load_ext reload_ext autoreload aimport timeit debug pdb xmode who whos pinfo "  # noqa: SIM905
    "ls cd pwd cat clear reset reset_selective".split()
)
_CELL_MAGIC = re.compile(r"((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+)(.*)")
_LINE = re.compile(r"([ \t]*)(?:([\w.]+(?:, *\w+)*) *= *)?(?:!(?!=)(.*)|%{1,2}([A-Za-z]\w*) *(.*))")
_BARE_COMMAND = re.compile(r"(?:pip3?|conda|mamba) \w|(?:ls|cd|cat) ")
_HELP = re.compile(r"([ \t]*)(?:\?{1,2}[\w.*]+|[\w.*]+\?{1,2})\s*")
_PROMPT = re.compile(r"(?m)^(?:>>>|\.\.\.|In \[\d*\]:| {3,}\.\.\.:) ?")


def unwrap_cell(source: str) -> tuple[str, bool]:
    """The cell without its `%%` line, on the same line numbers; and whether it was a shell command."""
    while magic := _CELL_MAGIC.match(source):
        before, name, rest = magic.groups()
        body = source[magic.end() :]
        if name in _WRITE_FILES:
            return f"{before}get_ipython().run_cell_magic({name!r}, {rest.strip()!r}, {body[1:]!r})", False
        if name in _SHELLS or name.lower() in _OTHER_LANGUAGES:
            return "", name in _SHELLS
        # Any other times, captures or profiles ordinary Python.
        source = before + body
    return _PROMPT.sub("", source) if re.match(r"\s*(>>>|In \[\d*\]:)", source) else source, False


def rewrite_line(line: str) -> tuple[str, bool]:
    """A line that Python refused, as Python if it was IPython's; and whether it was a shell command."""
    if _BARE_COMMAND.match(line):
        return "pass", True
    if asks_help := _HELP.fullmatch(line):
        return asks_help[1] + "pass", False
    if not (magic := _LINE.fullmatch(line)):
        return line.replace("\N{NO-BREAK SPACE}", " ").replace("\N{ZERO WIDTH SPACE}", ""), False
    indent, target, command, name, rest = magic.groups()
    start = f"{indent}{target} = " if target else indent
    shell = command is not None or name in _SHELLS
    if shell or name in _WITHOUT_EFFECT:
        return start + ("[]" if target else "pass"), shell
    if name == "time":
        return start + (rest or "pass"), False
    return f"{start}get_ipython().run_line_magic({name!r}, {rest!r})", False
