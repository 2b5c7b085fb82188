"""What a child may do. The rules are built once in the fork server, and each child enters them."""

import os
import resource
import sys
from collections.abc import Callable
from dataclasses import dataclass

import psutil

from tdkit.sandbox.confinement.paths import readable_paths
from tdkit.sandbox.protocol import Setup

LANDLOCK, UNPRIVILEGED, SEATBELT = "Landlock and seccomp", "an unprivileged user and seccomp", "Seatbelt"


class Unavailable(Exception):
    """This system offers no way to confine a child."""


@dataclass(frozen=True)
class Confinement:
    method: str
    limits: dict[int, int]
    restrict: Callable[[], None]

    def enter(self) -> None:
        for kind, limit in self.limits.items():
            resource.setrlimit(kind, (limit, limit))
        self.restrict()


def prepare(setup: Setup, scratch: str) -> Confinement:
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_FSIZE: setup.disk_mb << 20,
        # Only a backstop, for a child whose worker has gone: the worker keeps the real limits.
        resource.RLIMIT_CPU: int(setup.cpu_seconds) + 10,
    }
    readable = readable_paths(setup.libraries, setup.private)
    if sys.platform == "darwin":
        from tdkit.sandbox.confinement import seatbelt

        return Confinement(SEATBELT, _attainable(limits), seatbelt.prepare(readable, scratch))
    if sys.platform != "linux":
        raise Unavailable(f"tdkit cannot confine a process on {sys.platform}")
    from tdkit.sandbox.confinement import landlock, linux

    limits[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + (setup.memory_mb << 20)
    try:
        if landlock.version():
            return Confinement(LANDLOCK, _attainable(limits), linux.with_landlock(readable, scratch))
        if os.geteuid() == 0:
            return Confinement(UNPRIVILEGED, _attainable(limits), linux.as_unprivileged_user(scratch))
    except (RuntimeError, OSError) as error:
        raise Unavailable(
            f"the sandbox could not be set up ({error}); it needs the libseccomp2 package"
        ) from error
    raise Unavailable("this kernel has no Landlock, and without it only root can confine a process")


def _attainable(limits: dict[int, int]) -> dict[int, int]:
    ceilings = {kind: resource.getrlimit(kind)[1] for kind in limits}
    return {
        kind: limit if ceilings[kind] == resource.RLIM_INFINITY else min(limit, ceilings[kind])
        for kind, limit in limits.items()
    }
