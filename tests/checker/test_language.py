"""What real kernels write: `return`, narrow integers, the bits of a float, `min` and `max`."""

import subprocess

import pytest

from support import BUILD, ROOT, check, litmus, threads, write
from support.computations import COMPUTATIONS, computation

CASES = ROOT / "tests/checker/cases"


def case(name, *options):
    return check((CASES / f"{name}.litmus").read_text(), *options)


@pytest.mark.parametrize("name, answer, states", [
    ("short-neighbours", "never", ["h[0]=1 h[1]=2"]), ("as-uint-hint", "reachable", ["0:bits=1069547520"]),
    ("float-add-bits", "never", ["sum=3"]),
])
def test_case(name, answer, states):
    record = case(name)
    assert (record["answer"], record["states"], record["warnings"]) == (answer, states, [])


def test_an_atomic_type_makes_a_register_too():
    assert case("atomic-register")["answer"] == "reachable"
    assert case("atomic-register", "--model", "rc11")["answer"] == "never"


def test_a_return_before_a_barrier_is_undefined_unless_all_take_it():
    text = (CASES / "early-return.litmus").read_text()
    assert check(text)["answer"] == "racy" and "barrier" in litmus("explain", write(text)).out
    assert check(text.replace("n = 1", "n = 0"))["states"] == ["1:r=0 n=0 tile=0"]
    assert check(text.replace("n = 1", "n = 2"))["states"] == ["1:r=7 n=2 tile=7"]


def test_a_return_leaves_a_wait():
    waiter = "int r; for (;;) { if (atomic_load(x)) { r = *y; return; } }"
    record = check(threads("*y = 1; atomic_store(x, 1);", waiter, parameters="global atomic_int *x, global int *y",
                           condition="exists (1:r=0)"))
    assert (record["answer"], record["states"], record["warnings"]) == ("never", ["1:r=1"], [])


def test_a_register_that_only_a_return_lets_out_of_a_loop_is_live():
    body = "int r; for (;;) { if (atomic_load(x)) return; r = 1; }"
    assert check(threads(body, "atomic_store(x, 1);", condition="exists (0:r=1)"))["states"] == ["0:r=0", "0:r=1"]


def test_a_return_that_keeps_a_lock_hangs():
    take = "while (atomic_exchange(x, 1)) {}"
    text = threads(f"{take} if (!atomic_load(y)) return; atomic_store(x, 0);", f"{take} atomic_store(x, 0);")
    assert check(text)["hangs"] and not check(text.replace("!atomic_load", "atomic_load"))["hangs"]


@pytest.mark.parametrize("body, state", [
    ("for (uchar i = 0; i < 200; i++) *x += 2;", "x=400"), ("for (int i = 0; i < *y; i++) *x += 2;", "x=80"),
    ("for (int i = 1;; i++) { *x += 1; if (i == 50) return; }", "x=50"),
], ids=["constant", "loaded", "return"])
def test_a_loop_of_known_count_is_exact(body, state):
    record = check(threads(body, parameters="global int *x, global int *y", initial="y = 40;",
                           condition="locations [x]"))
    assert (record["states"], record["warnings"]) == ([state], [])


@pytest.mark.parametrize("update, state", [("as_float(seen) + {}", "x=7"), ("max(as_float(seen), {})", "x=4")])
def test_three_threads_update_a_float_through_its_bits(update, state):
    retry = f"""uint old, seen;
                do {{ seen = old; old = atomic_cmpxchg((global uint *)x, seen, as_uint({update})); }}
                while (old != seen);"""
    record = check(threads(*(retry.replace("{}", f"{n}.0f") for n in (1, 2, 4)), parameters="global float *x",
                           condition="locations [x]"))
    assert (record["states"], record["warnings"]) == ([state], [])


@pytest.mark.parametrize("declaration, body, state", COMPUTATIONS)
def test_the_checker_computes_as_opencl_c_does(declaration, body, state):
    record = check(computation(declaration, body))
    assert (record["states"], record["warnings"]) == ([state], [])
    condition = state.replace(" ", " /\\ ")
    assert check(f"{computation(declaration, body)}exists ({condition})")["answer"] == "reachable"


def test_printing_keeps_each_construct_and_no_two_share_a_hash():
    paths = [write(computation(declaration, body), f"{n}.litmus") for n, (declaration, body, _) in
             enumerate(COMPUTATIONS)]
    assert subprocess.check_output([BUILD / "tests/cross_check", *paths], text=True) == f"{len(paths)} agree\n"
    bodies = ["*x = min(*x, 1);", "*x = max(*x, 1);", "*x = as_float(*x);", "*x = (float)*x;", "*x = (char)*x;",
              "*x = (uchar)*x;", "*x = (short)*x;", "while (*x) return;", "while (*x) break;"]
    assert len({check(computation("int x = 0", body))["hash"] for body in bodies}) == len(bodies)


@pytest.mark.parametrize("type_name", ["char", "uchar", "short", "ushort"])
def test_a_narrow_element_races_with_itself_and_not_with_its_neighbour(type_name):
    def stores(second):
        return threads("a[0] = 1;", f"a[{second}] = 2;", parameters=f"global {type_name} *a",
                       initial=f"{type_name} a[2];")
    assert not check(stores(1))["race"] and check(stores(0))["race"]
    advice = litmus("advise", write(stores(0)))
    assert "8 or 16 bits has no atomic form" in " ".join(advice.out.split()) and "cut short" not in advice.out, advice


@pytest.mark.parametrize("declaration, body", [
    ("float x = INFINITY", "uint r = as_uint(*x - *x);"), ("float x = NAN", "float r = min(*x, 1.0f);"),
    ("float x = INFINITY", "*x = *x * 0; uint r = *(global uint *)x;"),
], ids=["bits of a computed NaN", "min of a NaN", "a computed NaN read as an integer"])
def test_what_opencl_leaves_open_forbids_nothing(declaration, body):
    assert check(computation(declaration, body) + "exists (0:r=7)")["answer"] == "disputed"


@pytest.mark.parametrize("declaration, body, cause", [
    ("int x = 0", "return 1;", "returns no value"), ("int x = 0", "int return;", "another name"),
    ("char x = 0", "atomic_store(x, 1);", "no 'atomic_store' for the type char"),
    ("short x = 0", "atomic_inc(x);", "no 'atomic_inc' for the type short"),
    ("int x = 0", "_Atomic short r;", "no atomic short"), ("int x = 0", "atomic_flag f;", "pointer parameter"),
    ("uchar x = 256", "", "does not fit"), ("short x = -32769", "", "does not fit"),
    ("int x = 0", "char r = *(global char *)x;", "must keep that size"),
    ("float x = 0", "atomic_compare_exchange_strong((global atomic_int *)x, (global int *)x, 1);", "aliasing rule"),
    ("int x = 0", "x[*x] += 1;", "in a register first"), ("int x = 0", "int i; x[i++] += 1;", "in a register first"),
    ("int x = 0", "uint8_t r;", "write char or uchar"), ("int x = 0", "atomic_short r;", "fewer than 32 bits"),
    ("int x = 0", "long r = as_long(*x);", "takes a value of 64 bits"),
    ("short x = 0", "ushort r = as_ushort(*x + 1);", "has the type int"),
    ("int x = 0", "int r = min(1);", "too few"), ("int x = 0", "int r = max(1, 2, 3);", "too many"),
    ("int x = 0", "int r = min(barrier(CLK_LOCAL_MEM_FENCE), 1);", "no value"),
])
def test_what_opencl_c_lacks_is_refused(declaration, body, cause):
    assert cause in check(computation(declaration, body))["error"]
