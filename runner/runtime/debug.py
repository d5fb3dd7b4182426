"""Runs a program in pdb, with a case as its stdin while the debugger keeps the terminal.

Usage: python3 debug.py PROGRAM CASE start|crash
"""

import os
import pdb  # noqa: T100
import sys
import traceback

path, case, stop_at = sys.argv[1:]
debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)
os.dup2(os.open(case, os.O_RDONLY), 0)
sys.argv = [path]
sys.path[0] = os.path.dirname(path)
with open(path, "rb") as file:
    code = compile(file.read(), path, "exec")
namespace = {"__name__": "__main__", "__file__": path}
try:
    if stop_at == "start":
        debugger.run(code, namespace)
    else:
        exec(code, namespace)  # noqa: S102
except Exception as error:  # noqa: BLE001
    traceback.print_exc()
    debugger.reset()
    debugger.interaction(None, error.__traceback__)
