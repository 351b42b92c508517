"""`advise` on a .cl file: each diff applies to the author's file, and the patched kernel passes `check`."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, ROOT, RUSTICL, litmus, write

OURS = Path(__file__).parent / "cl"
KERNELS = ROOT / "tests/kernels"
LOCAL_BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
PAIR = "--groups 2 --local 1 --arg d[2]"
GROUP = "--groups 1 --local 4 --arg d[8]"


def launch_of(text):
    return re.search(r"// Launch: ([^\r\n]*)", text)[1]


def advise(launch, name="k.cl", **environment):
    """The head record and the advice. A slow machine must not cut the search short."""
    done = litmus("advise", name, *launch.split(), "--format", "json", "--time-limit", "1h", **environment)
    [head] = done.records("advise")
    assert done.status == 0 and head["count"] == len(done.records("advice")), done
    return head, done.records("advice")


def passes(launch, name="k.cl"):
    return litmus("check", name, *launch.split(), "--expect", "never").status == 0


def apply(diff, *command):
    subprocess.run(command or ["patch", "--silent", "--fuzz=0", "--binary", "-p0"], input=diff, check=True)
    assert not list(Path().rglob("*.orig")), "a hunk was not where it said"


def fixes(text, launch=None, other_size=""):
    """The advice, once each piece has been applied and checked. The first is left applied."""
    launch = launch or launch_of(text)
    write(text, "k.cl")
    head, advice = advise(launch)
    assert head["finding"] == "strengthen" and advice and not head["incomplete"] and head["fault"] != "none", head
    for piece in reversed(advice):
        write(text, "k.cl")
        apply(piece["diff"].encode())
        assert Path("k.cl").read_bytes() == piece["source"].encode()
        assert passes(launch), piece["diff"]
    assert not other_size or passes(f"{launch} {other_size}")
    return advice


def ours(name):
    return (OURS / f"{name}.cl").read_text()


def parts(piece):
    return " ".join(f"{part['kind']}@{part['line']}" for part in piece["parts"])


def kernel(body, head="", parameters="global int *d"):
    return f"{head}kernel void k({parameters})\n{{\n    int id = get_local_id(0);\n{body}}}\n"


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize("name, other_size", [
    ("reduction", "--groups 1 --local 2"),
    ("lock", "--groups 2 --local 1"),
    long("scan", "--groups 1 --local 8"),
    long("histogram", "--groups 3 --local 2"),
    long("grid_barrier", "--groups 3 --local 1"),
    long("last_group", "--groups 2 --local 1"),
])
def test_the_best_advice_gives_back_the_right_kernel(name, other_size):
    best, *_ = fixes((KERNELS / f"{name}_broken.cl").read_text(), other_size=other_size)
    assert best["source"] == (KERNELS / f"{name}.cl").read_text()


@pytest.mark.parametrize("name, other_size, expected, excerpt", [
    ("bare_loop", "--local 16", "add-barrier@11",
     "s /= 2) {\n\t\tif (id < s)\n\t\t\tpart[id] += part[id + s]; /* the upper half */\n"
     f"\t\t{LOCAL_BARRIER}\n\t}}\n"),
    ("divergent", "--local 16", "remove@11 add-barrier@12",
     "part[id + s];\n    }\n    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);\n  }\n"),
    ("wrong_flag", "--local 8", "change@6", "CLK_IMAGE_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"),
    ("scan_in_branch", "--local 8", "add-barrier@10 remove@11",
     "        int before;\n        if (id >= gap) {\n            before = sums[id - gap];\n        }\n"
     f"        {LOCAL_BARRIER}\n        if (id >= gap) {{\n            sums[id] += before;\n"),
    ("scan_in_one_statement", "--local 8", "add-barrier@10",
     "        int operand;\n        if (id >= gap)\n            operand = sums[id - gap];\n"
     f"        {LOCAL_BARRIER}\n        if (id >= gap)\n            sums[id] += operand;\n"),
    ("old_lock", "--groups 3", "add-fence@4 add-fence@9",
     "!= 0);\n    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);\n}"),
    ("narrow_fences", "--groups 3", "change@2", "#define FENCE() atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, "),
    ("plain_histogram", "--groups 3", "make-atomic@5 make-atomic@6",
     "atomic_inc(&bins[value]);\n    atomic_fetch_add_explicit((global atomic_long *)sum, value, "),
    ("unzeroed_histogram", "--local 3", "add-barrier@6 add-barrier@7", f"= 0;\n    {LOCAL_BARRIER}\n    atomic_inc"),
    long("scan_without_barriers", "--local 16", "add-barrier@9 add-barrier@10", f"{LOCAL_BARRIER}\n        sums[id]"),
    long("lockstep", "", "add-barrier@9 add-barrier@10 add-barrier@10 add-barrier@11",
         "operand2 = part[id + 1];"),
    long("macro_steps", "--local 16", "add-barrier@9 add-barrier@10", f"STEP(2);\n    {LOCAL_BARRIER}\n    STEP(1);"),
    long("narrow_scope", "--groups 3 --local 1", "change@4", "relaxed,\n" + 30 * " " + "memory_scope_device);"),
    long("old_last_group", "--groups 3", "change@8 change@10",
         "atomic_fetch_add_explicit((volatile global atomic_uint *)done, 1, memory_order_acq_rel, "),
    long("volatile_flag", "--groups 3", "make-atomic@6 make-atomic@8",
         "while (atomic_load_explicit((volatile global atomic_uint *)flag, memory_order_acquire, "),
])
def test_each_kind_of_fault_gets_its_fix(name, other_size, expected, excerpt):
    advice = fixes(ours(name), other_size=other_size)
    assert parts(advice[0]) == expected and excerpt in advice[0]["source"]
    assert not [piece for piece in advice if piece.get("timing")]


def test_a_tree_sum_of_64_gets_its_barrier_back():
    launch = "--groups 1 --local 64 --arg in[64] --arg out[1] --arg tmp[64]"
    [piece] = fixes((KERNELS / "reduction_broken.cl").read_text(), launch)
    assert piece["source"] == (KERNELS / "reduction.cl").read_text()
    assert piece["parts"] == [{
        "kind": "add-barrier", "file": "k.cl", "line": 9, "side": "after", "elsewhere": [],
        "text": "add a barrier for local memory (after line 9, inside the loop)",
        "to": {"order": "acq_rel", "scope": "work-group", "flags": ["local"]}}]


def test_a_fix_that_holds_only_in_a_smaller_launch_is_not_given():
    body = ("    local int t[16];\n    t[id] = id;\n    int a = t[id ^ 1];\n"
            "    if (id >= 12)\n        t[id - 12] = a;\n")
    [piece] = fixes(kernel(body), "--groups 1 --local 16 --arg d[1]")
    assert parts(piece) == "add-barrier@5 add-barrier@6"


@pytest.mark.long
def test_a_launch_that_is_too_big_for_every_barrier_at_once_still_gets_one():
    body = ("    local int t[64], u[64];\n    for (int i = 0; i < 8; i++) {\n        u[id] = i;\n        u[id] = 0;\n"
            "        u[id] = 1;\n    }\n    t[id] = 1;\n    d[id] = t[63 - id];\n")
    launch = "--groups 1 --local 64 --arg d[64]"
    write(kernel(body), "k.cl")
    head, [piece] = advise(launch)
    assert parts(piece) == "add-barrier@10" and head["incomplete"] and "too big" in head["limit"]


@pytest.mark.parametrize("body, expected, hint", [
    ("    *d = get_group_id(0);\n", "make-atomic@4", "any order will do."),
    long("    if (*d < 5)\n        *d = 5;\n", "make-atomic@4 make-atomic@5", "such as atomic_max."),
    long("    d[get_group_id(0)] = 1;\n    barrier(CLK_GLOBAL_MEM_FENCE);\n    id = d[1 - get_group_id(0)];\n",
         "make-atomic@4 make-atomic@6", "use two kernels."),
])
def test_an_atomic_that_leaves_the_result_to_timing_says_so(body, expected, hint):
    [piece] = fixes(kernel(body), PAIR)
    assert parts(piece) == expected and piece["timing"] is True and piece["results"].endswith(hint)
    write(kernel(body), "k.cl")
    assert "may depend on timing" in litmus("advise", "k.cl", *PAIR.split(), "--diff", 1, "--time-limit", "1h").err


@pytest.mark.long
def test_both_braces_of_a_body_stand_on_one_side_of_an_ifdef():
    body = ("    for (int i = 0; i < 2; i++)\n#ifdef ROTATE\n        d[(id + i) % 4] = 1;\n#else\n        d[id] = 1;\n"
            "#endif\n")
    fixes(kernel(body), f"{GROUP} -DROTATE")
    assert passes(GROUP)


@pytest.mark.long
def test_a_device_gets_only_what_it_can_run():
    """This one has neither acquire and release atomics nor device scope."""
    text = (KERNELS / "lock_broken.cl").read_text()
    write(text, "k.cl")
    head, advice = advise(f"{launch_of(text)} --device 0", OCL_ICD_VENDORS=RUSTICL)
    assert (head["finding"], advice) == ("unsupported", []) and "atomic-device" in head["missing"]
    write(ours("old_lock"), "k.cl")
    _, [piece] = advise(f"{launch_of(ours('old_lock'))} --groups 1 --local 2 --device 0", OCL_ICD_VENDORS=RUSTICL)
    assert parts(piece) == "add-fence@4 add-fence@9" and piece["needs"] == []


def test_a_barrier_stays_out_of_a_guard_that_all_pass_only_in_this_launch():
    body = "    if (id < n) {\n        d[id] = 1;\n        d[4 + id] = d[0];\n    }\n"
    [piece] = fixes(kernel(body, parameters="global int *d, int n"), f"{GROUP} --arg n=4")
    assert "results" not in piece and passes(f"{GROUP} --arg n=3")


@pytest.mark.long
def test_a_barrier_after_a_return_that_none_takes_in_this_launch_has_a_warning():
    body = "    if (id >= n)\n        return;\n    d[id] = 1;\n    d[4 + id] = d[0];\n"
    [piece] = fixes(kernel(body, parameters="global int *d, int n"), f"{GROUP} --arg n=4")
    assert "rests on the condition at line 4" in piece["results"] and piece["timing"] is False


def test_a_diff_keeps_line_ends_a_byte_order_mark_a_line_directive_and_any_encoding():
    def saved(text):
        return b"\xef\xbb\xbf/* \xe9t\xe9 */\r\n#line 70\r\n" + text.replace("\n", "\r\n").encode().rstrip()

    text = (KERNELS / "reduction_broken.cl").read_text()
    write(saved(text), "k.cl")
    diff = subprocess.run([LITMUS, "advise", "k.cl", *launch_of(text).split(), "--diff", "1"], capture_output=True,
                          check=True).stdout
    apply(diff)
    assert Path("k.cl").read_bytes() == saved((KERNELS / "reduction.cl").read_text())


def test_a_change_to_an_included_file_is_a_diff_of_that_file():
    header = "int other(local int *t, int id)\n{\n    t[id] = id;\n    return t[id ^ 1];\n}\n"
    write(header, "lib/other.h")
    write(kernel("    local int t[4];\n    d[id] = other(t, id);\n", '#include "other.h"\n'), "k.cl")
    _, [piece] = advise(f"{GROUP} -Ilib")
    assert piece["summary"] == "add a barrier for local memory (after line 3 of lib/other.h)"
    apply(piece["diff"].encode(), *(["git", "apply", "-p0"] if shutil.which("git") else []))
    assert Path("lib/other.h").read_text() == header.replace("id;\n", f"id;\n    {LOCAL_BARRIER}\n")
    assert passes(f"{GROUP} -Ilib")


@pytest.mark.parametrize("text, launch, finding, cause", [
    (kernel("    d[id + 5] = 0;\n"), GROUP, "no-help", "The index at line 4 leaves its array"),
    (kernel("    assert(atomic_inc(d) == 0);\n"), PAIR, "interleaving", "An assertion fails even with"),
    (kernel("    while (atomic_xchg(d, 1));\n"), PAIR, "deadlock", "It hangs even with"),
    (kernel("    *d += 1;\n", parameters="global float *d"), PAIR, "no-help", "no atomic for that update"),
    (kernel("    *d = 1;\n", parameters="global char *d"), PAIR, "no-help", "only scalars of 32 and 64 bits"),
    (kernel("    while (atomic_xchg(d, 1));\n    d[1] = 1;\n    atomic_xchg(d, 0);\n"), f"{PAIR} --cl-std 1.2",
     "no-help", "does not compile as OpenCL C 1.2"),
    (kernel("    COPY(d[id], d[3 - id]);\n", "#define COPY(a, b) do { int t = b; a = t; } while (0)\n"), GROUP,
     "no-help", "must go into the definition of COPY"),
    (kernel("    if (id == 3)\n        return;\n    d[id] = 1;\n    barrier(CLK_GLOBAL_MEM_FENCE);\n"
            "    d[4 + id] = d[2 - id];\n"), GROUP, "no-help", "reach the barrier at line 7"),
])
def test_a_kernel_that_nothing_mends_is_told_why(text, launch, finding, cause):
    write(text, "k.cl")
    head, advice = advise(launch)
    assert (head["finding"], advice) == (finding, []) and cause in head["reason"]


def test_a_kernel_without_a_fault_is_weakened_only_as_far_as_something_can_judge():
    for name, finding in ("reduction", "minimal"), ("histogram", "no-condition"):
        head, advice = advise(launch_of((KERNELS / f"{name}.cl").read_text()), KERNELS / f"{name}.cl")
        assert (head["finding"], head["fault"], advice) == (finding, "none", [])
    body = f"    while (atomic_exchange(lock, 1));\n    ++*d;\n    {LOCAL_BARRIER}\n    atomic_store(lock, 0);\n"
    write(kernel(body, parameters="global int *d, global atomic_int *lock"), "k.cl")
    head, [piece] = advise(f"{PAIR} --arg lock[1]")
    assert head["finding"] == "weaken" and "Another size" in head["reason"]
    assert parts(piece) == "change@4 remove@6 change@7" and "(lock, 0, memory_order_release)" in piece["source"]


def test_the_text_names_the_fault_the_launch_and_a_move():
    write(ours("divergent"), "k.cl")
    out = litmus("advise", "k.cl", *launch_of(ours("divergent")).split(), "--time-limit", "1h").out
    assert out.startswith("sum: it has barriers that do not match; 1 minimal way to fix that\n")
    assert "holds only for this size" in out and "\n--- k.cl\n+++ k.cl\n" in out
    assert "1. Move the barrier (line 11) to where all work-items reach it (after line 12, inside the loop" in out


def test_a_search_without_time_says_so_and_gives_nothing():
    write(ours("bare_loop"), "k.cl")
    done = litmus("advise", "k.cl", *launch_of(ours("bare_loop")).split(), "--time-limit", "1ms")
    assert "cut short before it found a fix" in done.out and "--time-limit raises" in done.out and "@@" not in done.out


def test_bad_input_is_refused_as_check_refuses_it():
    write(kernel("    d[id] = missing;\n"), "k.cl")
    for launch, complaint in (GROUP, "undeclared identifier 'missing'"), ("", "add --groups 2 --local 4"):
        done = litmus("advise", "k.cl", *launch.split())
        assert done.status == 2 and complaint in done.err
