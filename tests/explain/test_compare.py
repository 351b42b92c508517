"""`litmus compare`: lines, outcomes, reasons, and counts from a device."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import LITMUS, RUSTICL, litmus, lock, planted, threads, write
from support.sampling import NO_CHANCE, forbidden, repeat, total, until_conclusive, weak

WEAK_SB = "0:r0=0 1:r0=0"
STALE = "1:r0=1 1:r1=0"
WRITER, READER = "atomic_store(x, 1);", "int r0 = atomic_load(x);"


def compare(*arguments, status=0, **environment):
    done = litmus("compare", "--format", "json", *arguments, **environment)
    assert status is None or done.status == status, done
    [record] = done.records("compare")
    return {**record, "status": done.status}


def files(a, b):
    return write(a, "a.litmus"), write(b, "b.litmus")


def lines(record):
    return [(line["side"], line["part"], line["text"]) for line in record["lines"]]


def differing(record):
    return {outcome["state"]: outcome["classes"] for outcome in record["outcomes"] if outcome["differs"]}


def outcome(record, state):
    [found] = [outcome for outcome in record["outcomes"] if outcome["state"] == state]
    return found


def compare_until(kind, side, *arguments, rate, **environment):
    def sample_of(record):
        return NO_CHANCE if record["status"] == 4 else total(kind, [record["tests"][side]["result"]])

    return repeat(lambda: compare(*arguments, "--device", "0", status=None, **environment), sample_of, rate)


def test_fences_are_the_lines_that_differ_and_the_reason():
    record = compare("MP+rlx", "MP+fences")
    source = litmus("show", "MP+fences").out.splitlines()
    assert [(line["side"], line["part"]) for line in record["lines"]] == [("B", "P0"), ("B", "P1")]
    assert all("fence" in line["text"] and source[line["line"] - 1].strip() == line["text"] for line in record["lines"])
    assert differing(record) == {STALE: ["weak", "forbidden"]}
    [reason] = record["reasons"]
    assert reason["state"] == STALE and [story["answer"] for story in reason["stories"]] == ["reachable", "never"]

    text = " ".join(litmus("compare", "MP+rlx", "MP+fences").out.split())
    assert f"{STALE} weak forbidden" in text and "+ B line 11 atomic_work_item_fence" in text
    assert all(sentence in text for story in reason["stories"] for sentence in story["sentences"])


def test_the_model_decides_what_differs():
    assert differing(compare("MP+rlx", "MP+fences", "--model", "sc")) == {}


def test_names_comments_spacing_and_order_of_declarations_do_not_count():
    other = """C other "Another description"
        { y = 0; }
        P0(global atomic_int *y, global atomic_int *x) { atomic_store(x,
            1); // publish
        }
        P1(global atomic_int *x, global atomic_int *y) { int r0; /* then */ r0 = atomic_load( x ); }
        exists(1:r0 = 1)"""
    pair = files(threads(WRITER, READER, condition="exists (1:r0=1)"), other)
    record = compare(*pair)
    assert record["lines"] == [] and differing(record) == {} and record["reasons"] == []
    assert "identical" in litmus("compare", *pair).out


@pytest.mark.parametrize("change, expected", [
    ({"groups": [0, 0]}, [("A", "P1", "P1@wg 1, dev 0"), ("B", "P1", "P1@wg 0, dev 0")]),
    ({"initial": "x = 5;"}, [("A", "initially", "x = 0;"), ("B", "initially", "x = 5;")]),
    ({"condition": "exists (1:r0=0)"}, [("A", "condition", "exists (1:r0=1)"), ("B", "condition", "exists (1:r0=0)")]),
])
def test_placement_initial_values_and_the_condition_count(change, expected):
    settings = {"condition": "exists (1:r0=1)"}
    assert lines(compare(*files(threads(WRITER, READER, **settings),
                                threads(WRITER, READER, **{**settings, **change})))) == expected


def test_a_statement_that_leaves_a_branch_differs():
    inside, after = (READER + f"if (r0) {{ {a} }} {b}" for a, b in [("atomic_store(y, 1);", ""),
                                                                    ("", "atomic_store(y, 1);")])
    record = compare(*files(threads(WRITER, inside), threads(WRITER, after)))
    assert [(side, text) for side, _, text in lines(record)] == [("A", "atomic_store(y, 1);"),
                                                                 ("B", "atomic_store(y, 1);")]


@pytest.mark.parametrize("a, b", [("SB+rlx", "SB+sc"), ("LB+rlx", "LB+rel-acq"), ("IRIW+rel-acq", "IRIW+sc")])
def test_the_outcomes_agree_with_check(a, b):
    allowed = [set(check["states"]) for check in litmus("check", "--format", "json", a, b).records("check")]
    assert set(differing(compare(a, b))) == allowed[0] ^ allowed[1] != set()


def test_only_shared_names_are_compared():
    pair = files(threads(WRITER, READER, condition="locations [1:r0; x]"),
                 threads(WRITER, READER, "atomic_store(x, 2);", condition="locations [1:r0; y]"))
    record = compare(*pair)
    assert record["shared_names"] == ["1:r0"] and [test["own_names"] for test in record["tests"]] == [["x"], ["y"]]
    assert differing(record) == {"1:r0=2": ["forbidden", "sequential"]}
    assert ("B", "P2", "atomic_store(x, 2);") in lines(record)
    text = litmus("compare", *pair).out
    assert "A has 2 threads, and B has 3" in text and "Only B observes y" in text


def test_without_a_shared_name_the_conditions_are_compared():
    pair = files(threads(WRITER, READER, condition="exists (1:r0=1)"), threads(WRITER, condition="exists (x=0)"))
    record = compare(*pair)
    assert record["outcomes"] == []
    assert [story["answer"] for story in record["reasons"][0]["stories"]] == ["reachable", "never"]
    assert "no name in common" in litmus("compare", *pair).out


def test_a_racy_test_forbids_nothing():
    record = compare(*files(lock("relaxed"), lock()))
    assert outcome(record, "y=1")["classes"] == ["racy", "forbidden"]
    assert [story["answer"] for story in record["reasons"][0]["stories"]] == ["racy", "never"]
    pair = files(lock("relaxed"), lock("relaxed", contenders=3))
    assert differing(compare(*pair)) == {} and "both tests are racy" in litmus("compare", *pair).out


def test_a_value_that_one_type_cannot_hold():
    pair = files(*(threads(f"atomic_store(x, {value});", parameters=f"global atomic_{kind} *x")
                   for kind, value in [("float", "1.5f"), ("int", "1")]))
    assert differing(compare(*pair))["x=1.5"] == ["sequential", "forbidden"]
    assert litmus("compare", *pair).status == 0


@pytest.mark.parametrize("arguments, cause", [
    (["SB+rlx"], "takes two tests"), (["SB+rlx", "nothing-such"], "nothing-such"), (["SB+*", "SB+sc"], "ambiguous"),
    (["SB+rlx", "SB+sc", "--format", "herd"], "text, json, svg or slide"),
    (["SB+rlx", "SB+sc", "--device", "99"], "no device"),
])
def test_bad_usage(arguments, cause):
    done = litmus("compare", *arguments)
    assert done.status == 2 and cause in done.err and done.out == "", done


def test_only_the_device_option_needs_a_driver(tmp_path):
    assert litmus("compare", "SB+rlx", "SB+sc", OCL_ICD_VENDORS=str(tmp_path)).status == 0
    assert litmus("compare", "SB+rlx", "SB+sc", "--device", "0", OCL_ICD_VENDORS=str(tmp_path)).status == 3


def test_a_cpu_shows_what_the_fence_changes(two_cores):
    record = compare_until(weak, 0, "SB+rlx", "SB+sc-fences", rate=0.02)
    without, fenced = outcome(record, WEAK_SB)["counts"]
    assert record["status"] == 0 and without > 0 and fenced == 0
    for side, test in enumerate(record["tests"]):
        assert sum(outcome["counts"][side] for outcome in record["outcomes"]) == test["result"]["instances"]
    assert not Path("state").exists()


@pytest.mark.slow
def test_an_unseen_outcome_is_said_to_prove_nothing():
    never_shown = threads("int r0 = atomic_load_explicit(x, memory_order_relaxed);\n"
                          "if (r0) atomic_store_explicit(y, 1, memory_order_relaxed);",
                          "int r0 = atomic_load_explicit(y, memory_order_relaxed);\n"
                          "if (r0) atomic_store_explicit(x, 1, memory_order_relaxed);",
                          condition=r"exists (0:r0=1 /\ 1:r0=1)")
    assert "proves nothing" in litmus("compare", write(never_shown), "LB+rel-acq", "--device", "0").out


@pytest.mark.slow
def test_a_forbidden_outcome_is_marked(two_cores):
    fault = planted("sc-store")
    record = compare_until(forbidden, 1, "SB+rlx", "SB+sc", rate=0.02, **fault)
    assert record["status"] == 1 and [count > 0 for count in outcome(record, WEAK_SB)["forbidden"]] == [False, True]
    text = until_conclusive(lambda: litmus("compare", "SB+rlx", "SB+sc", "--device", "0", **fault)).out
    assert f"showed the forbidden outcome {WEAK_SB}" in text and " !\n" in text


def test_skipped_tests_have_no_counts_and_are_not_green():
    record = compare("SB+sc", "SB+sc-fences", "--device", "0", status=4, OCL_ICD_VENDORS=RUSTICL)
    assert all(outcome["counts"] == [None, None] for outcome in record["outcomes"])
    assert "The device lacks" in litmus("compare", "SB+sc", "SB+sc-fences", "--device", "0",
                                        OCL_ICD_VENDORS=RUSTICL).out


def test_a_test_that_cannot_run_is_an_error():
    done = litmus("compare", write(threads(*[READER] * 17)), "SB+rlx", "--device", "0")
    assert done.status == 3 and "A  error, so it has no counts" in done.out, done


def test_ctrl_c_leaves_no_worker():
    with subprocess.Popen([LITMUS, "compare", "SB+rlx", "SB+sc", "--device", "0"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not (workers := children.read_text().split()):
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 3 and "interrupted" in errors
    assert not any(Path("/proc", worker).exists() for worker in workers)
