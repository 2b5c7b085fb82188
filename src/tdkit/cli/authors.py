"""`verify`."""

import click

from tdkit.cli.app import app

_PROBLEMS_SHOWN = 20


@app.command()
@click.argument("assignment", required=False, help="Leave it out to verify them all.")
@click.option("--verbose", is_flag=True, help="List every problem and equivalent mutant.")
def verify(assignment: str | None, verbose: bool) -> None:
    """Prove that right answers pass and wrong ones are caught."""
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
    raise SystemExit(1 if problems else 0)
