"""The system calls that a child may make. All others fail, which also covers what old Landlock misses."""

import errno
import fcntl
import os
import socket
import tempfile
import termios
from contextlib import suppress

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir umask sendto recvfrom getsockname
    mmap munmap mremap mprotect madvise msync brk membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrusage times getrandom uname sysinfo
    exit exit_group
"""
_CHANGING_FILES = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate"
_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_CLONE_THREAD = 0x10000


def compile_filter(*, writes: bool) -> bytes:
    """The BPF program. `writes` is for when something else keeps writing to the scratch folder."""
    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    # As a tree, which libseccomp makes from 2.5 on. The kernel walks it for every call at each fork.
    with suppress(OSError):
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)
    for name in _known(_ALLOWED):
        rules.add_rule(ALLOW, name)
    for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # asyncio needs a stream pair. A datagram pair could send to any socket that has a path.
    rules.add_rule(
        ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    )
    # Their flags are out of a filter's sight. This answer makes libc use the older calls.
    for name in _known("clone3 openat2"):
        rules.add_rule(ERRNO(errno.ENOSYS), name)

    change = ALLOW if writes else ERRNO(errno.EROFS)
    for name in _CHANGING_FILES.split():
        rules.add_rule(change, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # O_TRUNC empties a file even when it is opened to read, and early Landlock lets that through.
        rules.add_rule(
            ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC | os.O_CREAT, os.O_RDONLY)
        )
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(change, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()


def _known(names: str) -> list[str]:
    """An older libseccomp has no name for the newest calls, which then fail like any other."""
    return [name for name in names.split() if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) != -1]
