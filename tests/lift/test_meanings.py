"""Where compiled code means something else than the like OpenCL C. A header makes a real compiler write such code."""

from pathlib import Path

import pytest

from support import litmus

AMD = ("clang-19 -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 -S -emit-llvm -include h.h {in} -o {out} "
       "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode -mcode-object-version=")
COMPILERS = {
    "amd": AMD + "4",
    "bare-amd": AMD + "5 -nogpulib",
    "nvidia": "clang-19 -cl-std=CL2.0 -target nvptx64--nvidiacl -O2 -S -emit-llvm -include h.h {in} -o {out}",
    "spirv": "clang-15 -cl-std=CL2.0 -target spir64 -O2 -c -emit-llvm -include h.h {in} -o - "
             "| llvm-spirv-15 - -o {out}",
}
RELAXED = "memory_order_relaxed, memory_scope_work_group"


def audit(header, threads, condition="", initial="", compiler="amd", afterwards=""):
    Path("h.h").write_text(header + "\n")
    parameters = "global atomic_int *y, global int *x, local int *near, global ushort *h"
    Path("t.litmus").write_text(
        f"OpenCL t\n{{ ushort h[2]; {initial} }}\n"
        + "".join(f"P{t}@wg 0, dev 0 ({parameters}) {{ {code} }}\n" for t, code in enumerate(threads)) + condition)
    done = litmus("audit", "t.litmus", "--format", "json", "--compiler", COMPILERS[compiler] + afterwards)
    [record] = done.records("audit")
    return record


WRITER = "*x = 1; atomic_store(y, 1);"
EARLY_LOAD = """static int early(volatile global atomic_int *y, global int *x)
{ %s; return flag ? data : -1; }
#define atomic_exchange(y, v) early(y, at_x)"""


@pytest.mark.parametrize("order, verdict", [
    ("int flag = atomic_load(y), data = *x", "kept"), ("int data = *x, flag = atomic_load(y)", "broken")])
def test_a_load_whose_value_is_discarded_is_no_race_unless_it_passed_the_acquire(order, verdict):
    # Without optimisation, the load stays where the header has it.
    record = audit(EARLY_LOAD % order, [WRITER, "int r = -1; if (atomic_exchange(y, 1)) { r = 1; }"],
                   "locations [1:r]", afterwards=" -O0")
    assert record["verdict"] == verdict, record


@pytest.mark.parametrize("use, verdict", [("flag == 1 ? data : -1", "kept"), ("flag == 1 ? -1 : data", "broken")])
def test_nor_is_one_that_is_discarded_after_a_fence(use, verdict):
    header = f"""static int early(volatile global atomic_int *y, global int *x)
{{ int flag = atomic_load(y), data = *x; mem_fence(CLK_GLOBAL_MEM_FENCE); return {use}; }}
#define atomic_exchange(y, v) early(y, at_x)"""
    record = audit(header, [WRITER, "int r = -1; if (atomic_exchange(y, 1) == 1) { r = 1; }"], "locations [1:r]",
                   afterwards=" -O0")
    assert (record["verdict"], record.get("new", "race")) == (verdict, "race"), record


EXCHANGE = "atomic_compare_exchange_weak(y, &guess, guess + v)"


@pytest.mark.parametrize("rest, level, verdict", [
    (f"while (!{EXCHANGE}) {{}}", "0", "kept"), (f"while (!{EXCHANGE}) {{}}", "2", "kept"),
    (f"if (!{EXCHANGE}) guess = atomic_fetch_sub(y, -v);", "2", "broken"),
    (f"int first = guess; while (!{EXCHANGE}) {{}} guess = first;", "2", "broken")])
def test_the_first_guess_of_a_loop_of_compare_exchanges_may_be_a_plain_load(rest, level, verdict):
    header = f"""static int add(volatile global atomic_int *y, int v)
{{ int guess = *(global int *)y; {rest} return guess; }}
#define atomic_fetch_add(y, v) add(y, v)"""
    record = audit(header, ["int r = atomic_fetch_add(y, 1);"] * 2, "locations [0:r; y]", afterwards=" -O" + level)
    assert (record["verdict"], record.get("new", "race")) == (verdict, "race"), record


@pytest.mark.parametrize("kind, verdict", [("int", "broken"), ("bool", "unread")])
def test_a_result_that_one_path_does_not_store_is_never_kept(kind, verdict):
    record = audit("#define atomic_load(y) ({ if (atomic_load(y)) return; 0; })",
                   [f"{kind} r = atomic_load(y);", "atomic_store(y, 1);"], "locations [0:r]")
    assert record["verdict"] == verdict, record


FENCED = [f"*near = 1; mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); atomic_store_explicit(y, 1, {RELAXED});",
          f"int r = -1; if (atomic_load_explicit(y, {RELAXED})) {{"
          "mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); r = *near; }"]


@pytest.mark.parametrize("arguments, verdict", [
    ('"workgroup"', "kept"), ('"workgroup-one-as"', "broken"), ('"wavefront"', "broken"),
    ('"workgroup", "global"', "broken"), ('"workgroup", "global", "local"', "kept"), ('"cluster"', "unread")])
@pytest.mark.slow
def test_a_fence_orders_all_address_spaces_unless_it_says_otherwise(arguments, verdict):
    record = audit(f"#define mem_fence(flags) __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, {arguments})", FENCED)
    assert record["verdict"] == verdict, record


@pytest.mark.parametrize("afterwards, verdict", [("", "broken"), (" && sed -i s/-one-as// {out}", "kept")])
def test_so_does_an_atomic(afterwards, verdict):
    header = """#define mem_fence(flags)
#define atomic_store_explicit(y, v, o, s) atomic_store_explicit(y, v, memory_order_release, s)
#define atomic_load_explicit(y, o, s) atomic_load_explicit(y, memory_order_acquire, s)"""
    assert audit(header, FENCED, afterwards=afterwards)["verdict"] == verdict


def fence(order):
    return f'__builtin_amdgcn_fence(__ATOMIC_{order}, "workgroup");'


BARRIER = "__builtin_amdgcn_s_barrier();"


@pytest.mark.parametrize("compiler, code, verdict", [
    ("amd", fence("RELEASE") + BARRIER + fence("ACQUIRE"), "kept"),
    ("amd", fence("SEQ_CST") + BARRIER + fence("SEQ_CST"), "kept"),
    ("amd", BARRIER + fence("ACQ_REL"), "broken"),
    ("amd", fence("ACQ_REL") + BARRIER, "broken"),
    ("amd", fence("ACQUIRE") + BARRIER + fence("RELEASE"), "broken"),
    ("amd", fence("RELEASE") + fence("ACQUIRE"), "broken"),
    ("amd", fence("RELEASE") + "atomic_load((global atomic_int *)at_y);" + BARRIER + fence("ACQUIRE"), "unread"),
    ("nvidia", "__syncthreads();", "kept"),
    ("nvidia", "__nvvm_membar_cta();", "broken"),
])
@pytest.mark.slow
def test_a_barrier_needs_its_instruction_and_its_fences(compiler, code, verdict):
    record = audit(f"#define barrier(flags) {code}",
                   ["*x = 1; barrier(CLK_GLOBAL_MEM_FENCE);", "barrier(CLK_GLOBAL_MEM_FENCE); int r = *x;"],
                   compiler=compiler)
    assert record["verdict"] == verdict, record


IDS = ("get_local_id(0) + 10 * get_local_size(0) + 100 * get_global_size(0) * get_num_groups(1)"
       "+ 1000 * get_global_id(0)")


@pytest.mark.parametrize("compiler, ids", [
    ("amd", IDS), ("spirv", IDS),
    ("bare-amd", "1001 * __builtin_amdgcn_workitem_id_x() + 10 * __builtin_amdgcn_workgroup_size_x()"
                 "+ 100 * __builtin_amdgcn_grid_size_x() + __builtin_amdgcn_workgroup_id_x()"),
    ("nvidia", "1001 * __nvvm_read_ptx_sreg_tid_x()"
               "+ 110 * __nvvm_read_ptx_sreg_ntid_x() * __nvvm_read_ptx_sreg_nctaid_y()"),
])
def test_a_thread_has_the_ids_of_its_place(compiler, ids):
    record = audit(f"#define atomic_init(y, v) (*at_y = {ids})", ["int r = 0;", "atomic_init(y, 1221);"],
                   "locations [y]", compiler=compiler)
    assert record["verdict"] == "kept", record


@pytest.mark.parametrize("code, verdict", [
    ("*(global uint *)at_h = 0x20001", "kept"), ("*(global uint *)at_h = 0x10002", "broken"),
    ("at_h[0] = 1, at_h[1] = 2, at_h[2] = 3", "broken"),
    ("*(global uchar *)at_h = 1, at_h[1] = 2", "unread")])
def test_an_access_of_another_width_reaches_the_elements_under_it(code, verdict):
    record = audit(f"#define atomic_init(y, v) (at_h[0] = at_h[1] = 9, mem_fence(3), {code})",
                   ["h[0] = 1; h[1] = 2; atomic_init(y, 0);"], "locations [h[0]; h[1]]")
    assert record["verdict"] == verdict, record


@pytest.mark.parametrize("code, afterwards, named", [
    ('__asm__ volatile("s_nop 0")', "", "s_nop"),
    ("extern void mystery(void); mystery()", "", "mystery"),
    ("__atomic_fetch_nand(at_y, 1, __ATOMIC_RELAXED)", "", "nand"),
    ("__atomic_store_n(at_y, 1, __ATOMIC_RELAXED)", " && sed -i s/monotonic/unordered/ {out}", "unordered"),
    ("*(local int *)(int *)at_y = 1", " -O0", "'y' as if it were in local memory"),
    ("*at_near = 1", " && sed -i 's/addrspace(3)/addrspace(1)/g' {out}", "'near' as if it were in global memory"),
    ("*at_y = 7 / *at_x", "", "div"),
    ("static global int hidden; __atomic_fetch_add(&hidden, *at_x, __ATOMIC_RELAXED); *at_y = hidden", "", "hidden"),
])
@pytest.mark.slow
def test_what_cannot_be_modelled_is_unread_and_named(code, afterwards, named):
    record = audit(f"#define atomic_init(y, v) {code}", ["atomic_init(y, 1);"], afterwards=afterwards)
    assert record["verdict"] == "unread" and named in record["reason"], record
