"""Headers that change OpenCL C's built-ins: an audit catches each fault, and blames nothing that is only stronger."""

import functools
import itertools
import re
import shlex
from pathlib import Path

import pytest

from benchmarks.auditing import COMPILERS, share_read
from planted import FAULTS, STRENGTHENINGS
from support import litmus, write
from support.audits import audit, audited

pytestmark = pytest.mark.unsanitized
HEADERS = Path(__file__).parent / "headers"
WITNESSES = sorted({fault.witness for fault in FAULTS.values()})
TARGETS = [pytest.param(name, marks=pytest.mark.skipif(COMPILERS[name].missing(), reason=f"this machine lacks {name}"))
           for name in ("spir", "spir-v", "amd-19")]


def including(header, definitions):
    return shlex.join(["-include", str(HEADERS / header), *(f"-D{word}" for word in definitions.split())])


@functools.cache
def text_of(name):
    return litmus("show", name).out


def audit_each(target, cases):
    """One audit, in which each test has a header of its own. A case is a label, a test, a header and definitions."""
    macros = {name for path in HEADERS.iterdir() for name in re.findall(r"#(?:define|ifdef) (\w+)", path.read_text())}
    write("".join(f"#undef {name}\n" for name in sorted(macros | {"ON", "TO_ORDER", "TO_SCOPE"})), "undo.h")
    for label, test, header, definitions in cases:
        write(text_of(test).replace(f"OpenCL {test}", f"OpenCL {label}", 1), f"cases/{label}.litmus")
        lines = [f"#define {word.replace('=', ' ')}\n" for word in definitions.split()]
        write(f'#include "undo.h"\n{"".join(lines)}#include "{HEADERS / header}"\n', f"{label}.h")
    plant = r"""sed -i -E 's|^/\* P[0-9]+ of (case\S+) \*/|#include "\1.h"|' {in}"""
    results = audited(audit(f"{plant} && {COMPILERS[target].command('-I.')}", "cases"))
    assert len(results) == len(cases)
    return results


def other_than(verdict, results):
    return {name: (result["verdict"], result.get("reason")) for name, result in results.items()
            if result["verdict"] != verdict}


def test_the_witnesses_are_core_tests_and_each_definition_has_a_case():
    assert set(WITNESSES) <= {entry["name"] for entry in litmus("list", "--format", "json").records("entry")}
    for header, used in ("faults.h", [f.definitions for f in FAULTS.values()]), ("stronger.h", STRENGTHENINGS.values()):
        assert set(re.findall(r"#ifdef (\w+)", (HEADERS / header).read_text())) <= set(re.split("[ =]", " ".join(used)))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.slow
def test_each_fault_breaks_its_witness(target):
    results = audit_each(target, [(f"case-{name}", fault.witness, "faults.h", fault.definitions)
                                  for name, fault in FAULTS.items()])
    harmless = {f"case-{name}": results.pop(f"case-{name}") for name, fault in FAULTS.items()
                if target in fault.harmless_on}
    assert not other_than("broken", results)
    assert not other_than("kept", harmless)


@pytest.mark.parametrize("target", TARGETS)
def test_the_witnesses_are_kept_without_a_fault(target):
    done = audit(COMPILERS[target].command(including("faults.h", "")), *WITNESSES)
    assert not other_than("kept", audited(done)) and done.status == 0


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.slow
def test_nothing_stronger_breaks_a_witness(target):
    """Each witness meets every third strengthening."""
    pairs = [(name, test) for (s, name), (t, test) in itertools.product(enumerate(STRENGTHENINGS), enumerate(WITNESSES))
             if (s + t) % 3 == 0]
    assert not other_than("kept", audit_each(target, [(f"case-{name}.{test}", test, "stronger.h", STRENGTHENINGS[name])
                                                      for name, test in pairs]))


@pytest.mark.long
@pytest.mark.parametrize("target", [TARGETS[0], TARGETS[2]])
def test_all_strengthenings_together_break_no_core_test(target):
    done = audit(COMPILERS[target].command(including("stronger.h", STRENGTHENINGS["everything"])))
    assert done.status == 0 and share_read(audited(done).values()) >= 0.9, done
