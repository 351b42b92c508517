"""Tests with Kernel=direct: their kernels, what is refused, their verdicts, and their reproducers."""

import re
import subprocess

import pytest

from support import (BUGS, MORE_DRIVERS, POCL, RUSTICL, assert_only_known_bugs, check, faulty, litmus, run, threads,
                     write)
from support.random_control_flow import random_group

BARRIER = "barrier(CLK_GLOBAL_MEM_FENCE);"
LOAD = "atomic_load_explicit(f, memory_order_relaxed, memory_scope_work_group)"
STORE = "atomic_store_explicit(f, 1, memory_order_relaxed, memory_scope_work_group);"


def direct(text, name="test"):
    return text.replace("OpenCL test\n", f"OpenCL {name}\nKernel=direct\n")


def group(*bodies, name="test", groups=None, condition="locations [a[0]; a[1]; a[2]]"):
    return direct(threads(*bodies, groups=groups or [0] * len(bodies), initial="int a[3]; n = 2;", condition=condition,
                          parameters="global int *a, global int *n, global int *x, global atomic_int *f"), name)


def alike(code, size=2, **keywords):
    return group(*(code.replace("ID", str(t)) for t in range(size)), **keywords)


def code_of(text):
    """Of the kernel, without casts, prefixes and spacing."""
    done = litmus("show", "--kernel", write(text))
    assert done.status == 0, done
    return " ".join(re.sub(r"\*\(global int \*\)&?at_|my_", "", done.out[done.out.index("kernel void"):]).split())


def states(test):
    return [outcome["state"] for outcome in test["outcomes"]]


EXCHANGE = alike(f"a[ID] = ID + *n; {BARRIER} int r = a[1 - ID];", condition="locations [0:r; 1:r]")


def test_the_line_is_in_the_hash_and_means_nothing_to_the_checker():
    plain = check(EXCHANGE.replace("Kernel=direct\n", ""))
    assert check(EXCHANGE)["states"] == plain["states"] == ["0:r=3 1:r=2"]
    assert check(EXCHANGE.replace("=direct", " = direct // why"))["hash"] == check(EXCHANGE)["hash"] != plain["hash"]
    for other in "Kernel=directly", "Kernel=4.19", "MyKernel=direct":
        assert check(EXCHANGE.replace("Kernel=direct", other))["hash"] == plain["hash"]


@pytest.mark.parametrize("text, code", [
    (alike("a[ID] = 7;", 3), "a[id] = 7; row[0]"),
    (group("a[1] = 7;", "a[2] = 3;", "a[0] = 3;"), "= (id == 0) ? 7 : 3;"),
    (group(f"*x = 1; {BARRIER}", f"{BARRIER} a[0] = *x;"), f"if (id == 0) {{ x = 1; }} {BARRIER} if (id == 1) {{"),
    (alike("int i; while (i < ID) i = 5;", 3), "while (i < id) { i = 5; }"),
    (alike(f"if (*n) {{ {BARRIER} }} else {{ a[ID] = 1; }}"), f"if (n) {{ {BARRIER} }} else {{ a[id] = 1; }}"),
])
def test_shared_code_is_written_once(text, code):
    assert code in code_of(text) and not re.search("noinline|rounds|plan", code_of(text))


def test_only_a_loop_that_may_wait_has_a_bound():
    code = code_of(group(f"while ({LOAD} == 0) {{}}", f"int i; while (i < *n) i = 5; {STORE}"))
    assert code.count("gave_up = 1") == 1 and "while (i < n) { i = 5; }" in code


@pytest.mark.parametrize("text, cause", [
    (alike(f"if (ID) {{ {BARRIER} }} else {{ {BARRIER} }}"), "barrier at line 5"),
    (alike(f"for (int i = 0; i < 2; i++) if (i == ID) {BARRIER}"), "sure to reach"),
    (alike(f"for (int i = 0; i < 2; i++) {{ if (i == ID) continue; {BARRIER} }}"), "sure to reach"),
    (alike(f"int k; for (int i = 0; i < 2; i++) {{ if (k) {{ {BARRIER} }} else {{ {BARRIER} }} k = ID; }}"), "sure to"),
    (alike(f"int k; while (1) {{ if (ID) break; k = 1; break; }} if (k) {{ {BARRIER} }} else {{ {BARRIER} }}"), "sure"),
    (alike(f"if (ID) {STORE} if ({LOAD}) {{ {BARRIER} }} else {{ {BARRIER} }}"), "sure to reach"),
    (alike(f"if ({LOAD}) {{ {STORE} {BARRIER} }} else {{ {STORE} {BARRIER} }}"), "sure to reach"),
    (alike(f"if (ID) {STORE} barrier(CLK_LOCAL_MEM_FENCE); if ({LOAD}) {{ {BARRIER} }} else {{ {BARRIER} }}"), "sure"),
    (group(*[f"if ({LOAD}) {{ {BARRIER} }} else {{ {BARRIER} }}"] * 2, STORE, "", groups=[0, 0, 1, 1]), "sure to"),
    (group(f"for (int i = 0; i < 2; i++) {BARRIER}", BARRIER * 2), "sure to reach"),
    (group(BARRIER, "", "", groups=[0, 1, 1]), "one local size"),
    (group("", "").replace("@wg 0", "@sg 0, wg 0"), "sub-group"),
    (group("", "", groups=[0, 1], condition="commands buffer (P0) queue (P1)"), "no commands"),
])
def test_what_cannot_be_a_legal_kernel_is_refused(text, cause):
    done = litmus("show", "--kernel", write(text))
    assert done.status == 2 and cause in done.err, done


def test_verdicts_say_what_was_tested():
    add = "atomic_fetch_add_explicit(f, 1, memory_order_relaxed, memory_scope_work_group);"
    texts = [
        direct(EXCHANGE.replace("Kernel=direct\n", ""), "exchange"),
        alike(f"if (ID) {STORE} {BARRIER} if ({LOAD}) {{ a[ID] = 4; {BARRIER} }}", name="told"),
        group("a[0] = 1;", "a[1] = 2;", "*x += *n; return; *x = 9;", groups=[0, 0, 1], name="uneven",
              condition="locations [a[0]; a[1]; x]"),
        alike(add, name="counter", condition="exists (f=1)"),
        alike(f"if (ID) {{ {BARRIER} }} else {{ {BARRIER} }}", name="divergent"),
        group(f"while ({LOAD} == 0) {{}} {STORE}", name="deadlock"),
        group("while (*n) {}", name="endless"),
    ]
    for number, text in enumerate(texts):
        write(text, f"all/{number}.litmus")
    done = run("all")
    assert {name: (test["verdict"], test.get("evidence"), states(test)) for name, test in done.tests.items()} == {
        "exchange": ("pass", "one-outcome", ["0:r=3 1:r=2"]),
        "told": ("pass", "one-outcome", ["a[0]=4 a[1]=4 a[2]=0"]),
        "uneven": ("pass", "one-outcome", ["a[0]=1 a[1]=2 x=2"]),
        "counter": ("inconclusive", None, ["f=2"]),
        "divergent": ("error", None, []),
        "deadlock": ("inconclusive", None, []),
        "endless": ("inconclusive", None, []),
    }, done
    assert done.tests["deadlock"]["gave_up"] > 0 and done.tests["endless"]["launches"] == 0


@pytest.mark.parametrize("find, replace, verdict, cause", [
    (r"barrier\(CLK_GLOBAL_MEM_FENCE\);", "", "fail", ""),
    (r"row\[2\] = my_r;", "", "error", "never written"),
    (r"row\[0\] \+= stamp;", "if (my_id) row[0] += stamp;", "error", "never reached"),
    (r"row\[0\] \+= stamp;", "row[0] += stamp; row[0] += stamp;", "error", "twice"),
])
@pytest.mark.slow
def test_a_miscompiled_kernel_never_passes(find, replace, verdict, cause):
    test = run(write(EXCHANGE), **faulty(find=find, replace=replace)).test
    assert test["verdict"] == verdict and cause in test.get("reason", ""), test


@pytest.mark.parametrize("driver, seeds", [
    (RUSTICL, range(4)), *(pytest.param(driver, range(4, 12), marks=pytest.mark.long) for driver in MORE_DRIVERS
                           if "pocl" not in driver),
])
def test_random_control_flow_gives_the_one_state(driver, seeds):
    for seed in seeds:
        write(direct(random_group(seed)[0], f"t{seed}"), f"all/{seed}.litmus")
    done = run("all", OCL_ICD_VENDORS=driver)
    assert {name: states(test) for name, test in done.tests.items()} == {
        f"t{seed}": [random_group(seed)[2]] for seed in seeds}, done


@pytest.mark.parametrize("bug, driver", [
    ("pocl-branch-after-barrier", POCL), ("pocl-nested-loop-skipped", POCL), ("pocl-cas-expected-space", POCL),
    ("rusticl-fence-ends-work-items", RUSTICL),
])
@pytest.mark.slow
def test_a_bug_that_the_harness_avoids_is_met_replayed_and_reproduced(bug, driver):
    done = run(BUGS / bug, "--output", "night", OCL_ICD_VENDORS=driver)
    assert done.test["known_bug"] == bug, done
    again = run("--replay", "night", done.test["name"], OCL_ICD_VENDORS=driver)
    assert (again.status, again.test["known_bug"], states(again.test)) == (1, bug, states(done.test)), again
    made = litmus("repro", "night", done.test["name"], "--output", "bug", "--time", "1s", OCL_ICD_VENDORS=driver)
    assert "The small form was tried" in made.out and "NOT" not in made.out and "Wrote the small" in made.out, made


@pytest.mark.parametrize("form", ["small", "original"])
@pytest.mark.slow
def test_a_reproducer_tells_a_faulty_driver_from_a_sound_one(form, monkeypatch):
    fault = faulty(find=r"barrier\(CLK_GLOBAL_MEM_FENCE\);", replace="")
    assert run(write(alike("a[ID] = 1;", name="first"), "a.litmus"), write(EXCHANGE), "--output", "night",
               **fault).status == 1
    assert litmus("repro", "night", "test", "--output", "bug", "--form", form, "--no-try").status == 0
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "repro.c", "-lOpenCL"], cwd="bug", check=True)
    assert subprocess.run(["bug/a.out", "", "0.1"], capture_output=True).returncode == 0
    for name, value in fault.items():
        monkeypatch.setenv(name, value)
    seen = subprocess.run(["bug/a.out", "", "0.1"], capture_output=True, text=True)
    assert seen.returncode == 1 and "forbidden outcome: 0:r=0 1:r=2" in seen.stdout, seen


@pytest.mark.long
@pytest.mark.parametrize("driver", [POCL, RUSTICL, *MORE_DRIVERS])
def test_the_family_passes_but_for_known_bugs(driver):
    done = run("Direct+*+2", "Direct+once+1", OCL_ICD_VENDORS=driver)
    assert {test["verdict"] for test in assert_only_known_bugs(done).values()} == {"pass"}
