"""`helper { ... }`: a block to the model, and a function to the driver."""

import re

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, litmus, run, write

SUMS = """OpenCL sums
{ n = 3; long a[3] = {10, 20, 30}; uchar b[4] = {1, 2, 3, 4}; local atomic_int l = 5; e = 1; }
P0 (global int *n, global long *a, global uchar *b, local atomic_int *l, global int *e) {
  int r0 = 1, r1 = 5;
  helper {
    for (int i = 0; i < *n; i++) {
      noinline helper { a[i] += r0; b[i + 1] += b[0]; r0 *= 2; }
      if (i == 5) break;
    }
    helper { }
  }
  noinline helper {
    int r2 = atomic_compare_exchange_strong_explicit(l, &r1, 7, memory_order_relaxed, memory_order_relaxed,
                                                     memory_scope_work_group);
    atom_add(e, r2);
  }
}
locations [0:r0; a[0]; a[2]; b[3]; l; e]
"""
SUM = "0:r0=8 a[0]=11 a[2]=34 b[3]=5 e=2 l=7"


def one_thread(code):
    return write(f"OpenCL t\n{{ }}\nP0 (global int *x) {{ {code} }}\nexists (x=1)\n")


@pytest.mark.parametrize("driver", [POCL, *(pytest.param(d, marks=pytest.mark.long) for d in [RUSTICL, *MORE_DRIVERS])])
def test_helpers_reach_registers_and_elements(driver):
    done = run(write(SUMS), "--iterations", "1k", OCL_ICD_VENDORS=driver)
    assert (done.test["verdict"], [outcome["state"] for outcome in done.test["outcomes"]]) == ("pass", [SUM]), done


def test_each_helper_is_a_function():
    kernel = litmus("show", "--kernel", write(SUMS)).out
    assert len(re.findall(r"^static void helper_", kernel, re.M)) == 2
    assert len(re.findall(r"^__attribute__\(\(noinline\)\) static void noinline_helper_", kernel, re.M)) == 2


def test_a_thread_that_gives_up_in_a_helper_has_no_outcome():
    done = run(one_thread("helper { while (*x == 0) { } } *x = 1;"), "--iterations", "1k")
    assert done.test["outcomes"] == [], done


def test_a_helper_may_hold_a_barrier():
    done = run(write("""OpenCL t
{ }
P0@wg 0, dev 0 (global int *x) { helper { helper { *x = 1; } barrier(CLK_GLOBAL_MEM_FENCE); } }
P1@wg 0, dev 0 (global int *x) { barrier(CLK_GLOBAL_MEM_FENCE); int r0 = *x; }
exists (1:r0=0)
"""), "--iterations", "1k")
    assert [outcome["state"] for outcome in done.test["outcomes"]] == ["1:r0=1"], done


@pytest.mark.parametrize("code, message", [
    ("while (1) { helper { break; } }", "'break' stands outside any loop of its helper"),
    ("while (1) { helper { continue; } }", "'continue' stands outside any loop of its helper"),
    ("helper { helper { } return; }", "'return' cannot leave a helper"),
    ("noinline helper *x = 1;", "expected '{'"),
])
def test_a_bad_helper_is_refused(code, message):
    done = litmus("check", one_thread(code))
    assert done.status == 2 and message in done.err, done


def test_the_words_are_still_names():
    code = "int helper, noinline; helper = 1; noinline = helper; while (1) { helper { *x = noinline; } break; } return;"
    assert litmus("check", "--format", "json", one_thread(code)).records("check")[0]["answer"] == "reachable"


def test_the_hash_tells_the_forms_apart():
    forms = ["if (1)", "helper", "noinline helper"]
    listed = [litmus("list", "--format", "json", one_thread(form + " { *x = 1; }")) for form in forms]
    assert len({each.records("entry")[0]["hash"] for each in listed}) == len(forms)
