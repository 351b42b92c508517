"""Seeded random tests made of what kernels synchronise with: waits, locks, retries, barriers and counters.

Threads often share their code, and few registers are observed, so that the search's reductions have work to do."""

import random

FLAGS = ["x", "y"]


class Writer:
    def __init__(self, rng, has_barriers):
        self.rng, self.has_barriers = rng, has_barriers
        self.scopes = ["device"] * rng.choice([3, 1000, 1000]) + ["work_group"]

    def modes(self, *orders):
        return f"memory_order_{self.rng.choice(orders)}, memory_scope_{self.rng.choice(self.scopes)}"

    def load(self, flag):
        return f"atomic_load_explicit({flag}, {self.modes('relaxed', 'acquire', 'acquire', 'seq_cst')})"

    def store(self, flag, value):
        return f"atomic_store_explicit({flag}, {value}, {self.modes('relaxed', 'release', 'release', 'seq_cst')});"

    def update(self, name, flag, value):
        return f"atomic_{name}_explicit({flag}, {value}, {self.modes('relaxed', 'acquire', 'acq_rel', 'seq_cst')})"

    def compare(self, flag, value):
        return (f"atomic_compare_exchange_{self.rng.choice(['strong', 'weak'])}_explicit({flag}, &e, {value}, "
                f"memory_order_{self.rng.choice(['acquire', 'acq_rel', 'seq_cst'])}, "
                f"{self.modes('relaxed', 'acquire')})")

    def plain(self):
        return self.rng.choice(["*n += 1;", "*n += ID + 1;", "r = *n;", "*n = 2;", "a[ID] = r + 1;", "r = a[0];",
                                "if (a[1]) r = 3;", "r = a[*n & 1];", "", ""])

    def acquire(self, flag):
        return self.rng.choice([
            f"while ({self.update('exchange', flag, 1)}) {{}}",
            f"while ({self.load(flag)} || {self.update('exchange', flag, 1)}) {{}}",
            f"do e = 0; while (!{self.compare(flag, 1)});"])

    def step(self):
        rng = self.rng
        flag, value = rng.choice(FLAGS), rng.choice([0, 1, 1, 2])
        count = self.update(rng.choice(["fetch_add", "fetch_add", "fetch_sub", "fetch_or", "fetch_max"]), flag, value)
        retry = f"e = {rng.choice([self.load(flag), 0])}; while (!{self.compare(flag, rng.choice(['e + 1', 'e ^ 1']))})"
        return rng.choice([
            self.store(flag, value),
            f"{self.plain()} {self.store(flag, value)}",
            f"r = {self.load(flag)};",
            f"if ({self.load(flag)} == {value}) {{ {self.plain()} }}",
            f"while ({self.load(flag)} {rng.choice(['==', '!=', '<'])} {value}) {{}} {self.plain()}",
            f"{self.acquire(flag)} {self.plain()} {self.store(flag, 0)}",
            f"{retry} {{}} {rng.choice(['', 'r = e;'])}",
            f"{count};",
            f"if ({self.load(flag)} == {value}) {self.store(rng.choice(FLAGS), 1)}",
            f"r = {count};",
            f"for (int i = 0; i < 2; i++) {count};",
            f"if (ID == 0) {{ {self.plain()} }}" if self.has_barriers else f"r = *{flag};",
            f"atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, {self.modes('acq_rel', 'seq_cst')});"])


def synchronising_program(seed, sizes=(2, 2, 3)):
    rng = random.Random(seed)
    barrier = rng.choice(["", "", "", "barrier", "barrier", "sub_group_barrier"])
    writer = Writer(rng, bool(barrier))
    size = rng.choice(sizes)

    def body():
        steps = [writer.step() for _ in range(rng.randint(1, max(1, 4 - size)))]
        if barrier:
            steps.insert(rng.randint(0, len(steps)), f"{barrier}(CLK_GLOBAL_MEM_FENCE);")
        return " ".join(steps)
    bodies = [body()]
    for _ in range(size - 1):
        bodies.append(bodies[-1] if rng.random() < 0.4 else body())
    groups = sorted(rng.randrange(size) if not barrier else rng.random() < 0.2 for _ in range(size))
    threads = "".join(f"P{t}@{'sg 0, ' * barrier.startswith('sub')}wg {int(group)}, dev 0 (global atomic_int *x, "
                      f"global atomic_int *y, global int *n, global int *a) {{\n"
                      f"  int r = 0, e; {code.replace('ID', str(t))}\n}}\n"
                      for t, (group, code) in enumerate(zip(groups, bodies)))
    observed = ["x=0", "y=0", "n=0", *(f"{t}:r=0" for t in range(size) if rng.random() < 0.4)]
    condition = " /\\ ".join(observed)
    if not barrier and len(set(groups)) == size and rng.random() < 0.3:
        threads += f"commands buffer (P0) queue ({' '.join(f'P{t}' for t in range(1, size))})\n"
    return f"OpenCL synchronising{seed}\n{{ int a[4]; }}\n{threads}exists ({condition})\n"


def ticket_program(seed):
    """Threads draw from counters, and then branch or index by what they got, or by what another passed on."""
    rng = random.Random(seed)
    has_barriers = rng.random() < 0.5
    writer = Writer(rng, has_barriers)
    size = 2 if has_barriers else 3

    def step():
        flag = rng.choice(["x", "x", "y"])
        draw = writer.update(rng.choice(["fetch_add"] * 6 + ["fetch_sub", "fetch_or", "exchange"]), flag,
                             rng.choice([1, 1, 1, 0, 2, "r"]))
        use = rng.choice(["a[r] = 1;", "a[r & 1] = ID;", "if (r == 1) *n = 1;", "if (r == 1) e = *n;",
                          "if (r) e = 2;", f"if (r == 1) {writer.update('fetch_add', rng.choice(FLAGS), 1)};",
                          f"if (r == 0) {writer.store('y', 1)} else while (!{writer.load('y')}) {{}}", ""])
        return rng.choice([f"r = {draw}; {use}"] * 6 + [f"{draw};", f"r = {writer.load(flag)}; {use}",
                                                        writer.store(flag, 1), f"r = *n; {use}"])

    def body():
        return " barrier(CLK_GLOBAL_MEM_FENCE); ".join([step(), step()]) if has_barriers else step()
    bodies = [body()]
    for _ in range(size - 1):
        bodies.append(bodies[-1] if rng.random() < 0.6 else body())
    if seed % 10 == 0:
        bodies = [f"for (e = 0; e < 2; e++) {{ r = {writer.update('fetch_add', 'x', 1)}; if (r > 1) break; "
                  f"a[r] = {rng.choice(['1', 'ID'])}; }}"] * 2
    elif seed % 10 == 5:  # each thread may be second at its first counter, and first at its second
        bodies = [f"r = {writer.update('fetch_add', first, 1)}; e = {writer.update('fetch_add', second, 1)}; "
                  "a[ID] = r ? 2 + e : e;" for first, second in ("xy", "yx")]
    elif not has_barriers:
        bodies[0] += step()
    threads = "".join(f"P{t}@wg {int(t == 2 and seed % 2)}, dev 0 (global atomic_int *x, global atomic_int *y, "
                      f"global int *n, global int *a) {{\n  int r = 0, e; {code.replace('ID', str(t))}\n}}\n"
                      for t, code in enumerate(bodies))
    chance = rng.choice([0, 0.3, 1])
    register = rng.choice("re")
    observed = ["x", "y", "n", "a[0]", "a[1]"]
    observed += [f"{t}:{register}" for t in range(len(bodies)) if rng.random() < chance]
    return f"OpenCL tickets{seed}\n{{ int a[3]; }}\n{threads}locations [{'; '.join(observed)}]\n"


def broadcast_program(seed):
    """A leader passes what it has drawn through local memory, soundly or not, and the others branch on it."""
    rng = random.Random(seed)

    def barrier():
        return rng.choice(["barrier(CLK_LOCAL_MEM_FENCE);"] * 8 + ["barrier(CLK_GLOBAL_MEM_FENCE);", ""])

    def use():
        then = rng.choice(["r += 1;", "r += 1;", "r += 4; return;", barrier()])
        return f"if ({rng.choice(['*m', 'atomic_load(m)'])} == {rng.choice([1, 1, 2])}) {{ {then} }}"
    first, second, uses = barrier(), barrier(), [use(), use()]
    again = rng.choice(["", "", "atomic_store(m, 2);", "atomic_store(m, 0);"])
    bodies = [f"atomic_store(m, atomic_exchange(x, 2)); {first} {again * (seed % 2)} {second} {again * (1 - seed % 2)}",
              *[f"{first} {uses[0]} {second} {uses[1]}"] * 2]
    threads = "".join(f"P{t}@wg 0, dev 0 (global atomic_int *x, local atomic_int *m) {{\n  int r = 0; {code}\n}}\n"
                      for t, code in enumerate(bodies))
    return (f"OpenCL broadcast{seed}\n{{}}\n{threads}P3@wg 1, dev 0 (global atomic_int *x) {{ atomic_store(x, 1); }}\n"
            "locations [1:r; 2:r]\n")
