"""Tests in which many threads run one code, and the cases that several test files share."""

from support import ROOT, threads

LOCAL_BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


def case(name):
    return (ROOT / f"tests/checker/cases/{name}.litmus").read_text()


def crowd(size, code, apart=False, **keywords):
    """`ID` in the code is each thread's number."""
    return threads(*(code.replace("ID", str(t)) for t in range(size)), groups=None if apart else [0] * size, **keywords)


def reduction(size, barrier=LOCAL_BARRIER, condition="forall"):
    code = (f"a[ID] = 1;\n{LOCAL_BARRIER}\nfor (int d = {size // 2}; d > 0; d /= 2) {{\n"
            f"  if (ID < d) a[ID] += a[ID + d];\n  {barrier}\n}}\nif (ID == 0) *total = a[0];")
    return crowd(size, code, parameters="local int *a, global int *total", initial=f"int a[{size}];",
                 condition=condition and f"{condition} (total={size})")


def scan(size, first=LOCAL_BARRIER, second=LOCAL_BARRIER):
    code = (f"a[ID] = 1;\n{LOCAL_BARRIER}\nfor (int d = 1; d < {size}; d *= 2) {{\n"
            f"  int left = ID >= d ? a[ID - d] : 0;\n  {first}\n  a[ID] += left;\n  {second}\n}}\nout[ID] = a[ID];")
    return crowd(size, code, parameters="local int *a, global int *out", initial=f"int a[{size}]; int out[{size}];",
                 condition="forall (" + " /\\ ".join(f"out[{t}]={t + 1}" for t in range(size)) + ")")


def narrow_lock(size):
    code = ("while (atomic_exchange_explicit(x, 1, memory_order_acquire, memory_scope_work_group)) {}\n*n += ID;\n"
            "atomic_store_explicit(x, 0, memory_order_release, memory_scope_work_group);")
    return crowd(size, code, apart=True, parameters="global atomic_int *x, global int *n")
