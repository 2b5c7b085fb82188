"""The `[limits]` of course.toml."""

from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cell_seconds: Seconds = 5
    question_seconds: Seconds = 3
    submission_seconds: Seconds = 60
    memory_mb: Annotated[int, Meta(ge=64, le=1 << 20)] = 1024
    disk_mb: Annotated[int, Meta(ge=1, le=1 << 20)] = 64
