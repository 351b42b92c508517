"""Floating-point and address-sized types, generic pointers, and what each needs of a device."""

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, check, litmus, run, threads, write

ARITHMETIC = [
    ("float", "", "float r = 0.1f; atomic_store(x, r);", "0:r=0.1 x=0.1"),
    ("double", "x = -1e-3;", "double r = -atomic_exchange(x, 100);", "0:r=0.001 x=100"),
    ("float", "x = 1.5;", "int r = atomic_load(x) * -3; atomic_store(x, r + .25f);", "0:r=-4 x=-3.75"),
    ("float", "x = -0.0;", "int r = atomic_load(x) ? 1 : 2; r += !atomic_load(x) && atomic_load(x) == 0;",
     "0:r=3 x=-0"),
    ("float", "x = -0.0;", "float e = 0; int r = atomic_compare_exchange_strong(x, &e, 1);", "0:e=-0 0:r=0 x=-0"),
    ("double", "x = 0x1p52;", "double r = atomic_load(x) + 1; long n = r; float f = n < 0 ? 1 : 2.5f;",
     "0:f=2.5 0:n=4503599627370497 0:r=4503599627370497 x=4503599627370496"),
    ("float", "x = INFINITY;", "float r = atomic_exchange(x, -NAN);", "0:r=inf x=nan(0xffc00000)"),
    ("double", "x = -INFINITY;", "double r = atomic_load(x) + INFINITY; int s = r >= 0 || r <= 0 || r == r;",
     "0:r=nan(0x7ff8000000000000) 0:s=0 x=-inf"),
    ("float", "x = FLT_MAX;", "float r = atomic_exchange(x, 0x1p-149f);", "0:r=3.4028235e+38 x=1e-45"),
    ("size_t", "", "size_t r = atomic_fetch_sub(x, 1);", "0:r=0 x=18446744073709551615"),
    ("ptrdiff_t", "x = 5;", "ptrdiff_t r = atomic_fetch_min(x, -2);", "0:r=5 x=-2"),
    ("uintptr_t", "x = 5;", "uintptr_t r = atomic_fetch_add(x, -2);", "0:r=5 x=3"),
]


def alone(type_name, initial, body):
    return threads(body, parameters=f"global atomic_{type_name} *x", initial=initial)


@pytest.mark.parametrize("type_name, initial, body, state", ARITHMETIC)
def test_the_checker_computes_as_c_does(type_name, initial, body, state):
    record = check(alone(type_name, initial, body))
    assert (record["states"], record["warnings"]) == ([state], [])


@pytest.mark.parametrize("place", ["device", "host"])
@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
def test_a_device_and_the_host_compute_the_same(driver, place):
    for index, (type_name, initial, body, _) in enumerate(ARITHMETIC):
        text = alone(type_name, initial, body).replace("OpenCL test", f"OpenCL t{index}")
        if place == "host":
            text = text.replace("@wg 0, dev 0", "@host") + "P1@wg 0 () {}\ncommands buffer (P1) queue (P0)"
        write(text, f"all/{index}.litmus")
    done = run("all", "--iterations", "1k", OCL_ICD_VENDORS=driver)
    for index, (*_, state) in enumerate(ARITHMETIC):
        assert [outcome["state"] for outcome in done.tests[f"t{index}"]["outcomes"]] == [state], done


def test_a_state_can_be_pasted_into_a_condition():
    for type_name, initial, body, state in ARITHMETIC:
        condition = state.replace(" ", " /\\ ")
        assert check(f"{alone(type_name, initial, body)}exists ({condition})")["answer"] == "reachable", state


def test_half_has_eleven_bits():
    record = check(alone("half", "x = 2049;", "half r = atomic_fetch_add(x, 2);"))
    assert record["states"] == ["0:r=2048 x=2050"] and {"fp16", "half-add-global"} <= set(record["needs"])


@pytest.mark.parametrize("kernel", ["", "Kernel=direct\n"], ids=["harness", "direct"])
@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
def test_no_driver_is_asked_for_an_atomic_init_of_a_half(driver, kernel):
    text = alone("half", "x = 1;", "atomic_init(x, 2.5); half r = atomic_load(x);")
    path = write(text.replace("\n", "\n" + kernel, 1))
    source = litmus("show", "--kernel", path).out
    assert "atomic_load(" in source and "atomic_init(" not in source
    test = run(path, "--iterations", "1k", OCL_ICD_VENDORS=driver).test
    if test["verdict"] == "skip":
        assert "lacks" in test["reason"], test
    else:
        assert [outcome["state"] for outcome in test["outcomes"]] == ["0:r=2.5 x=2.5"], test


@pytest.mark.parametrize("initial, body", [
    ("x = 0.1;", "atomic_fetch_add(x, 0.7f);"), ("x = 1e30;", "int r = atomic_load(x);"),
    ("x = 1e-30;", "float r = atomic_load(x) * 0x1p-40f;"), ("x = FLT_MAX;", "float r = atomic_load(x) * 2;"),
    ("x = INFINITY;", "atomic_fetch_sub(x, INFINITY); float e = NAN; atomic_compare_exchange_strong(x, &e, 1);"),
], ids=["rounded", "out of range", "rounded subnormal", "product that may be fused", "computed NaN compared"])
def test_what_a_device_may_compute_otherwise_forbids_nothing(initial, body):
    is_only_r_inexact = " r = " in body
    record = check(alone("float", initial, body) + f"exists ({'0:r' if is_only_r_inexact else 'x'}=7)")
    assert record["answer"] == "disputed" and "not exact" in record["warnings"][0]
    assert check(alone("float", initial, body) + "exists (x=7)")["answer"] == (
        "never" if is_only_r_inexact else "disputed")


@pytest.mark.parametrize("initial, function, operand, finals", [
    ("-0.0", "min", "0", {"0", "-0"}), ("0", "max", "-0.0f", {"0", "-0"}), ("-0.0", "min", "-0.0f", {"-0"}),
    ("-0.0", "add", "0", {"0"}), ("-0.0", "sub", "0", {"-0"}), ("-0.0", "add", "-0.0f", {"-0"}),
    ("NAN", "min", "1", {"1"}), ("1", "max", "-NAN", {"1"}), ("-NAN", "max", "NAN", {"nan(0x7fc00000)"}),
    ("INFINITY", "sub", "INFINITY", {"nan(0x7fc00000)"}), ("-INFINITY", "max", "-FLT_MAX", {"-3.4028235e+38"}),
    ("FLT_MAX", "add", "FLT_MAX", {"inf", "3.4028235e+38"}),
    ("0x1p-149", "add", "0x1p-149f", {"3e-45", "1e-45", "0", "-0"}), ("0x1p-149", "min", "1", {"1e-45", "0", "-0"}),
    ("0x1p-149", "max", "1", {"1"}), ("FLT_MIN", "sub", "0x1.8p-126f", {"-5.877472e-39", "0", "-0"}),
])
def test_all_that_the_specification_permits_is_allowed_and_no_more(initial, function, operand, finals):
    record = check(alone("float", f"x = {initial};", f"atomic_fetch_{function}(x, {operand});") + "exists (x=7)")
    assert (set(record["states"]), record["answer"]) == ({f"x={final}" for final in finals}, "never")


def test_a_branch_may_see_a_subnormal_as_zero():
    record = check(alone("float", "x = 0x1p-149;", "int r = 1; if (atomic_load(x) > 0) r = 2;") + "locations [0:r]")
    assert record["states"] == ["0:r=1", "0:r=2"]


def test_a_register_may_still_be_called_nan():
    assert check(alone("int", "", "int NAN = 3; atomic_store(x, NAN);"))["states"] == ["0:NAN=3 x=3"]


def test_a_mode_known_only_at_run_time_changes_the_kernel_and_not_the_model():
    def store_buffering(order, scope):
        return threads(*(f"atomic_store_explicit({a}, 1, {order}, {scope}); int r = atomic_load({b});"
                         for a, b in ("xy", "yx"))) + "exists (0:r=0 /\\ 1:r=0)"
    text = store_buffering("runtime(memory_order_seq_cst)", "runtime(memory_scope_device)")
    hidden, known = check(text), check(store_buffering("memory_order_seq_cst", "memory_scope_device"))
    assert (hidden["answer"], hidden["states"], hidden["needs"]) == ("never", known["states"], known["needs"])
    assert hidden["hash"] != known["hash"]
    kernel = litmus("show", "--kernel", write(text)).out
    assert "1, runtime(memory_order_seq_cst), runtime(memory_scope_device))" in kernel
    refused = check(store_buffering("runtime(memory_order_acquire)", "memory_scope_device"))
    assert "cannot have the order" in refused["error"]


@pytest.mark.parametrize("type_name, initial, body, cause", [
    ("float", "", "atomic_fetch_or(x, 1);", "no 'atomic_fetch_or' for the type float"),
    ("half", "", "half e = 0; atomic_compare_exchange_weak(x, &e, 1);", "for the type half"),
    ("float", "", "float r = atomic_load(x) / 2;", "'/' is not supported on floating-point"),
    ("float", "", "long r = atomic_load((global atomic_long *)x);", "must keep that size"),
    ("half", "x = 1e9;", "", "outside the range of a half"),
    ("double", "x = 1e-400;", "", "outside the range of a double"),
    ("int", "x = 1.5;", "", "'x' holds integers"),
    ("int", "", "int r = x[0.5f];", "an index must be an integer"),
    ("int", "", "float r = 1.5q;", "'1.5q' is not a number"),
    ("int", "", "atomic_inc((generic int *)x);", "not a generic one"),
])
def test_what_opencl_c_lacks_is_refused(type_name, initial, body, cause):
    assert cause in check(alone(type_name, initial, body))["error"]


def test_a_generic_pointer_leads_to_the_memory_of_the_initial_block():
    text = threads("atomic_store(x, 1);", "int generic = atomic_load(x);", parameters="generic atomic_int *x")
    record = check(text)
    assert "generic-pointers" in record["needs"] and record["warnings"] == []
    assert record["hash"] != check(text.replace("generic atomic", "global atomic"))["hash"]
    assert "is local, but P0 and P1" in check(text.replace("{  }", "{ local atomic_int x = 0; }"))["error"]
    assert "atomic_store((atomic_int *)GENERIC_global(at_x), 1)" in litmus("show", "--kernel", write(text)).out


@pytest.mark.parametrize("name, driver, lack", [
    ("SB+sc+half", POCL, "half precision"), ("Add+rlx+float", POCL, "global float atomic add"),
    ("SB+sc+generic", POCL, "generic address space"), ("MP+fences+sg", POCL, "sub-groups"),
    ("SB+sc+host", POCL, "all-devices-scope atomics"), ("Relay+event+svm", RUSTICL, "coarse-grained SVM"),
])
def test_a_skip_names_what_is_missing(name, driver, lack):
    test = run(name, OCL_ICD_VENDORS=driver).test
    assert test["verdict"] == "skip" and lack in test["reason"]
