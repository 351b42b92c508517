"""What an audit makes of a compiler's code: the verdicts, and the causes of the broken tests."""

import subprocess

import pytest

from support import litmus, threads, write
from support.audits import SPIR, SPIRV, amd, audit, audited, editing, spir, verdicts

RELEASE = "atomic_store_explicit(y, 1, memory_order_release);"
ACQUIRE = "int r0 = atomic_load_explicit(y, memory_order_acquire);"
STORE = "atomic_store_explicit(x, 1, memory_order_relaxed);"
LOAD = "int r1 = atomic_load_explicit(x, memory_order_relaxed);"
STALE = "exists (1:r0=1 /\\ 1:r1=0)"
PLAIN = "global int *x, global atomic_int *y"
PASSING = threads(STORE + "\n" + RELEASE, ACQUIRE + "\n" + LOAD, condition=STALE)
GUARDED = threads("*x = 1;\n" + RELEASE, ACQUIRE + "\nint r1 = 1;\nif (r0) r1 = *x;", condition=STALE, parameters=PLAIN)


def fence(order, scope="device"):
    return f"\natomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_{order}, memory_scope_{scope});\n"


FENCED = threads(STORE + fence("release") + RELEASE.replace("release", "relaxed"),
                 ACQUIRE.replace("acquire", "relaxed") + fence("acquire") + LOAD, condition=STALE)
COUNTING = threads(*["atomic_inc(x);"] * 2, parameters="global int *x", condition="exists (x=1)")
EXCHANGE = threads("*x = 1;\nbarrier(CLK_GLOBAL_MEM_FENCE);", "barrier(CLK_GLOBAL_MEM_FENCE);\nint r = *x;",
                   parameters="global int *x", groups=[0, 0], condition="exists (1:r=0)")


def judged(compiler, text, *options):
    done = audit(compiler, write(text), *options)
    [record] = done.records("audit")
    assert done.status == {"kept": 0, "broken": 1, "error": 3}.get(record["verdict"], 4), done
    return record


@pytest.mark.parametrize("compiler", [SPIR, spir("3.0"), SPIRV, amd()], ids=["2.0", "3.0", "spirv", "amd"])
def test_a_sound_compiler_keeps_the_tests(compiler):
    names = ["SB+sc", "MP+fences", "MP+rlx"]
    done = audit(compiler, *names, write(GUARDED))
    assert done.status == 0 and list(verdicts(done).items()) == [(name, "kept") for name in [*names, "test"]], done
    assert audited(done)["SB+sc"]["hash"] == litmus("show", "--format", "json", "SB+sc").records("show")[0]["hash"]


def test_every_form_of_the_language_is_kept():
    text = """OpenCL forms
{ local atomic_int l = 0; int a[3] = {4, 5, 6}; int e = 0; atomic_flag f; atomic_float v = 1.5; }
P0@wg 0, dev 0 (generic atomic_int *l, global int *a, global int *e, global atomic_flag *f, global atomic_float *v,
                global double *unused) {
  int r0 = atomic_fetch_add_explicit(l, 2, runtime(memory_order_acq_rel), memory_scope_work_group);
  noinline helper { r0 = a[r0]; }
  helper { a[0] = r0 + 1; }
  bool r1 = atomic_compare_exchange_strong(l, e, 9);
  float r2 = atomic_exchange(v, 2.5f);
  if (atomic_flag_test_and_set(f)) return;
  r0 = -r0;
}
P1@wg 1, dev 0 (global atomic_flag *f) { while (atomic_flag_test_and_set(f)) {} atomic_flag_clear(f); }
locations [0:r0; 0:r1; 0:r2; a[0]; e; f; l; v]
"""
    assert judged(SPIR, text)["verdict"] == "kept"
    source = litmus("audit", "--show-kernel", "test.litmus").out
    assert "noinline" in source and "runtime(" in source and "budget" not in source
    subprocess.run(spir("3.0", "-Werror", write(source, "k.cl")).format(out="k.bc"), shell=True, check=True)


@pytest.mark.parametrize("text, script, cause, new", [
    (PASSING, "s/order_acquire/order_relaxed/", "order acquire became relaxed", "outcome"),
    (GUARDED, "s/order_release/order_relaxed/", "order release became relaxed", "race"),
    (PASSING, "s/order_release/&, memory_scope_work_group/", "scope device became work-group", "race"),
    (FENCED, "/fence.*acquire/d", "fence lost", "outcome"),
    (FENCED, "s/CLK_GLOBAL/CLK_LOCAL/", "fence lost CLK_GLOBAL_MEM_FENCE", "outcome"),
    (EXCHANGE, "/barrier/d", "barrier lost", "race"),
    (PASSING, "/store.*at_x/{h;d};/store.*at_y/G", "two accesses swapped", "outcome"),
    (PASSING, r"s/atomic_store_explicit.*at_x.*/*at_x = 1;/", "an atomic store became a plain one", "race"),
    (threads(*["atomic_fetch_add(x, 1);"] * 2, condition="exists (x=1)"),
     r"s/atomic_fetch_add\((.*), 1\)/atomic_store(\1, atomic_load(\1) + 1)/",
     "a read-modify-write became a load and a store", "outcome"),
    (threads("atomic_fetch_or(x, 1);", initial="x = 1;", condition="exists (x=0)"), "s/fetch_or/fetch_xor/",
     "atomic_fetch_or became atomic_fetch_xor", "outcome"),
    (threads(RELEASE, "while (atomic_load(y) == 0) {}", condition="exists (y=0)"),
     r"s/while \((.*)\) \{/if (\1) while (atomic_load((global atomic_int *)at_x) == 0) {/", None, "deadlock"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "")
@pytest.mark.slow
def test_a_broken_test_names_its_cause(text, script, cause, new):
    record = judged(editing(script), text)
    assert (record["verdict"], record["new"]) == ("broken", new), record
    assert cause in (None, record["cause"])
    assert ("outcome" in record) == (new == "outcome")
    assert litmus("check", write(record["lifted"], "lifted.litmus")).status == 0


def test_the_new_outcome_is_the_one_that_the_test_asks_about():
    assert judged(editing("s/order_acquire/order_relaxed/"), PASSING)["outcome"] == "1:r0=1 1:r1=0"


def test_a_harmless_change_is_no_part_of_the_cause():
    text = PASSING.replace(STORE, "atomic_store_explicit(x, 1, memory_order_seq_cst);")
    record = judged(editing("s/order_(acquire|seq_cst)/order_relaxed/"), text)
    assert [(change["thread"], change["text"]) for change in record["alterations"]] == [
        (1, "order acquire became relaxed")]
    assert ACQUIRE in text.splitlines()[record["alterations"][0]["line"] - 1]
    assert judged(editing("s/order_seq_cst/order_relaxed/"), text)["verdict"] == "kept"


def test_one_fault_in_several_built_ins_is_one_cause():
    records = audited(audit(amd(15), "SB+or-zero+fences", "SB+or-zero+1x")).values()
    assert [(record["cause"], record["alterations"][0]["text"]) for record in records] == [
        ("a read-modify-write became a load", f"{name}(relaxed) became a load(relaxed)")
        for name in ("atomic_fetch_or", "atomic_or")]


def test_a_branch_that_is_turned_round_is_no_cause():
    header = write("#define memory_scope_device memory_scope_work_group\n", "narrow.h")
    records = audited(audit(amd(options=f"-include {header}"), "SB+then-first.else-first", "SB+then-fence.else-fence"))
    assert [record["cause"] for record in records.values()] == ["scope device became work-group"] * 2


def test_one_wider_scope_is_no_race():
    text = threads("atomic_store_explicit(x, 1, memory_order_relaxed, memory_scope_work_group);",
                   "int r = atomic_load_explicit(x, memory_order_relaxed, memory_scope_work_group);", groups=[0, 0])
    assert judged(editing("/store/s/scope_work_group/scope_device/"), text)["verdict"] == "kept"


# Only the strict reading lets a later relaxed store of the releasing thread carry the release.
@pytest.mark.parametrize("text, what", [(PASSING, "the outcome 1:r0=2 1:r1=0"), (GUARDED, "a race")])
def test_what_one_reading_alone_allows_is_not_broken(text, what):
    text = text.replace(RELEASE, RELEASE + "\n" + RELEASE.replace("1", "2"))
    record = judged(editing("s/2, memory_order_release/2, memory_order_relaxed/"), text)
    assert record["verdict"] == "unread" and f"has {what} under only one reading" in record["reason"]


def test_a_racy_test_is_not_judged_and_the_version_decides():
    text = threads("atomic_store_explicit(x, 1, memory_order_relaxed, memory_scope_work_group);", LOAD, groups=[0, 0])
    assert judged(SPIR, text)["verdict"] == "racy"
    assert judged(SPIR, text, "--cl-version", "3.1")["verdict"] == "kept"


def test_a_kernel_that_the_compiler_leaves_out_is_its_failure():
    done = audit(editing("s/_p2[(]/_lost(/"), "SB+sc", "WRC+rel-acq")
    assert done.status == 3 and verdicts(done) == {"SB+sc": "kept", "WRC+rel-acq": "error"}, done
    assert "no kernel 'test_p2'" in audited(done)["WRC+rel-acq"]["log"]


def test_an_unknown_call_is_unread_with_its_instruction():
    record = judged(editing("1s/^/void mystery(void);\\n/;s/atomic_store.*at_y.*/mystery(); &/"), PASSING)
    assert record["verdict"] == "unread" and "@mystery" in record["instruction"]


def test_an_incomplete_list_is_never_kept_nor_broken():
    text = threads("while (atomic_load(y) == 0) { atomic_fetch_add(x, 1); }", RELEASE, condition="exists (x=1)")
    for compiler in SPIR, editing("s/fetch_add/fetch_sub/"):
        record = judged(compiler, text)
        assert record["verdict"] == "unread" and "may be incomplete" in record["reason"]


def test_floating_point_may_round_and_give_any_nan():
    body = "float r0 = {};\nfloat r1 = *x * 0.1f;\nint r2 = 5;"
    text = threads(body.format("INFINITY - INFINITY"), parameters="global float *x", initial="float x = 3.0;")
    assert judged(SPIR, text)["verdict"] == "kept"
    assert judged(editing("s/my_r0 = as_f.*/my_r0 = as_float(0xffc00123u);/"), text)["verdict"] == "kept"
    assert judged(editing("s/my_r2 = 5/my_r2 = 6/"), text)["verdict"] == "broken"


def test_work_group_scope_for_the_old_atomics_is_excused_and_nothing_else():
    narrow = r"s/atomic_inc\(.*\)/atomic_fetch_add_explicit((global atomic_int *)at_x, %d, memory_order_relaxed, " \
             r"memory_scope_work_group)/"
    record = judged(editing(narrow % 1), COUNTING)
    assert record["verdict"] == "racy" and "promises only work-group scope" in record["reason"]
    assert judged(editing(narrow % 2), COUNTING)["outcome"] == "x=4"


def test_fences_for_a_sub_group_barrier_are_unread_only_in_lockstep():
    text = EXCHANGE.replace("@wg", "@sg 0, wg").replace("barrier", "sub_group_barrier")
    header = write("#define sub_group_barrier(f) atomic_work_item_fence(f, memory_order_acq_rel, "
                   "memory_scope_sub_group)\n", "fences.h")
    record = judged(amd(options=f"-include {header}"), text)
    assert record["verdict"] == "unread" and "runs a sub-group as one" in record["reason"]
    assert judged(spir(options=f"-include {header}"), text)["cause"] == "a sub-group barrier became a fence"
    write("#define sub_group_barrier(f)\n", header)
    assert judged(amd(options=f"-include {header}"), text)["cause"] == "sub-group barrier lost"


def test_a_compiler_of_1_2_gets_the_tests_that_it_can_take():
    done = audit(spir("1.2"), "SB+rlx", write(EXCHANGE), write(
        COUNTING.replace("test", "old").replace("wg 1", "wg 0"), "old.litmus"))
    assert verdicts(done) == {"SB+rlx": "skip", "test": "kept", "old": "kept"}, done
    assert "OpenCL C 2.0" in audited(done)["SB+rlx"]["reason"]


def test_a_missing_feature_is_named():
    header = write("#undef __opencl_c_atomic_order_seq_cst\n", "less.h")
    compiler = spir("3.0", f"-include {header} -Xclang -cl-ext=-cl_khr_fp16")
    half = threads("*x = 1.0h;", parameters="global half *x")
    done = audit(compiler, "SB+sc", "MP+fences", write(half))
    assert {name: record.get("reason") for name, record in audited(done).items()} == {
        "SB+sc": "the compiler lacks seq_cst atomics", "MP+fences": None, "test": "the compiler lacks half precision"}


def test_a_test_without_device_code_shows_nothing():
    assert judged(SPIR, "OpenCL h\n{}\nP0@host (global atomic_int *x) { atomic_store(x, 1); }\n")["verdict"] == "skip"
