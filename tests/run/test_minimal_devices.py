"""A device with only the minimum of OpenCL 3.0: what it is told of its skips, and what it can run."""

import pytest

from support import RUSTICL, litmus, run, shows, write

ON_RUSTICL = {"OCL_ICD_VENDORS": RUSTICL}

# Two lack only an order or a scope. The others lack sub-groups or shared memory too, which no compiler can supply.
SKIPS = ["MP+rlx", "SB+sc+wg", "MP+rel-acq+sg", "SB+sc+host"]


def test_the_summary_and_the_reports_count_the_skips_that_could_be_tried():
    hint = "With --try-unclaimed, a run would try 2 of the 4 skipped tests"
    done = litmus("run", *SKIPS, "--output", "skips.jsonl", **ON_RUSTICL)
    assert done.status == 4 and shows(done.out, hint), done
    for form in ("text", "markdown", "html"):
        assert hint in litmus("report", "skips.jsonl", "--format", form).out, form
    assert litmus("report", "skips.jsonl", "--format", "junit").out.count("--try-unclaimed") == 2
    assert shows(litmus("run", *SKIPS, "--output", "skips.jsonl", "--resume", **ON_RUSTICL).out, hint)
    assert shows(litmus("run", "MP+rlx", **ON_RUSTICL).out, "a run would try the skipped test")


def test_those_are_the_tests_that_are_then_tried():
    skipped = run(*SKIPS, **ON_RUSTICL)
    tried = run(*SKIPS, "--try-unclaimed", "--iterations", "100", "--output", "tried.jsonl", **ON_RUSTICL)
    assert {name for name, test in skipped.tests.items() if test.get("triable")} == set(SKIPS[:2]) == \
           {name for name, test in tried.tests.items() if "unclaimed" in test}
    assert skipped.records("summary")[0]["triable"] == 2 and '"triable"' not in tried.out
    assert "would try" not in litmus("report", "tried.jsonl").out


@pytest.mark.parametrize("arguments", [SKIPS[2:], ["MP+rlx", "--expectations", "never.txt"]])
def test_no_hint_where_trying_would_change_nothing(arguments):
    write("never MP+rlx https://example.org/1\n", "never.txt")
    done = litmus("run", *arguments, **ON_RUSTICL)
    assert done.status == 4 and "skip" in done.out and "--try-unclaimed" not in done.out, done
