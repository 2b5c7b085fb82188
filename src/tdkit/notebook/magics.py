"""IPython's own syntax: as a kernel reads it, and as a second reading forgives it."""

import ast
import re

SHELL_COMMAND = re.compile(
    r"get_ipython\(\)\.(?:system\(|run_(?:line|cell)_magic\("
    r"'(?:pip|conda|mamba|uv|!|bash|sh|script|python\d?|perl|ruby)')"
)
ONLY_FOR_SHOW = re.compile(
    r"get_ipython\(\)\.run_line_magic\('(?:matplotlib|config|pinfo2?|autoreload|load_ext', 'autoreload)'"
)
# These run their body as any cell is run. Unwrapped, it keeps its statements and its line numbers.
_WRAPPER = re.compile(r"\A(\s*)%%(?:time|capture|prun)[ \t]*$", re.MULTILINE)
_TIMED = re.compile(r"(?m)get_ipython\(\)\.run_line_magic\('time', (['\"][^-\n].*)\)$")
_WITHOUT_ITS_PERCENT = re.compile(r"(?:pip|conda|ls|cd|cat|run|time|env|load_ext|matplotlib|reset) \S.*\s*")
_CONTINUED = re.compile(r"(?m)^[ \t]*[%!](?:.*\\\n)+.*")
_CELL_MAGIC = re.compile(r"((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(?!writefile|file)\w+.*")
# IPython reads the whole cell again for each line of its own syntax.
_MAX_EFFORT = 2_000_000


def to_python(source: str) -> str:
    """What IPython makes of a cell, on the same line numbers."""
    # Imported only now, since most notebooks are plain Python.
    from IPython.core.inputtransformer2 import TransformerManager

    if len(source) * len(re.findall(r"(?m)(?:^|=)[ \t]*[%!?,;/]|\?$", source)) > _MAX_EFFORT:
        return source
    source = _WRAPPER.sub(r"\1", "%" + source if _WITHOUT_ITS_PERCENT.fullmatch(source) else source)
    source = _CONTINUED.sub(lambda line: line[0].replace("\\\n", " ") + "\n" * line[0].count("\n"), source)
    blank_lines = source.removesuffix(source.lstrip()).count("\n")
    try:
        python: str = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
        return "\n" * blank_lines + _TIMED.sub(lambda call: ast.literal_eval(call[1]), python)
    except Exception:  # To a kernel, any error here is the cell's.
        return source


def forgiven(source: str) -> str:
    """Without cell magics, a stray indent on the first line, or the odd spaces of pasted text."""
    while magic := _CELL_MAGIC.match(source):
        source = magic[1] + source[magic.end() :]
    source = source.replace("\N{NO-BREAK SPACE}", " ").replace("\N{ZERO WIDTH SPACE}", "")
    first = re.search(r"(?m)^([ \t]*)[^\s#]", source)
    return "\n".join(line.removeprefix(first[1] if first else "") for line in source.split("\n"))
