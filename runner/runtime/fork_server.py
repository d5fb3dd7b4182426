"""Compiles a Python program and loads its libraries once, then forks to run cases.

Usage: python3 fork_server.py fork|FIRST_READ_SCRIPT PROGRAM [ARGUMENT...], with lockstep's socket as descriptor 4.
The messages are those of protocol.hpp. Few modules are imported here, since each makes a fork slower.

With the script, more is saved. If the first case shows a costly start-up beyond its imports, its process stops there and
forks for every case. Otherwise, since a fork costs ten times what a small case does, a child goes on to the next
case, in a new main module, for as long as the program leaves no trace that it can see.
"""

from __future__ import annotations

import atexit
import gc
import io
import mmap
import operator
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

SERVER_FD = 4
MESSAGE_BYTES = 40
COSTLY_START_UP_SECONDS = 0.002
# What a child leaks is seen by its later cases.
REUSE_SECONDS = 0.05
TABLES = (list, tuple, dict, set)
STREAMS = ("stdin", "stdout", "stderr")
WIRES = [os.environ[name] for name in ("LOCKSTEP_STDIN", "LOCKSTEP_STDOUT") if name in os.environ]
# The CPU microseconds of the cases that the running child has answered for.
answered = memoryview(mmap.mmap(-1, 8)).cast("q")
# Importing these prints or opens something.
NOISY_MODULES = {"this", "antigravity", "__hello__", "__phello__", "turtle", "idlelib"}


def preload(code: CodeType, text: bytes, only_standard: bool) -> list[str]:
    """Imports the libraries that the program imports at its top level, and names them."""
    standard = getattr(sys, "stdlib_module_names", ())
    own = os.environ.get("PYTHONPATH", "").split(os.pathsep)[0]
    names = []
    for line in text.decode(errors="replace").splitlines():
        if not line.startswith(("import ", "from ")):
            continue
        words = line.split("#")[0].split(";")[0].replace(",", " ").split()
        words = [word for word, before in zip(words, ["", *words]) if "as" not in (word, before)]
        for name in words[1:2] if words[0] == "from" else words[1:]:
            package = name.split(".")[0]
            is_own = any(os.path.exists(os.path.join(own, package + end)) for end in ("", ".py"))
            wanted = package in standard or not only_standard
            if is_own or not wanted or package in NOISY_MODULES or name not in code.co_names:
                continue
            try:
                __import__(name, fromlist=words[3:] if words[0] == "from" else ())
            except Exception:  # noqa: BLE001, S112
                continue  # the program meets the same error itself
            names.append(name)
    return names


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def execute(code: CodeType, namespace: dict[str, object]) -> int:
    try:
        exec(code, namespace)  # noqa: S102
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        trace = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def run(code: CodeType) -> tuple[int, bool]:
    """Does what the interpreter does with a main module, short of tearing itself down.

    Returns the exit status, and whether the interpreter is still fit for another case.
    """
    module = type(sys)("__main__")
    module.__dict__.update(__file__=code.co_filename, __builtins__=sys.modules["builtins"])
    sys.modules["__main__"] = module
    status = execute(code, module.__dict__)
    threading = sys.modules.get("threading")
    has_threads = threading is not None and threading.active_count() > 1
    if threading is not None and has_threads:
        threading._shutdown()
    atexit._run_exitfuncs()
    flush()
    for file in [value for value in module.__dict__.values() if issubclass(type(value), io.IOBase)]:
        if not file.closed and file.writable():
            file.flush()
    # Destructors may print, and use the program's globals. Those of a module that is garbage can,
    # and those of one that is cleared cannot.
    del sys.modules["__main__"], module
    gc.collect()
    flush()
    return status, not has_threads


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


class Interpreter:
    """The interpreter's state before the first case."""

    def __init__(self, modules: list[str]) -> None:
        self.module_count = len(sys.modules)
        self.recursion_limit = sys.getrecursionlimit()
        self.encodings = [(getattr(sys, name).encoding, getattr(sys, name).errors) for name in STREAMS]
        self.descriptors = [os.dup(fd) for fd in range(len(STREAMS))]
        watched = [sys.modules[name].__dict__ for name in ("sys", "builtins", *modules)]
        self.namespaces = [(namespace, dict(namespace)) for namespace in watched]

    def is_intact(self) -> bool:
        """Whether the program has changed only what renew() undoes."""
        for live, saved in self.namespaces:
            if live is sys.__dict__:
                # Streams that the program put there close their descriptors now, before renew().
                for name in STREAMS:
                    live[name], live[f"__{name}__"] = saved[name], saved[f"__{name}__"]
            # By identity, since an array's == has no truth value.
            if live.keys() != saved.keys() or not all(map(operator.is_, live.values(), saved.values())):
                return False
        # The program's main module has been removed.
        return len(sys.modules) == self.module_count - 1 and not has_children()

    def renew(self) -> None:
        for fd, (name, (encoding, errors)) in enumerate(zip(STREAMS, self.encodings)):
            os.dup2(self.descriptors[fd], fd)
            raw = io.FileIO(fd, "w" if fd else "r", closefd=False)
            buffer = io.BufferedWriter(raw) if fd else io.BufferedReader(raw)
            stream = io.TextIOWrapper(buffer, encoding, errors, "\n", line_buffering=name == "stderr")
            sys.__dict__[name] = sys.__dict__[f"__{name}__"] = stream
        sys.setrecursionlimit(self.recursion_limit)
        gc.enable()


def work(code: CodeType, interpreter: Interpreter | None) -> int:
    """Runs the case that was asked for, and maybe more. The parent answers for the last one."""
    while True:
        status, fit = run(code)
        if status != 0 or not fit or interpreter is None:
            return status
        seconds = time.process_time()
        if seconds > REUSE_SECONDS or not interpreter.is_intact():
            return status
        before, answered[0] = answered[0], int(seconds * 1e6)
        reply(0, answered[0] - before)
        await_request()
        interpreter.renew()


def reply(*fields: float) -> None:
    message = bytearray(MESSAGE_BYTES)
    for index, field in enumerate(fields):
        memoryview(message).cast("q")[index] = int(field)
    os.write(SERVER_FD, message)


def await_request() -> None:
    if not os.read(SERVER_FD, 1):
        os._exit(0)


def connect_wires() -> None:
    """As in wires.hpp."""
    for fd, (path, mode) in enumerate(zip(WIRES, (os.O_RDONLY, os.O_WRONLY))):
        wire = os.open(path, mode | os.O_NONBLOCK)
        os.set_blocking(wire, True)
        os.dup2(wire, fd)
        os.close(wire)


def fork_case(draws_numbers: bool) -> bool:
    """True in the child. The parent answers for it, and returns when there is another case."""
    answered[0] = 0
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        connect_wires()
        if "numpy.random" in sys.modules and draws_numbers:  # it took its seed when it was imported
            sys.modules["numpy.random"].seed()
        return True
    _, status, usage = os.wait4(child, 0)
    try:
        os.killpg(child, 9)
    except ProcessLookupError:
        pass  # it left nothing running
    reply(status, (usage.ru_utime + usage.ru_stime) * 1e6 - answered[0], usage.ru_maxrss, has_children())
    await_request()
    return False


def freeze() -> None:
    if hasattr(gc, "freeze"):
        gc.freeze()  # collections in a child then leave the shared pages alone


def use_huge_pages() -> None:
    """A fork copies the page tables, which these make 500 times smaller. Older kernels refuse, to no harm."""
    madv_collapse, size = 25, 2 << 20
    try:
        import ctypes
    except ImportError:
        return
    madvise = ctypes.CDLL(None).madvise
    madvise.argtypes = (ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int)
    with open("/proc/self/smaps") as file:
        lines = [line.split() for line in file]
    for words in lines:
        if not words[0].endswith(":"):
            begin, end = (int(address, 16) for address in words[0].split("-"))
        elif words[0] == "Anonymous:" and 2 * 1024 * int(words[1]) > end - begin >= size:
            madvise(begin, end - begin, madv_collapse)


class StartUp:
    """Watches the first case, and becomes the server if that is worth it."""

    def __init__(self, script: str, text: bytes, seconds: float) -> None:
        watcher: dict[str, Any] = {}
        with open(script, "rb") as file:
            exec(compile(file.read(), script, "exec"), watcher)  # noqa: S102
        self.code: CodeType = watcher["watch"](text, sys.argv[0], self.pause)
        self.draws_numbers = b"random" in text
        self.files = os.listdir()
        self.tables: list[object] = []
        self.interpreter_seconds = seconds
        self.began: float | None = time.process_time()

    def can_fork(self) -> bool:
        threading = sys.modules.get("threading")
        alone = not has_children() and (threading is None or threading.active_count() == 1)
        return alone and os.lseek(0, 0, os.SEEK_CUR) == os.fstat(1).st_size == 0 and os.listdir() == self.files

    def pause(self) -> None:
        if self.began is None:
            return
        seconds, self.began = time.process_time() - self.began, None
        if seconds < COSTLY_START_UP_SECONDS or not self.can_fork():
            reply(0, self.interpreter_seconds * 1e6, 0, 0, os.getppid())
            return
        # Freeing a table would copy each of its pages, in every case.
        self.tables = [value for value in vars(sys.modules["__main__"]).values() if type(value) in TABLES]
        use_huge_pages()
        freeze()
        reply(0, (self.interpreter_seconds + seconds) * 1e6, 0, 0, os.getpid())
        while not fork_case(self.draws_numbers):
            pass


def main() -> int:
    """Returns in each child."""
    script = sys.argv[1]
    del sys.argv[:2]
    sys.path[0] = os.path.dirname(sys.argv[0])
    with open(sys.argv[0], "rb") as file:
        text = file.read()
    code = compile(text, sys.argv[0], "exec", dont_inherit=True)
    modules = preload(code, text, script == "fork")
    __import__("resource")  # os.wait4 would, after the modules have been counted
    sys.modules["lockstep_fork_server"] = sys.modules["__main__"]
    os.set_inheritable(SERVER_FD, False)
    interpreter = None if script == "fork" else Interpreter(modules)
    freeze()
    seconds = time.process_time()
    reply()
    await_request()
    if interpreter is not None and fork_case(b"random" in text):
        start_up = StartUp(script, text, seconds)
        os._exit(work(start_up.code, None))
    while not fork_case(b"random" in text):
        pass
    return work(code, interpreter)


exit_status = 1
try:
    exit_status = main()
finally:
    os._exit(exit_status)
