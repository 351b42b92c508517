"""Runs the program as a user would."""

import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LITMUS_BUILD", ROOT / "build"))
LITMUS = str(BUILD / "bin/litmus")
LAYER = str(BUILD / "tests/libfault_layer.so")
SLOW_THREADS = {"LD_PRELOAD": str(BUILD / "tests/libslow_threads.so")}
POCL = "/etc/OpenCL/vendors/pocl.icd"
RUSTICL = "/etc/OpenCL/vendors/rusticl.icd"
MORE_DRIVERS = [path for path in os.environ.get("LITMUS_TEST_ICDS", "").split(":") if path]
BUGS = ROOT / "results/bugs"
SB_FILE = ROOT / "litmus/store-buffering/SB+rlx.litmus"


class Done:
    def __init__(self, process):
        self.status, self.out, self.err = process.returncode, process.stdout, process.stderr

    def __repr__(self):
        return f"exit {self.status}\n{self.out[-3000:]}\n{self.err[-3000:]}"

    def records(self, kind):
        return [record for record in map(json.loads, self.out.splitlines()) if record["type"] == kind]

    @property
    def tests(self):
        return {record["name"]: record for record in self.records("test")}

    @property
    def test(self):
        [record] = self.records("test")
        return record


def litmus(*arguments, prefix=(), **environment):
    done = Done(subprocess.run([*prefix, LITMUS, *map(str, arguments)], env={**os.environ, **environment},
                               capture_output=True, encoding="utf-8", timeout=1500))
    assert 0 <= done.status <= 5 and "Sanitizer" not in done.err and "runtime error" not in done.err, done
    return done


def run(*arguments, **keywords):
    return litmus("run", "--format", "json", *arguments, **keywords)


def assert_only_known_bugs(done, needs_evidence=True):
    """For a run that needs a sound driver: all that went wrong is in the catalogue. Returns the other tests."""
    tests = done.records("test")
    unknown = [test for test in tests if test["verdict"] in ("fail", "error") and "known_bug" not in test]
    assert not unknown, [(test["name"], test.get("reason") or test["outcomes"]) for test in unknown]
    [summary] = done.records("summary")
    assert summary["not_run"] == summary["incidents"] == 0, done
    verdicts = {test["verdict"] for test in tests if "unclaimed" not in test}
    otherwise = [0] if needs_evidence else [0, 4]
    assert done.status in ([1] if "fail" in verdicts else [3] if "error" in verdicts else otherwise), done
    return {test["name"]: test for test in tests if "known_bug" not in test}


def shows(output, excerpt):
    """Whether the output has the excerpt's pieces in order. Dots stand for anything, and spacing does not count."""
    pieces = [re.escape(" ".join(piece.split())) for piece in re.split(r"\.\.\.|…", excerpt)]
    return re.search(".*".join(pieces), " ".join(output.split()))


def faulty(**faults):
    """The environment of a driver that breaks down; tests/layer/layer.h says where the ways are listed."""
    return {"OPENCL_LAYERS": LAYER, **{f"FAULT_{name.upper()}": str(value) for name, value in faults.items()}}


def planted(fault):
    """The environment of a driver with a fault of the layer."""
    return {"OPENCL_LAYERS": LAYER, "FAULT": fault}


WRONG_STORE = faulty(find=r"\)at_x, 1,", replace=")at_x, 7,")


def write(text, name="test.litmus"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def check(text, *options):
    [record] = litmus("check", "--format", "json", write(text), *options).records("check")
    return record


def threads(*bodies, condition="", parameters="global atomic_int *x, global atomic_int *y", initial="", groups=None):
    """A test with one thread for each body, in work-groups of their own unless `groups` says otherwise."""
    parts = [f"P{t}@wg {groups[t] if groups else t}, dev 0 ({parameters}) {{\n{body}\n}}\n"
             for t, body in enumerate(bodies)]
    return f"OpenCL test\n{{ {initial} }}\n{''.join(parts)}{condition}\n"


def lone_threads(count):
    """A folder of tests, t0 and up, that pass however busy the machine is."""
    for number in range(count):
        text = threads(f"atomic_store_explicit(x, {number}, memory_order_relaxed);", parameters="global atomic_int *x")
        write(text.replace("OpenCL test", f"OpenCL t{number}"), f"t/{number}.litmus")
    return "t"


def count(test, outcome_class):
    return sum(outcome["count"] for outcome in test["outcomes"] if outcome["class"] == outcome_class)


def lock(unlock_order="release", contenders=2):
    body = f"""while (atomic_exchange_explicit(x, 1, memory_order_acquire)) {{}}
               *y = *y + 1;
               atomic_store_explicit(x, 0, memory_order_{unlock_order});"""
    return threads(*[body] * contenders, parameters="global atomic_int *x, global int *y", condition="exists (y=1)")
