"""The compiler's command line, and compilers that are missing, fail, crash or hang."""

import json
import os
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import LITMUS, litmus, lone_threads, write
from support.audits import SPIR, audit, audited, spir, verdicts


@pytest.fixture(autouse=True)
def leaves_no_files(tmp_path, monkeypatch):
    folder = tmp_path / "it's a \"$folder\" {out}"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    yield
    assert not list(folder.iterdir())


@pytest.mark.parametrize("arguments, words", [
    ([], "or a compiler, as in"),
    (["--compiler", SPIR, "--device", "0"], "does not go with"),
    (["--compiler", SPIR, "--build-options", "-O0"], "does not go with"),
    (["--device", "no-such-device"], "there is no device"),
    (["--compiler", "cc {in}"], "has no {out}"),
    (["--compiler", "cc -o {out}"], "has no {in}"),
    (["--compiler", "cc ${in} -o {out}"], "has no {in}"),
    (["--compiler", SPIR, "--format", "herd"], "--format"),
    (["--compiler", SPIR, "no-such-test"], "no-such-test"),
    (["--show-kernel"], "takes one test"),
])
def test_bad_usage(arguments, words):
    done = litmus("audit", *arguments)
    assert done.status == 2 and words in done.err and not done.out, done


def test_the_shell_gets_the_command_as_it_is():
    compiler = ("out={out}; printf '%s' 'a  \\ $b {c}' > said; cat \"{in}\" | cat > '{out}.cl' && " +
                spir(source='"${out}.cl"'))
    assert verdicts(audit(compiler, "SB+sc")) == {"SB+sc": "kept"}
    assert Path("said").read_text() == "a  \\ $b {c}"


@pytest.mark.parametrize("compiler, reason, log", [
    ("no-such-compiler {in} {out}", "failed: it was not found", "no-such-compiler"),
    ("echo on stdout; echo on stderr >&2; exit 7 # {in} {out}", "failed: it exited with status 7",
     "on stdout\non stderr"),
    ("echo last words; kill -SEGV $$ # {in} {out}", "(signal 11)", "last words"),
    ("sh -c 'kill -ABRT $$' {in} {out}; exit", "(signal 6)", ""),
    ("echo thinking; sleep 100 # {in} {out}", "hung: no answer within the timeout of 0.5 s", "thinking"),
    ("echo done # {in} {out}", "wrote nothing", "done"),
    ("mkfifo {out} # {in}", "wrote nothing", ""),
    ("cp {in} {out}", "what it wrote cannot be read", ""),
    ("echo > {out} # {in}", "not the kernel that it was given", ""),
])
def test_a_compiler_that_never_works_is_run_once(compiler, reason, log):
    done = audit(f"echo >> runs; {compiler}", lone_threads(9), "--timeout", "500ms" if "hung" in reason else "60s")
    assert done.status == 3 and len(audited(done)) == 9 and reason in done.err, done
    for record in audited(done).values():
        assert record["verdict"] == "error" and reason in record["reason"] and log in record.get("log", "")
    assert Path("runs").read_text() == "\n"


@pytest.mark.parametrize("fault", ["kill -SEGV $$", "echo 'LLVM ERROR: out of memory' >&2; exit 1"])
def test_a_failure_of_the_lifter_is_not_blamed_on_the_compiler(fault):
    Path("bin").mkdir()
    Path("lib/litmus").mkdir(parents=True)
    program = shutil.copy(LITMUS, "bin")
    Path(write(f"#!/bin/sh\n{fault}\n", "lib/litmus/litmus-lift")).chmod(0o755)
    done = subprocess.run([program, "audit", "SB+sc", "--compiler", SPIR], capture_output=True, text=True)
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == 3 and "litmus's own reader of compiled code failed" in said, said
    assert "INCOMPLETE" in said and "litmus-lift'" in said and "compiler failed" not in said, said


def test_a_compiler_cannot_print_without_end():
    assert "did not stop printing" in audited(audit("yes {in} {out}", "SB+sc"))["SB+sc"]["reason"]


@pytest.mark.parametrize("fault, reason", [
    ("echo 'error: no' >&2; exit 1", "status 1"),
    ("kill -SEGV $$", "crashed"),
    pytest.param("sleep 100", "hung", marks=pytest.mark.alone),
    ("echo rubbish > {out}; exit", "cannot be read"),
], ids=["fails", "crashes", "hangs", "rubbish"])
@pytest.mark.slow
def test_a_failure_costs_only_its_own_test(fault, reason):
    done = audit(f"if grep -q 'at_x, 2,' {{in}}; then {fault}; fi; {SPIR}", lone_threads(5),
                 "--timeout", "2s" if reason == "hung" else "60s")
    assert done.status == 3 and verdicts(done) == {f"t{n}": "error" if n == 2 else "kept" for n in range(5)}, done
    assert reason in audited(done)["t2"]["reason"]


def test_a_claimed_feature_that_does_not_compile_is_an_error():
    done = audit(spir(options="-include " + write("#define memory_order_seq_cst +\n", "h.h")), "SB+sc", "SB+rlx")
    assert verdicts(done) == {"SB+sc": "error", "SB+rlx": "kept"}, done
    assert audited(done)["SB+sc"]["log"].startswith("kernels.cl:")


@pytest.mark.parametrize("word", ["kernel", "atomic_store"], ids=["empty kernel", "tests"])
def test_an_interrupt_ends_the_compiler_and_the_audit(word):
    compiler = f"if grep -q {word} {{in}}; then sleep 100 & echo $! > pid.new; mv pid.new pid; wait; fi; {SPIR}"
    process = subprocess.Popen([LITMUS, "audit", "--compiler", compiler, "--output", "a.jsonl", lone_threads(3)],
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not Path("pid").exists() and process.poll() is None:
        time.sleep(0.02)
    sleeper = os.pidfd_open(int(Path("pid").read_text()))
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=50)
    assert process.returncode == 3 and "interrupted" in err
    assert select.select([sleeper], [], [], 50)[0]
    if word == "kernel":
        assert not out and not Path("a.jsonl").exists()
    else:
        assert "INCOMPLETE: 3 tests were not audited" in out
        assert json.loads(Path("a.jsonl").read_text().splitlines()[-1])["not_run"] == 3
