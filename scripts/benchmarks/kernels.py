"""Litmus tests the size of real kernels, for the checker."""

from collections.abc import Sequence

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


def kernel(name: str, initial: str, parameters: str, code: str, groups: Sequence[int], condition: str) -> str:
    """A thread for each entry of `groups`. All run `code`, in which `id` is the thread's number."""
    threads = (f"P{t}@wg {group}, dev 0 ({parameters}) {{\n  int id = {t};\n{code}}}\n"
               for t, group in enumerate(groups))
    return f"OpenCL {name}\n{{ {initial} }}\n{''.join(threads)}{condition}\n"


def tree_sum(size: int, barrier_in_loop: str = BARRIER) -> str:
    return kernel(f"tree-sum-{size}", f"int part[{size}];", "local int *part, global int *total", f"""\
  part[id] = id + 1;
  {BARRIER}
  for (int gap = {size // 2}; gap > 0; gap /= 2) {{
    if (id < gap) part[id] += part[id + gap];
    {barrier_in_loop}
  }}
  if (id == 0) *total = part[0];
""", [0] * size, f"forall (total={size * (size + 1) // 2})")


def prefix_sum(size: int, barrier_after_read: str = BARRIER) -> str:
    """That of Hillis and Steele."""
    return kernel(f"prefix-sum-{size}", f"int sums[{size}]; int out[{size}];", "local int *sums, global int *out", f"""\
  sums[id] = id + 1;
  {BARRIER}
  for (int gap = 1; gap < {size}; gap *= 2) {{
    int left = id >= gap ? sums[id - gap] : 0;
    {barrier_after_read}
    sums[id] += left;
    {BARRIER}
  }}
  out[id] = sums[id];
""", [0] * size, "forall (" + " /\\ ".join(f"out[{t}]={(t + 1) * (t + 2) // 2}" for t in range(size)) + ")")


def spin_lock(size: int, scope: str = "device", share: str = "1") -> str:
    """With a `share` of "id + 1", no two threads are equal."""
    total = size if share == "1" else size * (size + 1) // 2
    return kernel(f"spin-lock-{size}", "", "global atomic_int *lock, global int *n", f"""\
  while (atomic_exchange_explicit(lock, 1, memory_order_acquire, memory_scope_{scope})) {{}}
  *n += {share};
  atomic_store_explicit(lock, 0, memory_order_release, memory_scope_{scope});
""", range(size), f"forall (n={total})")


KERNELS: dict[str, str] = {
    "tree sum over 64 work-items": tree_sum(64),
    "prefix sum over 64 work-items": prefix_sum(64),
    "sound spin lock among 8 equal work-groups": spin_lock(8),
    "sound spin lock among 8 work-groups that differ": spin_lock(8, share="id + 1"),
    "racy spin lock among 16 work-groups": spin_lock(16, "work_group", "id + 1"),
}
