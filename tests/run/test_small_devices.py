"""Devices with tight limits, played by a layer that holds the program to them."""

import pytest

from support import faulty, litmus, run

TESTS = ["SB+rlx", "SB+wg-barrier+local", "--iterations", "100k"]


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("limits", [
    {"max_mem_alloc_size": 2**20, "global_mem_size": 2**22, "local_mem_size": 1024, "max_compute_units": 64},
    {"max_work_item_sizes": 8}, {"kernel_work_group_size": 8},
], ids=["memory", "extent", "kernel"])
@pytest.mark.slow
def test_launches_shrink_to_fit(limits, layout):
    done = run(*TESTS, "--layout", layout, **faulty(**limits))
    assert done.status in (0, 4) and [test["instances"] >= 100_000 for test in done.records("test")] == [True] * 2, done


@pytest.mark.parametrize("limit", ["max_work_group_size", "kernel_work_group_size"])
def test_a_test_that_cannot_fit_says_why(limit):
    test = run(*TESTS[1:], **faulty(**{limit: 1})).test
    assert test["verdict"] == "skip" and "work-group" in test["reason"]


@pytest.mark.parametrize("answers, cause", [
    ({"available": 0}, "not available"), ({"compiler_available": 0}, "no compiler"),
    ({"endian_little": 0}, "big-endian"),
    ({"profile": "EMBEDDED_PROFILE", "extensions": "cl_khr_icd"}, "no 64-bit integers"),
    ({"no_feature": "__opencl_c_int64"}, "no 64-bit integers"),
    ({"version": "OpenCL 1.2", "opencl_c_version": "OpenCL C 1.2"}, "C11 atomics"),
])
def test_an_unusable_device_is_refused(answers, cause):
    done = litmus("run", *TESTS, **faulty(**answers))
    assert done.status == 3 and cause in done.err and cause in litmus("devices", **faulty(**answers)).out


@pytest.mark.parametrize("version", ["OpenCL 1.2", "OpenCL 2.0"])
def test_an_older_device_is_asked_nothing_newer(version):
    done = litmus("devices", "--format", "json", **faulty(version=version, opencl_c_version="OpenCL C 2.0"))
    assert done.status == 0 and done.records("device")[0]["c11_atomics"], done


def test_a_device_that_cannot_be_queried_costs_no_other():
    layer = {**faulty(call="clGetDeviceInfo-0x1023", trace=".", use=1), "POCL_DEVICES": "pthread pthread"}
    first, second = litmus("devices", "--format", "json", **layer).records("device")
    assert "CL_DEVICE_LOCAL_MEM_SIZE" in first["unusable"] and second["c11_atomics"] and "unusable" not in second
