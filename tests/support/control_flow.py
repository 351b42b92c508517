"""Tests with barriers in loops and branches, each with the one final value that it can leave in `sum`."""

import re

from support import threads, write

B = "barrier(CLK_LOCAL_MEM_FENCE);"
G = "barrier(CLK_GLOBAL_MEM_FENCE);"
SUB = "sub_group_barrier(CLK_LOCAL_MEM_FENCE);"
PARAMETERS = "local int *l, global int *n, global int *sum, global atomic_int *flag"


def in_one_group(*bodies, groups=None):
    return threads(*bodies, parameters=PARAMETERS, initial="n = 3;", groups=groups or [0] * len(bodies),
                   condition="locations [sum]")


def handing_over(code):
    """Two threads with this code. At each PASS(value), the first hands the value to the second, which adds them up."""
    def body(step):
        return code.replace("PASS(", "{ int v = (").replace(")!", f"); {step} }}")
    return in_one_group(body(f"*l = v; {B} {B}"), body(f"{B} *sum += *l; {B}"))


def in_sub_groups(text, *numbers):
    for thread, number in enumerate(numbers):
        text = text.replace(f"P{thread}@", f"P{thread}@sg {number}, ")
    return text


SHAPES = {
    "for": (handing_over("for (int i = 1; i < 4; i++) PASS(i)!"), 6),
    "do": (handing_over("int i = 4; do { PASS(i)! i /= 2; } while (i);"), 7),
    "no-rounds": (handing_over("for (int i = 0; i < 0; i++) PASS(9)! PASS(1)!"), 1),
    "nested": (handing_over("for (int i = 1; i < 3; i++) for (int j = 0; j < i; j++) PASS(10 * i + j)!"), 51),
    "if-else": (handing_over("for (int i = 0; i < 3; i++) { if (i % 2) PASS(10)! else PASS(1)! }"), 12),
    "jumps": (handing_over("for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i > 2) break; PASS(i + 5)! }"), 12),
    "return": (handing_over("for (int i = 1; i < 9; i++) { PASS(i)! if (i == 2) return; } PASS(50)!"), 3),
    "read-count": (handing_over("for (int i = 1; i < *n; i++) PASS(i)!"), 3),
    "read-branch": (handing_over("if (*n == 3) PASS(4)! else PASS(5)! if (*n == 2) PASS(6)!"), 4),
    "read-return": (handing_over("if (*n == 2) return; PASS(4)! if (*n == 3) return; PASS(5)!"), 4),
    "in-step": (in_one_group(f"for (int i = 0; i < 2; {B[:-1]}) if (i++ == 0) *l = 5;",
                             f"for (int i = 0; i < 2; {B[:-1]}) if (i++ == 1) *sum = *l;"), 5),
    "until-told": (in_one_group(f"int i = 0; do {{ {B} *l = ++i < 2; {B} }} while (*l);",
                                f"do {{ {B} *sum += 4; {B} }} while (*l);"), 8),
    "written-out": (in_one_group(f"*l = 2; {B} {B} *l = 3; {B} {B}",
                                 f"for (int i = 0; i < 2; i++) {{ {B} *sum += *l; {B} }}"), 5),
    "wait-inside": (in_one_group(f"for (int i = 1; i < 3; i++) {{ atomic_xchg((global int *)flag, i); {G} }}",
                                 f"for (int i = 1; i < 3; i++) {{ while (atomic_or((global int *)flag, 0) < i) {{}}"
                                 f"*sum += i; {G} }}"), 3),
    "two-groups": (in_one_group(f"for (int i = 1; i < 3; i++) {{ *l = i; {B} {B} }}",
                                f"for (int i = 1; i < 3; i++) {{ {B} atomic_add(sum, *l); {B} }}",
                                f"if (*n) {{ {G} atomic_add(sum, 10); }}", f"if (*n) {G}",
                                groups=[0, 0, 1, 1]).replace("wg 1, dev 0 (local int *l, ", "wg 1, dev 0 ("), 13),
}

# Here the threads write n, so only they can know what a condition on it gives.
SHAPES |= {f"told-{kind}": (text.replace("int *n", "int * n").replace("*n", "atomic_or(n, 0)"), total)
           for kind in ("count", "branch", "return") for text, total in [SHAPES[f"read-{kind}"]]}

SUB_GROUP_SHAPES = {
    "sub-group": (in_sub_groups(SHAPES["nested"][0].replace(B, SUB), 0, 0), 51),
    "one-sub-group": (in_sub_groups(in_one_group(f"{B} *sum += *l;",
                                                 f"for (int i = 1; i < *n; i++) {{ *l += i; {SUB} {SUB} }} {B}",
                                                 f"for (int i = 1; i < *n; i++) {{ {SUB} *l *= 2; {SUB} }} {B}"),
                                    0, 1, 1), 8),
}


def folder_of(shapes):
    for name, (text, _) in shapes.items():
        write(text.replace("OpenCL test", f"OpenCL {name}"), f"shapes/{name}.litmus")
    return "shapes"


def blocks_around_barriers(code):
    """For each barrier with the global flag, which the harness has none of, the keywords of the blocks that hold it."""
    blocks, found = [], []
    for line in map(str.strip, code.splitlines()):
        blocks = blocks[:-1] if line.startswith("}") else blocks
        blocks = [*blocks, re.match(r"\W*(\w*)", line)[1]] if line.endswith("{") else blocks
        found += [[block for block in blocks if block]] if re.match(r"barrier\(.*GLOBAL", line) else []
    return found


def blocks_in_kernel(source):
    """The same, within the harness's two loops."""
    found = blocks_around_barriers(source[source.index("kernel void"):])
    assert all(blocks[:2] == ["for", "for"] for blocks in found), found
    return [blocks[2:] for blocks in found]
