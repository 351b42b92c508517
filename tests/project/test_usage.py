"""Help, suggestions, choosing tests by name, and pipes."""

import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, SB_FILE, litmus, write


def commands():
    return re.findall(r"^  (\w+) ", litmus("--help").out.split("Commands:")[1].split("\n\n")[0], re.M)


def flags(command):
    return re.findall(r"^  (?:-[A-Z], )?(--[\w-]+)", litmus("help", command).out, re.M)


def test_version():
    done = litmus("--version")
    assert done.status == 0 and re.fullmatch(r"litmus \d+\.\d+\.\d+\n", done.out)


def test_each_command_has_help_with_examples_that_use_its_flags():
    assert {"run", "check", "learn"} < set(commands())
    assert litmus("help").out == litmus("-h").out == litmus("--help").out
    for command in commands():
        done = litmus("help", command)
        assert (done.status, done.out, done.err) == (0, litmus(command, "--help").out, "")
        examples = re.findall(rf"^  litmus {command}\b(.*)", done.out.split("Examples:")[1], re.M)
        assert examples, command
        assert {word for line in examples for word in shlex.split(line) if word.startswith("--")} <= set(flags(command))


@pytest.mark.parametrize("typed, meant", [
    ("chek", "'check'"), ("help rnu", "'run'"), ("--verison", "'--version'"), ("RUN", "'run'"),
    ("run --iteratons 5", "'--iterations'"), ("check -format=json", "'--format'"),
    ("run --time 1s", "'--time-per-test' or '--timeout'"),
    ("check --format jsno", "'json'"), ("check --model opncl", "'opencl'"), ("list --suite ful", "'full'"),
    ("show SB+rlx --layout gpus", "'gpu'"),
    ("list --family coherance", "'coherence'"), ("list coherance", "'coherence'"),
    ("list --feature atomic_flaot", "'atomic_float'"), ("learn scope", "'scopes'"),
    ("check SB+rxl", "'SB+rlx'"), ("explain mp+fences", "'MP+fences'"),
    ("check mine/lock", "'mine/lock.litmus'"), ("check mien", "'mine'"),
])
def test_a_slip_gets_a_suggestion(typed, meant):
    write(SB_FILE.read_text(), "mine/lock.litmus")
    done = litmus(*typed.split())
    assert (done.status, done.out) == (2, "") and done.err.endswith(f"; did you mean {meant}?\n")


@pytest.mark.parametrize("typed, advice", [
    (["frobnicate"], "litmus --help"), (["--device", "0", "run"], "options follow the command"),
    (["check", "--frob"], "litmus check --help"), (["check", "z" * 100_000], "litmus list"),
    (["check", b"\xff\033[2J".decode(errors="surrogateescape")], "litmus list"), (["check", ""], "litmus list"),
    (["learn", "99"], "litmus learn"), ([SB_FILE], "before the file"),
])
def test_what_resembles_nothing_gets_other_advice(typed, advice):
    done = litmus(*typed)
    assert done.status == 2 and advice in done.err and "did you mean" not in done.err and "\033" not in done.err


@pytest.mark.parametrize("typed", ["SB", "IRIW+s", "WRC+sc.sc.sc-fence", "MP+fences+loca"])
@pytest.mark.slow
def test_suggested_tests_exist(typed):
    names = re.findall("'([^']+)'", litmus("list", typed).err.split("did you mean")[1])
    assert all(name.startswith(typed.split("+")[0] + "+") for name in names)
    assert [entry["name"] for entry in litmus("list", "--format", "json", *names).records("entry")] == names


@pytest.mark.slow
def test_names_select_the_same_tests_as_the_suite():
    entries = litmus("list", "--suite", "full", "--format", "json").records("entry")[::-7]
    assert len(entries) > 300
    assert litmus("list", "--format", "json", *[entry["name"] for entry in entries]).records("entry") == entries


def into_closed_pipe(*arguments, **keywords):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        return subprocess.run([LITMUS, *arguments], stdout=pipe, stderr=subprocess.PIPE, text=True, **keywords)


@pytest.mark.parametrize("arguments", ["--help", "list", "check", "explain MP+fences", "learn 1 --no-device"])
def test_a_closed_pipe_makes_no_noise(arguments):
    done = into_closed_pipe(*arguments.split())
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")
    # Python, like systemd, ignores SIGPIPE, and a child may inherit that.
    done = into_closed_pipe(*arguments.split(), restore_signals=False)
    assert (done.returncode, done.stderr) == (3, "")


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_run_into_a_closed_pipe_leaves_a_readable_file(form):
    done = into_closed_pipe("run", "SB+rlx", "SB+sc", "--iterations", "1k", "--output", "out.jsonl", "--format", form)
    assert done.returncode == 3 and "standard output" not in done.stderr
    assert json.loads(Path("out.jsonl").read_text().splitlines()[-1])["type"] == "summary"
    assert litmus("report", "out.jsonl").status != 2


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
@pytest.mark.parametrize("arguments", ["list", "--version", "run --help"])
def test_lost_output_is_an_error(arguments, redirection):
    done = litmus(*arguments.split(), prefix=["sh", "-c", f'"$@" {redirection}', "sh"])
    assert (done.status, done.err) == (3, "litmus: cannot write to standard output\n")


def test_a_pipe_gets_no_colour_and_no_prompt():
    with subprocess.Popen([LITMUS, "learn", "1", "--no-device"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          env={**os.environ, "TERM": "xterm"}, text=True) as lesson:
        assert lesson.wait(timeout=300) == 0  # with its input still open
        text = lesson.stdout.read()
    assert "fence" in text and "\033" not in text + litmus("list", TERM="xterm").out
