"""The lesson that looks for a driver's bug: it says what it saw, and excuses nothing but the catalogued failure."""

import json
import re
import subprocess

import pytest

from support import BUILD, MORE_DRIVERS, ROOT, RUSTICL, litmus, write
from support.sampling import Sample, repeat

LESSON = "compiler-bug"
TEST = "SB+or-zero+acq-rel"
KNOWN = "That is the known bug of this driver. The program is right"
UNKNOWN = "does not list it for this driver"


def search(done):
    return done.out.split("\nExperiment ")[1]


def test_pocl_3_1_shows_it_and_that_is_no_failure_of_the_course(two_cores):
    def sample_of(done):
        assert done.status == 0, done
        found = re.search(r"Your device (?:gave a forbidden outcome in ([\d,]+) of|did not show .*? in) ([\d,]+)",
                          search(done))
        assert KNOWN in done.out if found[1] else "known to have the bug all the same" in done.out, done
        return Sample(*(int((number or "0").replace(",", "")) for number in found.groups()))

    done = repeat(lambda: litmus("learn", LESSON), sample_of, rate=1e-5)
    assert "That is what a correct driver does" not in done.out and "The answer is no" in search(done)


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_a_sound_driver_is_not_blamed(driver):
    done = litmus("learn", LESSON, OCL_ICD_VENDORS=driver)
    assert done.status == 0 and "Your device did not show a starred" in search(done), done
    assert "what a correct driver does" in done.out and "known to have the bug" not in done.out


def test_a_device_that_cannot_run_it_is_not_called_sound():
    done = litmus("learn", LESSON, OCL_ICD_VENDORS=RUSTICL)
    assert done.status == 0 and "Your device cannot run it" in search(done) and "correct driver" not in done.out, done


def with_saved_failure(edit=lambda text: text):
    lines = (ROOT / "results/pocl-3.1.jsonl").read_text().splitlines()
    [failure] = [line for line in lines if json.loads(line).get("name") == TEST]
    return litmus("learn", LESSON, "--no-device", "--results", write(edit(f"{lines[0]}\n{failure}\n"), "other.jsonl"))


def test_only_the_catalogued_failure_is_excused():
    done = with_saved_failure()
    assert done.status == 0 and KNOWN in done.out, done
    for old, new in ("3.1+debian", "4.0"), ("0:r0=0 1:old=6 1:r0=0", "0:r0=0 1:old=7 1:r0=0"):
        done = with_saved_failure(lambda text: text.replace(old, new))
        assert done.status == 1 and UNKNOWN in done.out and KNOWN not in done.out, done


def own_lesson(*lines):
    write("\n".join(["Title", "", *lines]) + "\n", "course/1-own.txt")
    return litmus("learn", "1", "--course", "course", "--no-device", "--results", ROOT / "results/pocl-3.1.jsonl")


def test_a_lesson_that_does_not_look_for_the_bug_fails_on_it():
    experiment = [f"@experiment {TEST} never 0:r0=0 1:old=6 1:r0=0", "Can it?"]
    assert own_lesson(*experiment).status == own_lesson(*experiment, "@bug pocl-barrier-is-no-fence").status == 1
    assert own_lesson(*experiment, "@bug pocl-idempotent-rmw").status == 0


@pytest.mark.parametrize("lines, cause", [
    (["@bug pocl-idempotent-rmw"], "@bug must directly follow an @experiment"),
    (["@primer", "Text."], "@primer must directly follow an @experiment"),
    (["@experiment SB+sc never 0:r0=0 1:r0=0", "Can it?", "@bug nonesuch"], "there is no bug 'nonesuch'"),
    (["@experiment SB+rlx reachable 0:r0=0 1:r0=0", "Can it?", "@bug pocl-idempotent-rmw"], "answer is 'never'"),
])
def test_a_misplaced_directive_is_refused(lines, cause):
    done = own_lesson(*lines)
    assert done.status == 2 and "1-own.txt:3:" in done.err and cause in done.err, done


@pytest.mark.long
def test_the_audits_find_what_the_lesson_says():
    [lesson] = litmus("learn", LESSON, "--format", "json").records("lesson")
    of_clang, of_pocl = (subprocess.run(f"{BUILD}/bin/{step['text']}", shell=True, capture_output=True, text=True)
                         for step in lesson["steps"] if step["kind"] == "code")
    [promised] = re.findall(r'"(BROKEN: [^"]+)"', " ".join(step.get("text", "") for step in lesson["steps"]))
    assert of_clang.returncode == 1 and promised in of_clang.stdout, of_clang
    assert of_pocl.returncode == 0 and re.search(r"^OK: ", of_pocl.stdout, re.M), of_pocl
