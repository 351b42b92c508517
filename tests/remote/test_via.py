"""--via over a sound link: what it serves, what it records, and what it refuses."""

import os
import platform
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from links import QUICK, SAVED, bad_link, saved, via
from support import LITMUS, POCL, ROOT, WRONG_STORE, faulty, litmus, lone_threads, run, threads, write
from support.nights import RESULTS, nightly

NO_DRIVER = {"OCL_ICD_VENDORS": "/nowhere"}
BOARD = {"OCL_ICD_VENDORS": POCL, **faulty(name="Board GPU")}
AS_LAB3 = ["--greeting", r"\S+ \S+$", "riscv64 lab3"]


def test_every_command_with_a_device_takes_it():
    helps = [litmus(command, "--help").out for command in re.findall(r"^  ([a-z]+)  ", litmus("--help").out, re.M)]
    assert [("--via=" in text) for text in helps] == [("--device=" in text) for text in helps]


@pytest.mark.parametrize("command", [["devices"], ["advise", "MP+rlx"], ["compare", "SB+rlx", "SB+rlx"], ["learn", "1"],
                                     ["hunt", "--budget", "1ms", "--output", "found"]], ids=lambda words: words[0])
@pytest.mark.slow
def test_a_command_uses_the_far_device(command):
    done = litmus(*command, *via(**BOARD), **NO_DRIVER)
    assert done.status in (0, 4) and "Board GPU" in done.out, done


def test_the_records_are_of_the_far_machine():
    link = bad_link(*AS_LAB3, "taskset", "-c", min(os.sched_getaffinity(0)), **{**BOARD, **WRONG_STORE})
    done = litmus("run", "SB+rlx", *QUICK, *SAVED, *link, **NO_DRIVER)
    assert done.status == 1 and "Board GPU, on lab3 (riscv64)" in done.out, done
    [header], [program] = saved("run"), saved("program")
    assert {"name": "Board GPU", "host": "lab3", "architecture": "riscv64", "via": link[1]}.items() <= \
        header["device"].items()
    assert header["labels"] == {"machine": "lab3"} and header["units"] == program["host_cores"] == 1
    assert shlex.join(link) in litmus("report", "out.jsonl", "--format", "markdown").out.replace("'\\''", "'\"'\"'")
    assert "on the machine 'lab3'" in run("--replay", "out.jsonl", "SB+rlx", "--budget", "1ms").err
    assert "by --via" in litmus("repro", "out.jsonl", "SB+rlx", "--output", "bug", "--no-try").err


def test_only_a_far_device_has_a_host():
    [near], [far] = (litmus("devices", "--format", "json", *link).records("device") for link in ([], via()))
    assert far == {**near, "via": via()[1], "host": platform.node(), "architecture": platform.machine()}
    assert "host" not in near


def test_host_threads_and_direct_kernels_run_there():
    done = run("Direct+reduce+4", "SB+rlx+host", *QUICK, "--device", "sim", *via())
    assert [test["instances"] >= 2000 for test in done.tests.values()] == [True] * 2, done
    assert done.status in (0, 4), done


def test_the_simulated_gpu_runs_there():
    done = run("MP+rlx", "--device", "sim:mali", *QUICK, *via(**faulty(name="Far Sim")))
    assert done.status == 0 and done.test["simulated"] and done.records("run")[0]["device"]["name"] == "Far Sim", done


def test_what_a_login_prints_is_passed_over():
    noise = r"""printf 'Welcome\0\377 to litmus 3\n$ '; echo warning >&2; exec "$@" """
    assert run(lone_threads(1), *QUICK, *via("sh", "-c", noise, "-")).test["verdict"] == "pass"


@pytest.mark.parametrize("fault, said", [
    (faulty(launch="crash", after=4), "crashed while running the kernel: Aborted (signal 6)"),
    (faulty(build="hang"), "hung while building the kernel")], ids=["crash", "hang"])
def test_a_driver_that_breaks_down_there_is_blamed(fault, said):
    """The hang lasts as long as a silent link would be given."""
    done = run(lone_threads(1), *QUICK, "--timeout", "3s" if "hung" in said else "60s", *via(**fault))
    assert done.status == 3 and done.test["verdict"] == "error" and said in done.test["reason"], done
    assert "last words" in done.test["log"] and not done.records("incident")


def test_a_far_machine_without_a_driver_is_named():
    done = run("SB+rlx", *bad_link(*AS_LAB3, **NO_DRIVER))
    assert done.status == 3 and "on 'lab3': no OpenCL platform" in done.err, done


def test_a_daemon_that_ignores_its_children_hides_no_signal():
    link = via("env", "--ignore-signal=CHLD", **faulty(launch="crash", after=1))
    done = run(lone_threads(1), *QUICK, *link)
    assert "(signal 6)" in done.test["reason"] and "linker" not in done.test["log"], done


def test_a_reduction_runs_there():
    test = write(threads("atomic_fetch_xor(x, 1);"))
    link = via(OCL_ICD_VENDORS=POCL, **faulty(build="crash"))
    done = litmus("reduce", test, "--output", "small.litmus", *link, **NO_DRIVER)
    assert done.status == 0 and "crashed while building" in done.out and "fetch_xor" not in done.out, done


def test_a_night_is_labelled_with_the_far_machine():
    done = nightly(lone_threads(1), *QUICK, *bad_link(*AS_LAB3, **BOARD), **NO_DRIVER)
    assert done.status == 0, done
    [results] = (RESULTS / "latest").glob("**/device1-all.jsonl")
    Path("out.jsonl").write_bytes(results.read_bytes())
    assert saved("run")[0]["labels"]["machine"] == "lab3"


def test_a_bisection_switches_off_the_caches_there():
    assert run("SB+rlx", *QUICK, *SAVED, **WRONG_STORE).status == 1
    link = via("env", "-i", f"PATH={os.environ['PATH']}", POCL_CACHE_DIR=Path("cache").absolute(), OCL_ICD_VENDORS=POCL,
               **WRONG_STORE)
    done = subprocess.run([ROOT / "scripts/bisect", "--litmus", LITMUS, "out.jsonl", "SB+rlx", *link],
                          env={**os.environ, **NO_DRIVER}, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    # pocl names a program that it will not look for again by chance, and one that it will by its hash.
    assert Path("cache").is_dir() and not list(Path("cache").glob("[A-P][A-P]/*/program.bc"))


@pytest.mark.parametrize("link, said", [
    (bad_link("--greeting", r"^litmus \S+", "litmus 9.8.7"), r"has litmus 9\.8\.7 .* this is litmus \d"),
    (bad_link("--greeting", r"relay \S+", "relay 0123abcd"), r"\(build 0123abcd\), and this is .*\(build \w{12}\)"),
    (bad_link("--greeting", "64-bit", "32-bit"), "as 32-bit.* this one as 64-bit"),
    (["--via", "sh -c 'echo litmus 0.0.9'"], r"a litmus 0\.0\.9 that has no --via"),
    (["--via", "./absent litmus"], "cannot run './absent': there is no such program"),
    (["--via", "env ./absent"], "(?s)status 127 before litmus answered.*absent"),
    (["--via", "echo hello"], "(?s)status 0 before litmus answered.*hello"),
    (["--via", "sh -c yes"], "does not start litmus"),
    (["--via", "sh -c 'printf \"Password: \" >&2; read word'"], "asks for a password"),
    pytest.param(["--via", "sh -c 'read word'", "--timeout", "1s"], "not answer within 3 s", marks=pytest.mark.long),
])
def test_a_far_end_that_will_not_do_is_refused(link, said):
    done = run("SB+rlx", *SAVED, *link)
    assert done.status == 3 and re.search(said, done.err) and "driver" not in done.err, done
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize("command", [["run"], ["devices"], ["advise", "MP+rlx"], ["compare", "SB+rlx", "MP+rlx"],
                                     ["learn", "1"]], ids=lambda words: words[0])
@pytest.mark.parametrize("text, said", [(" ", "takes a command"), ("ssh 'lab3", "not closed"), ("\udcff", "UTF-8"),
                                        ("x" * 5000, "4096 bytes")], ids=["empty", "quote", "bytes", "long"])
def test_bad_text_is_bad_usage(command, text, said):
    done = litmus(*command, "--via", text)
    assert done.status == 2 and "--via" in done.err and said in done.err, done
