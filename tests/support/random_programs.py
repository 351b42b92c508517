"""Seeded random tests, and an interleaving interpreter that shares nothing with the program."""

import operator
import random
from dataclasses import dataclass, replace

LOAD_ORDERS = ["relaxed", "acquire", "seq_cst"]
STORE_ORDERS = ["relaxed", "release", "seq_cst"]
ORDERS = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"]
UPDATES = {"fetch_add": operator.add, "fetch_sub": operator.sub, "fetch_or": operator.or_, "fetch_xor": operator.xor,
           "fetch_and": operator.and_, "fetch_min": min, "fetch_max": max, "exchange": lambda old, new: new}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor, "&": operator.and_,
             "<": operator.lt, "==": operator.eq}
CONSTANTS = [0, 1, 1, 2, 2, 3, -1, 300, 2147483647]
REGISTERS = 2


def wrap(value):
    return (int(value) + 2**31) % 2**32 - 2**31


@dataclass(frozen=True)
class Statement:
    kind: str
    location: int
    register: int
    value: tuple  # a constant, or (operator, register, constant)
    guard: tuple  # empty, or (register, constant)
    modes: str


@dataclass(frozen=True)
class Program:
    threads: tuple
    groups: tuple
    initial: tuple
    spaces: tuple
    locations: tuple = ("x", "y")
    registers: tuple = ("r0", "r1")


def random_statement(rng, scopes, is_tame):
    kind = rng.choice(["load"] * 4 + ["store"] * 4 + ["cas", "fence", rng.choice(list(UPDATES))]
                      + ([] if is_tame else ["read", "write"]))
    orders = {"load": LOAD_ORDERS, "store": STORE_ORDERS}.get(kind, ORDERS)
    modes = f"memory_order_{rng.choice(orders)}{', memory_order_relaxed' * (kind == 'cas')}, " \
            f"memory_scope_{rng.choice(scopes)}"
    if kind == "fence":
        modes = rng.choice(["CLK_GLOBAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"]) + ", " + modes
    value = (rng.choice(CONSTANTS),)
    if rng.random() < 0.25:
        value = (rng.choice(list(OPERATORS)), rng.randrange(REGISTERS), *value)
    guard = (rng.randrange(REGISTERS), rng.randrange(2)) if rng.random() < 0.15 else ()
    return Statement(kind, rng.randrange(2), rng.randrange(REGISTERS), value, guard, modes)


def random_program(seed, is_tame=False):
    """A tame program has no race."""
    rng = random.Random(seed)
    n_threads = rng.choice([2, 2, 3])
    groups = tuple(rng.randrange(n_threads) for _ in range(n_threads))
    scopes = ["device"] if is_tame or rng.random() < 0.5 else ["device", "work_group"]
    spaces = tuple(rng.choice(["global", "local"]) if len(set(groups)) == 1 else "global" for _ in range(2))
    bodies = tuple(tuple(random_statement(rng, scopes, is_tame) for _ in range(rng.randint(2, 6 - n_threads)))
                   for _ in range(n_threads))
    return Program(bodies, groups, (rng.choice([0, 0, 1, -5]), 0), spaces)


def rereading_program(seed):
    """Mostly atomic, but a thread reads or writes plainly what it has just loaded, if that had some value."""
    rng = random.Random(seed)
    program = random_program(seed, is_tame=True)
    bodies = [list(body) for body in program.threads]
    location, register = rng.randrange(2), rng.randrange(REGISTERS)
    stored = rng.choice([7, 8])
    writer, reader = rng.sample(bodies, 2)

    def modes(orders):
        return f"memory_order_{rng.choice(orders)}, memory_scope_device"
    writer[rng.randrange(len(writer))] = Statement("store", location, 0, (stored,), (), modes(STORE_ORDERS))
    load = Statement("load", location, register, (0,), (), modes(LOAD_ORDERS))
    plain = rng.choice(["read"] * 3 + ["write"])
    reader[-1:] = [load, Statement(plain, location, 1 - register, (9,), (register, stored), "")]
    return replace(program, threads=tuple(map(tuple, bodies)))


def with_barriers(program, seed):
    """The threads of each work-group get the same number of barriers, at random places."""
    rng = random.Random(seed)
    counts = {group: rng.randint(1, 2) for group in program.groups}
    barrier = Statement("barrier", 0, 0, (0,), (), "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE")
    bodies = [list(body) for body in program.threads]
    for body, group in zip(bodies, program.groups):
        for _ in range(counts[group]):
            body.insert(rng.randint(0, len(body)), barrier)
    return replace(program, threads=tuple(map(tuple, bodies)))


def statement_text(program, s):
    location, register = program.locations[s.location], program.registers[s.register]
    value = str(s.value[0]) if len(s.value) == 1 else f"{program.registers[s.value[1]]} {s.value[0]} {s.value[2]}"
    other = program.registers[1 - s.register]
    code = {
        "read": f"{register} = *{location}",
        "write": f"*{location} = {value}",
        "load": f"{register} = atomic_load_explicit({location}, {s.modes})",
        "store": f"atomic_store_explicit({location}, {value}, {s.modes})",
        "fence": f"atomic_work_item_fence({s.modes})",
        "barrier": f"barrier({s.modes})",
        "cas": f"{register} = atomic_compare_exchange_strong_explicit({location}, &{other}, {value}, {s.modes})",
    }.get(s.kind, f"{register} = atomic_{s.kind}_explicit({location}, {value}, {s.modes})")
    return f"  if ({program.registers[s.guard[0]]} == {s.guard[1]}) {code};\n" if s.guard else f"  {code};\n"


def text(program, name):
    parameters = ", ".join(f"{space} atomic_int *{place}" for space, place in zip(program.spaces, program.locations))
    initial = " ".join(f"{place} = {value};" for place, value in zip(program.locations, program.initial))
    bodies = [f"P{t}@wg {program.groups[t]}, dev 0 ({parameters}) {{\n  int {', '.join(program.registers)};\n"
              + "".join(statement_text(program, s) for s in body) + "}\n" for t, body in enumerate(program.threads)]
    return f"OpenCL {name}\n{{ {initial} }}\n{''.join(bodies)}"


def disguise(program):
    """The same program with its threads reversed and other names, and what each observed name becomes."""
    other = replace(program, threads=program.threads[::-1], groups=program.groups[::-1], locations=("v", "u"),
                    registers=("b", "a"))
    names = dict(zip(program.locations, other.locations))
    for t in range(len(program.threads)):
        for old, new in zip(program.registers, other.registers):
            names[f"{t}:{old}"] = f"{len(program.threads) - 1 - t}:{new}"
    return other, names


def state_text(bindings):
    return " ".join(f"{name}={value}" for name, value in sorted(bindings))


def step(s, registers, memory):
    registers, memory = list(registers), list(memory)
    old = memory[s.location]
    value = s.value[0] if len(s.value) == 1 else wrap(OPERATORS[s.value[0]](registers[s.value[1]], s.value[2]))
    if s.kind == "fence" or (s.guard and registers[s.guard[0]] != s.guard[1]):
        pass
    elif s.kind in ("load", "read"):
        registers[s.register] = old
    elif s.kind in ("store", "write"):
        memory[s.location] = value
    elif s.kind == "cas":
        registers[s.register] = int(old == registers[1 - s.register])
        registers[1 - s.register] = old
        memory[s.location] = value if registers[s.register] else old
    else:
        registers[s.register] = old
        memory[s.location] = wrap(UPDATES[s.kind](old, value))
    return tuple(registers), tuple(memory)


def interleavings(program):
    """The final states of every interleaving, sorted."""
    n = len(program.threads)
    frontier = {((0,) * n, ((0,) * REGISTERS,) * n, program.initial)}
    for _ in range(sum(map(len, program.threads))):
        following = set()
        for places, registers, memory in frontier:
            for t in range(n):
                if places[t] < len(program.threads[t]):
                    mine, changed = step(program.threads[t][places[t]], registers[t], memory)
                    following.add(((*places[:t], places[t] + 1, *places[t + 1:]),
                                   (*registers[:t], mine, *registers[t + 1:]), changed))
        frontier = following
    return sorted(state_text([*zip(program.locations, memory),
                              *((f"{t}:{name}", value) for t in range(n)
                                for name, value in zip(program.registers, registers[t]))])
                  for _, registers, memory in frontier)
