"""Failed builds, crashes and hangs, in `run --replay`, scripts/bisect and `repro`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, POCL, ROOT, RUSTICL, WRONG_STORE, Done, faulty, litmus, lone_threads, run, threads, write
from support.control_flow import SHAPES
from support.neighbours import arrays_test

RELEASED = ROOT / "results/rusticl-llvmpipe-bugs.jsonl"
NO_BUILD = faulty(find="atomic_store_explicit", replace="no_such_function")
SHORT = ["--iterations", "1"]


def break_driver(layer, *options, tests=None):
    done = run(tests or lone_threads(2), "--iterations", "10k", "--output", "night.jsonl", *options, **layer)
    assert done.status == 3, done
    return done


def replay(*arguments, **environment):
    return run("--replay", "night.jsonl", "t1", *SHORT, *arguments, **environment)


def bisect(*arguments, **environment):
    return subprocess.run([ROOT / "scripts/bisect", *arguments], env={**os.environ, "LITMUS": LITMUS, **environment},
                          capture_output=True).returncode


def repro(*arguments, results="night.jsonl", name="t1", **environment):
    done = litmus("repro", results, name, "--output", "bug", *arguments, **environment)
    assert done.status == 0, done
    subprocess.run(["cc", "-Wall", "-Werror", "repro.c", "-lOpenCL"], cwd="bug", check=True)
    return done


def play(device="", **environment):
    return Done(subprocess.run(["./a.out", device, "0.1"], cwd="bug", env={**os.environ, **environment},
                               capture_output=True, text=True))


def edit_results(**fields):
    records = [json.loads(line) for line in Path("night.jsonl").read_text().splitlines()]
    write("".join(json.dumps({**r, **fields} if r["type"] == "test" else r) + "\n" for r in records), "night.jsonl")


@pytest.mark.parametrize("layer, form", [
    (NO_BUILD, "bare"), (faulty(build="crash"), "bare"), (faulty(launch="exit"), "bare"),
    (faulty(launch="fail"), "bare"), (faulty(launch="crash", after=5), "small"),
    (faulty(launch="crash", when="body_1"), "original"),
], ids=["no-build", "build-crash", "launch-exit", "refused-launch", "later-crash", "harness-crash"])
@pytest.mark.slow
def test_an_error_shows_again_only_on_the_driver_that_has_it(layer, form):
    saved = break_driver(layer).tests["t1"]
    again = replay(**layer)
    assert (again.status, again.test["program"], replay().status) == (1, saved["program"], 0), again
    assert ("error_settings" in saved) == (form == "small")
    done = repro("--time", "100ms", **layer)
    assert f"Wrote the {form} form" in done.out and ("bare kernel does not show" in done.out) == (form != "bare"), done
    assert (play(**layer).status, play().status) == (1, 0)


def test_a_hang_shows_again():
    layer = faulty(build="hang")
    break_driver(layer, "--timeout", "1s", tests=write(Path(lone_threads(2), "1.litmus").read_text()))
    assert (replay("--timeout", "0.9s", **layer).status, replay().status) == (1, 0)
    assert replay("--budget", "1s", **layer).status == 3
    repro("--no-try")
    assert (play(**layer).status, play().status) == (1, 0)


def test_another_error_is_not_the_saved_one():
    break_driver(NO_BUILD)
    repro("--no-try")
    for other in faulty(find="atomic_store_explicit", replace="another_function"), faulty(build="crash"):
        done = replay(**other)
        assert done.status == 3 and "another error" in done.err and play(**other).status == 2, done
    assert bisect("night.jsonl", "t1", *SHORT, **faulty(build="crash")) == 125


def test_an_error_that_gave_way_to_a_forbidden_outcome_is_gone_but_no_pass():
    break_driver(faulty(build="crash"))
    assert replay(**WRONG_STORE).status == 5
    assert bisect("night.jsonl", "t1", *SHORT, **WRONG_STORE) == 0


def test_a_late_error_is_gone_only_after_many_more_launches():
    saved = break_driver(faulty(launch="crash", after=5)).tests["t1"]
    edit_results(launches=100)
    done = replay()
    assert done.status == 0 and done.test["launches"] >= 1900 and done.test["instances"] >= 19 * saved["instances"]
    edit_results(launches=10**9)
    assert replay("--budget", "1s").status in (3, 4)


def test_an_error_that_is_gone_is_not_called_reproduced():
    break_driver(faulty(build="crash"))
    assert "NOT reproduced" in repro().out and "NOT reproduced" in Path("bug/README.txt").read_text()


@pytest.mark.slow
def test_rusticls_abort_in_a_released_file():
    name = "CAS+rlx+wg+float"
    assert bisect(RELEASED, name, OCL_ICD_VENDORS=RUSTICL) == 1
    # A commit whose driver does not load leaves another vendor's, which says nothing about it.
    assert run("--replay", RELEASED, name, *SHORT, OCL_ICD_VENDORS=POCL).status == 4
    repro(results=RELEASED, name=name, OCL_ICD_VENDORS=RUSTICL)
    kernel = Path("bug/kernel.cl").read_text()
    assert kernel.count("kernel void") == 1 and len(kernel.splitlines()) <= 12, kernel
    assert "Assertion" in Path("bug/README.txt").read_text()
    assert (play(OCL_ICD_VENDORS=RUSTICL).status, play("0", OCL_ICD_VENDORS=POCL).status) == (1, 0)


@pytest.mark.parametrize("text", [
    SHAPES["told-return"][0], arrays_test("local", "char", 9),
    threads("while (!atomic_load(x)) { helper { while (!atomic_load(x)) {} } }", "atomic_store(x, 1);"),
], ids=["barriers", "local-bytes", "wait"])
@pytest.mark.slow
def test_a_bare_kernel_runs_to_its_end_on_a_sound_driver(text):
    saved = break_driver(faulty(build="crash"), tests=write(text)).test
    repro("--no-try", name=saved["hash"])
    assert play().status == 0


def test_what_is_no_error_of_the_driver_is_refused():
    crowd = write(threads(*[""] * 17))
    run(crowd, "--output", "night.jsonl")
    for command in ["run", "--replay", "night.jsonl", "test"], ["repro", "night.jsonl", "test", "--output", "bug"]:
        done = litmus(*command)
        assert done.status == 2 and "not the driver's" in done.err and "more than 16 threads" in done.err, done
    assert not Path("bug").exists() and bisect("night.jsonl", "test") == 255


@pytest.mark.parametrize("arguments", [["absent"], ["CAS+rlx+wg+float", "--no-such-option"]])
def test_bisect_stops_on_bad_usage(arguments):
    assert bisect(RELEASED, *arguments) == 255
