"""A long list of tests starts with those that cover the most, wherever they stand in it."""

from pathlib import Path

import pytest

from support import faulty, planted, run, threads, write

QUICK = ["--iterations", "1000"]
RARE = {
    "z-xor": "int r = atomic_fetch_xor_explicit(x, 5, memory_order_relaxed);",
    "z-sub": "int r = atomic_fetch_sub_explicit(x, 5, memory_order_relaxed);",
    "z-release": "atomic_store_explicit(x, 5, memory_order_release); int r = 0;",
    "z-fence": "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device); int r = 0;",
}


def crowd(alike=40):
    """Tests that differ only in a value, and after them a few that differ in more. They are enough for an opening."""
    bodies = {f"t{n:02}": f"atomic_store_explicit(x, {n + 10}, memory_order_relaxed);\n" * 22 + "int r = 0;"
              for n in range(alike)}
    for name, body in {**bodies, **RARE}.items():
        text = threads(body, parameters="global atomic_int *x", condition="exists (0:r=7 /\\ x=7)")
        write(text.replace("OpenCL test", f"OpenCL {name}"), f"t/{name}.litmus")
    return "t"


@pytest.mark.slow
def test_what_no_other_test_covers_comes_first_in_a_small_program():
    done = run(crowd(), *QUICK, **faulty(when=r"void body_\d", log="builds"))
    names = [test["name"] for test in done.records("test")]
    assert done.status == 0 and len(names) == len(set(names)) == 44, done
    assert RARE.keys() <= set(names[:len(RARE) + 1])
    assert all(test["instances"] >= 1000 for test in done.records("test")) and not done.records("progress")
    builds = list(map(int, Path("builds").read_text().split()))
    assert len(builds) > 1 and builds[0] < builds[-1] == 44


@pytest.mark.long
def test_a_fault_in_the_last_tests_of_the_list_is_the_first_result():
    done = run(crowd(), "--fail-fast", **planted("sub-returns-new"))
    assert done.status == 1 and (done.test["name"], done.test["verdict"]) == ("z-sub", "fail"), done


@pytest.mark.slow
def test_a_crash_in_the_opening_costs_no_other_test():
    crash = faulty(find=r"atomic_fetch_xor_explicit\(", replace=r"*(volatile global int *)8 = \0")
    done = run(crowd(), *QUICK, **crash)
    verdicts = {name: test["verdict"] for name, test in done.tests.items()}
    assert done.status == 3 and verdicts.pop("z-xor") == "error" and list(verdicts.values()) == ["pass"] * 43, done


def test_a_short_list_keeps_its_order():
    crowd(alike=2)
    names = ["t01", "z-sub", "t00", "z-xor"]
    assert list(run(*(f"t/{name}.litmus" for name in names), *QUICK).tests) == names


def pairs(count=40):
    """Tests that have a control, and are enough for an opening."""
    for n in range(count):
        store = f"atomic_store_explicit({{}}, {n + 1}, memory_order_seq_cst);\n" * 10
        bodies = [store.replace("{}", a) + f"int r = atomic_load_explicit({b}, memory_order_seq_cst);"
                  for a, b in ("xy", "yx")]
        text = threads(*bodies, parameters="global atomic_int *x, global atomic_int *y",
                       condition="exists (0:r=0 /\\ 1:r=0)")
        write(text.replace("OpenCL test", f"OpenCL p{n:02}"), f"p/{n:02}.litmus")
    return "p"


@pytest.mark.slow
def test_every_test_that_passes_the_opening_meets_its_control():
    done = run(pairs(), "--iterations", "4", **faulty(when=r"void body_\d", log="builds"))
    assert len(Path("builds").read_text().split()) > 1
    assert len(done.records("test")) == 40 and all(test["control"]["instances"] for test in done.records("test")), done


@pytest.mark.slow
def test_a_failure_in_the_opening_replays_with_its_control():
    wrong = faulty(find=r"atomic_load_explicit\(\(global atomic_int", replace=r"100 + \0")
    done = run(pairs(), "--fail-fast", "--output", "first.jsonl", "--resume", **wrong)
    assert done.status == 1 and "control" not in done.test and done.records("program")[0]["omits_controls"], done
    again = run("--replay", "first.jsonl", done.test["name"], **wrong)
    assert again.status == 1 and "warning" not in again.err, again
    assert again.test["forbids"] and again.test["control"]["launches"], again
    assert again.records("program")[0]["sources"] == done.records("program")[0]["sources"]
    rest = run("p", "--iterations", "4", "--output", "first.jsonl", "--resume", **wrong)
    assert sum(test["control"]["launches"] > 0 for test in rest.records("test")) == 39, rest
