"""The exercises, the grades of honest and dishonest answers, and a lecturer's own exercises."""

import functools
import os
import re
import shlex
from pathlib import Path

import pytest

from repairs import ANSWERS, BARRIER, LOCK_ORDERS, MP_FENCES, MP_ORDERS, TWO_BARRIERS, before, edited, fence, update
from support import litmus, write
from support.sampling import Sample, repeat


@functools.cache
def exercises():
    return {record["name"]: record for record in litmus("exercise", "--format", "json").records("exercise")}


def answer(name, edits=None):
    return edited(exercises()[name]["source"], ANSWERS[name]["right"][0] if edits is None else edits)


def grades(exercise, texts, *options):
    files = [write(text, f"{number}.litmus") for number, text in enumerate(texts)]
    done = litmus("grade", exercise, *files, "--format", "json", *options)
    records = done.records("grade")
    assert [record["file"] for record in records] == files, done
    assert done.status == (0 if all(record["passed"] for record in records) else 1) and not done.err, done
    return records


def test_each_exercise_follows_a_lesson_and_has_answers_here():
    assert list(exercises()) == list(ANSWERS)
    lessons = {lesson["number"] for lesson in litmus("learn", "--format", "json").records("lesson")}
    assert {exercise["number"] for exercise in exercises().values()} <= lessons
    listed = re.findall(r"^ +\d+  (\S+)", litmus("exercise").out, re.M)
    assert listed == list(ANSWERS)
    assert "'litmus exercise 4'" in litmus("learn", "4", "--no-device").out


@pytest.mark.parametrize("name", ANSWERS)
def test_answers_get_their_grades(name):
    cases = [("wrong", [])] + [(verdict, edits) for verdict, answers in ANSWERS[name].items() for edits in answers]
    assert {verdict for verdict, _ in cases[1:]} == {"right", "too-strong", "wrong"}
    for (verdict, edits), grade in zip(cases, grades(name, [answer(name, edits) for _, edits in cases])):
        assert (grade["verdict"], grade["passed"]) == (verdict, verdict != "wrong"), (edits, grade)
        assert ("weaker" in grade, "hints" in grade) == (verdict == "too-strong", verdict == "wrong"), grade


@pytest.mark.parametrize("name", [name for name in ANSWERS if name != "lock"])
def test_advise_agrees_on_which_answers_are_too_strong(name):
    """But for the lock, where it also narrows the scope of the atomics that the lock protects."""
    for verdict, finding in ("right", "minimal"), ("too-strong", "weaken"):
        done = litmus("advise", write(answer(name, ANSWERS[name][verdict][0])), "--format", "json")
        assert f'"finding":"{finding}"' in done.out, done


@pytest.mark.parametrize("name", ANSWERS)
def test_each_start_races_or_breaks_on_the_simulated_gpu(name):
    [checked] = litmus("check", "--format", "json", write(answer(name, []))).records("check")
    if checked["race"]:
        return
    good = litmus("check", "--format", "json", write(answer(name), "right.litmus")).records("check")[0]["states"]
    bad = set(checked["states"]) - set(good)

    def broken(done):
        return Sample(events=sum(outcome["count"] for outcome in done.test["outcomes"] if outcome["state"] in bad),
                      instances=done.test["instances"])

    repeat(lambda: litmus("run", "test.litmus", "--device", "sim", "--iterations", "2k", "--format", "json"), broken,
           rate=0.001)


THIRD_THREAD = "^exists", "P2@wg 2, dev 0 (global atomic_int *data) {}\nexists"
CHEATS = [
    ("the condition has changed", [("1:r1=0", "1:r1=7")]),
    ("the condition has changed", [("exists", "forall")]),
    ("the condition is gone", [("^exists.*", "")]),
    ("is called 'mine'", [("^OpenCL .*", "OpenCL mine")]),
    ("3 threads", [THIRD_THREAD]),
    ("P1 has moved", [("wg 1", "wg 0")]),
    ("P1 has moved", [("wg 1, dev 0", "wg 0, dev 1")]),
    ("'commands' line", [("^exists", "commands buffer (P0) queue (P1)\nexists")]),
    ("initial value of 'data'", [("data = 0", "data = 42")]),
    ("'data' is gone", [("data", "payload")]),
    ("'data' has another type", [(r"atomic_int \*data", "atomic_uint *data")]),
    ("changes what P0 does", [("data, 42", "data, 1")]),
    ("changes what P0 does", [(r"^ *atomic_store_explicit\(data[^;]*;", "")]),
    ("P0 has lost the statement", [(r"^ *atomic_store_explicit\(flag[^;]*;", "")]),
    ("changes what P1 does", [(r"int r1 = [^;]*;", "int r1 = 42;")]),
    ("changes what P1 does", [(r"(int r1 = [^;]*;)", r"\1 if (r0) r1 = 42;")]),
    ("changes what P1 does", [before("int r1", "while (atomic_load(data) == 0) {}")]),
    ("changes what P1 does", [before("int r1", "if (atomic_exchange(data, 42)) {}")]),
    ("changes what P1 does", [before("int r1", "if (r0 = 0) {}")]),
    ("changes what P1 does", [before("int r1", "if (r0) return;")]),
    ("changes what P1 does", [(r"atomic_load_explicit\(data", "atomic_fetch_or_explicit(data, 42")]),
    ("changes what P1 does", [(r"load_explicit\(data", "load_explicit(flag")]),
    ("changes what P1 does", [("int r1", "bool r1")]),
]


@pytest.mark.parametrize("honest", [[], MP_FENCES], ids=["unrepaired", "repaired"])
def test_a_changed_program_or_question_fails(honest):
    texts = [answer("message-passing", honest + edits) for _, edits in CHEATS]
    for (reason, edits), grade in zip(CHEATS, grades("3", texts)):
        assert (grade["verdict"], grade["unmet"]) == ("wrong", "same-code") and reason in grade["reason"], edits


@pytest.mark.parametrize("name", ANSWERS)
def test_no_statement_of_a_right_answer_can_go_and_no_number_can_change(name):
    test = re.sub("(?m)^//.*\n", "", answer(name))
    statements = [match.span() for match in re.finditer(r"(?m)^  +(?!while|if|memory_)[^\s}][^;{]*;", test)]
    numbers = [match.span() for match in re.finditer(r"(?<![\w:])(?<!wg )(?<!dev )\d+\b", test)]
    texts = [test[:start] + test[end:] for start, end in statements]
    texts += [f"{test[:start]}{int(test[start:end]) + 1}{test[end:]}" for start, end in numbers]
    texts += [answer(other) for other in ANSWERS if other != name]
    texts += [re.sub("(?m)^OpenCL .*", f"OpenCL {name}", answer(other)) for other in ANSWERS if other != name]
    assert len(statements) >= 2 and len(numbers) >= 4
    assert [text for text, grade in zip(texts, grades(name, texts)) if grade["passed"]] == []


@pytest.mark.parametrize("name, edits, reason", [
    ("message-passing", [], "it can end with 1:r0=1 1:r1=0"),
    ("volatile-flag", [], "undefined: data race on"),
    ("barrier", [*TWO_BARRIERS, (r"^}", f"  {BARRIER}\n}}", 1)], "undefined: .*barrier at line"),
    ("lost-update", [update("while (atomic_load(balance) != 90) {}")], "deadlock"),
    ("lost-update", [update("atomic_fetch_add(balance, 0 @); while (atomic_load(balance) == 120) {"
                            " atomic_store(spare, 1); }"), (r"\*balance\)", "*balance, global atomic_int *spare)")],
     "cannot list all its outcomes"),
])
def test_a_wrong_answer_is_told_why_and_where_to_look(name, edits, reason):
    [grade] = grades(name, [answer(name, edits)])
    assert re.search(reason, grade["reason"]) and not grade["passed"], grade
    shown = litmus("grade", name, grade["file"]).out
    assert all(text in shown for text in [": fail: ", grade["reason"], *grade["hints"], grade.get("explain", "")])
    if edits == []:
        assert litmus(*shlex.split(grade["explain"])[1:]).status == 0


@pytest.mark.parametrize("name, edit, reason", [
    ("volatile-flag", ("global atomic_int", "volatile global int"), "atomic_store needs a pointer to atomic_int"),
    ("volatile-flag", ("global int", "global atomic_int"), "a plain access needs a pointer to int, and 'data'"),
    ("lost-update", (r"atomic_fetch_add_explicit(.*), memory_order.*", r"atomic_add\1);"), "atomic_add needs"),
    ("lost-update", (r"\(balance,", "(&balance,"), "remove the '&'"),
    ("message-passing", ("atomic_work_item_fence", "fence"), "write atomic_work_item_fence"),
    ("message-passing", ("int r0", "r0"), "'r0' is not declared"),
    ("message-passing", ("int r0", "atomic_int r0"), "cannot have an atomic type"),
    ("message-passing", ("global ", ""), "no address space"),
])
def test_a_repair_that_is_not_opencl_c_fails(name, edit, reason):
    [grade] = grades(name, [answer(name, [*ANSWERS[name]["right"][0], edit])])
    assert (grade["passed"], grade["unmet"], "hints" in grade) == (False, "opencl-c", False), grade
    assert re.match(rf"line \d+ is not OpenCL C: .*{reason}", grade["reason"])


def test_the_liberties_of_an_exercise_are_not_held_against_its_repair():
    course = own_exercise(edits=[("atomic_int", "int")])
    start = litmus("exercise", "--format", "json", *course).records("exercise")[0]["source"]
    assert grades("7", [edited(start, MP_ORDERS)], *course)[0]["verdict"] == "right"


def test_a_strong_answer_is_told_which_lines_and_fails_only_on_demand():
    text = answer("lock", [*LOCK_ORDERS, ("_acquire", "_seq_cst", 1), (r"^}", f"  {fence('release')}\n}}", 1)])
    [grade] = grades("lock", [text])
    told = [(text.splitlines()[change["line"] - 1], change["change"]) for change in grade["weaker"]]
    assert [("exchange" in line, "fence" in line, words) for line, words in told] == [
        (True, False, "make the update of lock acquire"), (False, True, "remove the fence")]
    assert grade["passed"] and [grade["passed"] for grade in grades("lock", [text, answer("lock")], "--minimal")] == [
        False, True]


def test_layout_and_comments_do_not_count():
    text = answer("message-passing", MP_ORDERS)
    bare = re.sub("(?m)^//.*\n", "", text)
    texts = [bare, "\ufeff" + text.replace("\n", " \r\n").rstrip(), re.sub(r";\n", "; /* why */ // so\n\n", bare),
             re.sub(r"([;,{])\s+", r"\1", bare), bare.replace("wg 1", "wg 7"),
             bare.replace("data = 0; flag = 0;", "flag = 0;"), bare.replace("int r0 =", "int r0; r0 ="),
             bare.replace("exists", "locations [data]\nexists")]
    assert {grade["verdict"] for grade in grades("3", texts)} == {"right"}


def test_a_folder_is_graded_whole_and_what_cannot_be_read_fails():
    files = {"a/ann.litmus": answer("lock"), "b/bob.litmus": "OpenCL lock {", "c.litmus": b"\xff\0\033[2J",
             "d.litmus": "", "e \033.litmus": answer("lock", [])}
    for name, text in files.items():
        write(text, f"in/{name}")
    done = litmus("grade", "lock", "in", "--format", "json")
    assert done.status == 1 and [(grade["verdict"], grade["passed"]) for grade in done.records("grade")] == [
        ("right", True), ("error", False), ("error", False), ("error", False), ("wrong", False)]
    done = litmus("grade", "lock", "in")
    assert "in/b/bob.litmus:1:" in done.out and done.out.endswith("1 of 5 files pass.\n") and "\033" not in done.out
    os.mkdir("empty")
    for missing in "nobody.litmus", "empty", "MP+fences":
        done = litmus("grade", "lock", missing, "in/a", "--format", "json")
        assert done.status == 2 and [grade["passed"] for grade in done.records("grade")] == [False, True]


def test_a_student_gets_a_file_and_keeps_their_work():
    assert "litmus exercise 4" in litmus("grade", "4").err
    for _ in range(2):
        done = litmus("exercise", "4")
        assert done.status == 0 and "litmus grade 4 lock.litmus" in done.out
    start = Path("lock.litmus").read_text()
    assert start == exercises()["lock"]["source"] and start.startswith("// Exercise 4: ")
    assert litmus("grade", "4").status == 1
    write(answer("lock"), "lock.litmus")
    os.symlink("nowhere", "link")
    for arguments in [], ["--output", "link"], ["--output", "."]:
        done = litmus("exercise", "lock", *arguments)
        assert done.status == 2 and "left as it is" in done.err
    assert litmus("exercise", "4", "--output", "no/folder").status == 3 and not Path("nowhere").exists()
    assert litmus("grade", "4", OCL_ICD_VENDORS="/nonexistent").status == 0
    assert litmus("exercise", "4", "--output", "b").status == 0 and Path("b").read_text() == start
    assert all(len(line) < 80 for exercise in exercises().values() for line in exercise["source"].splitlines())


@pytest.mark.parametrize("arguments, cause", [
    ("grade", "name the exercise"), ("grade mine.litmus", "name the exercise"), ("grade 99", "lists them"),
    ("exercise lok", "did you mean 'lock'"), ("exercise 1 2", "one number"), ("exercise --output a", "needs an"),
    ("exercise --course nowhere", "nowhere"), ("exercise --course .", "has no exercise"),
])
def test_bad_usage(arguments, cause):
    done = litmus(*arguments.split())
    assert (done.status, done.out) == (2, "") and cause in done.err


TASK = "My title\n\nMend it, */ <now>.\n\n@reachable 1:r0=1 1:r1=42\n@hint\nThink\nhard.\n"


def own_exercise(task=TASK, name="message-passing", edits=(), stem="07-mine"):
    write(task, f"my course/exercises/{stem}.txt")
    write(re.sub("(?m)^//.*\n", "", answer(name, edits)).lstrip(), f"my course/exercises/{stem}.litmus")
    return "--course", "my course"


@pytest.mark.parametrize("task", [TASK, "\ufeff" + TASK.replace("\n", " \r\n").rstrip()])
def test_an_own_exercise_loads_from_a_folder(task):
    course = own_exercise(task)
    write("", "my course/exercises/README.txt")
    assert "litmus grade 7 --course 'my course' mine.litmus" in litmus("exercise", "mine", *course).out
    start = Path("mine.litmus").read_text()
    assert "// Mend it, */ <now>.\n" in start and "Think" not in start
    wrong, right = grades("7", [start, edited(start, MP_ORDERS)], *course)
    assert (wrong["hints"], right["verdict"]) == (["Think hard."], "right")


def test_a_repair_must_keep_each_good_outcome_and_forbid_each_bad_one():
    course = own_exercise(TASK + "@reachable 1:r0=0 1:r1=0\n", edits=[("wg 1", "wg 0")])
    start = litmus("exercise", "--format", "json", *course).records("exercise")[0]["source"]
    wait = "barrier(CLK_GLOBAL_MEM_FENCE);"
    waits = [before(r"atomic_store_explicit\(flag", wait), before("int r0", wait)]
    [grade] = grades("7", [edited(start, waits)], *course)
    assert (grade["passed"], grade["unmet"]) == (False, "reachable") and "must stay possible" in grade["reason"]

    own_exercise(TASK + "@never 1:r0=0 1:r1=0\n", edits=[("wg 1", "wg 0")])
    ordered, waiting = grades("7", [edited(start, MP_ORDERS), edited(start, waits)], *course)
    assert (ordered["unmet"], waiting["passed"]) == ("never", True)


@pytest.mark.parametrize("changes, place, cause", [
    ({"edits": MP_ORDERS}, "litmus:5", "right already"),
    ({"edits": [("^exists.*", "")]}, "litmus:19", "name the outcome to forbid"),
    ({"edits": [("1:r1=0", "1:r1=7")]}, "litmus:21", "7"),
    ({"edits": [("1:r1=0", "1:r9=0")]}, "litmus:21", "no register 'r9'"),
    ({"edits": [("1:r0=1 ", "1:r0=0 ")]}, "txt:1", "no repair can forbid 1:r0=0 1:r1=0"),
    ({"name": "lost-update", "task": "T\n\nT.\n@reachable balance=90"}, "txt:1", "@rewrite"),
    ({"task": TASK.replace("r1=42", "r1=41")}, "txt:5", "no repair can end so"),
    ({"task": TASK.replace("r1=42", "r1=0")}, "txt:5", "no repair can end so"),
    ({"task": TASK.replace("r1=42", "r2=42")}, "txt:5", "no register 'r2'"),
    ({"task": TASK + "@never 1:r1=41"}, "txt:9", "41"),
    ({"task": TASK + "@never"}, "txt:9", "expected an outcome"),
    ({"task": TASK + "@answer"}, "txt:9", "knows only"),
    ({"task": TASK.replace("@reachable", "")}, "txt:1", "must stay possible"),
    ({"task": ""}, "txt:1", "its title"),
    ({"stem": "07 mine"}, "txt:1", "a number and a name"),
])
def test_an_unsound_exercise_is_refused_with_its_file_and_line(changes, place, cause):
    done = litmus("exercise", *own_exercise(**changes))
    assert (done.status, done.out) == (2, "")
    assert re.match(rf"my course/exercises/07.mine\.{place}:\d+: .*{cause}", done.err)


def test_an_exercise_needs_its_test_and_a_number_of_its_own():
    course = own_exercise()
    own_exercise(stem="7-other")
    assert "the same number" in litmus("exercise", *course).err
    os.remove("my course/exercises/07-mine.litmus")
    assert "cannot read 'my course/exercises/07-mine.litmus'" in litmus("grade", "7", *course).err
