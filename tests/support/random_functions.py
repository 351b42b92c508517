"""Random functions of three numbers, in the C that OpenCL shares with the host. None has undefined behaviour."""

import random
import subprocess

PRELUDE = """
typedef struct { uchar low; uint word; short half_[2]; } Mixed;
typedef union { ulong whole; uint words[2]; uchar bytes[8]; } Overlay;
static uint mix(uint x, uint y) { if (x & 1) return x + 3 * y; while (y > 40) y /= 3; return x ^ y; }
static Mixed turned(Mixed m, uint by) { m.low += by; m.half_[0] ^= m.word; return m; }
static void swap(uint *x, uint *y) { uint kept = *x; *x = *y; *y = kept; }
"""
PLACES = ["a", "b", "c", "d", "*p", "m.word", "m.low", "m.half_[1]", "row[1]", "o.words[1]", "o.bytes[2]"]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.names = 0

    def place(self):
        return f"row[{self.rng.choice('abc')} % 4]" if self.rng.random() < 0.1 else self.rng.choice(PLACES)

    def value(self, depth=2):
        rng = self.rng
        if depth == 0:
            return f"(uint){self.place()}" if rng.random() < 0.75 else f"{rng.choice([0, 1, 2, 7, 255, 2**31])}u"
        x, y = self.value(depth - 1), self.value(depth - 1)
        return rng.choice([
            f"({x} {rng.choice('+-*&|^')} {y})", f"({x} {rng.choice('+-*&|^')} {y})", x,
            f"({x} {rng.choice(['<<', '>>'])} ({y} & 31))", f"(uint)((int){x} >> {rng.randrange(32)})",
            f"({x} {rng.choice('/%')} {rng.randrange(1, 9)})", f"(uint)((int){x} {rng.choice('/%')} 3)",
            f"(uint)({rng.choice(['signed char', 'uchar', 'short', 'ushort'])}){x}",
            f"(uint)(((ulong){x} * {y} + o.whole) >> 29)", f"({self.truth(depth - 1)} ? {x} : {y})",
            f"(uint){self.truth(depth - 1)}", f"mix({x}, {y})", f"(uint)((float)({x} & 255) * 2.0f + 0.5f)"])

    def truth(self, depth=1):
        x, y = self.value(depth), self.value(0)
        truth = self.rng.choice([f"({x} < {y})", f"((int){x} >= (int){y})", f"(({x} & 3) == 1)", f"!({x} & 1)"])
        return f"({truth} {self.rng.choice(['&&', '||'])} {self.truth(0)})" if self.rng.random() < 0.25 else truth

    def loop(self, depth):
        self.names += 1
        i, bound = f"i{self.names}", self.rng.choice(["2", "3", f"({self.value(0)} & 3)"])
        body = self.block(depth - 1, True)
        return self.rng.choice([
            f"for (uint {i} = 0, n = {bound}; {i} < n; {i}++) {{ d += {i}; {body} }}",
            f"{{ uint {i} = {bound}; do {{ {body} }} while ({i}--); }}",
            f"for (uint *{i} = row, *end = row + {bound}; {i} != end; {i}++) {{ *{i} += a; {body} }}"])

    def statement(self, depth, in_loop):
        rng = self.rng
        kind = rng.random()
        if depth and kind < 0.2:
            return self.loop(depth)
        if depth and kind < 0.4:
            return f"if {self.guard()} {{ {self.block(depth - 1, in_loop)} }} else {{ {self.block(0, in_loop)} }}"
        if depth and kind < 0.45:
            first, second, third = (self.block(0, False) for _ in range(3))
            return f"switch ({self.value(0)} & 3) {{ case 0: {first} case 2: {second} break; default: {third} }}"
        if kind < 0.6:
            jumps = ["goto out", "return a + d"] + ["break", "continue"] * 3 * in_loop
            return f"if {self.guard()} {rng.choice(jumps)};" if depth < 3 else "d++;"
        return rng.choice([f"{self.place()} {rng.choice(['=', '^='])} {self.value()};"] * 5 + [
            f"p = {self.truth()} ? &{rng.choice('abc')} : &row[{rng.randrange(4)}];",
            f"m = turned(m, {self.value(0)});", "swap(&a, &b);", "swap(p, &c);"])

    def guard(self):
        return f"({self.truth()})"

    def block(self, depth, in_loop):
        return "\n".join(self.statement(depth, in_loop) for _ in range(self.rng.randint(1, 3)))


def random_function(seed):
    """The text of `function_SEED`, and its arguments."""
    writer = Writer(seed)
    body = "\n".join(writer.statement(3, False) for _ in range(4))
    return f"""static uint function_{seed}(uint a, uint b, uint c) {{
uint d = 5, row[4] = {{1, a, 3, 4}}, *p = &d;
Mixed m = {{7, b, {{1, -2}}}};
Overlay o = {{c * 0x100000001UL}};
{body}
out: return a + 3 * b + 5 * c + 7 * d + 11 * *p + (row[0] ^ row[1] * 2 ^ row[2] * 4 ^ row[3] * 8) + m.low + m.word
    + m.half_[0] + 2 * m.half_[1] + (uint)(o.whole >> 9);
}}
""", [writer.rng.choice([writer.rng.randrange(16), writer.rng.randrange(2**32)]) for _ in range(3)]


def results_on_host(seeds, folder):
    """What each function gives when the host's compiler has built it."""
    functions = {seed: random_function(seed) for seed in seeds}
    calls = "".join(f'printf("%u\\n", function_{seed}({", ".join(f"{n}u" for n in arguments)}));'
                    for seed, (_, arguments) in functions.items())
    source = ("#include <stdio.h>\ntypedef unsigned char uchar; typedef unsigned short ushort; typedef unsigned uint;"
              "typedef unsigned long ulong;" + PRELUDE + "".join(text for text, _ in functions.values())
              + f"int main(void) {{ {calls} }}")
    subprocess.run(["cc", "-w", "-x", "c", "-", "-o", folder / "host"], input=source, text=True, check=True)
    printed = subprocess.run([folder / "host"], capture_output=True, text=True, check=True).stdout
    return dict(zip(seeds, map(int, printed.split())))
