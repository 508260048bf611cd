"""Mistakes that must not compile, and a compiler that is too old."""

import subprocess
from pathlib import Path

import pytest
from clusters import TOP

HEAD = """
#include "model/model.h"
typedef struct Part { int whole; } Part;
static const AfcField part_fields[] = {AFC_INT(Part, whole, 0, 1)};
AFC_DEFINE_RECORD(part_record, Part, part_fields);
typedef struct State { int whole; double real; AfcReals reals; Part part; AfcTraining other; } State;
"""


def compiles(code: str) -> bool:
    command = ["gcc", "-std=gnu23", "-Werror=unused-result", "-Isrc", "-fsyntax-only", "-xc", "-"]
    done = subprocess.run(
        command, input=HEAD + code, cwd=TOP, text=True, capture_output=True, check=False
    )
    return done.returncode == 0


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("AFC_INT(State, whole, 0, 1)", "AFC_INT(State, real, 0, 1)"),
        ("AFC_ANY_REAL(State, real)", "AFC_ANY_REAL(State, whole)"),
        ("AFC_ANY_REAL(State, reals, AFC_LIST(0, 1))", "AFC_FLAG(State, reals, AFC_LIST(0, 1))"),
        ("AFC_RECORD(State, part, part_record)", "AFC_RECORD(State, other, part_record)"),
        ("AFC_RECORD(State, part, part_record)", "AFC_RECORDS(State, reals, part_record)"),
    ],
)
def test_a_field_agrees_with_its_member(right: str, wrong: str) -> None:
    assert compiles(f"const AfcField field = {right};")
    assert not compiles(f"const AfcField field = {wrong};")


@pytest.mark.parametrize("call", ["afc_model_check(nullptr)", 'afc_fail(AFC_DATA, "no")'])
def test_a_status_is_not_dropped(call: str) -> None:
    assert compiles(f"AfcStatus f(void) {{ return {call}; }}")
    assert not compiles(f"void f(void) {{ {call}; }}")


def test_an_old_compiler_gets_one_line(tmp_path: Path) -> None:
    old = "CC=gcc -U__GNUC__ -D__GNUC__=12"
    command = ["make", "-sj2", "-f", TOP / "Makefile", old]
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, check=False)
    ours = [line for line in done.stderr.splitlines() if not line.startswith("make")]
    assert done.returncode != 0
    assert len(ours) == 1 and "needs GCC 16" in ours[0]
