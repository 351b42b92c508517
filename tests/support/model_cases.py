"""A shorthand for small tests, and the cases that define the `opencl` model."""

import re

from support import threads

WORD = re.compile(r"(.)([A-Za-z]*)(?:=(\d))?(?:\.(\w+))?(@wg)?")
ORDERS = {None: "relaxed", "rel": "release", "acq": "acquire", "sc": "seq_cst"}
FLAGS = {"": "CLK_GLOBAL_MEM_FENCE", "L": "CLK_LOCAL_MEM_FENCE", "GL": "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"}


def expand(case, together, outcome):
    """W, R and U are atomic stores, loads and additions, and w and r plain; F is a fence and B a barrier.
    What follows ? runs only if the thread's load gave 1. x and y are global, l and m local."""
    bodies, registers = [], []
    for t, thread in enumerate(case.split("|")):
        lines = []
        for word in thread.split():
            kind, place, value, order, scope = WORD.fullmatch(word).groups()
            modes = f"memory_order_{ORDERS[order]}, memory_scope_{'work_group' if scope else 'device'}"
            register = f"r{len(registers)}"
            lines.append({
                "W": f"atomic_store_explicit({place}, {value or 1}, {modes});",
                "R": f"int {register} = atomic_load_explicit({place}, {modes});",
                "U": f"int {register} = atomic_fetch_add_explicit({place}, 1, {modes});",
                "w": f"*{place} = 1;",
                "r": f"int {register} = *{place};",
                "F": f"atomic_work_item_fence({FLAGS.get(place)}, {modes});",
                "B": f"barrier({FLAGS.get(place)});",
                "?": f"if (r{len(registers) - 1} == 1) {{",
            }[kind])
            if kind in "RUr":
                registers.append(f"{t}:{register}")
        bodies.append("\n".join(lines) + "}" * thread.count("?"))
    condition = " /\\ ".join(f"{name}={value}" for name, value in zip(registers, outcome.split()))
    return threads(*bodies, condition=f"exists ({condition})", groups=[0] * len(bodies) if together else None,
                   parameters="global int *x, global int *y, local int *l, local int *m")


APART, ONE = False, True
CASES = [
    ("Wx Wy.rel | Ry.acq Rx", APART, "1 0", "never"),
    ("Wx F.rel Wy | Ry F.acq Rx", APART, "1 0", "never"),
    ("Wx F.rel Wy | Ry.acq Rx", APART, "1 0", "never"),
    ("Wx F.sc Wy | Ry Rx", APART, "1 0", "reachable"),
    ("wx F.sc | F.sc rx", APART, "0", "racy"),
    ("Wx FL.rel Wy | Ry FL.acq Rx", ONE, "1 0", "reachable"),
    ("Wx F.rel@wg Wy | Ry F.acq@wg Rx", APART, "1 0", "reachable"),
    ("Wx Wy.rel@wg | Ry.acq@wg Rx", APART, "1 0", "racy"),
    ("Wx Wy.rel@wg | Ry.acq Rx", ONE, "1 0", "racy"),
    ("wl Wm.rel@wg | Rm.acq ? rl", ONE, "1 0", "never"),
    ("wx Wl.sc | Rl.sc ? rx", ONE, "1 0", "racy"),
    ("wx FGL.rel Wl | Rl ? FGL.acq rx", ONE, "1 0", "never"),
    ("wx B | B rx", ONE, "0", "never"),
    ("Wx.sc Ry.sc | Wy.sc Rx.sc", APART, "0 0", "never"),
    ("Wx F.sc@wg Ry | Wy F.sc@wg Rx", ONE, "0 0", "never"),
    ("Wx F.sc@wg Ry | Wy F.sc@wg Rx", APART, "0 0", "disputed"),
    ("Wx.sc | Wy.sc | Rx.acq Ry.sc | Ry.acq Rx.sc", APART, "1 0 1 0", "disputed"),
    ("Wx Wy.rel Wy=2 | Ry.acq Rx", APART, "2 0", "disputed"),
    ("Wx | Rx ? rx", APART, "1 1", "racy"),
    ("Wx.rel | Rx.acq ? rx", APART, "1 0", "never"),
    ("Wx | Rx Rx", APART, "1 0", "never"),
    ("Ux | Ux", APART, "0 0", "never"),
]
