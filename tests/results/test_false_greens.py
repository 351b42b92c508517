"""No green without evidence: results that show nothing, tests that cannot fail, and failures that nobody triaged."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import LAYER, ROOT, SB_FILE, WRONG_STORE, litmus, lone_threads, run, threads, write
from support.nights import RESULTS, complaints, nightly
from support.saved_results import OTHER, WEAK, changes, failure, night, result

ONE_CORE = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
FORMATS = ["text", "markdown", "html", "junit", "json"]
SOUND = result("Sound")
ROUNDED = threads("float a = 0.1f; float r0 = a + 0.2f;", parameters="", condition="exists (0:r0=5.0)")


def strict_lone_thread():
    body = "atomic_store_explicit(x, 1, memory_order_relaxed);"
    return write(threads(body, parameters="global atomic_int *x", condition="exists (x=0)"), "lone.litmus")


def as_first_released(path):
    """The file without the fields that came after the first release of format 1."""
    records = [json.loads(line) for line in Path(path).read_text().splitlines()]
    for record in records:
        record.pop("needs_overlap", None)
    return write("".join(json.dumps(record) + "\n" for record in records), "first.jsonl")


@pytest.mark.slow
def test_one_core_shows_nothing_however_many_lone_threads_pass():
    arguments = [strict_lone_thread(), "SB+sc", "--iterations", "1k"]
    for _ in "run", "resumed":
        done = litmus("run", *arguments, "--output", "night", "--resume", prefix=ONE_CORE)
        assert done.status == 4 and "no test that needs its threads to run at once passed" in done.out, done
    merged = write(litmus("report", "night", "--format", "json").out, "merged")
    for path in "night", merged, as_first_released("night"):
        assert {litmus("report", path, "--format", form).status for form in FORMATS} == {4}
        assert litmus("diff", path, path).status == 4
    assert litmus("compare", *arguments[:2], "--device", 0, prefix=ONE_CORE).status == 4
    assert nightly(*arguments, prefix=ONE_CORE).status == 4 and complaints("error")
    assert run(arguments[0], lone_threads(2), "--iterations", "1k", prefix=ONE_CORE).status == 0


@pytest.mark.parametrize("name", ["SB+barrier+wg", "Relay+queue+buffer"])
@pytest.mark.slow
def test_barriers_and_commands_vouch_for_no_overlap(two_cores, name):
    done = run(name, "MP+rel-acq+wg", "--iterations", "1k", "--output", "night")
    assert done.status == 4 and done.tests[name]["verdict"] == "pass", done
    assert litmus("report", as_first_released("night")).status == 4
    assert run(name, "--iterations", "1k").status == 0


def test_shards_are_judged_together():
    lone, idle = result("Lone", evidence="single-thread"), result("Idle", "inconclusive")
    assert litmus("report", night("1", lone, shard="1/2"), night("2", idle, shard="2/2")).status == 4
    assert litmus("report", night("1", lone, shard="1/2"), night("2", idle, SOUND, shard="2/2")).status == 0


@pytest.mark.parametrize("case, fault", [("counter-20", "split-add"), ("inexact-bystander", "sc-store")])
@pytest.mark.slow
def test_a_faulty_driver_never_passes_a_test_that_the_checker_may_not_finish(case, fault):
    done = run(ROOT / f"tests/results/cases/{case}.litmus", "--time-per-test", "1s", OPENCL_LAYERS=LAYER, FAULT=fault)
    assert not done.test.get("incomplete") or (done.status, done.test["verdict"]) == (4, "inconclusive"), done
    assert done.test.get("incomplete") or done.test["forbids"], done


def test_a_test_that_cannot_fail_is_inconclusive():
    done = run(write(ROUNDED), "--iterations", "1k", "--output", "night")
    assert done.status == 4 and done.test["verdict"] == "inconclusive" and "cannot fail" in done.test["reason"], done
    assert run("test.litmus", "--output", "night", "--resume").status == 4


@pytest.mark.long
def test_every_built_in_test_can_fail():
    checks = litmus("check", "--suite", "full", "lessons", "--format", "json").records("check")
    assert len(checks) > 3000 and not [check["name"] for check in checks if check["incomplete"]]


@pytest.mark.slow
def test_a_run_shows_disputed_outcomes():
    body = "atomic_store_explicit(x, 1, memory_order_relaxed); float a = 0.1f; float r0 = a + 0.2f;"
    for name, end in (("bystander", ""), ("test", "if (r0 > 1.0f) atomic_store(x, 2);")):
        write(threads(body + end, parameters="global atomic_int *x", condition="exists (0:r0=5.0 /\\ x=1)"),
              f"{name}.litmus")
    done = litmus("run", "test.litmus", "SB+rlx", "--iterations", "1k", **WRONG_STORE)
    assert "x=7 (" in done.out.partition("Disputed outcomes")[2], done
    assert run("bystander.litmus", "--iterations", "1k", **WRONG_STORE).test["verdict"] == "fail"


def test_every_report_shows_disputed_outcomes():
    path = night("night", SOUND, result("A", shows=[(OTHER, "disputed")]))
    outputs = [litmus("report", path, "--format", form).out for form in FORMATS]
    outputs += [litmus("diff", path, path, "--format", form).out for form in ("text", "json")]
    for output in outputs:
        assert f"{OTHER} (10 times)" in output.replace("\\", "").replace("\u200b", ""), output


@pytest.mark.parametrize("overlapping, status", [(0, 4), (990, 4), (1000, 0)])
def test_an_old_pass_with_an_unlisted_outcome_is_inconclusive(overlapping, status):
    old = result("A", shows=[(OTHER, "disputed")], evidence="overlap", forbids=False, overlapping=overlapping)
    assert litmus("report", night("night", old)).status == status


def test_a_test_that_cannot_fail_fixes_nothing():
    done = litmus("diff", night("old", failure("A", work_groups=1), kind="cpu"),
                  night("new", result("A", "inconclusive", 10**6, incomplete=True), kind="cpu"), "--format", "json")
    assert changes(done) == [("A", "not-seen")]


@pytest.mark.parametrize("tests", [[], [result("A", "inconclusive")], [result("A", "inconclusive"), failure("B")]])
def test_diff_needs_evidence(tests):
    old = night("old", result("A"), *(test for test in tests if test["verdict"] == "fail"))
    done = litmus("diff", old, night("new", *tests))
    assert done.status == 4 and "NOTHING SHOWN" in done.out, done


def test_a_linked_folder_is_followed_once():
    write(SB_FILE.read_text(), "elsewhere/weak.litmus")
    write(threads("", parameters="global atomic_int *x", condition="exists (x=1)"), "tests/real/sound.litmus")
    for link, target in [("tests/one", "../elsewhere"), ("tests/two", "../elsewhere"), ("tests/alias", "real"),
                         ("tests/real/loop", ".."), ("elsewhere/back", "../tests"), ("tests/self", "self")]:
        Path(link).symlink_to(target)
    assert litmus("check", "--expect", "never", "tests").status == 1
    entries = litmus("list", "tests", "--format", "json").records("entry")
    assert [entry["file"] for entry in entries] == ["tests/real/sound.litmus", "tests/one/weak.litmus"]


def headlines(*arguments):
    out = {form: litmus("report", *arguments, "--format", form) for form in FORMATS}
    return [out["text"].out.partition(":")[0], out["markdown"].out.splitlines()[0].partition(": ")[2],
            out["html"].out.partition("<title>")[2].partition(" ·")[0],
            out["json"].records("review")[0]["answer"].upper()]


@pytest.mark.parametrize("tonight, strict_status", [(failure("A"), 1), (result("A"), 0)])
def test_only_an_expectation_makes_an_open_failure_ok(tonight, strict_status):
    old, new = night("old", SOUND, failure("A")), night("new", SOUND, tonight)
    known = ["--expectations", write(f"fail A '{WEAK}' bug-1", "known")]
    assert set(headlines(new, "--baseline", old)) == {"UNRESOLVED"}
    assert set(headlines(new, "--baseline", old, "--strict")) == {"FAILED" if strict_status else "UNRESOLVED"}
    assert set(headlines(new, "--baseline", old, "--strict", *known)) == {"OK"}
    for options, status in ([], 0), (["--strict"], strict_status), (["--strict", *known], 0):
        junit = litmus("report", new, "--baseline", old, "--format", "junit", *options)
        assert junit.status == status == int(ElementTree.fromstring(junit.out).get("failures")), junit
        done = litmus("diff", old, new, *options)
        assert done.status == status and ("OK" in done.out) == ("known" in options), done


def test_strict_wants_each_outcome_and_each_error_listed():
    both = night("both", SOUND, result("A", "fail", shows=[(WEAK, "forbidden"), (OTHER, "forbidden")]))
    assert litmus("diff", both, both, "--strict", "--expectations", write(f"fail A '{WEAK}' bug", "known")).status == 1
    erring = night("erring", SOUND, result("A", "error", reason="it crashed"))
    done = litmus("diff", erring, erring, "--strict")
    assert done.status == 3 and "it crashed" in done.out, done


@pytest.mark.slow
def test_a_strict_night_stays_red_until_the_failure_is_triaged():
    arguments = [strict_lone_thread(), write(threads("atomic_store_explicit(y, 2, memory_order_relaxed);",
                                                     condition="exists (y=0)")), "--iterations", "1k"]
    assert nightly(*arguments, **WRONG_STORE).status == 1
    done = nightly(*arguments, **WRONG_STORE)
    assert done.status == 0 and done.out.startswith("UNRESOLVED"), done
    assert nightly("--report", RESULTS / "latest", "--strict").status == 1
    assert nightly(*arguments, "--strict", **WRONG_STORE).status == 1 and len(complaints("failure")) == 1
    known = write("fail test 'x=7' bug-1", "known")
    assert nightly(*arguments, "--strict", "--expectations", known, **WRONG_STORE).out.startswith("OK")
