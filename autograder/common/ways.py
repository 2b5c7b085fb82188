"""Edits that fit the usual ways of writing a reference. END, STEP and TARGET stand for what it calls them."""

Way = tuple[str, str]

_ENDS = ("terminal", "terminated", "done")
_STEPS = ("alpha", "step_size($n)")
_TARGETS = ("td_target", "target", "G")


def naming_the_end(*ways: Way) -> list[Way]:
    return [(old.replace("END", end), new.replace("END", end)) for old, new in ways for end in _ENDS]


def ending_when(*conditions: str) -> list[Way]:
    """The target takes the episode to have ended on one of these conditions."""
    forms = (
        "$a if {} else $b",
        "$a if not {} else $b",
        "if {}:",
        "if not {}:",
        "(1 - {}) * $a",
        "$a * (1 - {})",
    )
    ways = [(form.format("END"), form.format(f"({new})")) for new in conditions for form in forms]
    for new in conditions:
        ways.append(("$a if END and $c else $b", f"$a if ({new.replace('END', '(END and $c)')}) else $b"))
    return naming_the_end(*ways)


def updating(*statements: str) -> list[Way]:
    """One of these takes the place of `$entry += STEP * $error`."""
    forms = ("$entry += STEP * $error", "$entry = $entry + STEP * $error")
    ways = [
        (old.replace("STEP", step), new.replace("STEP", step))
        for new in statements
        for old in forms
        for step in _STEPS
    ]
    return naming_the_end(*ways)


def error_of(*errors: str) -> list[Way]:
    """One of these takes the place of `TARGET - $entry`."""
    named = [(f"{target} - $entry", new.replace("TARGET", target)) for new in errors for target in _TARGETS]
    written_out = [
        (f"$entry += {step} * ($target - $entry)", f"$entry += {step} * ({new.replace('TARGET', '$target')})")
        for new in errors
        for step in _STEPS
    ]
    return naming_the_end(*named, *written_out)


def target_of(*targets: str) -> list[Way]:
    """One of these takes the place of `$r + gamma * $next`."""
    return naming_the_end(*(("$r + gamma * $next", new) for new in targets))


def where_rows_are_dicts(ways: list[Way]) -> list[dict[str, str]]:
    """These edits, but only of a reference that reads a row's `values()`."""
    return [{"$row.values()": "$row.values()", old: new} for old, new in ways]


def maximum_of(*values: str) -> list[Way]:
    """One of these takes the place of `max($row.values())`, or of NumPy's ways to say that."""
    arrays = [new.replace("$row.values()", "$row") for new in values if "$row.values()" in new]
    return [("max($row.values())", new) for new in values] + [
        (old, new) for old in ("$row.max()", "np.max($row)") for new in arrays
    ]
