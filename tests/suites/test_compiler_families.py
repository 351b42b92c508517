"""The families that test the compiler: what they hold, their controls, and how a wrong value is told."""

import re

import pytest

from support import RUSTICL, faulty, litmus, run, threads, write
from support.sampling import control_hits, run_until

VALUES = "Values+add+rlx+mixed+int"
WRONG_ADD = faulty(find=r"atomic_fetch_add_explicit", replace="atomic_fetch_sub_explicit")


@pytest.fixture(scope="module")
def full_suite():
    return {entry["name"]: entry for entry in litmus("list", "--suite", "full", "--format", "json").records("entry")}


@pytest.mark.parametrize("function", ["xchg", "add", "sub", "or", "xor", "and", "min", "max"])
def test_each_update_has_each_special_operand_in_a_shape_that_x86_shows(full_suite, function):
    for operand in "zero", "one", "minus-one", "least", "greatest":
        for form in "SB+{}+fences", "SB+{}+acq-rel", "SB+{}+sc", "SB+{}+1x", "Lost+{}+rlx+used":
            assert full_suite[form.format(f"{function}-{operand}")]["family"] == "operands"


@pytest.mark.parametrize("name, lines", [
    ("SB+min-greatest+acq-rel", [r"^  atomic_fetch_min_explicit\(x, INT_MAX,", r"int old = atomic_fetch_min_"]),
    ("SB+add-nan+acq-rel+float", [r"atomic_fetch_add_explicit\(x, NAN,"]),
    ("SB+acq-then-fence", [r"memory_order_acquire.*\n.*fence.*memory_order_seq_cst"]),
    ("SB+loop", [r"for \("]),
    ("SB+runtime-fence-all", [r"fence\(runtime\(.*\), runtime\(.*\), runtime\("]),
    ("Values+min+rlx+local+float", ["INFINITY", "FLT_MAX", "local atomic_float"]),
])
def test_a_name_says_what_the_test_does(name, lines):
    text = litmus("show", name).out
    for line in lines:
        assert re.search(line, text, re.M), text


@pytest.mark.parametrize("name, rate", [
    ("SB+add-fences", 2e-6), ("SB+xchg-fences", 2e-4), ("SB+xchg-zero.add-one+acq-rel", 3e-4),
    ("SB+min-greatest.max-least+1x", 1e-5),
])
def test_the_control_of_an_update_that_orders_fires(two_cores, name, rate):
    test = run_until(control_hits, name, rate=rate).test
    assert (test["verdict"], test["evidence"], test["control"]["kind"]) == ("pass", "control", "demoted"), test


def test_a_test_of_values_gets_few_instances_unless_more_are_asked_for():
    brief, asked = run(VALUES), run(VALUES, "--iterations", "100k")
    assert (brief.status, brief.test["verdict"], brief.test["evidence"]) == (0, "pass", "single-thread"), brief
    assert 4000 <= brief.test["instances"] < 10000 and asked.test["instances"] >= 100000


def test_a_wrong_value_is_named_by_the_run_and_by_the_report():
    done = litmus("run", VALUES, "--output", "night", **WRONG_ADD)
    wrong = re.search(r"Wrong: ([xy]\[\d+\]=-?\d+) \(allowed: (-?\d+)\)", done.out)
    assert done.status == 1 and wrong and not wrong[1].endswith(f"={wrong[2]}"), done
    assert "r[0]=" not in done.out[wrong.start():].splitlines()[0]
    for form in "text", "markdown", "junit":
        assert wrong[1] in litmus("report", "night", "--format", form).out.replace("\\", "")


def test_a_wrong_value_replays_and_is_seen_to_be_fixed():
    assert run(VALUES, "--output", "night", **WRONG_ADD).status == 1
    assert run("--replay", "night", VALUES, **WRONG_ADD).status == 1
    assert run("--replay", "night", VALUES).status == 0


def test_only_the_commonest_reasons_for_skips_are_printed():
    bodies = {
        "half": "atomic_store_explicit(x, 1.0h, memory_order_relaxed);",
        "float": "atomic_fetch_add_explicit(x, 1.0f, memory_order_relaxed);",
        "double": "atomic_fetch_add_explicit(x, 1.0, memory_order_relaxed);",
    }
    for kind, body in bodies.items():
        for space in "global", "local":
            text = threads(body, parameters=f"{space} atomic_{kind} *x")
            write(text.replace("OpenCL test", f"OpenCL {kind}-{space}"), f"t/{kind}-{space}.litmus")
    reasons = {test["reason"] for test in run("t", "--output", "night").tests.values()}
    out = litmus("run", "t", "--output", "night", "--resume").out
    assert len(reasons) == 6 and out.count(" skipped: ") == 1, out
    assert "6 skipped: the device lacks some floating-point" in out, out
    details = litmus("run", "t", "--output", "night", "--resume", "--details").out
    assert all(f"1 skipped: {reason}\n" in details for reason in reasons), details


def test_the_harness_lets_rusticl_build_a_threads_loop():
    done = run("LB+loop-fence+wg", "SpinLock+1x-unfenced", "--iterations", "1k", OCL_ICD_VENDORS=RUSTICL)
    assert [test["verdict"] for test in done.tests.values()] == ["inconclusive", "racy"], done
