"""The lessons: their claims against the checker, and `learn` on devices, on a terminal and with result files."""

import json
import os
import re
import shutil
import subprocess

import pytest

from support import LAYER, LITMUS, ROOT, RUSTICL, assert_only_known_bugs, litmus, planted, run, write
from support.learner import screens
from support.sampling import NO_CHANCE, Sample, repeat

VERSIONS = ["2.0", "3.0", "3.1"]
PHRASES = {"never": "forbidden", "reachable": "allowed", "racy": "a data race", "disputed": "disputed"}
SENTENCES = {"never": "The answer is no", "reachable": "The answer is yes", "racy": "The answer is yes: a data race"}
POCL_RESULTS = ROOT / "results/pocl-3.1.jsonl"


def lessons():
    return litmus("learn", "--format", "json").records("lesson")


def steps(*kinds):
    return [step for lesson in lessons() for step in lesson["steps"] if step["kind"] in kinds]


def by_name(command, kind, *arguments):
    done = litmus(command, "--format", "json", *arguments)
    assert done.status == 0, done
    return {record["name"]: record for record in done.records(kind)}


@pytest.mark.parametrize("version", VERSIONS)
def test_every_claim_agrees_with_the_checker(version):
    claims = [step for step in steps("experiment", "claim") if step.get("cl_version", version) == version]
    written = sum(len(re.findall(r"^@(experiment|claim) ", path.read_text(), re.M))
                  for path in ROOT.glob("litmus/lessons/*.txt"))
    assert len(steps("experiment", "claim")) == written >= len(claims) > 30
    checks = by_name("check", "check", "--cl-version", version, *{claim["test"] for claim in claims})
    for claim in claims:
        record = checks[claim["test"]]
        assert record["answer"] == claim["answer"] and not record["incomplete"] and not record["warnings"], claim
        if "outcome" in claim and claim["answer"] != "racy":
            assert (claim["outcome"] in record["states"]) == (claim["answer"] == "reachable"), claim
            assert not record["disputed"], claim


@pytest.mark.slow
def test_every_lesson_runs_on_the_model_and_shows_the_checkers_answers():
    done = litmus("learn", "all", "--no-device", OCL_ICD_VENDORS="/nonexistent")
    assert done.status == 0 and not done.err and "on the memory model alone" in done.out, done
    assert "prediction" not in done.out and "Press Enter" not in done.out and "\033" not in done.out
    assert re.findall(r"^Lesson (\d+): (.*)", done.out, re.M) == [(str(x["number"]), x["title"]) for x in lessons()]
    for step, shown in zip(steps("experiment"), done.out.split("\nExperiment ")[1:], strict=True):
        assert shown.startswith(step["test"] + "\n") and SENTENCES[step["answer"]] in shown, shown
        word = "undefined" if step["answer"] == "racy" else PHRASES[step["answer"]]
        assert re.search(rf"\* {re.escape(step['outcome'])} +{word}\n", shown), shown
        explained = litmus("explain", step["test"], "--outcome", step["outcome"]).out
        sentences = [line for line in explained.splitlines() if "(line " in line]
        assert sentences and all(sentence.strip() in shown for sentence in sentences), shown
    for step in steps("claim"):
        version = f" --cl-version {step['cl_version']}" if "cl_version" in step else ""
        phrase = ("" if step["answer"] == "racy" else "bad outcome: ") + PHRASES[step["answer"]]
        assert f"({phrase}) To see why, run:\n    litmus explain {step['test']}{version}\n" in done.out


@pytest.mark.slow
def test_the_lessons_own_tests_are_used_and_in_no_suite():
    own = by_name("list", "entry", *ROOT.glob("litmus/lessons/*.litmus"))
    full = by_name("list", "entry", "--suite", "full")
    assert not own.keys() & full.keys()
    assert not {entry["hash"] for entry in own.values()} & {entry["hash"] for entry in full.values()}
    assert own.keys() <= {step["test"] for step in steps("experiment", "claim")}
    assert by_name("list", "entry", "lessons").keys() == {step["test"] for step in steps("experiment")}


def test_no_lesson_makes_each_start_generate_the_full_suite():
    files = by_name("list", "entry", *ROOT.glob("litmus/*/*.litmus"))
    assert {step["test"] for step in steps("experiment", "claim")} <= files.keys() | by_name("list", "entry").keys()


def test_lessons_are_listed_and_chosen():
    listing = litmus("learn").out
    manual = (ROOT / "docs/learn.md").read_text()
    assert "litmus learn 1" in listing and len(lessons()) >= 10
    for lesson in lessons():
        assert re.search(rf"{lesson['number']} +{lesson['name']} +{re.escape(lesson['title'])}", listing)
        assert f"| {lesson['number']} | `{lesson['name']}` |" in manual
    assert [step["test"] for step in steps("experiment")[:2]] == ["SB+rlx", "SB+sc-fences"]
    write("not a test", "SB+rlx")
    first = litmus("learn", "1", "--no-device").out
    assert first == litmus("learn", "store-buffering", "--no-device").out
    assert "Lesson 2:" not in first and "Next: 'litmus learn 2'" in first


@pytest.mark.parametrize("arguments, cause", [
    (["0"], "no lesson '0'"), (["99"], "no lesson '99'"), (["fence"], "no lesson 'fence'"), ([""], "no lesson ''"),
    (["1", "2"], "one lesson"), (["1", "--device", "0", "--no-device"], "exclude"),
    (["1", "--device", "nonesuch"], "no device 'nonesuch'"), (["--format", "herd"], "--format takes"),
    (["1", "--results", "absent"], "No such file"), (["1", "--results", "."], "Is a directory"),
])
@pytest.mark.slow
def test_bad_usage_is_refused_before_the_lesson(arguments, cause):
    done = litmus("learn", *arguments)
    assert done.status == 2 and cause in done.err and not done.out, done


def first_lesson_until_shown(experiment, rate, **environment):
    """Until the device shows what an experiment, counted from 1, asks about."""
    def sample_of(done):
        assert done.status in (0, 1), done
        text = done.out.split("\nExperiment ")[experiment]
        if "takes two idle cores" in " ".join(text.split()):
            return NO_CHANCE
        counts = {state: int(number.replace(",", ""))
                  for state, number in re.findall(r"^[ *]+(0:r0=\d 1:r0=\d) +\w+ +([\d,]+)", text, re.M)}
        return Sample(events=counts["0:r0=0 1:r0=0"], instances=sum(counts.values()))

    return repeat(lambda: litmus("learn", "1", **environment), sample_of, rate)


def test_a_cpu_shows_store_buffering_only_without_the_fence(two_cores):
    done = first_lesson_until_shown(1, rate=0.02)
    without, with_fence = done.out.split("\nExperiment ")[1:]
    assert "Your device showed a starred" in without, done
    assert done.status == 0 and re.search(r"\* 0:r0=0 1:r0=0 +allowed +[1-9][\d,]* #", without), done
    assert re.search(r"\* 0:r0=0 1:r0=0 +forbidden +0 +0\n", with_fence) and "proves nothing" not in done.out


@pytest.mark.long
@pytest.mark.alone
def test_every_lesson_runs_on_a_device():
    done = litmus("learn", "all")
    assert done.status == 0 and len(re.findall("^Your device (showed|did not|gave a)", done.out, re.M)) == len(
        steps("experiment")) == len(re.findall("^The simulated GPU (showed|did not)", done.out, re.M)), done
    for step, shown in zip(steps("experiment"), done.out.split("\nExperiment ")[1:], strict=True):
        assert ("proves nothing" in shown) == ("did not show a" in shown and step["answer"] != "never"), shown


@pytest.mark.slow
def test_one_core_vouches_for_nothing():
    done = litmus("learn", "1", prefix=["taskset", "-c", str(min(os.sched_getaffinity(0)))])
    assert done.status == 0 and "takes two idle cores. So this run says little" in done.out, done


def test_a_device_that_lacks_a_feature_still_gets_the_lesson():
    done = litmus("learn", "1", OCL_ICD_VENDORS=RUSTICL)
    assert done.status == 0 and done.out.count("Your device cannot run it: the device lacks") == 2, done
    assert "The answer is no" in done.out and "Your device did not show" not in done.out


def experiments(done):
    return dict(shown.split("\n", 1) for shown in done.out.split("\nExperiment ")[1:])


def simulated_count(shown):
    """The last of the row that the question asks about, which the sentence must repeat."""
    number = re.search(r"^  \* .* ([\d,]+) ?#*$", shown, re.M)[1]
    assert ("simulated GPU did not show" if number == "0" else f"GPU showed a starred outcome in {number} of") in shown
    return int(number.replace(",", ""))


@pytest.mark.parametrize("lesson, fails, holds", [("3", ["MP+rlx"], ["MP+fences"]),
                                                  ("4", ["MP+rlx"], ["MP+flag-rel-acq", "MP+two-flags+fence"])])
@pytest.mark.slow
def test_message_passing_fails_without_fences_and_holds_with_them(lesson, fails, holds):
    done = litmus("learn", lesson)
    shown = experiments(done)
    assert done.status == 0 and all(re.search("your device +simulated GPU\n", text) for text in shown.values()), done
    assert all(simulated_count(shown[name]) > 10 for name in fails), done
    assert not any(simulated_count(shown[name]) for name in holds), done
    assert "say nothing about any hardware" in done.out and "Another device" not in shown[fails[0]]


@pytest.mark.parametrize("arguments", [[], ["--device", "sim:mali"]])
def test_without_a_platform_the_simulated_gpu_teaches_alone(arguments):
    done = litmus("learn", "1", *arguments, OCL_ICD_VENDORS="/nonexistent")
    assert done.status == 0 and ("no OpenCL platform" in done.err) != bool(arguments), done
    assert done.out.count("model      simulated GPU\n") == 2 and "Your device" not in done.out, done
    assert simulated_count(experiments(done)["SB+rlx"]) > 10


def test_without_the_simulated_gpu_a_note_names_the_package():
    def learn(*arguments, **environment):
        return subprocess.run([alone, "learn", "1", *arguments], env={**os.environ, **environment},
                              capture_output=True, text=True)

    os.mkdir("bin")
    alone = shutil.copy(LITMUS, "bin")
    done = learn(OCL_ICD_VENDORS=RUSTICL)
    assert done.returncode == 0 and len(re.findall(r"llvm-\d+-dev", done.stdout)) == 1, done
    assert "Your device cannot run it" in done.stdout and "The simulated GPU did" not in done.stdout
    done = learn(OCL_ICD_VENDORS="/nonexistent")
    assert done.returncode == 0 and "on the memory model alone" in done.stdout and "The answer is no" in done.stdout
    assert learn("--device", "0", OCL_ICD_VENDORS="/nonexistent").returncode == learn("--device", "sim").returncode == 3


@pytest.mark.slow
def test_a_forbidden_outcome_is_called_a_fault(two_cores):
    done = first_lesson_until_shown(2, rate=0.02, **planted("sc-fence-dropped"))
    assert done.status == 1 and "a forbidden outcome" in done.out and "That is a fault" in done.out, done
    assert "The answer is no" in done.out, done


def test_a_failing_driver_is_reported():
    done = litmus("learn", "1", OPENCL_LAYERS=LAYER, FAULT_FIND="atomic_store_explicit", FAULT_REPLACE="not_declared")
    assert done.status == 3 and "Your device failed to run it" in done.out and "The answer is no" in done.out, done


def attend(answers, *arguments):
    return "".join(screens(answers, "--no-device", *arguments))


def test_predictions_are_judged():
    shown = attend([b"maybe\n", b"\xff" * 300 + b"\n", b"r\n", b" No \n", b"n\n"], "1")
    assert shown.count("Type one of those letters") == 3
    assert "Not so. The answer is yes" in shown and "Right. The answer is no" in shown and "1 of 2 right" in shown
    shown = attend([b"race\n", b"y\n", b"\n"], "fence-alone")
    assert "Right. The answer is yes: a data race" in shown and "Partly right." in shown and "1 of 2 right" in shown


def test_quitting_and_the_end_of_input():
    shown = attend([b"y\n", b"n\n", b"q\n"], "all")
    assert shown.count("The answer is") == 2 and "To come back: 'litmus learn 2'" in shown
    shown = attend([b"\x04"], "1")
    assert shown.count("Your prediction") == 1 and "The answer is no" in shown and "You predicted" not in shown


def saved_lines(name="SB+sc-fences", device="Some GPU", **fields):
    [test] = [record for record in map(json.loads, POCL_RESULTS.open()) if record.get("name") == name]
    return [json.dumps({"type": "run", "format": 1, "device": {"name": device}}), json.dumps({**test, **fields})]


def counts(state, count):
    return {"instances": count, "outcomes": [{"state": state, "count": count, "class": "sequential"}]}


def beside(lines, end="\n"):
    return litmus("learn", "1", "--no-device", "--results", write("\n".join(lines) + end, "other.jsonl"))


@pytest.mark.parametrize("path", sorted(ROOT.glob("results/*.jsonl")), ids=lambda path: path.stem)
def test_each_recorded_result_loads(path):
    done = litmus("learn", "1", "--no-device", "--results", path)
    assert done.status == 0 and not done.err and json.loads(path.open().readline())["device"]["name"] in done.out, done


def test_three_histograms_stand_side_by_side():
    other = write("\n".join(saved_lines("SB+rlx", **counts("0:r0=0 1:r0=0", 4321))) + "\n", "other.jsonl")
    done = litmus("learn", "1", "--results", other)
    assert re.search(r"your device +simulated GPU +other device\n +\* 0:r0=0 1:r0=0 +allowed( +[\d,]+ #*){2} +4,321 #",
                     done.out), done
    assert all(len(line) < 80 for line in done.out.splitlines() if re.search(r"allowed +\d|outcome +model", line))
    assert "Some GPU, showed a starred outcome in 4,321 of 4,321" in done.out
    assert done.out.count("does not have this experiment") == 1


@pytest.mark.long
def test_a_run_of_the_lessons_has_every_experiment():
    assert_only_known_bugs(run("lessons", "--iterations", "1k", "--output", "all.jsonl"), needs_evidence=False)
    done = litmus("learn", "all", "--no-device", "--results", "all.jsonl")
    assert done.status == 0 and done.out.count("\nThe other device, ") == len(steps("experiment")), done


def test_results_are_matched_by_hash_and_classed_anew():
    assert "The other device" not in beside(saved_lines(hash="0" * 64)).out
    run_line, test = saved_lines(**counts("0:r0=0 1:r0=0", 7))
    done = beside([run_line, test.replace('"name": "SB+sc-fences"', '"name": "renamed"')])
    assert done.status == 1 and "Some GPU, gave a forbidden outcome in 7 of 7" in done.out, done
    done = beside(saved_lines(unclaimed=["fence-seq-cst"], **counts("0:r0=0 1:r0=0", 7)))
    assert done.status == 0 and "no fault" in done.out, done
    done = beside(saved_lines(**counts("x=\033[31m", 7)))
    assert done.status == 0 and "do not fit the test" in done.out and "\033" not in done.out, done


def test_the_last_progress_record_counts():
    run_line, early = saved_lines("SB+rlx", type="progress", **counts("0:r0=0 1:r0=0", 9))
    _, late = saved_lines("SB+rlx", **counts("0:r0=0 1:r0=0", 8))
    assert "in 9 of 9" in beside([run_line, early]).out and "in 8 of 8" in beside([run_line, early, late]).out


def test_a_result_file_may_have_travelled():
    lines = saved_lines()
    whole = beside(lines)
    assert "Some GPU, did not show a starred" in whole.out
    for done in (beside(lines, end=""), beside(["\ufeff" + lines[0] + "\r", "\r", '{"type":"new"}', lines[1] + "\r"])):
        assert (done.status, done.out, done.err) == (0, whole.out, ""), done
    done = beside([*lines, lines[1][:50]], end="")
    assert done.status == 0 and done.out == whole.out and "other.jsonl:3: the last line is cut off" in done.err, done


def test_foreign_text_stays_text():
    done = beside(saved_lines(device="%n\033[2J\u202e\nLesson 99" + "x" * 9000, verdict="skip", reason="%s\x9b\r\nno",
                              instances=0, outcomes=[]))
    assert done.status == 0 and "%n?[2J? Lesson 99" in done.out and "cannot run it: %s?  no" in done.out, done
    assert done.out.isascii() and "x" * 100 not in done.out


@pytest.mark.parametrize("damage, cause", [
    (lambda run, test: [], ":1: the file has no 'run' record"),
    (lambda run, test: [run, test[:50], test], ":2: the line is not a JSON record"),
    (lambda run, test: [run, "[1]"], ":2: the record has no 'type'"),
    (lambda run, test: [test], ":1: a test comes before"),
    (lambda run, test: [run.replace('"format": 1', '"format": 2'), test], ":1: the results have format 2"),
    (lambda run, test: [run.replace('"format"', '"x"'), test], ":1: the run has no valid 'format'"),
    (lambda run, test: [run.replace('"name"', '"x"'), test], ":1: the run has no 'device'"),
    (lambda run, test: [run, test.replace('"hash"', '"x"')], ":2: the test lacks its 'name' or its 'hash'"),
    (lambda run, test: saved_lines(verdict="fine"), ":2: the test has no known 'verdict'"),
    (lambda run, test: saved_lines(outcomes=3), ":2: the test's 'outcomes' are not a list"),
    (lambda run, test: saved_lines(instances=1), ":2: the counts of the test's 'outcomes' do not add up"),
    (lambda run, test: saved_lines(**counts("0:r0=0 1:r0=0", -1)), ":2: an outcome needs"),
    (lambda run, test: saved_lines(outcomes=[{"state": "", "count": 2**63 - 1}] * 3), ":2: the test's counts are too"),
    (lambda run, test: [run, " " * (17 << 20)], ":2: a line may hold at most 16 MiB"),
])
@pytest.mark.slow
def test_a_damaged_result_file_is_refused(damage, cause):
    done = beside(damage(*saved_lines()))
    assert done.status == 2 and "other.jsonl" + cause in done.err and not done.out, done
