"""`report` on files of runs and shards, whole and damaged."""

import json
from pathlib import Path

import pytest

from support import ROOT, litmus, write
from support.saved_results import WEAK, failure, night, result


def merged(*arguments):
    return litmus("report", "--format", "json", *arguments)


def test_counts_of_two_runs_add_up_and_no_pass_takes_a_failure_back():
    done = merged(night("a", result("A"), failure("B", launches=2)),
                  night("b", result("A", instances=500), result("B")))
    assert done.status == 1 and done.tests["A"]["instances"] == 1500 and done.tests["A"]["seconds"] == 1, done
    assert done.tests["B"]["verdict"] == "fail" and done.tests["B"]["failing_launches"] == 2
    assert {o["state"]: o["count"] for o in done.tests["B"]["outcomes"]} == {WEAK: 10, "0:r0=1 1:r0=1": 1990}


def counted(**changes):
    control = {"kind": "relaxed", "instances": 100, "launches": 4, "count": 3}
    return result("A", **{"overlapping": 7, "gave_up": 2, "short_launches": 1, "repeated_instances": 5, "sightings": 2,
                          "confidence": 0.75, "control": control, "meetings": 20, "folds": {"P0 P1 | P2": 3},
                          "settings": [{"chunk": 32, "launches": 3}], **changes})


def test_every_count_of_a_result_adds_up_also_when_merged_again():
    other = counted(meetings=30, folds={"P0 P1 | P2": 1, "P0 | P1 P2": 2},
                    settings=[{"chunk": 64, "launches": 9}, {"chunk": 32, "launches": 1}])
    write(merged(night("a", counted()), night("b", other)).out, "both")
    total = merged("both", night("c", counted())).tests["A"]
    assert total == {**counted(), "instances": 3000, "passing_instances": 3000, "seconds": 1.5, "overlapping": 21,
                     "outcomes": [{"state": "0:r0=1 1:r0=1", "count": 3000, "class": "interleaved"}],
                     "gave_up": 6, "short_launches": 3, "repeated_instances": 15, "sightings": 6,
                     "confidence": 0.984375, "meetings": 30, "folds": {"P0 P1 | P2": 7, "P0 | P1 P2": 2},
                     "control": {"kind": "relaxed", "instances": 300, "launches": 12, "count": 9},
                     "settings": [{"chunk": 64, "launches": 9}, {"chunk": 32, "launches": 7}]}


def test_an_error_takes_no_confidence_from_a_pass():
    done = merged(night("a", result("A", "error", reason="it crashed")), night("b", counted()))
    assert done.tests["A"]["verdict"] == "error" and "confidence" not in done.tests["A"]


def test_unknown_fields_survive_a_merge_at_every_depth():
    later = counted(novelty=[1, 2], control={"kind": "relaxed", "count": 1, "novelty": "c"})
    later["outcomes"][0]["novelty"] = "o"
    done = merged(night("a", later, novelty={"a": 1}), night("b", counted()))
    test = done.tests["A"]
    assert (test["novelty"], test["control"]["novelty"], test["outcomes"][0]["novelty"]) == ([1, 2], "c", "o")
    assert test["instances"] == 2000 and done.records("run")[0]["novelty"] == {"a": 1}


def test_an_error_is_not_lost_beside_a_pass_or_a_known_failure():
    error = night("error", result("A", "error", reason="it crashed"), result("B"))
    assert merged(error, night("pass", result("A"))).status == 3
    write(merged(error, night("fail", failure("A"))).out, "both")
    done = litmus("report", "both", "--expectations", write(f"fail A '{WEAK}' bug-1", "known"))
    assert done.status == 3 and "it crashed" in done.out, done


@pytest.mark.parametrize("difference", [{"device": "Other"}, {"driver": "1.1"}, {"platform": "Other"}, {"model": "sc"},
                                        {"labels": {"commit": "abc"}}, {"build_options": "-cl-opt-disable"}])
def test_another_device_build_or_model_is_kept_apart(difference):
    paths = night("a", result("A")), night("b", result("A"), **difference)
    assert [test["instances"] for test in merged(*paths).records("test")] == [1000, 1000]
    titles = [line for line in litmus("report", *paths).out.splitlines() if line.endswith(": 1 pass")]
    assert len(set(titles)) == 2


def test_another_machine_adds_up_and_another_test_of_that_name_does_not():
    done = merged(night("a", result("A"), labels={"machine": "one"}),
                  night("b", result("A"), result("A", edition="2"), labels={"machine": "two"}))
    assert [test["instances"] for test in done.records("test")] == [2000, 1000]
    assert done.records("run")[0]["labels"] == {"machine": "one, two"}


def test_no_run_counts_twice():
    whole = Path(night("whole", result("A"), result("B"))).read_text()
    write("".join(whole.splitlines(keepends=True)[:2]), "early")
    done = merged("early", "whole", "whole")
    assert done.status == 0 and done.tests["A"]["instances"] == 1000 and "counts once" in done.err, done

    write(merged("whole", night("other", result("A"))).out, "both")
    done = merged("whole", "both")
    assert done.status == 0 and done.tests["A"]["instances"] == 2000, done

    write(merged("whole", night("third", result("A"))).out, "overlapping")
    done = merged("both", "overlapping")
    assert done.status == 2 and "both hold the run" in done.err, done


def test_a_copy_with_a_failure_of_its_own_is_not_dropped():
    done = merged(night("a", failure("A"), id="same"), night("b", result("A"), result("B"), id="same"))
    assert done.status == 2 and "both hold the run same" in done.err, done


def test_a_missing_shard_is_flagged_until_it_comes():
    shards = [night(f"night/{i}.jsonl", result(f"T{i}"), shard=f"{i}/3", selection="s") for i in (1, 2, 3)]
    done = litmus("report", shards[0], shards[2], shards[2])
    assert done.status == 3 and "shard 2/3 is missing" in done.out, done
    write(merged(shards[0], shards[2]).out, "two")
    assert merged("two").status == 3 and merged("two", shards[1]).status == 0 and merged("night").status == 0
    stranger = night("stranger", result("X"), shard="2/3", selection="another")
    assert merged("two", stranger).status == 3


def test_an_unfinished_run_is_flagged_and_its_failure_counts():
    done = litmus("report", night("a", result("A"), finished=False))
    assert done.status == 3 and "unfinished" in done.out, done
    done = litmus("report", night("b", result("A"), hashes=[result("A")["hash"], result("B")["hash"]]))
    assert done.status == 3 and "1 selected test did not finish" in done.out, done
    assert "so far" not in done.out
    done = litmus("report", night("begun", result("A"), result("B", type="progress")))
    assert done.status == 3 and "did not finish; the totals count 1 by the verdict so far" in done.out, done
    assert merged(night("c", failure("A", type="progress"), finished=False)).status == 1


@pytest.mark.parametrize("tests", [[], [result("A", "skip"), result("B", "inconclusive")],
                                   [result("A", "skip"), result("B", forbids=False)]])
def test_a_report_of_nothing_is_not_green(tests):
    done = litmus("report", night("a", *tests))
    assert done.status == 4 and done.out.startswith("NOTHING SHOWN"), done


def test_unclaimed_features_never_decide():
    assert merged(night("a", result("A"), failure("B", unclaimed=["atomic-seq-cst"]))).status == 0


def test_a_cut_last_line_loads_with_a_warning():
    text = Path(night("a", result("A"), result("B"), finished=False)).read_text()
    done = merged(write(text[:-20], "cut"))
    assert done.status == 3 and "cut:3: the last line is cut off" in done.err and list(done.tests) == ["A"], done


@pytest.mark.parametrize("old, new, complaint", [
    ('"format": 1', '"format": 2', "bad:1: the results have format 2, which needs a newer litmus"),
    ('"name": "A",', '"name": "A"', "bad:2: the line is not a JSON record"),
    ('"instances": 1000', '"instances": 999', "bad:2: the counts"),
    ('"count": 1000', '"count": -1', "bad:2: an outcome needs"),
    ('"pass"', '"fine"', "bad:2: the test has no known 'verdict'"),
    ('"type": "run"', '"type": "walk"', "bad:2: a test comes before any 'run' record"),
    ('"seed": 7', '"shard": "4/3"', "bad:1: the run's 'shard'"),
    ('"seed": 7', '"parts": [{}]', "bad:1: the run's 'parts'"),
])
def test_a_damaged_or_newer_file_is_refused_with_its_line(old, new, complaint):
    write(Path(night("a", result("A"))).read_text().replace(old, new), "bad")
    for done in litmus("report", "bad"), litmus("diff", "a", "bad"), litmus("report", "a", "--baseline", "bad"):
        assert done.status == 2 and complaint in done.err and not done.out, done


def test_missing_input_is_named():
    Path("folder").mkdir()
    for operands, complaint in [([], "needs a result file"), (["absent"], "No such file"), (["folder"], "no .jsonl"),
                                ([write("", "empty")], "no 'run' record")]:
        done = litmus("report", *operands)
        assert done.status == 2 and complaint in done.err, done


def test_a_report_never_replaces_results_that_it_cannot_read():
    newer = Path(night("newer", result("A"), format=2)).read_text()
    assert litmus("report", night("a", result("A")), "--output", "newer").status == 2
    assert Path("newer").read_text() == newer


def test_a_report_replaces_a_report_but_never_results():
    before = Path(night("a", result("A"))).read_bytes()
    assert litmus("report", "a", "--output", "a").status == 2 and Path("a").read_bytes() == before
    assert litmus("report", "a", "--output", write("old", "out")).status == 0
    assert Path("out").read_text() == litmus("report", "a").out
    assert litmus("report", "a", "--output", "/dev/full").status == 3


def test_foreign_text_stays_text_in_the_terminal_and_in_commands():
    name = "$(touch x) 'a\033[2J\nOK: forged"
    done = litmus("report", night("my file", failure(name), result("E", "error", reason=name), device=name))
    assert "\033" not in done.out and "\nOK: forged" not in done.out
    assert "--replay 'my file' '$(touch x) '\\''a?[2J OK: forged'" in done.out, done


def test_failures_are_grouped_by_what_they_share_and_the_smallest_is_first():
    names = ["SB+sc", "IRIW+sc", "SB+rlx", "MP+rlx", "MP+fences", "CoRR+rlx", "Xor+rlx", "Add+rlx"]
    sources = {name: litmus("show", name).out for name in names}
    tests = [(failure if name in ("IRIW+sc", "SB+sc", "Xor+rlx") else result)(name, source=sources[name])
             for name in reversed(names)]
    lines = [line for line in litmus("report", night("a", *tests)).out.splitlines() if "ail" in line][1:6]
    assert "seq_cst" in lines[0] or "seq-cst" in lines[0], lines
    assert [line.split(":")[0].strip() for line in lines[1:3]] == ["SB+sc", "IRIW+sc"]
    assert "atomic_fetch_xor" in lines[3] and "Xor+rlx" in lines[4]


@pytest.mark.parametrize("path", sorted((ROOT / "results").glob("*.jsonl")), ids=lambda path: path.name)
def test_a_reference_result_opens_whole(path):
    saved = [record for record in map(json.loads, path.read_text().splitlines()) if record["type"] == "test"]
    done = merged(path)
    verdicts = {test["verdict"] for test in saved}
    assert done.status == (1 if "fail" in verdicts else 3 if "error" in verdicts else 0), done
    assert done.records("test") == saved
