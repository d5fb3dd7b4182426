"""Compiles a Python program and loads its standard modules once, then forks to run cases.

Usage: python3 fork_server.py fork|reuse PROGRAM [ARGUMENT...], with lockstep's socket as descriptor 4.
The messages are those of protocol.hpp. Few modules are imported here, since each makes a fork slower.

A fork costs ten times what a small case does. With `reuse`, a child therefore goes on to the next case,
in a new main module, for as long as the program leaves no trace that it can see.
"""

from __future__ import annotations

import atexit
import gc
import io
import operator
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

SERVER_FD = 4
MESSAGE_BYTES = 32
# A child's CPU time is charged to its last case, and what it leaks is seen by its later ones.
REUSE_SECONDS = 0.01
STREAMS = ("stdin", "stdout", "stderr")
# Importing these prints or opens something.
NOISY_MODULES = {"this", "antigravity", "__hello__", "__phello__", "turtle", "idlelib"}


def preload(code: CodeType, text: bytes) -> list[str]:
    """Imports the standard modules that the program imports at its top level, and names them."""
    standard = set(getattr(sys, "stdlib_module_names", ())) - NOISY_MODULES
    own = os.environ.get("PYTHONPATH", "").split(os.pathsep)[0]
    names = []
    for line in text.decode(errors="replace").splitlines():
        if not line.startswith(("import ", "from ")):
            continue
        words = line.replace(",", " ").replace(";", " ").split()
        for name in words[1:2] if words[0] == "from" else words[1:]:
            shadowed = any(os.path.exists(os.path.join(own, name + end)) for end in ("", ".py"))
            if name in standard and name in code.co_names and not shadowed:
                try:
                    __import__(name)
                except ImportError:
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
        if time.process_time() > REUSE_SECONDS or not interpreter.is_intact():
            return status
        os.write(SERVER_FD, bytes(MESSAGE_BYTES))
        if not os.read(SERVER_FD, 1):
            return status
        interpreter.renew()


def serve() -> None:
    """Returns in each child."""
    message = bytearray(MESSAGE_BYTES)
    fields = memoryview(message).cast("q")
    while True:
        os.write(SERVER_FD, message)
        if not os.read(SERVER_FD, 1):
            os._exit(0)
        child = os.fork()
        if child == 0:
            return
        _, fields[0], usage = os.wait4(child, 0)
        fields[1] = int((usage.ru_utime + usage.ru_stime) * 1e6)
        fields[2] = usage.ru_maxrss
        fields[3] = has_children()


def main() -> None:
    reuse = sys.argv[1] == "reuse"
    del sys.argv[:2]
    sys.path[0] = os.path.dirname(sys.argv[0])
    with open(sys.argv[0], "rb") as file:
        text = file.read()
    code = compile(text, sys.argv[0], "exec", dont_inherit=True)
    modules = preload(code, text)
    __import__("resource")  # os.wait4 would, after the modules have been counted
    sys.modules["lockstep_fork_server"] = sys.modules["__main__"]
    os.set_inheritable(SERVER_FD, False)
    interpreter = Interpreter(modules) if reuse else None
    if hasattr(gc, "freeze"):
        gc.freeze()  # collections in a child then leave the shared pages alone
    serve()
    status = 1
    try:
        status = work(code, interpreter)
    finally:
        os._exit(status)


main()
