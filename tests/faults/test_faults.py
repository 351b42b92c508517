"""Drivers made faulty by a layer: wrong ones must fail, and broken ones must never pass."""

import json
import subprocess

import pytest

from support import (BUILD, MORE_DRIVERS, POCL, RUSTICL, WRONG_STORE, faulty, litmus, lone_threads, planted, run,
                     threads, write)
from support.sampling import forbidden, run_until

FEW = ["SB+rlx", "Xor+rlx", "MP+rlx", "--iterations", "10k"]
XOR = "atomic_fetch_xor_explicit"


def failed(done):
    return {name for name, test in done.tests.items() if test["verdict"] == "fail"}


def errors(done):
    return {name for name, test in done.tests.items() if test["verdict"] == "error"}


@pytest.mark.long
def test_the_core_suite_catches_relaxed_seq_cst_stores(two_cores):
    done = run(**planted("sc-store"))
    assert done.status == 1 and "SB+sc" in failed(done) and not errors(done), done
    with_such_stores = litmus("list", "--format", "json", "--feature", "atomic_store*", "--feature", "*seq_cst")
    known = {name for name, test in done.tests.items() if "known_bug" in test}
    assert failed(done) - known <= {entry["name"] for entry in with_such_stores.records("entry")}


# On Intel's runtime, about half of the runs go on to 28 million instances and lose only a few updates.
@pytest.mark.parametrize("driver, rate", [(POCL, 2e-4), (RUSTICL, 2e-3), *((driver, 3e-8) for driver in MORE_DRIVERS)])
@pytest.mark.slow
def test_the_gpu_layout_catches_a_lost_update(two_cores, driver, rate):
    done = run_until(forbidden, "Inc+1x", "--layout", "gpu", "--iterations", "200k", rate=rate,
                     OCL_ICD_VENDORS=driver, **planted("split-1x-inc"))
    assert done.status == 1 and failed(done) == {"Inc+1x"}, done


def test_a_fault_is_caught_beside_a_busy_process(two_cores):
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as busy:
        try:
            done = run_until(forbidden, "SB+sc", rate=2e-3, **planted("sc-store"))
        finally:
            busy.kill()
    assert done.status == 1 and failed(done) == {"SB+sc"}, done


def test_a_fault_that_needs_the_results_in_another_order_is_caught():
    layer = faulty(find=r"if \(i != a->count\) {", replace=r"\0 my_r0 = 7;")
    test = run("CoRR+rlx", "--iterations", "100k", **layer).test
    wrong = [outcome for outcome in test["outcomes"] if outcome["class"] == "forbidden"]
    assert wrong and all(outcome["settings"]["reverses_results"] for outcome in wrong)
    assert sum(outcome["launches"] for outcome in wrong) < sum(o["launches"] for o in test["outcomes"])


def test_the_layer_has_enough_faults_and_refuses_others():
    faults = [json.loads(line) for line in subprocess.check_output([BUILD / "tests/list_faults"]).splitlines()]
    assert sum(fault["exhibitable"] and fault["kind"] == "ordering" for fault in faults) >= 10 and len(faults) >= 25
    done = run("SB+sc", **planted("no-such-fault"))
    assert done.status == 3 and "no-such-fault" in done.err


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_threads_that_miss_their_sub_group_are_not_judged(driver):
    test = run("MP+fences+sg", OCL_ICD_VENDORS=driver, **faulty(find=r"get_sub_group_id\(\)", replace="item")).test
    assert test["verdict"] == "skip" and "sub-groups of 2" in test["reason"]


def test_a_dropped_fence_is_caught_and_shown(two_cores):
    done = run_until(forbidden, "SB+sc-fences", "SB+sc", rate=9e-3, **planted("sc-fence-dropped"))
    assert failed(done) == {"SB+sc-fences"}


def test_a_lost_update_is_a_failure_with_a_true_histogram(two_cores):
    layer = faulty(find=r"my_r0 = atomic_fetch_add_explicit\([^)]*\)at_x, (\d)[^;]*;",
                   replace=r"my_r0 = *(volatile global int *)at_x; *(volatile global int *)at_x = my_r0 + \1;")
    test = run_until(forbidden, "Add+rlx", rate=1e-3, **layer).test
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
@pytest.mark.slow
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
@pytest.mark.slow
def test_a_fault_in_one_test_costs_no_other(fault, cause):
    done = run(*FEW, **faulty(when=XOR, **fault))
    assert done.status == 3 and errors(done) == {"Xor+rlx"} and len(done.tests) == 3, done
    assert cause in done.tests["Xor+rlx"]["reason"] and "last words" in done.tests["Xor+rlx"]["log"]
    assert done.tests["MP+rlx"]["instances"] >= 10000 and "last words" not in done.err


@pytest.mark.parametrize("fault", ["build", "launch"])
@pytest.mark.long
def test_a_hang_ends_at_the_timeout(fault):
    done = run("SB+rlx", "--timeout", "10s", **faulty(**{fault: "hang"}))
    assert done.status == 3 and "hung" in done.test["reason"]


@pytest.mark.parametrize("fault", ["crash", "skip", "twice"])
@pytest.mark.slow
def test_a_fault_in_mid_test_is_an_error_and_never_a_failure(two_cores, fault):
    done = run("SB+sc", "Add+rlx", **faulty(launch=fault, after=9))
    assert done.status == 3 and errors(done) == {"SB+sc", "Add+rlx"}, done
    # The final value of Add's location takes a launch of its own. So does the thinned control, once the control fires.
    assert done.tests["SB+sc"]["launches"] in (3, 4) and done.tests["Add+rlx"]["launches"] in (1, 2)


def test_a_crash_takes_no_failure_back():
    lone_threads(2)
    done = run("t/1.litmus", FAULT_LAUNCH="crash", FAULT_AFTER="9", **WRONG_STORE)
    assert done.status == 1 and done.test["verdict"] == "fail" and "crashed" in done.test["reason"]


def test_a_failure_of_two_tests_together_is_not_lost():
    done = run(*FEW, **faulty(when=f"at_y.*{XOR}", build="crash"))
    assert done.status == 3 and not errors(done) and len(done.records("incident")) == 1, done


@pytest.mark.parametrize("find, replace, cause", [
    (r"a->bytes\[.*? = code;", r"if (i % 1000) \0", "never written"),
    (r"chunk < chunks", "chunk + 1 < chunks", "smallest launch"),
])
@pytest.mark.slow
def test_a_kernel_that_leaves_work_undone(find, replace, cause):
    done = run("SB+rlx", **faulty(find=find, replace=replace))
    assert done.status == 3 and cause in done.test["reason"]


def test_a_code_that_stands_for_nothing_is_an_error():
    done = run("SB+sc+long", **faulty(find=r"i\] = code;", replace="i] = i % 100 ? code : 20;"))
    assert done.status == 3 and "garbled" in done.test["reason"]


@pytest.mark.parametrize("fault", [{"fill": 1}, {"fill": 2}, {"read": 2}, {"read": 3}], ids=str)
def test_a_transfer_that_silently_does_nothing_is_neither_a_failure_nor_a_pass(fault):
    with_an_escape = threads("atomic_store(x, 1);", "int r = atomic_load(x) - 2;")
    done = run(write(with_an_escape), "--iterations", "10k", **faulty(**fault))
    assert done.status == 3 and "did not run as launched" in done.test["reason"], done


@pytest.mark.slow
def test_a_lost_barrier_is_caught_even_where_work_items_run_one_after_another():
    barrier = "barrier(CLK_GLOBAL_MEM_FENCE);"
    test = write(threads("*x = 1;" + barrier, barrier + "int r = *x;", groups=[0, 0], condition="exists (1:r=0)"))
    assert run(test, "--iterations", "10k").test["evidence"] == "control"
    assert run(test, **faulty(find=r"barrier\(CLK_GLOBAL_MEM_FENCE\);", replace=";")).status == 1


def test_threads_that_never_see_each_other_neither_hang_nor_pass():
    done = run("MP+rlx", "--iterations", "10k", **faulty(find=r"POST\(me->arrivals[^;]*;", replace=";"))
    assert (done.status, done.test["verdict"]) == (4, "inconclusive")
