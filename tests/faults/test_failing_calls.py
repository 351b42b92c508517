"""Each OpenCL call that the program makes, refused by the layer, one at a time."""

import re
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, MORE_DRIVERS, POCL, faulty, litmus, run, threads, write

CALLS = re.findall(r" U (cl[A-Z]\w+)", subprocess.run(["nm", "-D", LITMUS], capture_output=True, text=True).stdout)
CANNOT_FAIL = {"clSVMFree"}
# tests/run/test_compile_paths.py refuses the first five, and no driver here is old enough for the last.
OF_OTHER_PATHS = {"clCompileProgram", "clLinkProgram", "clGetProgramInfo", "clCreateProgramWithBinary",
                  "clCreateProgramWithIL", "clGetExtensionFunctionAddressForPlatform"}
# Tests that make the call, by the first pattern that matches its name.
USERS = {"SVMMemcpy": ["Add+rlx+host"], "SVM": ["RoundTrip+event+svm"], "Map|Unmap": ["RoundTrip+event+buffer"],
         "UserEvent|Marker|Flush|Finish|Wait": ["Relay+event+buffer", "Download+flush-finish+buffer"]}


def arguments_for(call):
    tests = next((tests for pattern, tests in USERS.items() if re.search(pattern, call)), None)
    if not tests:
        # Each number of threads in a work-group gets a program, and a worker's second program releases its first.
        sizes = range(1, 5 if "Release" in call else 2)
        tests = [write(threads(*["atomic_store(x, 1);"] * n, groups=[0] * n), f"{n}.litmus") for n in sizes]
    options = {"clRetainKernel": ["--budget", "1h"], "clSetKernelExecInfo": ["--device", "sim"]}
    return [*tests, "--iterations", "2k", *options.get(call, [])]


def driver_for_host_threads():
    for driver in POCL, *MORE_DRIVERS:
        device = litmus("devices", "--format", "json", OCL_ICD_VENDORS=driver).records("device")[0]
        if {"svm-atomics", "atomic-all-devices"} <= set(device["features"]):
            return driver
    pytest.skip("the devices lack SVM atomics of all-devices scope")


def refuse(call, arguments, **faults):
    trace = Path(f"trace{len(list(Path().glob('trace*')))}")
    trace.mkdir()
    output = trace.with_suffix(".jsonl")
    done = litmus("run", *arguments, "--output", output, **faulty(call=call, trace=trace, **faults))
    uses = [int(line) for line in (trace / call).read_text().split()]
    assert done.status == 3 and call.split("-")[0] in done.out + done.err, done
    assert "CL_OUT_OF_HOST_MEMORY" in done.out + done.err or call == "clSVMAlloc", done
    assert not [pid for pid in uses if Path(f"/proc/{pid}").exists()]
    if output.exists():
        assert litmus("report", output).status == 3


@pytest.mark.parametrize("call", [pytest.param(call, marks=pytest.mark.plain) if call == "clEnqueueSVMMemcpy" else call
                                  for call in sorted(set(CALLS) - CANNOT_FAIL - OF_OTHER_PATHS)])
@pytest.mark.slow
def test_a_refused_call_is_a_named_error(call, monkeypatch):
    if call == "clEnqueueSVMMemcpy":
        monkeypatch.setenv("OCL_ICD_VENDORS", driver_for_host_threads())
    broken_source = {"find": "kernel void", "replace": "no such"} if call == "clGetProgramBuildInfo" else {}
    refuse(call, arguments_for(call), **broken_source)


def uses_in_a_sound_run(arguments):
    Path("sound").mkdir()
    assert run(*arguments, **faulty(trace="sound")).status in (0, 4)
    return {path.name: len(path.read_text().split()) for path in Path("sound").iterdir()}


@pytest.mark.long
def test_each_query_of_the_device():
    arguments = arguments_for("clGetDeviceInfo")
    queries = [name for name in uses_in_a_sound_run(arguments) if name.startswith("clGetDeviceInfo-")]
    assert len(queries) > 15
    queries.remove("clGetDeviceInfo-0x105b")  # A device that takes no SPIR-V may refuse CL_DEVICE_IL_VERSION.
    for query in queries:
        refuse(query, arguments)


@pytest.mark.long
@pytest.mark.parametrize("test", ["Relay+event+buffer", "RoundTrip+event+svm", "RoundTrip+event+buffer"])
def test_one_refusal_in_mid_run_is_not_lost(test):
    # How often a buffer must grow depends on the seed and on these settings.
    arguments = [test, "--iterations", "2k", "--seed", 1,
                 "--settings", "chunk=64,stride=1,shares_lines=0,occupancy=100"]
    for call, uses in uses_in_a_sound_run(arguments).items():
        # A run's length varies, so only early uses are sure to come.
        for use in range(1, min(uses, 3) + 1) if "-" not in call else ():
            refuse(call, arguments, use=use)
