"""Real compilers and drivers: an audit reads most tests, and what it calls broken is in the catalogue."""

import pytest

from benchmarks.auditing import COMPILERS, share_read
from support import BUGS, MORE_DRIVERS, POCL, litmus
from support.audits import audit, audited

POCLS = [POCL, *(driver for driver in MORE_DRIVERS if "pocl" in driver)]
LLVM_BUGS = {"llvm-idempotent-rmw-as-load", "llvm-exchange-as-store"}

# llvm-spirv-15 aborts on a floating-point compare-exchange, on a sum of halves, and on a fence whose arguments are not
# constants. It refuses an integer of an odd width, which the optimiser may make.
TRANSLATOR_FAULTS = ["visitCallAtomicCmpXchg", "SPIRVAtomicFAddEXTInst", "To = ConstantInt", "InvalidBitWidth"]


def command(name, options=""):
    if COMPILERS[name].missing():
        pytest.skip(f"this machine lacks {' and '.join(COMPILERS[name].missing())}")
    return COMPILERS[name].command(options)


def bugs_in(done):
    return {record.get("known_bug", name) for name, record in audited(done).items() if record["verdict"] == "broken"}


def assert_mostly_read(done, excuses=()):
    records = audited(done).values()
    assert len(records) == len(litmus("list", "--format", "json").records("entry")), done
    assert not [(record["name"], record["reason"]) for record in records
                if record["verdict"] == "error" and not any(words in record.get("log", "") for words in excuses)]
    assert share_read(records) >= 0.9 and sum(record["verdict"] in ("skip", "error") for record in records) < 150


@pytest.mark.parametrize("bug", sorted(LLVM_BUGS))
def test_a_bug_of_clang_15_is_named_and_is_not_in_clang_19(bug):
    done = audit(command("amd-15"), BUGS / bug)
    assert done.status == 1 and bugs_in(done) == {bug}, done
    assert audit(command("amd-19"), BUGS / bug).status == 0


@pytest.mark.long
@pytest.mark.parametrize("name, bugs", [("amd-19", set()), ("amd-15", LLVM_BUGS), ("spir-v", set())])
def test_a_compiler_breaks_the_core_suite_only_by_its_known_bugs(name, bugs):
    done = audit(command(name))
    assert bugs_in(done) == bugs
    assert_mostly_read(done, TRANSLATOR_FAULTS if name == "spir-v" else ())


@pytest.mark.long
@pytest.mark.parametrize("driver", POCLS)
def test_pocl_breaks_the_core_suite_only_by_its_known_bug(driver):
    done = litmus("audit", "--device", "0", "--format", "json", OCL_ICD_VENDORS=driver)
    assert bugs_in(done) == {"pocl-barrier-is-no-fence"}
    assert_mostly_read(done)
