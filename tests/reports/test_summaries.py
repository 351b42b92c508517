"""The end of a run, and the account that a report gives of it."""

import fcntl
import json
import os
import pty
import re
import shlex
import shutil
import struct
import subprocess
import termios
from collections import Counter
from pathlib import Path

import pytest

from support import BUGS, BUILD, LITMUS, ROOT, WRONG_STORE, litmus, lone_threads, run, shows, write
from support.saved_results import night, result

SAVED = sorted((ROOT / "results").glob("*.jsonl"))
ENDING = BUILD / "tests/run_ending"
JARGON = r"\bcontrols?\b|overlapped|reordering|multiplex|[Rr]arest|direct kernel|gave up|(?<!-)unclaimed"
VERDICTS = {"passed": "pass", "failed": "fail", "skipped": "skip", "ended": "error"}


def on_terminal(*command, **environment):
    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with subprocess.Popen(list(map(str, command)), stdout=terminal, stderr=subprocess.DEVNULL,
                          env={**os.environ, "NO_COLOR": "1", **environment}):
        os.close(terminal)
        text = b""
        try:
            while chunk := os.read(reader, 65536):
                text += chunk
        except OSError:  # the other end is closed
            pass
    os.close(reader)
    return text.decode().replace("\r", "")


def rows(text):
    return sum(max(1, -(-len(line) // 80)) for line in text.splitlines())


def account(text):
    """The count, the words and the reason of each line that has a count in its margin."""
    lines = re.findall(r"^(?=[ \d,]{5}\d \w) *([\d,]+) ([a-z ]+): (.*)", text.replace("\n       ", " "), re.M)
    return [(int(count.replace(",", "")), words, reason) for count, words, reason in lines]


def totals(text):
    counts = Counter()
    for count, words, _ in account(text):
        counts[VERDICTS.get(words.split()[0], words)] += count
    return counts


def records_of(path):
    return [record for record in map(json.loads, path.read_text().splitlines()) if record["type"] == "test"]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_the_end_of_a_real_run_fits_the_screen_and_adds_up(path):
    tests = records_of(path)
    home = Path.cwd()
    saved = home / ".local/state/litmus/20270101-100000-0123abcd.jsonl"
    saved.parent.mkdir(parents=True)
    shutil.copy(path, saved)
    for expectations in [], [BUGS]:
        text = on_terminal(ENDING, saved, *expectations, HOME=str(home))
        assert rows(text) < 24 and not re.search(JARGON, text), text
        assert totals(text) == Counter(test["verdict"] for test in tests), text
        answers = "OK|NOTHING SHOWN" if expectations else "OK|FAILED|INCOMPLETE"
        assert re.match(f"({answers}): ", text.splitlines()[-1]), text
        [command] = re.findall(r"^  litmus (report --details .*)", text, re.M)
        known = ["--expectations", str(BUGS)] if expectations else []
        assert shlex.split(command)[2:] == [f"~/{saved.relative_to(home)}", *known]
    assert all(Path(report).is_file() for report in re.findall("Read (.*)", text)), text
    assert ("Read " in text) == any(test["verdict"] in ("fail", "error") for test in tests), text

    evidence = Counter(test.get("evidence") for test in tests)
    grades = {words: count for count, words, _ in account(text)}
    assert grades.get("passed with strong evidence", 0) == evidence["control"]
    assert grades.get("passed with weak evidence", 0) == evidence["overlap"]
    assert [words for _, words, _ in account(text)].count("skipped") <= 1


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_the_details_name_every_reason_and_family(path):
    tests = records_of(path)
    text = litmus("report", "--details", path).out
    assert totals(text) == Counter(test["verdict"] for test in tests) and not re.search(JARGON, text), text
    assert {reason: count for count, words, reason in account(text) if words == "skipped"} == \
           Counter(test["reason"] for test in tests if test["verdict"] == "skip")
    assert set(re.findall(r"^  (\S+)  ", text.partition("\nFamilies")[2], re.M)) == {test["family"] for test in tests}


def test_skips_name_the_features_that_keep_most_tests_from_running():
    reasons = {"sub-groups": 3, "global float atomic add, local float atomic add": 2, "64-bit atomics": 1,
               "half precision, global half atomic add": 2, "the generic address space, sub-groups": 2}
    tests = [result(f"{reason}{n}", "skip", reason=f"the device lacks {reason}")
             for reason, count in reasons.items() for n in range(count)]
    text = litmus("report", night("night", *tests, result("odd", "skip", reason="no SPIR-V"))).out
    assert account(text) == [
        (11, "skipped", "the device lacks sub-groups, some floating-point atomics, half precision, the generic address "
                        "space and 1 other feature (1 for another reason)")]


def test_many_known_bugs_are_all_named_on_one_screen():
    bugs = sorted(folder.name for folder in BUGS.glob("rusticl-*"))
    tests = [result(bug, "error", reason="it crashed", known_bug=bug) for bug in bugs]
    text = on_terminal(ENDING, night("night", result("A"), *tests))
    assert len(bugs) > 10 and rows(text) < 24 and all(shows(text, f"{bug} (1 test)") for bug in bugs), text


def test_a_recorded_reason_is_given_in_plain_words_in_every_format():
    """The plain words are found by the record's own, which must not drift apart."""
    done = run("MP+fences+wg", "--iterations", "1k", "--output", "night")
    assert done.test["reason"] == "no outcome shows that work-items of one work-group overlapped"
    for form in "text", "html", "junit":
        assert "work-items ever ran at once" in litmus("report", "night", "--format", form).out, form
    verdicts, plain = ((ROOT / "host" / name).read_text() for name in ("record/verdict.c", "review/plain.c"))
    recorded = re.findall(r'^ *\{"(\w+ [^"]*)",', plain, re.M)
    assert len(recorded) > 5 and [reason for reason in recorded if f'"{reason}"' not in verdicts] == []


def test_a_run_names_its_new_failures_and_a_command_that_works():
    arguments = ["run", lone_threads(5), "--iterations", "1k", "--output", "my results"]
    text = on_terminal(LITMUS, *arguments, **WRONG_STORE)
    ending = text[text.index("5 tests in "):]
    assert totals(ending) == {"pass": 4, "fail": 1} and "\nNo known bug explains 1 test: t1.\n" in ending, text
    [command] = re.findall("^  litmus (report .*)", ending, re.M)
    report = litmus(*shlex.split(command))
    assert report.status == 1 and totals(report.out) == totals(ending)
    assert "\nt  4 pass, 1 fail\n" in litmus(*arguments, "--resume", "--details").out
    assert "litmus report" not in litmus(*arguments[:-1], "/dev/null").out


@pytest.mark.parametrize("arguments", [["run", "SB+sc"], ["report", SAVED[0]]])
def test_only_text_has_details(arguments):
    done = litmus(*arguments, "--details", "--format", "json")
    assert (done.status, done.out) == (2, "") and "--details goes only with --format text" in done.err


def test_a_terminal_gets_the_same_words_within_its_width():
    write(SAVED[0].read_text(), "night")
    for command in ["report", "night"], ["run", "--help"]:
        text = on_terminal(LITMUS, *command)
        assert text.split() == litmus(*command).out.split()
        assert [line for line in text.splitlines() if len(line) > 80 and not re.match(r" {6}\S|  litmus ", line)] == []
