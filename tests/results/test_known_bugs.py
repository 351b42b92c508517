"""The catalogue in results/bugs: its entries, the runs that find them, and its use as expectations."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BUGS, BUILD, ROOT, Done, assert_only_known_bugs, faulty, litmus, lone_threads, run, threads, write
from support.saved_results import OTHER, WEAK, failure, night, result
from support.sampling import forbidden, run_until

BUG = "pocl-idempotent-rmw"
OR_ZERO = BUGS / BUG / "or-zero.litmus"
TITLE = (BUGS / BUG / "README.md").read_text().splitlines()[0].removeprefix("# ")
SOUND = result("Sound")
ENTRIES = sorted(path for path in BUGS.iterdir() if path.is_dir())
MET_BY_RUNS = [folder for folder in ENTRIES if (folder / "expectations.txt").exists()]


def is_met_on_a_device(folder):
    """The tests of audits hold the other entries to their lines."""
    return folder in MET_BY_RUNS and (folder / "expectations.txt").read_text().startswith("driver ")


def words(text):
    return " ".join(re.sub(r"[^\w.]", " ", text).split())


@pytest.fixture(scope="module")
def built_in():
    return litmus("list", "--suite", "full", "lessons", "--format", "json").records("entry")


@pytest.mark.parametrize("folder", ENTRIES, ids=lambda folder: folder.name)
def test_an_entry_has_a_report_a_program_and_lines_for_its_test(folder):
    title, *body = (folder / "README.md").read_text().splitlines()
    assert title.startswith("# ") and any(body)
    assert f"| {title.removeprefix('# ')} |" in (BUGS / "README.md").read_text()
    assert (folder / "bug.c").exists() != (folder / "bug.cl").exists()
    assert any(folder.glob("*.litmus")) == (folder in MET_BY_RUNS)
    if folder in MET_BY_RUNS:
        assert litmus("check", folder).status == 0
    if is_met_on_a_device(folder):
        for entry in litmus("list", folder, "--format", "json").records("entry"):
            assert entry["hash"][:16] in (folder / "expectations.txt").read_text()


@pytest.mark.parametrize("folder", MET_BY_RUNS, ids=lambda folder: folder.name)
@pytest.mark.slow
def test_an_entrys_lines_are_narrow_and_name_tests_that_exist(folder, built_in):
    assert litmus("report", night("night", SOUND), "--expectations", folder).status == 0
    tests = built_in + litmus("list", folder, "--format", "json").records("entry")
    known = {(test["hash"][:16], test["name"]) for test in tests}
    has_driver = False
    assert ("\nlike " in (folder / "expectations.txt").read_text()) == is_met_on_a_device(folder)
    for line in (folder / "expectations.txt").read_text().splitlines():
        match shlex.split(line, comments=True):
            case []:
                pass
            case ["driver" | "compiler", platform, version, *_]:
                has_driver = True
                assert not set(platform + version) & set("*?"), line
            case ["fail" | "error", digits, detail, link]:
                assert has_driver and detail and link == f"results/bugs/{folder.name}", line
                assert (digits, line.rpartition(" # ")[2]) in known, line
            case ["broken", "*", cause, link]:
                assert has_driver and not set(cause) & set("*?") and link == f"results/bugs/{folder.name}", line
            case ["like", pattern, *_, link]:
                assert has_driver and pattern and link == f"results/bugs/{folder.name}", line
            case _:
                pytest.fail(line)


def fail(test, rate, **environment):
    """Runs until the test fails, and keeps that run as `night`."""
    done = run_until(forbidden, test, "--iterations", "500k", rate=rate, **environment)
    write(done.out, "night")
    return done


def test_a_renamed_copy_finds_the_bug_and_stays_a_failure(two_cores):
    done = fail(write(OR_ZERO.read_text().replace("OpenCL or-zero", "OpenCL mine")), rate=0.01)
    assert (done.status, done.test["verdict"], done.test["known_bug"]) == (1, "fail", BUG), done
    assert assert_only_known_bugs(done) == {}
    again = litmus("run", "test.litmus", "--output", "night", "--resume")
    assert again.status == 1 and "This driver has a known bug" in again.out and TITLE in again.out, again
    assert Path(re.search(r"Read (.*)", again.out)[1]).samefile(BUGS / BUG / "README.md")
    for form in "text", "markdown", "html", "junit":
        report = litmus("report", "night", "--format", form)
        assert report.status == 1 and words(f"known bug {BUG}") in words(report.out), report
        assert words(f"results/bugs/{BUG}/README.md") in words(report.out)


def test_another_test_of_the_same_name_is_new(two_cores):
    done = fail(write(OR_ZERO.read_text().replace("(y, 1,", "(y, 1234567,")), rate=7e-3)
    assert done.status == 1 and "known_bug" not in done.test, done
    with pytest.raises(AssertionError):
        assert_only_known_bugs(done)


def test_a_further_outcome_is_new(two_cores):
    done = fail(OR_ZERO, rate=0.05, **faulty(find=r"\)at_y, 1,", replace=")at_y, 7,"))
    assert done.status == 1 and "known_bug" not in done.test, done
    assert litmus("report", "night", "--expectations", BUGS).status == 1


def test_the_summary_tells_known_failures_from_new_ones(two_cores):
    fault = faulty(find=r"\)at_w, 1,", replace=")at_w, 7,")
    mine = write(threads("atomic_store_explicit(w, 1, memory_order_relaxed);", parameters="global atomic_int *w"))
    done = litmus("run", OR_ZERO, mine, "--time-per-test", "3s", **fault)
    assert done.status == 1 and "1 known, and 1 new" in done.out, done
    assert "test: fail" in done.out and "or-zero: fail" not in done.out


@pytest.mark.parametrize("device, status", [({}, 0), ({"driver": "3.2"}, 1), ({"platform": "Other"}, 1)])
def test_the_catalogue_excuses_one_version_of_one_driver_and_makes_no_noise(device, status):
    [entry] = litmus("list", OR_ZERO, "--format", "json").records("entry")
    path = night("night", SOUND, failure("any", hash=entry["hash"]),
                 **{"platform": "Portable Computing Language", "driver": "3.1+debian", **device})
    done = litmus("report", path, "--expectations", BUGS, "--format", "json")
    assert done.status == status and done.records("review")[0]["notes"] == [], done


def test_a_line_that_matches_nothing_makes_a_note_only_outside_a_catalogue():
    write(f"fail Sound '{WEAK}' bug-1\n", "bugs/one/expectations.txt")
    for path, notes in ("bugs", 0), ("bugs/one", 0), ("bugs/one/expectations.txt", 1):
        done = litmus("report", night("night", SOUND), "--expectations", path, "--format", "json")
        assert done.status == 0 and len(done.records("review")[0]["notes"]) == notes, done
    assert litmus("report", "night", "--expectations", lone_threads(1)).status == 2


def test_a_driver_line_may_name_the_device():
    known = write(f"driver Maker 1.0 'basic*'\nfail A '{WEAK}' bug-1", "known")
    for name, status in ("basic-x86", 0), ("pthread-x86", 1):
        path = night("night", SOUND, failure("A"), device=name)
        assert litmus("report", path, "--expectations", known).status == status


def test_a_known_bug_in_one_run_covers_nothing_in_another():
    known = night("known", failure("A", known_bug=BUG))
    assert litmus("report", known, night("clean", result("A")), "--format", "json").test["known_bug"] == BUG
    for other in failure("A", OTHER), result("A", "error", reason="it crashed"):
        assert "known_bug" not in litmus("report", known, night("other", other), "--format", "json").test


def test_a_report_names_the_bugs_in_a_file_that_is_older_than_the_catalogue():
    old = ROOT / "results/rusticl-llvmpipe-bugs.jsonl"
    done = litmus("report", old)
    assert "known_bug" not in old.read_text() and done.status == 1, done
    assert "account for 1 of 1 failure" in done.out and done.out.count("(known bug rusticl-float-cas-abort)") == 4, done


def test_the_printed_lines_excuse_the_results_and_are_not_printed_again():
    path = night("night", SOUND, failure("it's #1\nnever * x"), result("E", "error", reason="it's\ngone"),
                 platform="A 'maker'")
    lines = write(litmus("report", path, "--format", "expectations").out, "known")
    assert len(Path(lines).read_text().splitlines()) == 3
    done = litmus("report", path, "--format", "expectations", "--expectations", lines)
    assert (done.status, done.out) == (0, ""), done


def quickstart(*arguments):
    """In a tree where all is installed and built already."""
    if not Path("tree").exists():
        for stub in "install-packages", "build":
            Path(write("#!/bin/sh\n", f"tree/scripts/{stub}")).chmod(0o755)
        shutil.copy(ROOT / "scripts/quickstart", "tree/scripts")
        Path("tree/build").symlink_to(BUILD)
        Path("tree/results").symlink_to(ROOT / "results")
    return Done(subprocess.run(["tree/scripts/quickstart", *map(str, arguments)], capture_output=True, text=True))


def test_quickstart_excuses_known_bugs_beside_the_users_own_expectations(two_cores):
    arguments = [OR_ZERO, "SB+sc", "MP+rlx", "--time-per-test", "3s"]
    done = quickstart(*arguments, "--expectations", write("never MP+rlx bug-1", "mine"), "--output", "night")
    assert done.status == 0 and TITLE in done.out and "OK: no new" in done.out and "1 skip" in done.out, done
    assert quickstart("--replay", "night", "or-zero").status in (1, 4)
    assert run(*arguments, "--output", "night", "--resume").status == 1
