"""Answers to the built-in exercises, as edits of the starting file. Each edit is a pattern and its replacement."""

import re


def fence(order, flags="CLK_GLOBAL_MEM_FENCE", scope="device"):
    return f"atomic_work_item_fence({flags}, memory_order_{order}, memory_scope_{scope});"


def before(pattern, statement):
    return rf"^(?= *{pattern})", f"  {statement}\n"


def order(call, to):
    return rf"({call}[^;]*?memory_order_)\w+", rf"\g<1>{to}"


def in_p0(edit):
    return (*edit, 1)


def edited(text, edits):
    """The task's comment stays as it is."""
    task, test = re.match(r"(.*?)(^OpenCL .*)", text, re.S | re.M).groups()
    for pattern, replacement, *count in edits:
        test, made = re.subn(pattern, replacement, test, *count, flags=re.M)
        assert made, pattern
    return task + test


NO_FENCES = r"^ *(atomic_work_item_fence|mem_fence)[^;]*;\n", ""
ALL_SEQ_CST = r"memory_order_\w+", "memory_order_seq_cst"
BOTH_MEMORIES = "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
RELAXED = "memory_order_relaxed, memory_scope_device"


def update(code):
    """For lost-update: the code of each thread, in which @ is "+ 20" or "- 30"."""
    return r"int r0 = atomic_load[^;]*;\s*atomic_store_explicit\(balance, r0 (. \d+)[^;]*;", code.replace("@", r"\1")


def bodies(first, second):
    return [in_p0(update(first)), update(second)]


def compare_exchange(kind):
    return f"atomic_compare_exchange_{kind}_explicit(balance, &old, old @, memory_order_relaxed, {RELAXED})"


LOAD = f"atomic_load_explicit(balance, {RELAXED})"
FETCH_ADD = update(f"atomic_fetch_add_explicit(balance, 0 @, {RELAXED});")
MP_ORDERS = [NO_FENCES, order(r"store_explicit\(flag", "release"), order(r"load_explicit\(flag", "acquire")]
MP_FENCES = [NO_FENCES, before(r"atomic_store_explicit\(flag", fence("release")), before("int r1", fence("acquire"))]
LOCK_ORDERS = [order("exchange", "acquire"), order(r"store_explicit\(lock", "release")]
ATOMIC_FLAG = [("volatile global int", "global atomic_int"),
               (r"\*flag = 1;", f"atomic_store_explicit(flag, 1, {RELAXED});"),
               (r"= \*flag;", f"= atomic_load_explicit(flag, {RELAXED});")]
FAR = r"(\(far,[^;]*)work_group", r"\1device"
TWO_BARRIERS = [NO_FENCES, before("int r0", BARRIER), before(r"a\[.\] = r0", BARRIER)]
ACQ_REL = [NO_FENCES, order("fetch_add", "acq_rel")]

# The first right answer of each is the one that other tests start from.
ANSWERS = {
    "store-buffering": {
        "right": [[before("int r0", fence("seq_cst"))], [ALL_SEQ_CST],
                  [in_p0(before("int r0", fence("seq_cst"))), order(r"store_explicit\(y", "seq_cst"),
                   order(r"load_explicit\(x", "seq_cst")]],
        "too-strong": [[ALL_SEQ_CST, before("int r0", fence("seq_cst"))],
                       [before("int r0", fence("seq_cst", BOTH_MEMORIES))]],
        "wrong": [[in_p0(before("int r0", fence("seq_cst")))], [before("int r0", fence("acq_rel"))],
                  [before("atomic_store", fence("seq_cst"))], [before("int r0", fence("seq_cst", scope="work_group"))],
                  [before("int r0", "barrier(CLK_GLOBAL_MEM_FENCE);")]],
    },
    "lost-update": {
        "right": [[FETCH_ADD],
                  [*bodies("atomic_add(balance, 20);", "int r0 = atomic_sub(balance, 30);"), ("atomic_int", "int")],
                  [update(f"int old = {LOAD}; while (!{compare_exchange('strong')}) {{}}")],
                  [update(f"int old = {LOAD}; while (!{compare_exchange('weak')}) {{}}")],
                  [update(f"int old; do {{ old = {LOAD}; }} while (!{compare_exchange('weak')});")],
                  [update(f"int old; do {{ old = {LOAD}; }} "
                          "while (atomic_cmpxchg((volatile global int *)balance, old, old @) != old);")],
                  [(r"\*balance\)", "*balance, global atomic_int *lock)"),
                   before("int r0", "while (atomic_exchange_explicit(lock, 1, memory_order_acquire)) {}"),
                   (r"^}", "  atomic_store_explicit(lock, 0, memory_order_release);\n}")]],
        "too-strong": [[update("atomic_fetch_add(balance, 0 @);")]],
        "wrong": [[ALL_SEQ_CST], [in_p0(FETCH_ADD)], [update(f"int old = {LOAD}; {compare_exchange('strong')};")],
                  [update("*balance = *balance @;")], [FETCH_ADD, ("scope_device", "scope_work_group")],
                  [update(f"int old = {LOAD}; for (int i = 0; i < 3; i++) if ({compare_exchange('weak')}) break;")],
                  [update(f"atomic_exchange(balance, {LOAD} @);")],
                  # Each of these always ends with 90.
                  [update("atomic_store(balance, 90);")],
                  bodies("atomic_fetch_sub(balance, 10);", ""),
                  bodies("atomic_fetch_sub(balance, 5);", "atomic_fetch_sub(balance, 5);"),
                  bodies("atomic_store(balance, 120);", "while (atomic_load(balance) != 120) {} *balance = 90;"),
                  bodies("atomic_fetch_add(balance, 20);",
                         "while (atomic_load(balance) == 100) {} atomic_fetch_sub(balance, 30);"),
                  [(r"\*balance\)", "*balance, global atomic_int *done)"),
                   (r"^}", "  if (atomic_fetch_add(done, 1) == 1) atomic_store(balance, 90);\n}")]],
    },
    "message-passing": {
        "right": [MP_FENCES, MP_ORDERS, [*MP_ORDERS[:2], MP_FENCES[2]], [*MP_FENCES[:2], MP_ORDERS[2]],
                  [*MP_FENCES[:2], before("int r1", f"if (r0 == 1) {{ {fence('acquire')} }}")],
                  [*MP_ORDERS, (r"atomic_store_explicit\(flag", "atomic_exchange_explicit(flag"),
                   (r"atomic_load_explicit\(flag", "atomic_fetch_or_explicit(flag, 0")]],
        "too-strong": [MP_FENCES[1:], [NO_FENCES, ALL_SEQ_CST], [*MP_FENCES, ("_release", "_acq_rel")]],
        "wrong": [MP_FENCES[:2], MP_ORDERS[:2], [order("fence", "seq_cst")],
                  [NO_FENCES, order(r"store_explicit\(data", "release"), order(r"load_explicit\(data", "acquire")]],
    },
    "lock": {
        "right": [LOCK_ORDERS,
                  [before("int r0", fence("acquire")), before(r"atomic_store_explicit\(lock", fence("release"))]],
        "too-strong": [[ALL_SEQ_CST], [order("exchange", "acq_rel"), LOCK_ORDERS[1]]],
        "wrong": [LOCK_ORDERS[:1], LOCK_ORDERS[1:], [in_p0(edit) for edit in LOCK_ORDERS]],
    },
    "volatile-flag": {
        "right": [ATOMIC_FLAG, ATOMIC_FLAG + MP_ORDERS],
        "too-strong": [[ATOMIC_FLAG[0], (r"\*flag = 1", "atomic_store(flag, 1)"),
                        (r"= \*flag", "= atomic_load(flag)")]],
        "wrong": [ATOMIC_FLAG[:1], ATOMIC_FLAG[:2], [ALL_SEQ_CST], [*ATOMIC_FLAG, NO_FENCES]],
    },
    "dekker": {
        "right": [[ALL_SEQ_CST], [order("_explicit", "relaxed"), before("int r0", fence("seq_cst"))]],
        "too-strong": [[before("int r0", fence("seq_cst"))]],
        "wrong": [[order("store", "seq_cst")], [before("int r0", fence("acq_rel"))],
                  [(r"\*owner = (.);", r"atomic_store(owner, \1);")]],
    },
    "scopes": {
        "right": [[FAR]],
        "too-strong": [[("work_group", "device")], [(FAR[0], r"\1all_svm_devices")]],
        "wrong": [[in_p0(FAR)], [(r"(\(near,[^;]*)work_group", r"\1device")], [ALL_SEQ_CST]],
    },
    "fence-flags": {
        "right": [[("CLK_LOCAL_MEM_FENCE", BOTH_MEMORIES)]],
        "too-strong": [[("CLK_LOCAL_MEM_FENCE", BOTH_MEMORIES), order("fence", "seq_cst")],
                       [("CLK_LOCAL_MEM_FENCE", BOTH_MEMORIES), (r"(fence\([^;]*)work_group", r"\1device")]],
        "wrong": [[("CLK_LOCAL", "CLK_GLOBAL")], [in_p0(("CLK_LOCAL_MEM_FENCE", BOTH_MEMORIES))], MP_ORDERS],
    },
    "barrier": {
        "right": [TWO_BARRIERS],
        "too-strong": [TWO_BARRIERS[1:], [*TWO_BARRIERS, ("CLK_LOCAL_MEM_FENCE", BOTH_MEMORIES)],
                       [*TWO_BARRIERS, (r"^}", f"  {BARRIER}\n}}")]],
        "wrong": [TWO_BARRIERS[:2], [*TWO_BARRIERS, ("CLK_LOCAL", "CLK_GLOBAL")],
                  [*TWO_BARRIERS[:2], in_p0(TWO_BARRIERS[2])]],
    },
    "last-group": {
        "right": [ACQ_REL, [(r"mem_fence[^;]*;", fence("release")), before(r"\*total", fence("acquire"))]],
        "too-strong": [ACQ_REL[1:], [NO_FENCES, ALL_SEQ_CST]],
        "wrong": [[(r"mem_fence[^;]*;", fence("seq_cst"))], [before(r"\*total", "mem_fence(CLK_GLOBAL_MEM_FENCE);")],
                  [order("fetch_add", "release")]],
    },
}
