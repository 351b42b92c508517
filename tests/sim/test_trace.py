"""A trace tells what the simulated GPU did, and its cure works."""

import re
from pathlib import Path

import pytest

from support import ROOT, check, litmus, lock, threads, write

RELAXED = "memory_order_relaxed, memory_scope_device"
CELL = r"([\w\[\]]+)=(-?\d+)"


def traces(*arguments, **environment):
    done = litmus("explain", "--trace", "--format", "json", *arguments, **environment)
    assert done.status == 0, done
    return [record["trace"] for record in done.records("explain")]


def replay(trace, source):
    """Holds each sentence against those before it, the outcome and the source. All cells start at 0."""
    memory, waiting, older, loaded = {}, [], {}, {}

    def arrive(cell, value):
        older.setdefault(cell, set()).add(memory.get(cell, "0"))
        memory[cell] = value

    for step in trace["steps"]:
        text = step["text"]
        if step["kind"] == "drain":
            store = re.search(CELL, text).groups()
            assert store in waiting, text
            if re.search("(to|reaches) (local )?memory", text):
                waiting.remove(store)
                arrive(*store)
            continue
        line = source.splitlines()[step["line"] - 1]
        assert text.startswith(f"P{step['thread']} ") and f"(line {step['line']})" in text
        if step["kind"] == "pass":
            assert re.search("passes its (fence|barrier)", text)[1] in line, text
        if load := re.search("loads " + CELL, text):
            cell, value = load.groups()
            assert cell.split("[")[0] in line, text
            if register := re.search(rf"(r\d) = (\*{cell};|atomic_)", line):
                loaded[f"{step['thread']}:{register[1]}"] = value
            if hidden := re.search(CELL + " still waits", text):
                assert hidden.groups() in waiting and hidden[1] == cell, text
            if "finds in the write buffer" in text:
                assert (cell, value) in waiting, text
            elif "stale copy" in text:
                assert value in older.get(cell, {memory.get(cell, "0")}), text
                assert cell in older or cell in dict(waiting), text
            else:
                assert value == memory.get(cell, "0") and (hidden or cell not in dict(waiting)), text
        if store := re.search("stores " + CELL, text):
            assert store[1].split("[")[0] in line, text
            if "It waits in" in text:
                waiting.append(store.groups())
            else:
                arrive(*store.groups())
    state = dict(binding.split("=") for binding in trace["state"].split())
    told = {name: value for name, value in {**loaded, **memory}.items() if name in state}
    assert not waiting and told and told.items() <= state.items(), trace


# What a step must say, and what the remarks must.
CASES = {
    "SB+rlx": ("still waits in P\\d's write buffer", "add a seq_cst fence.* would have drained"),
    "Add+split": ("nothing has been stored", "no fence can prevent.* read-modify-write"),
    "MP+late-fence": ("fence .* drains x=1", "P0's fence .* comes too late in the code.* after the store of y=1"),
    "MP+one-fence": ("stale copy of x", "cannot invalidate.* acquire fence.* would have invalidated"),
    "MP+two-flags+release": ("stale copy of x", "z=1 did not release x=1"),
    "MP+volatile-flag": ("stale copy of x", "y=1 is not atomic"),
    "MP+half-bridge": ("local memory", "cover global and local"),
    "SB+rel-acq": ("still waits", "may itself wait in the write buffer"),
    "SB+one-fence": ("still waits", "cannot drain the write buffer of P1"),
    "MP+narrow-fences": ("waits in the write buffer of P0's work-group", "its scope is the work-group"),
    "Handoff+local-fence": ("still waits", "does not cover global memory"),
    "SB+fence-as-barrier": ("passes its fence", "does not make its thread wait.* add a barrier"),
    "SB+barrier-apart": ("passes its barrier", "only for the threads of its own work-group"),
    "LastGroup+no-acquire": ("in one step", "comes too early.* add an acquire fence"),
    "2+2W+rlx": ("where it overwrites", "would have drained"),
    "IRIW+rlx": ("stale copy", "would have invalidated"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_trace_agrees_with_its_outcome_and_names_the_cause_and_a_cure_that_works(name):
    source = litmus("show", name).out
    [trace] = traces(write(source))
    assert trace["simulated"] and "simulated GPU" in trace["heading"] and 4 <= len(trace["steps"]) <= 10
    replay(trace, source)
    in_step, in_remarks = CASES[name]
    remarks = " ".join(trace["remarks"])
    assert any(re.search(in_step, step["text"]) for step in trace["steps"]) and re.search(in_remarks, remarks), trace

    advice = litmus("advise", "--format", "json", "test.litmus").records("advice")
    cures = [piece["source"] for piece in advice if f"The cure: {piece['summary']}." in remarks]
    assert len(cures) == bool(advice) == ("The cure" in remarks)
    assert all(check(cure)["answer"] == "never" for cure in cures)


def test_with_its_cure_the_machine_no_longer_gives_the_outcome():
    [trace] = traces(write(litmus("show", "MP+volatile-flag").out))
    [cure] = [piece["source"] for piece in litmus("advise", "--format", "json", "test.litmus").records("advice")
              if piece["summary"] in trace["remarks"][-1]]
    [after] = traces(write(cure))
    assert (after["state"], after["steps"]) == (None, []) and "did not give this outcome in 32,768" in after["heading"]


def test_loops_compare_exchanges_and_nested_calls_are_traced():
    swap = f"int r0 = 0;\natomic_compare_exchange_strong_explicit(x, &r0, {{}}, memory_order_relaxed, {RELAXED});"
    swap = swap.replace("memory_scope_device", "memory_scope_work_group")
    sources = [lock("relaxed"), threads(swap.format(1), swap.format(2), condition="exists (0:r0=0 /\\ 1:r0=0 /\\ x=1)"),
               threads(*["atomic_store(x, atomic_load(x) + 1);"] * 3, condition="exists (x=1)")]
    found = traces(*[write(source, f"{number}.litmus") for number, source in enumerate(sources)])
    for trace, source in zip(found, sources, strict=True):
        replay(trace, source)
    assert [step["kind"] for step in found[1]["steps"]].count("update") == 2
    assert "read-modify-write" in found[2]["remarks"][0]


def test_a_failed_compare_exchange_is_blamed_and_not_the_release_that_it_loaded():
    source = threads(f"atomic_store_explicit(x, 1, {RELAXED});\natomic_store(y, 1);",
                     "int r0 = 0;\n"
                     f"atomic_compare_exchange_strong_explicit(y, &r0, 5, memory_order_acquire, {RELAXED});\n"
                     f"int r1 = atomic_load_explicit(x, {RELAXED});", condition="exists (1:r0=1 /\\ 1:r1=0)")
    [trace] = traces(write(source))
    assert sum("compare-exchange fails" in step["text"] for step in trace["steps"]) == 1
    assert "it fails, and its order is then only relaxed" in trace["remarks"][0]


def test_the_cure_is_no_barrier_that_keeps_the_message_from_being_sent():
    [trace] = traces(ROOT / "litmus/lessons/exercises/07-scopes.litmus")
    assert "device scope" in trace["remarks"][-1] and "barrier" not in trace["remarks"][-1]


def test_the_text_names_the_lines_of_the_listing_and_is_always_the_same():
    out = litmus("explain", "MP+rlx", "--trace").out
    assert out == litmus("explain", "MP+rlx", "--trace").out
    listing = dict(re.findall(r"^ *(\d+) (.*)$", out, re.MULTILINE))
    assert "atomic_store_explicit(x" in listing[re.search(r"\. P0 stores x=1 \(line (\d+)\)", out)[1]]
    assert "atomic_store_explicit(y" in listing[re.search(r"to P0 \(before line (\d+)\)", out)[1]]


def test_a_lesson_traces_its_broken_experiment_and_not_its_sound_one():
    out = litmus("learn", "1", "--device", "sim").out
    broken, sound = out.split("\nExperiment ")[1:]
    assert "One run on the simulated GPU that gave 0:r0=0 1:r0=0" in broken and "step by step" not in sound
    assert "step by step" not in litmus("learn", "1", "--no-device").out


def test_another_outcome_is_traced_but_gets_no_cure():
    [trace] = traces("MP+rlx", "--outcome", "1:r0=1 1:r1=1")
    assert trace["state"] == "1:r0=1 1:r1=1" and "cure" not in " ".join(trace["remarks"])


def test_a_faulty_machine_is_blamed_for_a_forbidden_outcome():
    [trace] = traces("CoWW+rlx", SIMGPU_FAULT="writes-overtake")
    assert trace["steps"] and trace["remarks"] == ["The model forbids this outcome, so the machine is at fault."]


def test_what_has_no_trace_says_so():
    [trace] = traces(write(threads("*x = 1;", "int r0 = *x;", condition="exists (1:r0=0)",
                                   parameters="global int *x").replace("P1@wg 1, dev 0", "P1@host")))
    assert not trace["steps"] and re.search("There is no trace.* host threads", trace["heading"])
    Path("k.cl").write_text("kernel void k() {}")
    for arguments in [("MP+rlx", "--format", "svg"), ("k.cl", "--groups", "1", "--local", "1")]:
        done = litmus("explain", "--trace", *arguments)
        assert done.status == 2 and "--trace takes" in done.err, done
