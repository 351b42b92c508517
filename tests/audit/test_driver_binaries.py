"""`audit --device`: the IR in a driver's binary."""

import shlex
import sys
from pathlib import Path

import pytest

from support import BUGS, LITMUS, MORE_DRIVERS, ROOT, RUSTICL, faulty, litmus
from support.audits import audited, verdicts

TESTS = ["MP+rel-acq", "SB+sc", "Add+rlx"]
ALL_KEPT = dict.fromkeys(TESTS, "kept")


def audit(device, *arguments, **environment):
    return litmus("audit", "--device", device, "--format", "json", *arguments, **environment)


def test_pocl_is_blamed_for_its_barrier_but_not_for_its_empty_mem_fence():
    done = audit(0, BUGS / "pocl-barrier-is-no-fence", "MP+mem-fence+wg", "MP+fences+wg", "Histogram+1x", "SB+sc+sg")
    assert verdicts(done) == {"barrier-as-fence": "broken", "MP+mem-fence+wg": "unread", "MP+fences+wg": "kept",
                              "Histogram+1x": "kept", "SB+sc+sg": "skip"}, done
    records = audited(done)
    assert done.status == 1 and records["barrier-as-fence"]["known_bug"] == "pocl-barrier-is-no-fence"
    assert "as one thread" in records["MP+mem-fence+wg"]["reason"] and "sub-groups" in records["SB+sc+sg"]["reason"]


def test_a_lost_fence_between_work_groups_is_broken_on_pocl_too():
    done = audit(0, "MP+fences", **faulty(find=r"atomic_work_item_fence\([^;]*", replace=""))
    assert verdicts(done) == {"MP+fences": "broken"} and "known_bug" not in audited(done)["MP+fences"], done


def test_rusticl_gives_spir_v_and_its_crash_costs_one_test():
    done = audit(0, "MP+fences+wg", "SB+runtime-barrier+local", "SB+sc", OCL_ICD_VENDORS=RUSTICL)
    assert verdicts(done) == {"MP+fences+wg": "kept", "SB+runtime-barrier+local": "error", "SB+sc": "skip"}, done
    assert audited(done)["SB+runtime-barrier+local"]["known_bug"] == "rusticl-runtime-barrier-abort"


def test_build_options_reach_the_driver():
    done = audit("sim", *TESTS, "--build-options", "-DLOST=memory_order_relaxed",
                 **faulty(find="memory_order_release", replace="LOST"))
    assert verdicts(done) == {**ALL_KEPT, "MP+rel-acq": "broken"}, done
    done = audit("sim", *TESTS, "--build-options", "-no-such-option")
    assert done.status == 3 and "cannot use these --build-options" in done.err and not done.out, done


def test_a_simulated_device_says_so():
    done = litmus("audit", "--device", "sim", *TESTS)
    assert done.status == 0 and "simulated" in done.out.lower(), done


@pytest.mark.parametrize("fault, reason", [("crash", "crashed"), ("hang", "hung")])
def test_a_driver_that_breaks_down_costs_only_that_test(fault, reason):
    done = audit("sim", *TESTS, "--timeout", "2s" if fault == "hang" else "60s", **faulty(build=fault, when="of SB"))
    assert done.status == 3 and verdicts(done) == {**ALL_KEPT, "SB+sc": "error"}, done
    assert reason in audited(done)["SB+sc"]["reason"]


@pytest.mark.parametrize("environment, reason", [
    (faulty(no_binaries=1), "gives an empty one"),
    (faulty(binary=".version 8.0 .target sm_80"), "holds no LLVM bitcode and no SPIR-V"),
    (faulty(binary="header BC\udcc0\udcde of a later release"), "cannot be read"),
])
def test_a_binary_without_readable_ir_shows_nothing_after_few_builds(environment, reason):
    done = audit("sim", "MP+*", **environment, FAULT_LOG="builds")
    assert done.status == 4 and set(verdicts(done).values()) <= {"unread", "skip"}, done
    assert reason in audited(done)["MP+rel-acq"]["reason"] and len(Path("builds").read_text().splitlines()) < 5


@pytest.mark.parametrize("driver", [driver for driver in MORE_DRIVERS if "intel" in driver])
def test_intel_s_bitcode_is_read_or_too_new_but_no_error(driver):
    assert set(verdicts(audit(0, *TESTS, "CAS+rlx", OCL_ICD_VENDORS=driver)).values()) in ({"unread"}, {"kept"})


def over_a_link_that_is_cut(*options):
    """A build is some 20 kB, so the second is cut off."""
    link = [sys.executable, "-S", ROOT / "tests/remote/bad_link.py", "--fault=cut", "--after=30000", *options, LITMUS]
    return audit("sim", *TESTS, "--via", shlex.join(map(str, link)))


def test_a_lost_link_is_opened_again():
    done = over_a_link_that_is_cut()
    assert done.status == 0 and verdicts(done) == ALL_KEPT and len(Path("links").read_text()) == 2, done


def test_a_link_that_never_stays_up_blames_no_test():
    done = over_a_link_that_is_cut("--faulty=1000", "--after=10000")
    assert done.status == 3 and not verdicts(done) and "link" in done.err, done
