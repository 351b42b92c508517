"""`hunt`, `reduce` and `repro` with a compiler in place of a device."""

import json
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, litmus, threads, write
from support.audits import SPIR, SPIRV, amd, audit, editing

LOSES_ACQUIRE = editing("s/memory_order_acquire/memory_order_relaxed/")
PADDED = threads("""atomic_store_explicit(x, 1, memory_order_relaxed);
                    atomic_fetch_xor_explicit(z, 4, memory_order_relaxed);
                    atomic_store_explicit(y, 1, memory_order_release);""",
                 """int r0 = atomic_load_explicit(y, memory_order_acquire);
                    int r1 = atomic_load_explicit(x, memory_order_relaxed);""",
                 "int r2 = atomic_load_explicit(z, memory_order_relaxed);",
                 parameters="global atomic_int *x, global atomic_int *y, global atomic_int *z",
                 condition="exists (1:r0=1 /\\ 1:r1=0 /\\ 2:r2=0)")


def only(done):
    [record] = done.records("audit")
    return record


def reduce(test, compiler, *options):
    return litmus("reduce", test, "--compiler", compiler, "--output", "small.litmus", *options)


def test_a_broken_test_shrinks_and_keeps_its_cause():
    done = reduce(write(PADDED), LOSES_ACQUIRE)
    assert done.status == 0 and "4 of 6 statements" in done.err and "xor" not in done.out, done
    assert "// order acquire became relaxed\n" in done.out and "//   compiled: " in done.out
    again = only(audit(LOSES_ACQUIRE, "small.litmus"))
    assert (again["verdict"], again["cause"], again["threads"]) == ("broken", "order acquire became relaxed", 2)
    assert litmus("check", "small.litmus", "--expect", "never").status == 0


def test_a_test_that_the_compiler_refuses_shrinks_to_what_it_refuses():
    compiler = editing("s/atomic_fetch_xor_explicit/no_such_function/")
    done = reduce(write(PADDED), compiler)
    assert done.status == 0 and "1 of 6 statements" in done.err and "atomic_fetch_xor" in done.out, done


def test_a_kept_test_is_not_reduced():
    done = reduce(write(PADDED), SPIR)
    assert done.status == 4 and "its verdict is 'kept'" in done.err and not Path("small.litmus").exists(), done


@pytest.mark.parametrize("command", [("hunt",), ("reduce", "SB+sc")], ids=" ".join)
@pytest.mark.parametrize("options, status, message", [
    (["--compiler", "cc {in}"], 2, "no {out}"),
    (["--compiler", SPIR, "--device", "0"], 2, "takes no --device"),
    (["--compiler", SPIR, "--model", "sc"], 2, "takes no --model"),
    (["--compiler", "no-such-compiler {in} {out}"], 3, "no-such-compiler")])
def test_a_compiler_that_is_of_no_use_leaves_no_file(command, options, status, message):
    done = litmus(*command, "--output", "out", *options)
    assert done.status == status and message in done.err and not Path("out").exists(), done


@pytest.mark.parametrize("compiler, name, version, target", [
    (amd(15), "clang", "15.", "amdgcn-amd-amdhsa"), (amd(19), "clang", "19.", "amdgcn-amd-amdhsa"),
    (f"true && {SPIR}", "clang", "15.", "spir64"), (SPIRV, "clang-15", "", "SPIR-V"),
    ("./lost/cc {in} {out}", "cc", "", "unknown target")], ids=range(5))
def test_an_audit_names_its_compiler_by_the_code(compiler, name, version, target):
    [head] = audit(compiler, "SB+sc").records("run")
    device = head["device"]
    assert head["audit"] and head["compiler"] == compiler and device["kind"] == "compiler"
    assert device["platform"].endswith(name) and device["driver"].startswith(version) and device["name"] == target


def test_a_reports_commands_repeat_a_broken_test_and_write_its_kernel():
    saved = write(audit(LOSES_ACQUIRE, write(PADDED), "SB+rlx").out, "audit.jsonl")
    lines = [line.strip() for line in litmus("report", saved).out.splitlines()]
    rerun, repro = [shlex.split(line)[2:] for line in lines if line.startswith("$ litmus ")]
    assert litmus(*rerun).status == 1 and litmus(*repro).status == 0
    folder = Path(repro[-1])
    assert (folder / "kernel.cl").read_text() == litmus("audit", "--show-kernel", "test.litmus").out
    note = (folder / "README.txt").read_text()
    assert "order acquire became relaxed" in note and LOSES_ACQUIRE in note and "compiled: " in note
    assert litmus(*repro).status == 2
    assert "its verdict is 'kept'" in litmus("repro", saved, "SB+rlx", "--output", "none").err


def hunt_until(is_enough, compiler, *options, how=signal.SIGTERM):
    """Returns the exit status, and the results that were printed."""
    results = []
    with subprocess.Popen([LITMUS, "hunt", "--compiler", compiler, "--output", "out", "--format", "json", "--seed", "1",
                           *options], stdout=subprocess.PIPE) as process:
        is_stopped = False
        for record in (json.loads(line) for line in process.stdout if line.endswith(b"\n")):
            results += [record] if record["type"] in ("audit", "progress") else []
            if not is_stopped and results and is_enough(results[-1]):
                process.send_signal(how)
                is_stopped = True
    assert is_stopped, "the budget was spent first"
    return process.returncode, results


@pytest.mark.long
def test_a_killed_hunt_resumes_and_reduces_the_bug_of_clang_15():
    hunt_until(lambda result: result["verdict"] == "broken", amd(15), how=signal.SIGKILL)
    assert litmus("report", "out").status == 1
    assert "another --compiler" in litmus("hunt", "--compiler", amd(19), "--output", "out", "--resume").err
    status, results = hunt_until(lambda result: result.get("reduced"), amd(15), "--resume")
    small = next(result for result in results if result.get("reduced"))
    assert status == 1 and "read-modify-write became a" in small["cause"]
    [alteration, *_] = small["alterations"]
    assert f"//   source:   {small['source'].splitlines()[alteration['line'] - 1].strip()}\n" in small["source"]
    assert small["finding"] == f"known-{small['known_bug']}"
    file = f"out/{small['finding']}.litmus"
    assert only(audit(amd(15), file))["cause"] == small["cause"] and only(audit(amd(19), file))["verdict"] == "kept"

    lines = litmus("report", "out", "--format", "expectations").out
    assert f"\nbroken '*' '{small['cause']}'" in lines
    assert litmus("report", "out", "--expectations", write(lines, "known")).status == 3  # since it was cut short
