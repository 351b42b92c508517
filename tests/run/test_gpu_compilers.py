"""The core suite's programs, as a GPU with its vendor's claims gets them, through that vendor's own compiler."""

import os
import re
import shutil
import subprocess
from fnmatch import fnmatchcase
from glob import glob
from typing import NamedTuple

import pytest

from support import BUILD, litmus, write
from support.simulator import SIMGPU

pytestmark = pytest.mark.long
AMD_LIBRARIES = glob("/usr/lib/*/amdgcn/bitcode")


class Program(NamedTuple):
    path: str
    options: str
    tests: list


class Fault(NamedTuple):
    kernel: str
    words: str
    tests: list


# Of Debian's ocloc 22.43. Each kernel shows the fault without litmus.
OCLOC_FAULTS = [
    # It aborts on a compare-exchange of a float.
    Fault("kernel void k(global atomic_float *x) { float e = 0; atomic_compare_exchange_strong(x, &e, 1.0f); }",
          "must be \" \"an integer type scalars",
          ["CAS+signed-zero", "*CAS+*+float", "Values+*cas+*+float*", "MPs+*+float"]),
    # It aborts on a fence or a barrier whose arguments are not constants.
    Fault("kernel void k(int flags) { barrier(flags); }",
          "cast<Ty>() argument of incompatible type", ["SB+runtime-fence-*", "SB+runtime-barrier+local"]),
    # It rejects its own SPIR-V for an atomic whose order or scope is not a constant.
    Fault("kernel void k(global atomic_int *x, memory_order order) { atomic_store_explicit(x, 1, order); }",
          "does not support the following opcode: 65534",
          ["SB+*+runtime", "SB+runtime-order.runtime-scope", "??+runtime-all*"]),
]


def output_of(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900)
    return done.stdout + (f"exit status {done.returncode}" if done.returncode else "")


def complaints_of_ocloc(path, options):
    output = output_of("ocloc", "compile", "-device", "tgllp", "-file", path, "-options", options)
    # A test of values may well hold more than fits in registers.
    return re.sub(r"Build succeeded\.|warning: kernel \w+ +compiled .* spilled .*", "", output).strip()


def complaints_of_amd(path, options):
    return output_of("clang-19", options, "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-mcode-object-version=4",
                     "-O2", f"--rocm-device-lib-path={AMD_LIBRARIES[0]}", "-c", path, "-o", "program.o"
                     ) or output_of("nm", "--undefined-only", "program.o")


def programs_for(profile, apart=()):
    """All that the simulated GPU would get under this profile. Tests that match `apart` have one each."""
    lines = subprocess.check_output([BUILD / "tests/programs", *apart], text=True,
                                    env={**os.environ, "OCL_ICD_VENDORS": SIMGPU, "SIMGPU_PROFILE": profile})
    programs = [Program(path, options, tests) for path, options, *tests in map(str.split, lines.splitlines())]
    [device] = litmus("devices", "--device", f"sim:{profile}", "--format", "json").records("device")
    runnable = [entry["name"] for entry in litmus("list", "--format", "json").records("entry")
                if set(entry["needs"]) <= set(device["features"])]
    assert len(runnable) > 500 and sorted(name for program in programs for name in program.tests) == sorted(runnable)
    return programs


@pytest.mark.skipif(not shutil.which("ocloc"), reason="this machine lacks ocloc, of the package intel-opencl-icd")
def test_intel_s_compiler_builds_all_but_what_its_own_faults_stop():
    faults = [fault for fault in OCLOC_FAULTS
              if fault.words in complaints_of_ocloc(write(fault.kernel, "fault.cl"), "-cl-std=CL3.0")]
    for program in programs_for("intel", apart=[pattern for fault in faults for pattern in fault.tests]):
        complaints = complaints_of_ocloc(program.path, program.options)
        met = [fault for fault in faults if any(fnmatchcase(program.tests[0], pattern) for pattern in fault.tests)]
        assert met[0].words in complaints if met else not complaints, (program, complaints)


@pytest.mark.skipif(not shutil.which("clang-19") or not AMD_LIBRARIES,
                    reason="this machine lacks clang-19 or rocm-device-libs")
def test_amd_s_compiler_builds_all():
    unlinked = write("void missing(void); kernel void k(void) { missing(); }", "unlinked.cl")
    assert "missing" in complaints_of_amd(unlinked, "-cl-std=CL2.0")
    for program in programs_for("amd"):
        assert not complaints_of_amd(program.path, program.options), program
