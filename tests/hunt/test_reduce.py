"""`reduce` on a real driver, with faults that the layer plants."""

import re
from pathlib import Path

import pytest

from support import BUGS, RUSTICL, check, faulty, litmus, planted, run, threads, write

PARAMETERS = "global atomic_int *x, global atomic_int *y, global int *a"
BURIED = """int r0 = atomic_fetch_add(y, 3) + a[0];
            for (int i = 0; i < a[1]; i++) {
              a[2] += i * 5;
              if (r0 != 77) { helper { r0 += atomic_fetch_xor_explicit(x, r0 + 6, memory_order_acq_rel); } }
            }
            atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);"""
BIG = threads(BURIED, "atomic_fetch_add(y, 0);", parameters=PARAMETERS, initial="x = 8; int a[3] = {1, 2, 3};")
WRONG_XOR = faulty(find="atomic_fetch_xor", replace="atomic_fetch_and")


def reduce(text, *options, **environment):
    return litmus("reduce", write(text), "--output", "small.litmus", *options, **environment)


def statements():
    return [line.strip() for line in Path("small.litmus").read_text().splitlines() if re.match(r"  +[^ }]", line)]


@pytest.mark.slow
def test_a_wrong_value_is_dug_out_of_loops_and_other_threads():
    done = reduce(BIG, **WRONG_XOR)
    small = Path("small.litmus").read_text()
    assert done.status == 0 and done.out == small and small.startswith("OpenCL test+reduced\n"), done
    assert statements() == ["atomic_fetch_xor_explicit(x, 1, memory_order_relaxed, memory_scope_device);"]
    assert "// traits: one-thread xor,unused\n" in small
    assert check(small)["answer"] == "never"
    assert run("small.litmus", "--iterations", "1k", **WRONG_XOR).test["verdict"] == "fail"
    assert run("small.litmus", "--iterations", "1k").test["verdict"] == "pass"


@pytest.mark.parametrize("fault, said", [({"build": "crash"}, "crashed while building"),
                                         pytest.param({"launch": "hang"}, "hung while",
                                                      marks=[pytest.mark.long, pytest.mark.alone])])
@pytest.mark.slow
def test_a_crash_or_a_hang_is_kept(fault, said):
    text = threads("atomic_store(y, 2); if (atomic_load(y)) { atomic_fetch_xor(x, 1); }")
    done = reduce(text, "--timeout", "4s" if "launch" in fault else "60s", **faulty(when="atomic_fetch_xor", **fault))
    assert done.status == 0 and said in done.out and "exists" not in done.out, done
    [statement] = statements()
    assert statement.startswith("atomic_fetch_xor")


@pytest.mark.slow
def test_an_error_that_does_not_recur_says_so():
    done = reduce(threads("atomic_store(x, 1);"), "--time-per-test", "50ms",
                  **faulty(call="clEnqueueNDRangeKernel", trace=".", use=2))
    assert done.status == 3 and "did not fail again" in done.out and "traits" not in done.out, done


@pytest.mark.slow
def test_an_error_does_not_turn_into_another():
    """Without the exchange, the xor is a syntax error that the exchange's own had hidden."""
    breaks = faulty(find=r"atomic_(exchange|fetch_xor)\w*\(", replace=r"no_\1 + (")
    done = reduce(threads("atomic_exchange(y, 2); atomic_fetch_xor(x, 1);"), **breaks)
    assert done.status == 0 and "no_exchange" in done.out, done
    assert [statement.partition("_explicit")[0] for statement in statements()] == ["atomic_exchange"]


@pytest.mark.long
def test_a_rare_failure_keeps_its_cause_and_only_its_thread_has_traits(two_cores):
    first = "atomic_store(x, 1); int r0 = atomic_load(y); int r1 = r0 * 3;"
    second = "atomic_store(y, 1); mem_fence(CLK_GLOBAL_MEM_FENCE); int r0 = atomic_load(x); if (r0 > 1) { r0 = 9; }"
    done = reduce(threads(first, second), "--time-per-test", "5m", **planted("sc-store-rare"))
    assert done.status == 0 and len(statements()) == 4 and "known bug" not in done.err, done
    assert "exists (0:r0=0 /\\ 1:r0=0)" in done.out and "// traits: groups,ordering store,seq_cst" in done.out, done


@pytest.mark.long
def test_a_catalogued_bug_is_named_by_its_pattern(two_cores):
    edited = (BUGS / "pocl-idempotent-rmw/or-zero.litmus").read_text().replace("(y, 1,", "(y, 1234567,")
    done = reduce(edited, "--time-per-test", "5m")
    assert done.status == 0 and "known bug pocl-idempotent-rmw" in done.err and len(statements()) == 10, done


@pytest.mark.parametrize("code", ["*x = atomic_xchg(x, 1);",
                                  pytest.param("int r = atomic_xchg(x, 3); *x = 2;", marks=pytest.mark.long)])
def test_an_update_between_two_stores_has_its_word(code):
    text = threads(f"*x = 1; {code}", parameters="global int *x")
    done = reduce(text, OCL_ICD_VENDORS=RUSTICL)
    assert ",between-stores" in done.out and "known bug rusticl-store-before-rmw-lost" in done.err, done


@pytest.mark.slow
def test_a_test_that_cannot_be_reduced_leaves_no_file():
    passes = reduce(threads("atomic_store(x, 1);"), "--time-per-test", "50ms")
    assert passes.status == 4 and "did not fail" in passes.err, passes
    racy = reduce(threads("*x = 1;", "*x = 2;", parameters="global int *x"), "--time-per-test", "50ms")
    assert racy.status == 4 and "cannot fail here" in racy.err, racy
    chain = " else ".join(f"if (r0 == {n}) atomic_store(y, {n});" for n in range(60))
    deep = reduce(threads(f"int r0 = atomic_load(x); {chain}"))
    assert deep.status == 2 and "nested too deeply" in deep.err, deep
    assert reduce("OpenCL broken\n{").status == 2
    assert reduce(BIG, OCL_ICD_VENDORS="/nonexistent.icd").status == 3
    assert not Path("small.litmus").exists()


def test_the_output_is_checked_before_the_work():
    write("mine", "small.litmus")
    done = reduce(BIG, **WRONG_XOR)
    assert done.status == 2 and "exists" in done.err and Path("small.litmus").read_text() == "mine", done
    done = litmus("reduce", write(BIG), "--output", "no/such.litmus")
    assert done.status == 2 and "no/such.litmus" in done.err, done
    assert litmus("reduce", write(BIG)).status == litmus("reduce", "--output", "other").status == 2


@pytest.mark.long
@pytest.mark.parametrize("test, bug, trait", [
    ("Direct+noinline+1", "pocl-local-in-callee", "noinline"),
    ("Direct+own-result+4", "pocl-loop-result-shared", "loop-result-after-barrier"),
    ("Direct+own-loops+2", "pocl-nested-loop-skipped", "divergent-loop,after-optional-barrier")])
def test_a_reduced_direct_kernel_is_named_by_its_own_bug(test, bug, trait):
    done = litmus("reduce", test, "--output", "small.litmus")
    assert done.status == 0 and trait in done.out and bug in done.err, done
