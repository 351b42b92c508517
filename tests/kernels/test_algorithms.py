"""Kernels that synchronise, each right and broken."""

import json
import re
import xml.etree.ElementTree as ElementTree

import pytest

from launches import HERE, check_code, checked, launch_of, options, refusal, text_of
from support import litmus, shows

# The array and the lines of the race in each broken kernel.
RACES = {"reduction": ("tmp", {9}), "scan": ("sums", {11, 12}), "histogram": ("bins", {14}), "lock": ("total", {18}),
         "grid_barrier": ("data", {17, 19}), "last_group": ("partial", {13, 22})}
OF_THE_LIFTED_TEST = re.compile(r"\bP\d|failed[=!]|\bt\d\b|_wg\d|\b[Tt]hreads?\b|\bthe test\b")


def test_each_kernel_here_is_tried():
    assert {path.stem for path in HERE.glob("*.cl")} == {name + end for name in RACES for end in ("", "_broken")}


@pytest.mark.parametrize("name", RACES)
def test_the_right_kernel_has_no_fault_and_the_broken_one_a_race(name):
    right, broken = HERE / f"{name}.cl", HERE / f"{name}_broken.cl"
    record = checked(right, *launch_of(right), "--output", "right.litmus")
    assert (record["fault"], record["race"], record["hangs"], record["incomplete"]) == ("none", False, False, False)
    other = checked(broken, *launch_of(broken), "--output", "broken.litmus")
    [race] = other["faults"]
    array, lines = RACES[name]
    assert race["kind"] == "race" and race["text"].startswith(f"data race on {array}[")
    assert {place["line"] for place in race["places"]} == lines
    for place in race["places"]:
        assert (place["file"], place["code"]) == (str(broken), broken.read_text().splitlines()[place["line"] - 1])
        assert f"work-item {place['local_id'][0]} of work-group {place['group_id'][0]} " in race["text"]
    again = litmus("check", "--format", "json", "right.litmus", "broken.litmus").records("check")
    assert [test["answer"] for test in again] == [record["answer"], "racy"]
    assert [test["hash"] for test in again] == [record["hash"], other["hash"]]


@pytest.mark.parametrize("path", sorted(HERE.glob("*.cl")), ids=lambda path: path.stem)
def test_an_explanation_is_in_the_authors_terms(path):
    done = litmus("explain", path, *launch_of(path))
    assert (done.status, done.err) == (0, "") and not OF_THE_LIFTED_TEST.search(done.out), done
    assert ("The kernel has a data race." if "broken" in path.stem else "The kernel has no race") in done.out
    assert "\n  1. Work-item " in done.out or "Nothing links the two" in done.out
    assert "The answer holds only for " in done.out
    quoted = dict(re.findall(rf"^  {re.escape(str(path))}:(\d+): +(.*)", done.out, re.M))
    assert set(re.findall(r"\(line (\d+)\)", done.out)) <= set(quoted)
    assert all(path.read_text().splitlines()[int(line) - 1].strip() == code for line, code in quoted.items())


def test_the_answer_names_its_launch_and_quotes_the_line():
    path = HERE / "lock_broken.cl"
    done = litmus("check", path, *launch_of(path))
    assert done.status == 0 and not OF_THE_LIFTED_TEST.search(done.out) and shows(done.out, f"""
        count: it has a data race
        race data race on total[0] ... has no release ...
        {path}:18: *total += 1;
        launch 3 work-groups of 2 work-items, with lock[1] total[1];
               the answer holds only for this size and these arguments
        waits the loop at line 4 relies on another work-group making progress"""), done
    assert done.out.count("waits") == 1


@pytest.mark.parametrize("name, answer", [("lock.cl", "no defect"), ("lock_broken.cl", "racy")])
def test_a_slide_of_a_kernel_has_its_answer_its_lines_and_its_launch(name, answer):
    slide = ElementTree.fromstring(litmus("explain", "--format", "slide", HERE / name, *launch_of(HERE / name)).out)
    labels = " ".join(text.text for text in slide.iter("{http://www.w3.org/2000/svg}text"))
    assert labels.startswith(answer) and "line 18" in labels and "work-groups of 2 work-items" in labels
    assert not OF_THE_LIFTED_TEST.search(labels)


def test_a_picture_and_a_record_show_only_the_values_that_were_followed():
    path = HERE / "lock_broken.cl"
    picture = ElementTree.fromstring(litmus("explain", "--format", "svg", path, *launch_of(path)).out)
    labels = [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")]
    assert {"work-item 0", "work-group 1", "store total[0]", "store lock[0] = 0", "line 18"} <= set(labels)
    assert not OF_THE_LIFTED_TEST.search(" ".join(labels))
    record = json.loads(litmus("explain", "--format", "json", path, *launch_of(path)).out)
    assert record["fault"] == "race" and record["threads"][3]["group_id"] == [1] == record["threads"][3]["local_id"]
    stores = [event for event in record["scenes"][0]["events"] if event["kind"] == "store"]
    assert {(event["location"], event["line"], event.get("written")) for event in stores} == {
        ("total[0]", 18, None), ("lock[0]", 10, "0")}


@pytest.mark.parametrize("name, groups, local, arguments", [
    ("reduction", 1, 64, "in[64] out[1] tmp[64]"), ("grid_barrier", 4, 4, "arrived[1] data[16] out[16]"),
    ("last_group", 4, 16, "in[64] partial[4] done[1] out[1]")])
def test_larger_launches_get_the_same_answers(name, groups, local, arguments):
    launch = options(groups, local, arguments)
    assert [checked(HERE / f"{name}{end}.cl", *launch)["fault"] for end in ("", "_broken")] == ["none", "race"]


COMPACTION = """kernel void k(global int *out, global int *n) {
  local int count, base;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int slot = atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) base = atomic_add(n, count - SHORT);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + slot] = 1;
}"""
WORK_QUEUE = """kernel void k(global int *out, global int *n) {
  for (int job; (job = atomic_inc(n)) < 3;) out[job >> SHORT] = 1;
}"""
RESETTING = """kernel void k(global int *out, global atomic_int *n) {
  local int is_last;
  if (get_local_id(0) == 0) {
    out[get_group_id(0)] = 1;
    is_last = atomic_fetch_add(n, 1) == get_num_groups(0) - 1 - SHORT;
    if (is_last) atomic_store(n, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (is_last) out[4 + get_local_id(0)] = out[get_local_id(0) % get_num_groups(0)];
}"""
GUARDED = """typedef struct { atomic_int lock; int count; } Guarded;
kernel void k(global int *out, global Guarded *n) {
  while (atomic_exchange(&n->lock, 1)) {}
  n->count += 1;
  atomic_store_explicit(&n->lock, 0, SHORT ? memory_order_relaxed : memory_order_release);
}"""


@pytest.mark.parametrize("code, groups, local", [
    (COMPACTION, 2, 4), (WORK_QUEUE, 2, 2), (RESETTING, 3, 8), (GUARDED, 2, 4),
], ids=["compaction", "work queue", "resetting", "a lock in a struct"])
def test_work_items_may_steer_by_what_atomics_give(code, groups, local):
    faults = [check_code(code, groups, local, "out[12] n[1]", f"-DSHORT={short}")["fault"] for short in (0, 1)]
    assert faults == ["none", "race"]


@pytest.mark.parametrize("code, groups, local, arguments, cause", [
    ("a[get_global_id(0)] = 1;", "100", "256", "a[25600]", "it has 25600 work-items"),
    ("a[get_global_linear_id()] = 1;", "4,4", "16,16", "a[4096]", "it has 4096 work-items"),
    ("for (int i = 0; i < 40; i++) barrier(CLK_LOCAL_MEM_FENCE);", "1", "64", "a[1]", "4096 events"),
    ("for (int i = 0; i < 40; i++) a[get_global_id(0) * 40 + i] = 1;", "1", "32", "a[2000]", "1280 array elements"),
    ("atomic_xchg(a, atomic_xchg(a, get_global_id(0)) ? 1 : 2);", "2", "8", "a[1]", "steps of search"),
], ids=["work-items", "in two dimensions", "events", "cells", "steps"])
@pytest.mark.slow
def test_a_launch_that_is_too_big_is_refused_with_one_that_fits(code, groups, local, arguments, cause):
    code = f"kernel void k(global int *a) {{ {code} }}"
    message = refusal(code, groups, local, arguments)
    fitting = re.fullmatch(
        rf"k.cl: the launch is too big to check: .*{cause}.*; --groups (\S+) --local (\S+) would fit\n", message)
    assert fitting and fitting.groups() != ("1", "1"), message
    record = check_code(code, *fitting.groups(), arguments)
    assert record["fault"] == "none" and not text_of(record)


def test_no_size_is_offered_if_none_fits():
    message = refusal("kernel void k(global int *a) { for (int i = 0; i < 2000; i++) a[i] = 1; }", 2, 2, "a[2000]")
    assert "no smaller launch was found to fit" in message and "would fit" not in message
