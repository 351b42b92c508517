"""Kernels whose code the simulated GPU must carry over whole, or refuse."""

import pytest

from support.simulator import launch, words


def test_structs_vectors_and_packed_fields_go_through_memory():
    source = """typedef struct { int a[3]; } Three;
                typedef struct __attribute__((packed)) { char c[5]; int across; } Packed;
                constant Three first = {{1, 2, 3}};
                kernel void k(global int *x) {
                    local Three shared;
                    shared = first;
                    *(global Three *)x = shared;
                    x[3] = 4;
                    ((global int4 *)x)[1] = ((global int4 *)x)[0].wzyx;
                    global Packed *packed = (global Packed *)(x + 8);
                    packed->across = 0x01020304;
                    x[11] = packed->across;
                    *(global Three *)(x + 8) = (Three){{0}};
                }"""
    assert words(source, count=12) == [1, 2, 3, 4, 4, 3, 2, 1, 0, 0, 0, 0x01020304]


def test_each_work_group_has_its_own_local_variables_and_all_share_the_program_s():
    source = """global atomic_int tickets = ATOMIC_VAR_INIT(100);
                kernel void k(global int *x) {
                    local int mine;
                    if (get_local_id(0) == 0)
                        mine = atomic_fetch_add(&tickets, 1);
                    barrier(CLK_LOCAL_MEM_FENCE);
                    x[get_global_id(0)] = mine;
                }"""
    seen = words(source, 160, 2, 160)
    assert seen[::2] == seen[1::2] and sorted(seen[::2]) == list(range(100, 180))


def test_a_generic_pointer_leads_to_each_memory():
    source = """__attribute__((noinline)) int kind(int *p) {
                    *p += 1;
                    return *p * 10 + (to_global(p) ? 1 : to_local(p) ? 2 : to_private(p) ? 3 : 0);
                }
                kernel void k(global int *x) {
                    local int shared;
                    int own = 7;
                    shared = 5;
                    x[0] = kind(x + 3), x[1] = kind(&shared), x[2] = kind(&own);
                }"""
    assert words(source, count=4) == [11, 62, 83, 1]


def test_a_division_that_would_trap_on_the_host_does_not():
    source = """kernel void k(global int *x) {
                    int zero = x[0];
                    x[1] = 7 / zero, x[1] = 7u % (uint)zero, x[1] = (INT_MIN + zero) / (zero - 1);
                    x[1] = ((int2)(7) / (int2)(zero, zero - 1)).y;
                }"""
    assert words(source, count=2) == [0, -7]


def test_a_program_may_use_the_names_of_the_machine_and_of_the_c_library():
    source = """int sim_read(int v) { return v + 1; }
                float sinf(float v) { return 5; }
                global int sim_atomic_store = 2, memcpy = 3;
                kernel void k(global int *x) {
                    x[0] = sim_read(sim_atomic_store) + memcpy + sinf(0) + sin((float)x[0]);
                }"""
    assert words(source) == [11]


@pytest.mark.parametrize("source, message", [
    ("__attribute__((noinline)) int f(int n) { return n ? f(n - 1) * f(n - 2) : 1; }"
     "kernel void k(global int *x) { *x = f(*x); }", "recursion"),
    ("kernel void k(global int *x) { __sync_fetch_and_add(x, 1); }", "does not offer this instruction"),
    ("int missing(void); kernel void k(global int *x) { *x = missing(); }", "defines 'missing'"),
    ("kernel void k(global int *x) { int huge[1 << 23]; huge[*x] = 1; *x = huge[x[1]]; }", "private memory"),
])
def test_what_cannot_be_run_rightly_is_refused(source, message):
    done = launch(source)
    assert done.returncode == 1 and not done.stdout and message in done.stderr, done.stderr
