"""Reproducers, built and run as their note says."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from support import (LAYER, MORE_DRIVERS, POCL, ROOT, SLOW_THREADS, WRONG_STORE, Done, faulty, litmus,
                     lone_threads, planted, run, threads, write)
from support.computations import computation, on_host
from support.control_flow import SHAPES, blocks_around_barriers, blocks_in_kernel
from support.neighbours import arrays_test
from support.random_control_flow import random_group
from support.sampling import NO_CHANCE, Sample, forbidden, repeat, run_until, until_conclusive

FILES = ["README.txt", "kernel.cl", "repro.c"]
NO_OVERLAP = 3  # a reproducer's exit status


def fail(*tests, rate, **layer):
    done = run_until(forbidden, *tests, "--iterations", "100k", rate=rate, **layer)
    assert done.status == 1, done
    write(done.out, "night.jsonl")
    return next(test["hash"] for test in done.records("test") if test["verdict"] == "fail")


def repro(name, *arguments, **environment):
    return litmus("repro", "night.jsonl", name, "--output", "bug", *arguments, **environment)


def build():
    subprocess.run(["cc", "-Wall", "-Werror", "repro.c", "-lOpenCL"], cwd="bug", check=True)


def start(seconds=0.05, device="", **layer):
    return Done(subprocess.run(["./a.out", device, str(seconds)], cwd="bug", env={**os.environ, **layer},
                               capture_output=True, text=True))


def play(*arguments, **keywords):
    return until_conclusive(lambda: start(*arguments, **keywords), nothing_shown=NO_OVERLAP)


def play_until_seen(rate, **layer):
    def sample_of(done):
        assert done.status in (0, 1, NO_OVERLAP), done
        counts = re.search(r"(\d+) of (\d+) instances", done.out)
        return NO_CHANCE if done.status == NO_OVERLAP else Sample(events=int(counts[1]), instances=int(counts[2]))

    return repeat(lambda: start(0.2, **layer), sample_of, rate)


# The rates are those of `run` and of the reproducer.
@pytest.mark.parametrize("test, fault, form, run_rate, rate", [
    ("SB+sc", "sc-store", "small", 0.02, 0.01),
    ("SB+sc", "sc-store", "original", 0.02, 0.02),
    ("CAS+signed-zero", "cas-compares-floats", "small", 0.05, 0.04),
    ("Xor+*+local+uint", "local-xor-as-or", "small", 1, 1),
    ("Relay+event+buffer", "wait-lists-ignored", "small", 1, 1),
    ("RoundTrip+*+buffer", "mapped-writes-lost", "small", 1, 1),
])
@pytest.mark.slow
def test_it_exits_1_under_the_fault_and_0_without(two_cores, test, fault, form, run_rate, rate):
    assert repro(fail(test, rate=run_rate, **planted(fault)), "--form", form, "--no-try").status == 0
    assert sorted(os.listdir("bug")) == FILES
    build()
    seen, sound = play_until_seen(rate, **planted(fault)), play()
    assert (seen.status, sound.status) == (1, 0), (seen, sound)
    assert play(device="absent").status == 4


@pytest.mark.parametrize("layout, chunk, run_rate, rate", [("cpu", 64, 7e-4, 1e-4), ("gpu", 4, 8e-5, 9e-6)])
@pytest.mark.parametrize("trades", [0, 1])
@pytest.mark.slow
def test_the_small_form_walks_as_the_failing_launch_did(two_cores, layout, chunk, run_rate, rate, trades):
    # Work-groups can only rendezvous if each has a core.
    walk = f"occupancy=100,chunk={chunk},step=2,trades={trades}"
    name = fail("Add+default.*+int", "--layout", layout, "--settings", walk, rate=run_rate, **planted("split-add"))
    assert repro(name, "--form", "small", "--no-try").status == 0
    kernel = Path("bug/kernel.cl").read_text()
    assert ("assignment == 1" in kernel) == trades
    build()
    seen, sound = play_until_seen(rate, **planted("split-add")), play()
    assert (seen.status, sound.status) == (1, 0), (seen, sound)


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_its_kernel_waits_for_a_host_thread_that_starts_late(two_cores, driver, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", driver)
    assert repro(fail("Add+rlx+host", rate=2e-6, **planted("split-add")), "--form", "small", "--no-try").status == 0
    build()
    seen, sound = play_until_seen(6e-7, **planted("split-add"), **SLOW_THREADS), play(1, **SLOW_THREADS)
    assert (seen.status, sound.status, sound.err.count("LD_PRELOAD")) == (1, 0, 0), (seen, sound)


def test_the_note_has_the_device_the_outcome_the_reason_and_the_rate(two_cores):
    done = repro(fail("SB+sc", rate=0.02, **planted("sc-store")), "--time", "5m", **planted("sc-store"))
    assert done.status == 0 and "Wrote the small form" in done.out, done
    note = " ".join(Path("bug/README.txt").read_text().split())
    device = json.loads(Path("night.jsonl").read_text().splitlines()[0])["device"]
    for words in device["name"], device["driver"], "0:r0=0 1:r0=0", "seq_cst", "had a forbidden outcome":
        assert words in note


def test_it_falls_back_to_the_original_program():
    # The small form has other names for its cells, so this fault misses it.
    name = fail(lone_threads(2), rate=0.5, **WRONG_STORE)
    done = repro(name, "--time", "50ms", **WRONG_STORE)
    assert "Wrote the original form" in done.out and "NOT reproduced" not in done.out, done
    build()
    assert (play(**WRONG_STORE).status, play().status) == (1, 0)


def test_a_failure_that_is_gone_is_not_called_reproduced():
    done = repro(fail(lone_threads(2), rate=0.5, **WRONG_STORE), "--time", "50ms")
    assert "NOT reproduced" in done.out and "NOT reproduced" in Path("bug/README.txt").read_text()


@pytest.mark.parametrize("form", ["small", "original"])
def test_names_and_descriptions_stay_text(form):
    text = threads("atomic_store_explicit(x, 1, memory_order_relaxed);", parameters="global atomic_int *x")
    odd = {**WRONG_STORE, "FAULT_NAME": 'a "*/ %s ??/ @NAME@ \\'}
    name = fail(write(text.replace("OpenCL test", 'OpenCL a*/b%n\\\n"ends */ @ALLOWED@ ??/ here"')), rate=1, **odd)
    assert repro(name, "--form", form, "--no-try").status == 0
    build()
    done = play(OPENCL_LAYERS=LAYER, FAULT_NAME=odd["FAULT_NAME"])
    assert done.status == 0 and odd["FAULT_NAME"] in done.out, done


def test_bad_input_writes_nothing():
    run(lone_threads(2), "--iterations", "10k", "--output", "night.jsonl", **WRONG_STORE)
    for name, cause in ("t0", "no forbidden outcome"), ("absent", "no test called"):
        done = repro(name)
        assert done.status == 2 and cause in done.err and not Path("bug").exists(), done
    write("mine", "bug/kernel.cl")
    assert repro("t1").status == 2 and os.listdir("bug") == ["kernel.cl"]
    assert Path("bug/kernel.cl").read_text() == "mine"


def test_an_allowed_outcome_is_never_put_to_the_driver():
    run(lone_threads(2), "--iterations", "10k", "--output", "night.jsonl", **WRONG_STORE)
    write(Path("night.jsonl").read_text().replace("x=7", "x=1"), "night.jsonl")
    done = repro("t1")
    assert done.status == 2 and "the model allows" in done.err, done


def reproducer_of(text, form):
    """Any saved failure will do to have one written, so the test gets a thread that fails under WRONG_STORE."""
    number = len(re.findall(r"^P\d+\b", text, re.MULTILINE))
    head = "@wg 9, dev 0 (global " if text.startswith("OpenCL") else " ("
    thread = f"P{number}{head}atomic_int *w) {{ atomic_store_explicit(w, 1, memory_order_relaxed); }}\n"
    text = re.sub(r"^(?=exists)", "locations []\n", text, flags=re.MULTILINE)
    text = re.sub(r"^(?=locations|commands)|\Z", thread, text, count=1, flags=re.MULTILINE)
    text = text.replace("locations [", "locations [w; ").replace("buffer (P1)", f"buffer (P1 P{number})")
    wrong = faulty(find=r"\b((at_)?w), 1,", replace=r"\1, 7,")
    assert repro(fail(write(text), rate=1, **wrong), "--form", form, "--no-try").status == 0
    build()
    return wrong


@pytest.mark.parametrize("form", ["small", "original"])
@pytest.mark.parametrize("text", [
    SHAPES["told-return"][0], SHAPES["nested"][0], arrays_test("local", "char", 9), arrays_test("global", "short", 3),
    on_host(arrays_test("global", "char", 5)),
    *(place(computation("char x = -3", "uint r = as_uint(min(*x, 1) * 0.5f); *x = as_uchar(max(*x, (char)-9)) + 1;"
                        "for (int i = 0; i < 3; i += 1) if (i == 1) return; *x = 0;")) for place in (str, on_host)),
    *(place(computation("long x[3] = {1, 2, 3}", "int r = 1; helper { for (int i = 0; i < 3; i += 1) "
                        "noinline helper { x[i] += r; r *= 2; } }")) for place in (str, on_host)),
], ids=["return", "nested", "local-bytes", "shorts", "host-bytes", "functions", "host-functions", "helpers",
        "host-helpers"])
@pytest.mark.slow
def test_it_computes_what_the_test_does(text, form):
    wrong = reproducer_of(text, form)
    seen, sound = play(**wrong), play()
    assert (seen.status, sound.status) == (1, 0), (seen, sound)


@pytest.mark.parametrize("case", ["barrier-in-loop", "short-neighbours", "as-uint-hint", "float-add-bits",
                                  "atomic-register"])
@pytest.mark.slow
def test_it_takes_what_real_kernels_write(two_cores, case):
    wrong = reproducer_of((ROOT / f"tests/checker/cases/{case}.litmus").read_text(), "small")
    seen, sound = play(**wrong), play()
    assert (seen.status, sound.status) == (1, 0), (seen, sound)


@pytest.mark.parametrize("seed, drivers", [
    (18, [POCL]),
    *(pytest.param(seed, [POCL, *MORE_DRIVERS], marks=pytest.mark.long) for seed in range(19, 25))
])
@pytest.mark.slow
def test_it_keeps_random_control_flow_and_blames_no_sound_driver(seed, drivers):
    text, code, _ = random_group(seed)
    wrong = reproducer_of(text, "small")
    assert blocks_in_kernel(Path("bug/kernel.cl").read_text()) == blocks_around_barriers(code)
    assert play(**wrong).status == 1
    for driver in drivers:
        done = play(device="0", OCL_ICD_VENDORS=driver)
        assert done.status == 0, (driver, done)


@pytest.mark.slow
def test_its_barriers_stand_in_their_loop():
    dropped = faulty(find=r"(AT_BARRIER\(\d\)\);\s*)barrier\(\w+\)", replace=r"\1")
    assert repro(fail(write(SHAPES["for"][0]), rate=1, **dropped), "--form", "small", "--no-try").status == 0
    assert re.search(r"for \(.*our_i < 4.*{\s*PLAY.*\s*barrier\(", Path("bug/kernel.cl").read_text())
    build()
    assert (play(**dropped).status, play().status) == (1, 0)


@pytest.mark.slow
def test_a_fault_far_into_a_buffer_is_found_replayed_and_reproduced():
    far_store = faulty(find=r"\)at_x, 0,", replace=")at_x, a->plan->cells_at ? 7 : 0,")
    done = run(lone_threads(1), "--time-per-test", "1s", "--output", "night.jsonl", **far_store)
    assert done.status == 1 and run("--replay", "night.jsonl", "t0", **far_store).status == 1, done
    assert repro("t0", "--form", "original").status == 0
    build()
    assert start(**far_store).status == 1 and start().status == 0
