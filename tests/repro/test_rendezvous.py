"""A reproducer has the harness's own rendezvous, whose behaviour tests/unit/unit_rendezvous.c checks."""

import os
import subprocess
from pathlib import Path

import pytest

from support import MORE_DRIVERS, ROOT, WRONG_STORE, faulty, litmus, run

TEXTS = [(ROOT / "host/kernel" / name).read_text() for name in ("budget.cl", "rendezvous.cl")]


def write_reproducer(test, form):
    assert run(test, "--iterations", "10k", "--output", "night.jsonl", **WRONG_STORE).status == 1
    assert litmus("repro", "night.jsonl", test, "--form", form, "--no-try", "--output", "bug").status == 0


@pytest.mark.parametrize("form", ["small", "original"])
@pytest.mark.slow
def test_the_fault_that_keeps_the_harness_apart_keeps_a_reproducer_apart(two_cores, form):
    write_reproducer("SB+sc", form)
    kernel = Path("bug/kernel.cl").read_text()
    assert all(text in kernel for text in TEXTS) and "Why the harness is sound" not in kernel
    subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd="bug", check=True)
    never_arrives = faulty(find=r"POST\(me->arrivals[^;]*;", replace=";")
    done = subprocess.run(["./a.out", "", "0.05"], cwd="bug", env={**os.environ, **never_arrives},
                          capture_output=True, text=True)
    assert done.returncode == 3 and "did not run at the same time" in done.stderr, done


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_its_host_threads_have_the_same_text(two_cores, driver, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", driver)
    write_reproducer("SB+sc+host", "small")
    assert all(text in Path("bug", name).read_text() for text in TEXTS for name in ("kernel.cl", "repro.c"))
