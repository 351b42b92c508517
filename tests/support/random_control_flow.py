"""Random work-groups with barriers in their loops and branches, each with the one state that it must leave.

Each piece of code is made as a pair, in C and in Python. The Python plays all threads at once, and shares nothing with
the checker.
"""

import random
import struct

from support import threads

TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i"}
BARRIERS = {"local": "barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);", "global": "barrier(CLK_GLOBAL_MEM_FENCE);"}
READ_VALUE = 3

# `a` is a thread's own value, `got` a neighbour's, and `t` its number.
MIXES = [
    ("a + got", "a + got"),
    ("3 * min(a, got) + t", "3 * min(a, got) + t"),
    ("max(a, got) - 77", "max(a, got) - 77"),
    ("(as_uint((float)got) >> 20) + a", "(as_uint(got) >> 20) + a"),
    ("as_char((uchar)got) - a", "wrap('char', got) - a"),
]
DIVERGENCES = [
    ("if (t == 1) a += 40;", "a + 40 * (t == 1)"),
    ("for (j = 0; j < t; j++) a -= 9;", "a - 9 * t"),
    ("if (a & 1) a ^= 6; else a++;", "a ^ 6 if a & 1 else a + 1"),
]


def wrap(type_name, value):
    return struct.unpack_from("<" + TYPES[type_name], struct.pack("<q", value))[0]


def as_uint(number):
    return struct.unpack("<I", struct.pack("<f", number))[0]


def join(pieces):
    return "\n".join(c for c, _ in pieces), "\n".join(python for _, python in pieces)


def nest(c_head, python_head, body, c_tail=""):
    return f"{c_head} {{\n{body[0]}\n}}{c_tail}", f"{python_head}:\n " + body[1].replace("\n", "\n ")


class Group:
    def __init__(self, rng):
        self.rng, self.size = rng, rng.randint(2, 5)
        self.space = rng.choice(list(BARRIERS))
        self.tile_type, self.out_type = rng.choices(list(TYPES), k=2)

    def exchange(self, counters):
        """Every thread reads its neighbour's value. All read the first, so they may branch on that."""
        value = " + ".join(["a", *(f"{17 * (n + 1)} * {i}" for n, i in enumerate(counters))])
        c_mix, python_mix = self.rng.choice(MIXES)
        neighbour, barrier = f"tile[(t + 1) % {self.size}]", BARRIERS[self.space]
        return (f"tile[t] = {value};\n{barrier}\ngot = {neighbour}; first = tile[0] & 3;\n{barrier}\n"
                f"a = {c_mix}; out[t] = a;",
                f"tile = [wrap('{self.tile_type}', {value}) for a in own]; first = tile[0] & 3\n"
                "exchanges.append(tile)\n"
                f"out[:] = own = [{python_mix} for t, a in enumerate(own) for got in [{neighbour}]]")

    def loop(self, kind, counters, depth):
        i, last = f"i{len(counters)}", self.rng.choice(["1", "2", "2", "n[0] - 1"])
        body, rounds = self.block([*counters, i], depth - 1), f"for {i} in range(1, {last} + 1)"
        if kind == "for":
            return nest(f"for ({i} = 1; {i} <= {last}; {i}++)", rounds, body)
        if kind == "while":
            return nest(f"{i} = 0;\nwhile ({i}++ < {last})", rounds, body)
        return nest(f"{i} = 1;\ndo", rounds, body, f" while (++{i} <= {last});")

    def statement(self, counters, depth):
        rng = self.rng
        name = rng.choice([*counters, "n[0]", "first"])
        condition = f"{name} {rng.choice(['==', '!=', '<', '>'])} {rng.randint(1, 3)}"
        compound = ["for", "while", "do", "if", "else"] if depth else []
        kind = rng.choice(["exchange", "exchange", "jump", "diverge", *compound])
        if kind == "exchange":
            return self.exchange(counters)
        if kind == "jump":
            jump = rng.choice(["return"] + ["break", "continue"] * len(counters))
            return f"if ({condition}) {jump};", f"if {condition}: {jump}"
        if kind == "diverge":
            c, python = rng.choice(DIVERGENCES)
            return c, f"own = [{python} for t, a in enumerate(own)]"
        if kind in ("if", "else"):
            arms = [(f"if ({condition})", f"if {condition}"), ("else", "else")][:1 + (kind == "else")]
            return join([nest(*arm, self.block(counters, depth - 1)) for arm in arms])
        return self.loop(kind, counters, depth)

    def block(self, counters, depth):
        return join([self.statement(counters, depth) for _ in range(self.rng.randint(1, 2))])

    def test(self, code, starts):
        bodies = [f"int t = {t}; int a = {a}; int got; int first; int j; int i0; int i1; int i2;\n{code}\n"
                  "if (t == 0) return;\nout[t] += 1;" for t, a in enumerate(starts)]
        cells = "; ".join(f"out[{t}]" for t in range(self.size))
        return threads(*bodies, groups=[0] * self.size, condition=f"locations [{cells}]",
                       parameters=f"{self.space} {self.tile_type} *tile, global {self.out_type} *out, global int *n",
                       initial=f"{self.tile_type} tile[{self.size}]; {self.out_type} out[{self.size}];"
                               f"n = {READ_VALUE};")


def random_group(seed):
    """Returns the test, the code that its threads share, and its state."""
    rng = random.Random(seed)
    while True:
        group = Group(rng)
        c, python = group.block([], 3)
        starts, out, exchanges = [rng.randint(-300, 300) for _ in range(group.size)], [0] * group.size, []
        names = {"wrap": wrap, "as_uint": as_uint, "n": [READ_VALUE], "out": out, "exchanges": exchanges}
        exec(nest("", "def play(own, first=0)", ("", python + "\nout[1:] = [v + 1 for v in out[1:]]"))[1], names)
        names["play"](starts)
        if 2 <= len(exchanges) <= 6 and c.count("tile[t]") <= 4 and "{" in c:
            state = " ".join(f"out[{t}]={wrap(group.out_type, value)}" for t, value in enumerate(out))
            return group.test(c, starts), c, state
