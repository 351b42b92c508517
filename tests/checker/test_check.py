"""`check`, `list` and `show`: what they accept, and how they refuse."""

import os

import pytest

from support import ROOT, SB_FILE, check, litmus, lock, threads, write

SB = SB_FILE.read_text()


def test_check_needs_no_driver_and_answers_first():
    done = litmus("check", "MP+rel-acq", OCL_ICD_VENDORS="/nonexistent")
    assert done.status == 0 and done.out.splitlines()[0] == "MP+rel-acq: the condition can never happen"
    assert "acquire and release atomics, device-scope atomics" in done.out


def test_the_record():
    record = check(SB)
    assert (record["file"], record["name"], record["race"], record["disputed"]) == ("test.litmus", "SB+rlx", False, [])
    assert record["states"] == [f"0:r0={a} 1:r0={b}" for a in (0, 1) for b in (0, 1)]


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/run/kernels/*")), ids=lambda path: path.stem)
def test_real_kernels_are_exact(path):
    record = check(path.read_text())
    assert (record["answer"], record["warnings"]) == ("never", []), record


@pytest.mark.parametrize("text, status", [
    (lock(), 0), (lock("relaxed"), 1), (SB, 1), (threads("atomic_store(x, 1);"), 2),
    (threads("while (!atomic_load(x)) {}", condition="exists (x=1)"), 1),
], ids=["never", "racy", "reachable", "no condition", "never ends"])
def test_expect_never(text, status):
    assert litmus("check", "--expect", "never", write(text)).status == status


@pytest.mark.parametrize("body, column, cause", [
    ("atomic_store_explicit(x, 1, memory_order_acquire);", 29, "a store cannot have the order"),
    ("int r = atomic_load_explicit(x, memory_order_release);", 33, "a load cannot have the order"),
    ("int r = atomic_load(z);", 21, "'z' is not a parameter"),
    ("int r = get_global_id(0);", 9, "'get_global_id' is not supported"),
    ("goto end;", 1, "'goto' is not supported"),
    ("int r = 1 +;", 12, "expected"),
    ("\tint r = x;", 10, "'x' is a pointer"),
])
def test_an_error_has_a_position_and_a_caret(body, column, cause):
    done = litmus("check", write(threads(body)))
    message, line, caret = done.err.splitlines()
    assert done.status == 2 and message.startswith(f"test.litmus:4:{column}: ") and cause in message
    assert line == body and caret.index("^") == column - 1


def test_addresses_and_operators_as_kernels_write_them():
    body = "atomic_inc(&(a[1])); ((volatile global int *)a)[0] += 12 / (1 << 2); int r = -7 % 4 + (*a << 33);"
    assert check(threads(body, parameters="__global int *__restrict a", initial="int a[2] = {1, 2};"))["states"] == [
        "0:r=5 a[0]=4 a[1]=3"]


def test_a_bad_file_costs_no_other():
    write(SB, "in/a.litmus")
    write("nonsense", "in/b.litmus")
    write(SB, "in/deeper/c.litmus")
    write("not a test", "in/notes.txt")
    done = litmus("check", "--format", "json", "in")
    assert done.status == 2
    assert [(r["file"], "error" in r) for r in done.records("check")] == [
        ("in/a.litmus", False), ("in/b.litmus", True), ("in/deeper/c.litmus", False)]


def test_the_hash_is_pinned_and_ignores_what_does_not_matter():
    assert check(SB)["hash"] == "b958b83c787136907a8e677b83ba998e9655a3c36d1c6fc9640657285a14f0a5"
    renamed = SB.replace("SB+rlx", "other").replace("Can two", "May two").replace("{ x = 0; y = 0; }", "{}")
    assert check(renamed)["hash"] == check(SB)["hash"]
    for old, new in [("relaxed", "seq_cst"), ("@wg 1", "@wg 0"), ("x = 0", "x = 1"), ("1:r0=0", "1:r0=1")]:
        assert check(SB.replace(old, new, 1 if old != "relaxed" else -1))["hash"] != check(SB)["hash"]


def test_the_manuals_example():
    example = (ROOT / "docs/language.md").read_text().split("```\n")[1]
    assert check(example)["answer"] == "never"


def test_herd_format():
    lines = litmus("check", "--format", "herd", "R+sc").out.splitlines()
    assert lines[:10] == ["Test R+sc Allowed", "States 3", "1:r0=0; [y]=1;", "1:r0=1; [y]=1;", "1:r0=1; [y]=2;", "No",
                          "Witnesses", "Positive: 0 Negative: 3", "Condition exists (1:r0=0 /\\ y=2)",
                          "Observation R+sc Never 0 3"]
    assert "Hash=NOHASH" in lines
    assert "Undef\n" in litmus("check", "--format", "herd", write(lock("relaxed"))).out


def test_list_selects_by_name_glob_and_family():
    def names(*arguments):
        return [entry["name"] for entry in litmus("list", "--format", "json", *arguments).records("entry")]

    families = {entry["family"] for entry in litmus("list", "--format", "json").records("entry")}
    generated = "release-sequence", "commands", "operands", "neighbours", "run-time", "values", "direct", "series"
    assert families == {*os.listdir(ROOT / "litmus"), *generated} - {"lessons"}
    assert names("SB+rlx", "SB+rl?") == ["SB+rlx"]
    assert names("IRIW+*") == [name for name in names("IRIW") if name.startswith("IRIW+")] and len(names("IRIW+*")) > 1


@pytest.mark.parametrize("words", [["idioms"], ["--family", "idio*"], ["LastGroup*", "bytes"]])
@pytest.mark.slow
def test_list_shows_and_marks_what_only_the_full_suite_has(words):
    entries = litmus("list", "--format", "json", *words).records("entry")
    marked = [entry["name"] for entry in entries if entry.get("only_in_full")]
    taken = [record["name"] for record in litmus("check", "--format", "json", *words).records("check")]
    assert marked and taken == [entry["name"] for entry in entries if entry["name"] not in marked]
    if words[0] != "LastGroup*":
        assert len(entries) >= len(os.listdir(ROOT / "litmus/idioms"))
    text = litmus("list", *words).out
    assert [line.split()[1] for line in text.splitlines() if line.startswith("* ")] == [*marked, "Only"]
    assert litmus("show", marked[0]).status == 0


def test_show_gives_the_file_back_and_the_kernel_keeps_its_calls():
    assert litmus("show", "SB+rlx").out == SB
    kernel = litmus("show", "--kernel", "MP+fences+local").out
    assert "atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);" in kernel


@pytest.mark.parametrize("arguments, cause", [
    ([], "Usage"), (["frobnicate"], "no command 'frobnicate'"), (["check", "--frob"], "--frob"),
    (["check", "nowhere"], "'nowhere'"), (["check", "."], "no .litmus file"), (["show", "SB+*"], "ambiguous"),
    (["check", "--model", "tso"], "'tso'"), (["list", "--format", "herd"], "text or json"),
    (["run", "--iterations", "0"], "--iterations"), (["run", "--timeout", "5"], "--timeout"),
    (["run", "--seed", "-1"], "--seed"), (["run", "SB+rlx", "nowhere"], "'nowhere'"),
])
def test_bad_usage(arguments, cause):
    done = litmus(*arguments)
    assert done.status == 2 and cause in done.err and done.out == ""
