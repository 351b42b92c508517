"""A failure says so if it rests on the device scope of the atomics of OpenCL 1.x, and only then."""

import html
from pathlib import Path

import pytest

from support import check, faulty, litmus, run, shows, threads, write

ADDS_TWO = faulty(find=r"atomic_inc\(([^;]*)\);", replace=r"atomic_add(\1, 2);")
PARAMETERS = "volatile global int *x, volatile global int *y"
ADD = "atomic_fetch_add_explicit((global atomic_int *)x, 1, memory_order_relaxed, memory_scope_device);"


def counters(first="atomic_inc(x);", second="atomic_inc(x);", groups=None, commands=""):
    return threads(first, second, parameters=PARAMETERS, groups=groups, condition=f"{commands}\nexists (x=1)")


def caveat_of(text):
    [caveat] = [sentence for sentence in check(text)["versions"] if "device scope" in sentence]
    return caveat


@pytest.mark.slow
def test_the_caveat_of_check_follows_the_failure_everywhere():
    caveat = caveat_of(counters())
    assert caveat.startswith("atomic_inc at line 4 ") and "3.0 and 3.1 promises only work-group scope" in caveat
    write(counters(groups=[0, 0]).replace("OpenCL test", "OpenCL near"), "near.litmus")
    tests = ["test.litmus", "near.litmus", "--iterations", "1k"]
    done = litmus("run", *tests, "--output", "bad.jsonl", **ADDS_TWO)
    assert shows(done.out, f"Beware: {caveat} ... Beware: 1 failure rests ... FAILED: 2 tests"), done
    assert done.status == 1 and done.out.count("Beware") == 2

    again = run(*tests, "--output", "bad.jsonl", "--resume")
    assert {name: test.get("caveat") for name, test in again.tests.items()} == {"test": caveat, "near": None}
    assert again.status == 1 and caveat in again.err, again
    for form in ("text", "markdown", "junit", "html", "json"):
        report = litmus("report", "bad.jsonl", "--format", form)
        assert report.status == 1 and caveat in html.unescape(report.out), form

    sound = run(*tests, "--output", "good.jsonl")
    assert [test.get("caveat") for test in sound.tests.values()] == [None, None]
    assert litmus("diff", "good.jsonl", "bad.jsonl").out.count(caveat) == 1
    assert caveat in litmus("report", "good.jsonl", "bad.jsonl").out
    for name in ("test", "near"):
        litmus("repro", "bad.jsonl", name, "--output", name, **ADDS_TWO)
        assert bool(shows(Path(name, "README.txt").read_text(), f"Beware: {caveat}")) == (name == "test")


@pytest.mark.parametrize("text, options, rests", [
    (counters(second=ADD, groups=[0, 0]), [], True),  # unequal scopes race
    (counters(), ["--cl-version", "2.0"], True),
    (counters(), ["--model", "c11"], False),  # it has no scopes
    (counters(second="atomic_inc(y);"), [], False),
    (counters(commands="commands buffer (P0) queue (P1)"), [], False),
], ids=["beside-c11", "2.0", "c11", "own-locations", "two-kernels"])
@pytest.mark.slow
def test_which_failures_rest_on_it(text, options, rests):
    done = run(write(text), "--iterations", "1k", *options, **ADDS_TWO)
    assert done.status == 1 and done.test.get("caveat") == (caveat_of(text) if rests else None), done


@pytest.mark.long
def test_a_reduced_test_has_the_caveat_for_its_own_lines():
    counts_only_to_one = faulty(find=r"atomic_inc\(([^;]*)\);", replace=r"atomic_cmpxchg(\1, 0, 1);")
    done = litmus("reduce", write(counters()), "--output", "small.litmus", **counts_only_to_one)
    small = Path("small.litmus").read_text()
    assert done.status == 0 and small.endswith(f"// beware: {caveat_of(small)}\n"), done
