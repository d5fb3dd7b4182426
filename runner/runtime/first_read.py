"""Finds the end of a Python program's start-up: the first thing that is not the same in every case.

Reads are seen as they happen. Clocks, random numbers and threads have too many doors for that, so the start-up
also ends before the first top-level statement that might use one.
"""

from __future__ import annotations

import ast
import builtins
import importlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

CHANCE_MODULES = {"random", "time", "timeit", "datetime", "secrets", "uuid", "signal", "multiprocessing"}
CHANCE_NAMES = {"random", "urandom", "getrandom", "getpid", "Thread", "start_new_thread"}
PAUSE = "__lockstep_pause__"


def walk(node: ast.AST, into_functions: bool) -> Iterator[ast.AST]:
    yield node
    is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
    for field, value in ast.iter_fields(node):
        if field == "body" and is_function and not into_functions:
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from walk(child, into_functions)


def imported_chance(tree: ast.Module) -> set[str]:
    """The names under which the program knows a source of chance."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        origin = getattr(node, "module", None) or ""
        for alias in node.names:
            parts = {*origin.split("."), *alias.name.split(".")}
            if alias.name == "*" and parts & CHANCE_MODULES:
                names.update(dir(importlib.import_module(origin)))
            elif alias.name == "*":
                names.update(CHANCE_NAMES)
            elif parts & (CHANCE_MODULES | CHANCE_NAMES):
                names.add(alias.asname or alias.name.split(".")[0])
    return names


def first_chancy_statement(tree: ast.Module) -> int | None:
    chancy = imported_chance(tree)
    own_folder = os.environ.get("PYTHONPATH", "").split(os.pathsep)[0]

    def is_chancy(node: ast.AST) -> bool:
        if isinstance(node, (ast.Import, ast.ImportFrom)):  # the user's own modules may do anything
            name = (getattr(node, "module", None) or node.names[0].name).split(".")[0]
            return any(os.path.exists(os.path.join(own_folder, name + end)) for end in ("", ".py"))
        return (isinstance(node, ast.Name) and node.id in chancy) or getattr(node, "attr", "") in CHANCE_NAMES

    known = -1
    while known != len(chancy):
        known = len(chancy)
        for statement in tree.body:
            if not any(map(is_chancy, walk(statement, True))):
                continue
            for node in walk(statement, False):
                if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                    chancy.add(node.name)
                elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    chancy.add(node.id)
    return next((i for i, statement in enumerate(tree.body) if any(map(is_chancy, walk(statement, False)))), None)


def is_a_cases_file(file: object) -> bool:
    if isinstance(file, (str, bytes, os.PathLike)):
        path = os.fsdecode(file)
        return not path.startswith("/") or path.startswith(("/dev/", "/proc/self/fd/", os.getcwd()))
    return file == 0


def watch_reads(pause: Callable[[], None]) -> None:
    def watched(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **named: Any) -> Any:
            if not args or is_a_cases_file(args[0]):
                pause()
            return function(*args, **named)

        return call

    class Input(io.FileIO):
        def readinto(self, buffer: Any) -> Any:
            pause()
            return super().readinto(buffer)

        def readall(self) -> bytes:
            pause()
            return super().readall()

    for module, names in ((os, "read fstat open"), (io, "open"), (builtins, "open")):
        for name in names.split():
            setattr(module, name, watched(getattr(module, name)))
    stream = io.TextIOWrapper(io.BufferedReader(Input(0, closefd=False)), sys.stdin.encoding, sys.stdin.errors, "\n")
    sys.__dict__.update(stdin=stream, __stdin__=stream)


def watch(text: bytes, path: str, pause: Callable[[], None]) -> CodeType:
    """Returns the program's code, which calls `pause` at the end of its start-up, and maybe again later."""
    tree = ast.parse(text, path)
    index = first_chancy_statement(tree)
    if index is not None:
        setattr(builtins, PAUSE, pause)
        tree.body.insert(index, ast.parse(PAUSE + "()").body[0])
    watch_reads(pause)
    code: CodeType = compile(tree, path, "exec", dont_inherit=True)
    return code
