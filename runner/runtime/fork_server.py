"""Compiles a Python program and loads its standard modules once, then forks for each case.

Usage: python3 fork_server.py PROGRAM [ARGUMENT...], with lockstep's socket as descriptor 4. The
messages are those of protocol.hpp. Few modules are imported here, since each makes a fork slower.
"""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

SERVER_FD = 4
# Importing these prints or opens something.
NOISY_MODULES = {"this", "antigravity", "__hello__", "__phello__", "turtle", "idlelib"}


def preload(code: CodeType, text: bytes) -> None:
    """Imports the standard modules that the program imports at its top level."""
    standard = set(getattr(sys, "stdlib_module_names", ())) - NOISY_MODULES
    own = os.environ.get("PYTHONPATH", "").split(os.pathsep)[0]
    for line in text.decode(errors="replace").splitlines():
        words = line.replace(",", " ").replace(";", " ").split()
        if not line.startswith(("import ", "from ")):
            continue
        for name in words[1:2] if words[0] == "from" else words[1:]:
            shadowed = any(os.path.exists(os.path.join(own, name + end)) for end in ("", ".py"))
            if name in standard and name in code.co_names and not shadowed:
                try:
                    __import__(name)
                except ImportError:
                    continue  # the program meets the same error itself


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def run(code: CodeType, namespace: dict[str, object]) -> int:
    """Does what the interpreter does with a main module, short of tearing itself down."""
    status = 0
    try:
        exec(code, namespace)
    except SystemExit as request:
        if isinstance(request.code, int):
            status = request.code & 0xFF
        elif request.code is not None:
            print(request.code, file=sys.stderr)
            status = 1
    except BaseException as error:
        trace = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    for value in list(namespace.values()):
        if isinstance(value, io.IOBase) and not value.closed and value.writable():
            value.flush()
    return status


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve() -> None:
    """Returns in each child."""
    message = bytearray(32)
    fields = memoryview(message).cast("q")
    while True:
        os.write(SERVER_FD, message)
        if not os.read(SERVER_FD, 1):
            os._exit(0)
        child = os.fork()
        if child == 0:
            os.close(SERVER_FD)
            return
        _, fields[0], usage = os.wait4(child, 0)
        fields[1] = int((usage.ru_utime + usage.ru_stime) * 1e6)
        fields[2] = usage.ru_maxrss
        fields[3] = has_children()


def main() -> None:
    del sys.argv[0]
    path = sys.argv[0]
    sys.path[0] = os.path.dirname(path)
    with open(path, "rb") as file:
        text = file.read()
    code = compile(text, path, "exec", dont_inherit=True)
    preload(code, text)
    if hasattr(gc, "freeze"):
        gc.freeze()  # collections in a child then leave the shared pages alone
    module = type(sys)("__main__")
    module.__file__ = path
    module.__dict__["__builtins__"] = sys.modules["builtins"]
    sys.modules["lockstep_fork_server"] = sys.modules["__main__"]
    sys.modules["__main__"] = module
    serve()
    status = 1
    try:
        status = run(code, module.__dict__)
        # Destructors may print, and use the program's globals. Those of a module that is garbage can,
        # and those of one that is cleared cannot.
        del sys.modules["__main__"], module
        gc.collect()
        flush()
    finally:
        os._exit(status)


main()
