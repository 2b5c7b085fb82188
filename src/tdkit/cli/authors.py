"""`verify`."""

from typing import Annotated

import typer

from tdkit.cli.app import app

_PROBLEMS_SHOWN = 20


@app.command()
def verify(
    assignment: Annotated[str | None, typer.Argument(help="Leave it out to verify them all.")] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every problem and equivalent mutant.")
    ] = False,
) -> None:
    """Prove the grader: right answers pass, wrong ones are caught and named, nothing leaks."""
    from tdkit import verify as proving
    from tdkit.course import find_course

    course = find_course()
    problems = 0
    for chosen in [course.assignment(assignment)] if assignment else course.assignments.values():
        print(chosen.name, flush=True)
        for proof in proving.verify(chosen):
            count = f"{proof.tried - len(proof.problems)} of {proof.tried}"
            detail = f" ({proof.detail})" if proof.detail else ""
            print(f"  {'FAIL' if proof.problems else 'ok':4} {count:>12}  {proof.claim}{detail}")
            for line in proof.problems + proof.remarks if verbose else proof.problems[:_PROBLEMS_SHOWN]:
                print(f"         {line}")
            problems += len(proof.problems)
    print(f"Problems found: {problems}." if problems else "The grader is sound on all of these.")
    raise typer.Exit(1 if problems else 0)
