"""A course from a folder: what is taught, and what is refused."""

import re
import shlex
import shutil

import pytest

from support import ROOT, litmus, threads, write
from support.courses import LESSON, MINE, course

STORE = "atomic_store_explicit(x, 1, memory_order_relaxed);"
FLOATS = threads("atomic_store(x, 1.5f);", parameters="global atomic_float *x", condition="exists (x=1.5)")
CROWD = threads(*[STORE] + [""] * 16, condition="exists (x=1)")
TOO_BIG = threads("".join(f"atomic_store(x, {n});" for n in range(9000)), condition="exists (x=1)")
LONG_LOOP = threads("for (int i = 0; i < 5000; i++) atomic_store(x, i);", condition="exists (x=1)")


def learn(*arguments, folder="course"):
    return litmus("learn", "--course", folder, "--no-device", *arguments)


def test_the_built_in_course_is_such_a_folder():
    shutil.copytree(ROOT / "litmus/lessons", "course")
    done = learn("--format", "json")
    assert done.status == 0 and done.records("lesson") and done.out == litmus("learn", "--format", "json").out, done


def test_a_lesson_is_read_as_steps():
    course({"README.txt": "@nonsense", "._01-a.txt": b"\0", "10 Last_One.TXT": "Last\n\nWords."})
    first, last = learn("--format", "json").records("lesson")
    assert [(x["number"], x["name"], x["title"]) for x in (first, last)] == [
        (2, "mine", "My lesson"), (10, "last-one", "Last")]
    assert first["steps"] == [
        {"kind": "prose", "text": "Two lines of prose."}, {"kind": "prose", "text": "- one item"},
        {"kind": "prose", "text": "- another"}, {"kind": "code", "text": "code {\n\n  more }"},
        {"kind": "experiment", "text": "Can both miss?", "test": "Mine", "answer": "reachable",
         "outcome": "0:r0=0 1:r0=0", "unseen": "It takes two cores."},
        {"kind": "prose", "text": "So they can."}, {"kind": "pause"},
        {"kind": "claim", "text": "Mine again.", "test": "mine.litmus", "answer": "reachable", "cl_version": "3.1"},
        {"kind": "claim", "text": "One of the lessons.", "test": "MP+one-fence", "answer": "reachable"},
        {"kind": "experiment", "text": "And with fences?", "test": "SB+sc-fences", "answer": "never",
         "outcome": "0:r0=0 1:r0=0"}]
    assert "Lesson 10: Last" in learn("10").out == learn("Last one").out
    assert learn("1").status == 2


@pytest.mark.parametrize("save", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: "\n" + text.replace("\n", " \t\n").rstrip(), lambda text: text.replace("\n\n@", "\n\u00a0\n@"),
], ids=["bom-crlf", "spaces", "no-break-space"])
def test_files_as_people_save_them(save):
    clean = learn("all", folder=course())
    course({"02-mine.txt": save(LESSON), "mine.litmus": save(MINE)})
    assert clean.status == 0 and learn("all").out == clean.out


def test_the_commands_that_a_lesson_prints_work():
    folder = course({"03-next.txt": "Next\n\nWords."}, folder="my $course")
    write('{"type":"run","format":1,"device":{"name":"GPU"}}\n', "other.jsonl")
    shown = learn("2", "--results", "other.jsonl", folder=folder).out
    explain = re.search(r"^    litmus (explain .*)$", shown, re.M)[1]
    assert "Mine, under opencl 3.1" in litmus(*shlex.split(explain)).out
    after = re.search(r"Next: 'litmus (.*)' \(", shown)[1]
    assert "Lesson 3: Next" in litmus(*shlex.split(after), "--no-device").out
    tests = re.search(r"'litmus run (.*) --output FILE'", shown)[1]
    listed = litmus("list", "--format", "json", *shlex.split(tests)).records("entry")
    assert {entry["name"] for entry in listed} == {"Mine", "SB+sc-fences"}


def test_an_own_test_comes_before_a_built_in_one_of_its_name():
    course({"mine.litmus": MINE.replace("Mine", "SB+sc"), "02-mine.txt": "T\n\n@claim SB+sc reachable\nIt can."})
    assert "litmus explain course/mine.litmus" in learn("all").out


def test_a_table_says_what_it_leaves_out():
    loads = "".join(f"int r{n} = atomic_load({'xy'[n % 2]});" for n in range(6))
    stores = "".join(f"atomic_store({location}, {n});" for n in (1, 2) for location in "xy")
    outcome = " ".join(f"1:r{n}=2" for n in range(6))
    write(threads(stores, loads, condition="exists (" + outcome.replace(" ", " /\\ ") + ")"), "course/many.litmus")
    write(f"T\n\n@experiment test reachable {outcome}\nAll 2?", "course/1-a.txt")
    [checked] = litmus("check", "--format", "json", "course").records("check")
    shown = learn("all").out
    assert f"* {outcome}" in shown and f"leaves out {len(checked['states']) - 16} more outcomes" in shown, shown


@pytest.mark.parametrize("directive, cause, test", [
    ("@experment Mine never x=1", "no directive '@experment'; did you mean '@experiment'", None),
    ("@", "no directive '@'", None),
    ("@experiment Mine reachable", "expected '@experiment TEST ANSWER OUTCOME'", None),
    ("@claim Mine", "expected '@claim TEST ANSWER [VERSION]'", None),
    ("@pause now", "expected '@pause'", None),
    ("@claim Mine reachable\n", "needs its sentence", None),
    ("@unseen", "must directly follow an @experiment", None),
    ("@claim Mien reachable", "is called 'Mien'; did you mean", None),
    ("@claim SB+* reachable", "is called 'SB+*'", None),
    ("@claim Mine maybe", "the answer is never, reachable, disputed or racy, not 'maybe'", None),
    ("@claim Mine reachable 1.2", "the version is 2.0, 3.0 or 3.1", None),
    ("@claim Mine never", "the checker's answer for 'Mine' is 'reachable'", None),
    ("@claim MP+unequal-scopes racy", "under OpenCL 3.1 the checker's answer", None),
    ("@experiment SB+sc reachable 0:r0=0 1:r0=0", "is 'never'", None),
    ("@experiment Mine reachable 0:r0=0", "a value to '1:r0' too", None),
    ("@experiment Mine reachable 0:r0=0 1:r9=0", "have no '1:r9'", None),
    ("@experiment Mine reachable 0:r0=0 1:r0=0.5", "'0.5' is no value", None),
    ("@experiment Mine reachable 0:r0=1 1:r0=0", "not one that the condition", None),
    ("@experiment test reachable x=0", "the outcome 'x=0' is forbidden",
     threads(STORE, condition="exists (x=0 \\/ x=1)")),
    ("@experiment test reachable x=1.5", "must be integers", FLOATS),
    ("@experiment test reachable x=1", "more than 16 threads", CROWD),
    ("@claim test reachable", "the checker cannot take 'test'", TOO_BIG),
    ("@claim test disputed", "is incomplete, so it has no answer", LONG_LOOP),
    ("@claim test never", "asks no question", threads(STORE)),
    ("@claim Mine reachable", "'mine.litmus' and 'other.litmus' are both called 'Mine'", MINE),
], ids=lambda value: (value or "")[:30])
def test_a_faulty_step_is_refused_at_its_line_before_any_lesson(directive, cause, test):
    course({"02-mine.txt": "Sound\n\nWords.", "05-bad.txt": f"Title\r\n\r\nProse.\r\n{directive}\nText.\n",
            **({"other.litmus": test} if test else {})})
    done = learn("2")
    assert done.status == 2 and not done.out and done.err.startswith("course/05-bad.txt:4:1: "), done
    assert cause in done.err, done


@pytest.mark.parametrize("name, text, cause", [
    ("2-again.txt", LESSON, ":1:1: the lesson 'course/02-mine.txt' has the same number"),
    ("3-Mine.txt", LESSON, ":1:1: the lesson 'course/02-mine.txt' has the same name"),
    ("3.txt", LESSON, ":1:1: call a lesson's file NUMBER-NAME.txt"),
    ("99999999999999999999-a.txt", LESSON, ":1:1: call a lesson's file"),
    ("3-all.txt", LESSON, ":1:1: a lesson's name cannot be"),
    ("3-a.txt", "", ":1:1: the file must start with a title"),
    ("3-a.txt", "\n@pause\n", ":2:1: the file must start with a title"),
    ("3-a.txt", "Title\nand prose", ":1:1: the lesson has only a title"),
    ("3-a.txt", b"Title\n\nGr\xf6\xdfe", ":3:3: the file is not UTF-8"),
    ("3-a.txt", "Title\n\n\033[2J", ":3:1: a control character"),
    ("about.txt", "Title\n\n@pause", ":3:1: only a lesson can have directives"),
    ("broken.litmus", "OpenCL broken\n{}\nP0 (", ":3:"),
], ids=lambda value: value[:12])
def test_a_faulty_file_is_refused(name, text, cause):
    done = learn("all", folder=course({name: text}))
    assert done.status == 2 and not done.out and f"course/{name}{cause}" in done.err, done


@pytest.mark.parametrize("folder, cause", [("absent", "No such file"), ("notes/a.txt", "Not a directory"),
                                           ("notes", "has no lesson; call each NUMBER-NAME.txt")])
def test_a_folder_without_lessons_is_refused(folder, cause):
    write(LESSON, "notes/a.txt")
    done = learn(folder=folder)
    assert done.status == 2 and not done.out and cause in done.err and folder in done.err, done
