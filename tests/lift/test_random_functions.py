"""The lifter against the host's compiler. Arguments come from atomic loads, so the lifter cannot fold a function away,
and the checker then computes what the lifted code gives."""

from pathlib import Path

import pytest

from support import litmus
from support.random_functions import PRELUDE, random_function, results_on_host

LOADS = ", ".join(f"atomic_load_explicit(in + {n}, memory_order_relaxed)" for n in range(3))
TARGETS = {
    "spir": "clang-19 -target spir64 -O1",
    "x86": "clang-19 -target x86_64-linux-gnu -O3",
    "amd": "clang-15 -target amdgcn-amd-amdhsa -nogpulib -O2",
}


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 50), marks=pytest.mark.long)], ids=["few", "many"])
def test_a_kernel_computes_what_the_host_does(seeds):
    checked = 0
    for seed, result in results_on_host(seeds, Path.cwd()).items():
        text, arguments = random_function(seed)
        Path("f.cl").write_text(f"{PRELUDE}{text} kernel void k(global atomic_uint *in)"
                                f"{{ assert(function_{seed}({LOADS}) == {result}u); }}")
        done = litmus("check", "f.cl", "--groups", 1, "--local", 1, "--arg", f"in={set_of(arguments)}",
                      "--expect", "never")
        assert done.status == 0 or (done.status == 2 and "limit of 64 registers" in done.err), (seed, done)
        checked += done.status == 0
    assert checked >= 0.85 * len(seeds)


def set_of(numbers):
    return "{" + ", ".join(map(str, numbers)) + "}"


def audit_in_place_of_a_load(seeds, compiler, error=0):
    """Each test loads the right result. A header makes the compiled code compute it instead."""
    header, calls = PRELUDE, ""
    for seed, result in results_on_host(seeds, Path.cwd()).items():
        text, arguments = random_function(seed)
        header += text
        Path(f"f{seed}.litmus").write_text(
            f"OpenCL f{seed}\n{{ atomic_uint in[4] = {set_of([*arguments, result ^ error])}; }}\n"
            f"P0 (global atomic_uint *in) {{ uint r0 = atomic_fetch_min(in + 3, {2**32 - 1 - seed}u); }}\n"
            "locations [0:r0]\n")
        calls += f"(which) == {2**32 - 1 - seed}u ? function_{seed}({LOADS.replace('(in +', '((result) - 3 +')}) : "
    Path("functions.h").write_text(f"{header}#define atomic_fetch_min(result, which) ({calls}0)\n")
    done = litmus("audit", *(f"f{seed}.litmus" for seed in seeds), "--format", "json", "--compiler",
                  f"{compiler} -cl-std=CL2.0 -w -include functions.h -c -emit-llvm {{in}} -o {{out}}")
    return {record["name"]: record for record in done.records("audit")}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.unsanitized
@pytest.mark.slow
def test_optimised_code_computes_what_the_host_does(target):
    records = audit_in_place_of_a_load(range(100, 130), TARGETS[target])
    others = {name: record for name, record in records.items() if record["verdict"] != "kept"}
    assert len(records) == 30 and len(others) <= 3, others
    assert {record["verdict"] for record in others.values()} <= {"unread"}, others


def test_a_wrong_result_would_be_noticed():
    records = audit_in_place_of_a_load(range(3), TARGETS["spir"], error=1)
    assert {record["verdict"] for record in records.values()} == {"broken"}
