"""Drivers made faulty by a layer: wrong ones must fail, and broken ones must never pass."""

import pytest

from support import LAYER, ROOT, litmus, run, run_until, threads, write

FEW = ["SB+rlx", "Xor+rlx", "MP+rlx", "--iterations", "10k"]
XOR = "atomic_fetch_xor_explicit"


def faulty(**faults):
    return {"OPENCL_LAYERS": LAYER, **{f"FAULT_{name.upper()}": str(value) for name, value in faults.items()}}


def failed(done):
    return {name for name, test in done.tests.items() if test["verdict"] == "fail"}


def errors(done):
    return {name for name, test in done.tests.items() if test["verdict"] == "error"}


def test_the_core_suite_catches_relaxed_seq_cst_stores(two_cores):
    layer = faulty(find=r"(atomic_store_explicit\([^;]*)memory_order_seq_cst", replace=r"\1memory_order_relaxed")
    done = run(**layer)
    assert done.status == 1 and "SB+sc" in failed(done) and not errors(done), done
    assert all("+sc" in name and "fences" not in name for name in failed(done))


def test_a_dropped_fence_is_caught_and_shown(two_cores):
    layer = faulty(find=r"atomic_work_item_fence\([^;]*;", replace=";")
    assert failed(run_until(failed, "SB+sc-fences", "SB+sc", **layer)) == {"SB+sc-fences"}


def test_a_lost_update_is_a_failure_with_a_true_histogram(two_cores):
    layer = faulty(find=r"my_r0 = atomic_fetch_add_explicit\([^)]*\)at_x, (\d)[^;]*;",
                   replace=r"my_r0 = *(volatile global int *)at_x; *(volatile global int *)at_x = my_r0 + \1;")
    test = run_until(failed, "Add+rlx", **layer).test
    assert {o["state"] for o in test["outcomes"] if o["class"] == "forbidden"} <= {"0:r0=0 1:r0=0 x=1",
                                                                                   "0:r0=0 1:r0=0 x=2"}
    assert test["verdict"] == "fail" and sum(o["count"] for o in test["outcomes"]) == test["instances"]


def test_a_torn_value_is_kept_as_it_was_seen():
    layer = faulty(find=r"\)at_x, 1,", replace=")at_x, -65536,")
    done = litmus("run", "SB+rlx", "CoRR+rlx", "--iterations", "100k", **layer)
    assert done.status == 1 and "1:r0=-65536" in done.out and "forbidden" in done.out and "FAILED" in done.out


def test_a_driver_that_returns_noise_fails_without_filling_memory():
    test = run("SB+rlx", **faulty(find=r"\)at_x, 1,", replace=")at_x, (int)i + 2,")).test
    assert test["verdict"] == "fail" and len(test["outcomes"]) < 2000
    assert sum(o["count"] for o in test["outcomes"]) == test["instances"]


@pytest.mark.parametrize("replacement, words", [("not OpenCL(", "not"), ("undefined_function(", "undefined_function")])
def test_a_failed_build_blames_one_test_and_shows_the_log(replacement, words):
    declared = {"undefined_function(": "({ int undefined_function(void); undefined_function(); }) + " + XOR + "("}
    done = run(*FEW, **faulty(find=XOR + r"\(", replace=declared.get(replacement, replacement)))
    test = done.tests["Xor+rlx"]
    assert done.status == 3 and errors(done) == {"Xor+rlx"} and len(done.tests) == 3, done
    assert "does not build" in test["reason"] and words in test["log"]


@pytest.mark.parametrize("fault, cause", [
    ({"build": "crash"}, "crashed while building"),
    ({"launch": "crash"}, "crashed while running"),
    ({"launch": "exit"}, "exited with status 0"),
    ({"launch": "fail"}, "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES"),
    ({"launch": "skip"}, "never ran"),
    ({"launch": "twice"}, "ran twice"),
])
def test_a_fault_in_one_test_costs_no_other(fault, cause):
    done = run(*FEW, **faulty(when=XOR, **fault))
    assert done.status == 3 and errors(done) == {"Xor+rlx"} and len(done.tests) == 3, done
    assert cause in done.tests["Xor+rlx"]["reason"] and "last words" in done.tests["Xor+rlx"]["log"]
    assert done.tests["MP+rlx"]["instances"] >= 10000 and "last words" not in done.err


@pytest.mark.parametrize("fault", ["build", "launch"])
def test_a_hang_ends_at_the_timeout(fault):
    done = run("SB+rlx", "--timeout", "10s", **faulty(**{fault: "hang"}))
    assert done.status == 3 and "hung" in done.test["reason"]


@pytest.mark.parametrize("fault", ["crash", "skip", "twice"])
def test_a_fault_in_mid_test_is_an_error_and_never_a_failure(two_cores, fault):
    done = run("SB+sc", "Add+rlx", **faulty(launch=fault, after=9))
    assert done.status == 3 and errors(done) == {"SB+sc", "Add+rlx"}, done
    assert all(test["launches"] == 4 for test in done.tests.values())


def test_a_crash_takes_no_failure_back():
    done = run("SB+rlx", **faulty(find=r"\)at_x, 1,", replace=")at_x, 7,", launch="crash", after=12))
    assert done.status == 1 and done.test["verdict"] == "fail" and "crashed" in done.test["reason"]


def test_a_failure_of_two_tests_together_is_not_lost():
    done = run(*FEW, **faulty(when=f"at_y.*{XOR}", build="crash"))
    assert done.status == 3 and not errors(done) and len(done.records("incident")) == 1, done


@pytest.mark.parametrize("find, replace, cause", [
    (r"a->bytes\[at\] = code;", "if (i % 1000) a->bytes[at] = code;", "never written"),
    (r"chunk < chunks", "chunk + 1 < chunks", "smallest launch"),
])
def test_a_kernel_that_leaves_work_undone(find, replace, cause):
    done = run("SB+rlx", **faulty(find=find, replace=replace))
    assert done.status == 3 and cause in done.test["reason"]


@pytest.mark.parametrize("fault", [{"fill": 1}, {"fill": 2}, {"read": 1}, {"read": 2}, {"read": 3}], ids=str)
def test_a_transfer_that_silently_does_nothing_is_neither_a_failure_nor_a_pass(fault):
    done = run(ROOT / "tests/kernels/look-back.litmus", "--iterations", "10k", **faulty(**fault))
    assert done.status == 3 and "did not run as launched" in done.test["reason"], done


def test_a_lost_barrier_is_caught_even_where_work_items_take_turns():
    barrier = "barrier(CLK_GLOBAL_MEM_FENCE);"
    test = write(threads("*x = 1;" + barrier, barrier + "int r = *x;", groups=[0, 0], condition="exists (1:r=0)"))
    assert run(test, "--iterations", "10k").test["evidence"] == "control"
    assert run(test, **faulty(find=r"barrier\(CLK_GLOBAL_MEM_FENCE\);", replace=";")).status == 1


def test_threads_that_never_see_each_other_neither_hang_nor_pass():
    done = run("MP+rlx", "--iterations", "10k", **faulty(find=r"POST\(places[^;]*;", replace=";"))
    assert (done.status, done.test["verdict"]) == (4, "inconclusive")


@pytest.mark.parametrize("call", ["clGetDeviceIDs", "clGetDeviceInfo", "clBuildProgram", "clCreateBuffer",
                                  "clSetKernelArg", "clEnqueueFillBuffer", "clEnqueueWriteBuffer",
                                  "clEnqueueReadBuffer", "clGetEventInfo", "clReleaseEvent"])
def test_a_failed_call_is_named(call):
    done = litmus("run", *FEW, **faulty(call=call))
    assert done.status == 3 and call in done.out + done.err and "CL_OUT_OF_HOST_MEMORY" in done.out + done.err
