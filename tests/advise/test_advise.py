"""`advise`: its advice is right, minimal and complete, and its diffs apply."""

import itertools
import os
import re
import subprocess
from pathlib import Path

import pytest

from support import RUSTICL, check, litmus, lock, threads, write

WEAKER = {
    "memory_order_seq_cst": ["memory_order_acq_rel", "memory_order_acquire", "memory_order_release"],
    "memory_order_acq_rel": ["memory_order_acquire", "memory_order_release"],
    "memory_order_acquire": ["memory_order_relaxed"],
    "memory_order_release": ["memory_order_relaxed"],
    "memory_scope_all_svm_devices": ["memory_scope_device"],
    "memory_scope_device": ["memory_scope_work_group"],
    "CLK_GLOBAL_MEM_FENCE": ["0"],
    "CLK_LOCAL_MEM_FENCE": ["0"],
    "mem_fence": ["read_mem_fence", "write_mem_fence"],
}
ORDERS = {"relaxed": "", "acquire": "a", "release": "r", "acq_rel": "ar", "seq_cst": "ars"}
SCOPES = {"work_group": "", "device": "d"}
FLAGS = {"CLK_GLOBAL_MEM_FENCE": "g", "CLK_LOCAL_MEM_FENCE": "l", "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE": "gl"}
WEAKENED = " /* weakened */"
STALE = "exists (1:r0=1 /\\ 1:r1=0)"


def advise(test, *options, **environment):
    """The head record and the advice. A slow machine must not cut the search short."""
    done = litmus("advise", test, "--format", "json", "--time-limit", "1h", *options, **environment)
    [head] = done.records("advise")
    assert done.status == 0 and head["count"] == len(done.records("advice")) and not head["incomplete"], done
    return head, done.records("advice")


def check_all(sources, *options):
    folder = Path(f"batch{len(os.listdir())}")
    for index, source in enumerate(sources):
        write(source, folder / f"{index:06}.litmus")
    records = litmus("check", "--format", "json", folder, *options).records("check") if sources else []
    assert len(records) == len(sources)
    return records


def assert_right(text, advice, *options):
    """Each diff, applied to the text, gives that advice's source, which passes."""
    assert advice
    for piece in advice:
        write(text, "patched.litmus")
        subprocess.run(["patch", "--silent", "--fuzz=0", "patched.litmus"], input=piece["diff"].encode(), check=True)
        assert Path("patched.litmus").read_bytes() == piece["source"].encode()
        assert not Path("patched.litmus.orig").exists(), "a hunk was not where it said"
    answers = {record["answer"] for record in check_all([piece["source"] for piece in advice], *options)}
    assert answers == {"never" if re.search("exists|forall", text) else "no-condition"}


def fixes(text, *options):
    head, advice = advise(write(text), *options)
    assert_right(text, advice, *options)
    return advice


def weakenings(source, start, end):
    """The source with one word between the two positions made weaker."""
    for word in re.compile(r"\w+").finditer(source, start, end):
        for weaker in WEAKER.get(word[0], []):
            yield source[:word.start()] + weaker + WEAKENED + source[word.end():]


def weakenings_of_fix(text, piece):
    """Each part is undone, and each is weakened as far as that leaves it no weaker than it was."""
    lines, original = piece["source"].splitlines(keepends=True), text.splitlines(keepends=True)
    added = 0
    for part in piece["parts"]:
        is_new = part["kind"] == "add-fence"
        at = part["line"] - 1 + added + (is_new and part["side"] == "after")
        added += is_new
        yield "".join(lines[:at] + ([] if is_new else [original[part["line"] - 1]]) + lines[at + 1:])
        if part["kind"] != "change" or part["from"]["order"] == "relaxed":
            start = len("".join(lines[:at]))
            end = start + len(lines[at]) if part["kind"] != "change" else start + lines[at].find("memory_scope")
            if f"P{part['thread']}@host" in text:
                end = start + lines[at].find("memory_scope")
            yield from weakenings(piece["source"], start, end)


def weakenings_of_device_code(source):
    """A host thread's scopes mean nothing."""
    for thread in re.finditer(r"^P\d+@(?!host).*?^}", source, re.M | re.S):
        yield from weakenings(source, *thread.span())


@pytest.mark.long
def test_advice_on_the_core_suite_is_right_and_minimal():
    names = [entry["name"] for entry in litmus("list", "--format", "json").records("entry")]
    findings, weakened = set(), []
    for name in names:
        text = litmus("show", name).out
        if len(re.findall(r"^P\d+@", text, re.M)) not in (2, 3):
            continue
        head, advice = advise(name)
        findings.add(head["finding"])
        if advice:
            assert_right(text, advice)
        for piece in advice if head["finding"] == "strengthen" else []:
            weakened += weakenings_of_fix(text, piece)
        for source in {"weaken": [piece["source"] for piece in advice], "minimal": [text]}.get(head["finding"], []):
            weakened += weakenings_of_device_code(source)
    assert {"strengthen", "weaken", "minimal"} <= findings and len(weakened) > 300
    # What could be weaker must never run: an endless loop in front of it changes nothing.
    still_right = [source for source, record in zip(weakened, check_all(weakened)) if record.get("answer") == "never"]
    trapped = [re.sub(f"^(?=.*{re.escape(WEAKENED)})", "while (1) {} ", source, flags=re.M) for source in still_right]
    assert [source for source, record in zip(trapped, check_all(trapped))
            if WEAKENED not in source or record["hangs"] or record["answer"] != "never"] == []


def access(location, value=None, order="relaxed", scope="device"):
    if order == "plain":
        return f"*{location} = {value};" if value == 1 else f"int {value} = *{location};"
    modes = f"memory_order_{order}, memory_scope_{scope}"
    if value == 1:
        return f"atomic_store_explicit({location}, 1, {modes});"
    return f"int {value} = atomic_load_explicit({location}, {modes});"


def access_forms(location, value, order="relaxed", scope="device"):
    """Each way to write the access that is no weaker, with its strength as a set of letters."""
    forms = {access(location, value, order): set()} if order == "plain" else {}
    for o, s in itertools.product(["relaxed", "release" if value == 1 else "acquire", "seq_cst"], SCOPES):
        if set(ORDERS.get(order, "") + SCOPES[scope]) <= set(ORDERS[o] + SCOPES[s]):
            forms[access(location, value, o, s)] = set("A" + ORDERS[o] + SCOPES[s])
    return forms


def fence_forms(scopes=("device",), flags=("CLK_GLOBAL_MEM_FENCE",)):
    return {"": set(), **{f"atomic_work_item_fence({f}, memory_order_{o}, memory_scope_{s});":
                          set(ORDERS[o] + SCOPES[s] + FLAGS[f])
                          for o, s, f in itertools.product(list(ORDERS)[1:], scopes, flags)}}


def message_passing(data=("relaxed", "device"), store=("relaxed", "device"), **fences):
    """Where there are more fences to try, the data stays as it is."""
    first, last = (dict(list(access_forms("x", value, *data).items())[:1 if fences else 5]) for value in (1, "r1"))
    return [first, fence_forms(**fences), access_forms("y", 1, *store),
            access_forms("y", "r0"), fence_forms(**fences), last]


def store_buffering(**fences):
    return [access_forms("x", 1), fence_forms(**fences), access_forms("y", "r0"),
            access_forms("y", 1), fence_forms(**fences), access_forms("x", "r1")]


BOTH_MISS = "exists (0:r0=0 /\\ 1:r1=0)"
NARROW = ("relaxed", "work_group")
SPACES = {
    "MP": (message_passing(), dict(condition=STALE), []),
    "MP, rc11": (message_passing(), dict(condition=STALE), ["--model", "rc11"]),
    "SB": (store_buffering(), dict(condition=BOTH_MISS), []),
    "SB, one group, 2.0": (store_buffering(scopes=SCOPES), dict(condition=BOTH_MISS, groups=[0, 0]),
                           ["--cl-version", "2.0"]),
    "SB, one group, scoped": (store_buffering(scopes=SCOPES), dict(condition=BOTH_MISS, groups=[0, 0]),
                              ["--model", "opencl-scoped-sc"]),
    "plain data": (message_passing(data=("plain", "work_group")), dict(condition=STALE), []),
    "unequal scopes": (message_passing(store=NARROW, scopes=SCOPES), dict(condition=STALE, groups=[0, 0]), []),
    "unequal scopes, 3.1": (message_passing(store=NARROW, scopes=SCOPES), dict(condition=STALE, groups=[0, 0]),
                            ["--cl-version", "3.1"]),
    "local flag": (message_passing(flags=FLAGS, scopes=["work_group"]),
                   dict(condition=STALE, groups=[0, 0], parameters="global atomic_int *x, local atomic_int *y"), []),
}


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.long
def test_advice_is_every_minimal_choice_that_brute_force_finds(space):
    sites, frame, options = SPACES[space]
    choices = list(itertools.product(*sites))
    sources = [threads("\n".join(choice[:3]), "\n".join(choice[3:]), **frame) for choice in choices]
    records = check_all(sources, *options)
    passing = [({(site, letter) for site, form in enumerate(choice) for letter in sites[site][form]}, record["hash"])
               for choice, record in zip(choices, records) if record["answer"] == "never"]
    minimal = []
    for strength, test_hash in sorted(passing, key=lambda found: len(found[0])):
        if not any(weaker < strength for weaker, _ in minimal):
            minimal.append((strength, test_hash))

    advised = [record["hash"] for record in check_all([piece["source"] for piece in fixes(sources[0], *options)])]
    assert sorted(advised) == sorted(test_hash for _, test_hash in minimal)


def test_message_passing_gets_atomics_then_mixtures_then_fences():
    head, advice = advise("MP+rlx")
    assert (head["answer"], head["finding"]) == ("reachable", "strengthen")
    assert [[(part["kind"], part["thread"], part["to"]["order"]) for part in piece["parts"]] for piece in advice] == [
        [("change", 0, "release"), ("change", 1, "acquire")],
        [("add-fence", 0, "release"), ("change", 1, "acquire")],
        [("change", 0, "release"), ("add-fence", 1, "acquire")],
        [("add-fence", 0, "release"), ("add-fence", 1, "acquire")]]
    text = litmus("advise", "MP+rlx").out
    assert text.startswith("MP+rlx: the condition can happen; 4 minimal ways to fix that\n")
    assert "1. Make P0's store to y release (line 12); make P1's load of y acquire (line 16)\n" in text
    assert all(piece["diff"] in text for piece in advice)
    assert litmus("advise", "MP+rlx", "--diff", "4").out == advice[3]["diff"]


def test_a_right_test_is_weakened_or_left_alone():
    head, [piece] = advise("MP+sc")
    assert head["finding"] == "weaken"
    assert [part["to"]["order"] for part in piece["parts"]] == ["relaxed", "release", "acquire", "relaxed"]
    assert advise("MP+fences")[0]["finding"] == "minimal"
    assert "nothing in it is stronger than it needs" in litmus("advise", "SB+sc").out


def test_two_ways_to_do_one_job_give_a_choice_of_which_to_drop():
    text = threads(access("x", 1) + "\nmem_fence(CLK_GLOBAL_MEM_FENCE); // why\n" + access("y", 1, "release"),
                   access("y", "r0", "acquire") + access("x", "r1"), condition=STALE, groups=[0, 0])
    kept, dropped = sorted((piece["source"] for piece in fixes(text)), key=lambda source: "mem_fence" not in source)
    assert "write_mem_fence(CLK_GLOBAL_MEM_FENCE); // why" in kept and "release" not in kept
    assert "\n// why\n" in dropped and "memory_order_release" in dropped
    assert "memory_scope_device" not in kept + dropped


def test_equivalent_places_are_one_piece_of_advice():
    text = threads("\n".join([access("x", 1), "int r = 2;", access("z", 1), access("y", 1)]),
                   "\n".join([access("y", "r0"), access("z", "r2"), access("x", "r1")]),
                   condition=STALE, parameters="global atomic_int *x, global atomic_int *y, global atomic_int *z")
    advice = fixes(text)
    assert len(advice) == 4
    assert [(part["line"], part["elsewhere"]) for part in advice[3]["parts"]] == [
        (6, [{"side": "before", "line": 7}]), (11, [{"side": "before", "line": 12}])]


def test_a_fence_inside_a_line_is_placed_by_its_column():
    reader = "int r0 = 1;\nif (atomic_load_explicit(y, memory_order_relaxed)) r0 = *x;"
    writer = "int i = 0;\ndo *x = 1;\nwhile (atomic_exchange_explicit(y, 1, memory_order_relaxed) && i);"
    advice = fixes(threads(writer, reader, condition="exists (1:r0=0)",
                           parameters="global int *x, global atomic_int *y"))
    assert "(after line 5, inside the loop)" in advice[-1]["summary"]
    assert "(line 10, before column 52)" in advice[-1]["summary"] and advice[-1]["parts"][1]["column"] == 52


def test_interleaving_cannot_be_ordered_away():
    text = threads("*x += 1;", "*x += 1;", condition="exists (x=1)", parameters="global int *x")
    head, advice = advise(write(text))
    assert (head["finding"], advice) == ("interleaving", [])
    assert "no ordering can help" in head["summary"] and "interleaving gives x=1" in head["reason"]


@pytest.mark.parametrize("bodies, finding, words", [
    ([access("x", 1), access("x", "r0")], "no-condition", "exists"),
    (["while (atomic_load(x) == 0) {}", ""], "never-ends", "never satisfied"),
    (["int r0 = atomic_load(x); atomic_store(&y[r0], 1);", access("x", 1)], "no-help", "index"),
    (["barrier(CLK_GLOBAL_MEM_FENCE);", access("x", 1)], "no-help", "barriers"),
])
def test_says_why_there_is_no_advice(bodies, finding, words):
    head, advice = advise(write(threads(*bodies, groups=[0, 0])))
    assert (head["finding"], advice) == (finding, []) and words in head["reason"]


def test_forall_and_loops():
    advice = fixes(lock("relaxed").replace("exists (y=1)", "forall (y=2)"))
    assert [part["to"]["order"] for part in advice[0]["parts"]] == ["release", "release"]


@pytest.mark.parametrize("statement, expected", [
    ("*x = 1;", "atomic_store_explicit(x, 1, M);"),
    ("(*x)++;", "atomic_store_explicit(x, *x + 1, M);"),
    ("x[0] *= 1 + 2;", "atomic_store_explicit(&x[0], x[0] * (1 + 2), M);"),
    ("x[x[1]] = /* kept */ 1;", "atomic_store_explicit(&x[x[1]], /* kept */ 1, M);"),
    ("((volatile global int *)x)[0] = 1;", "atomic_store_explicit((volatile global int *)x + 0, 1, M);"),
    ("atomic_init(x, 1);", "atomic_store_explicit(x, 1, M);"),
])
def test_a_race_without_a_condition_is_removed(statement, expected):
    def frame(first, second):
        return threads(first, second, parameters="global int *x", initial="int x[2] = {5, 0};")
    modes = "memory_order_relaxed, memory_scope_device"
    [piece] = fixes(frame(statement, "int r0 = *x;"))
    wanted = frame(expected.replace("M", modes), f"int r0 = atomic_load_explicit(x, {modes});")
    assert check(piece["source"])["hash"] == check(wanted)["hash"]
    assert ("/* kept */" in piece["source"]) == ("/* kept */" in statement)


def test_a_parameter_becomes_atomic_with_its_last_plain_access():
    text = threads("*x += 1;", "*x = 1;", "", parameters="global unsigned int *x")
    [piece] = fixes(text)
    assert piece["source"].count("global atomic_uint *x") == 2 and "unsigned" in piece["source"]
    assert "atomic_store_explicit(x, atomic_load_explicit(x, " in piece["source"]


def test_compare_exchange_has_two_orders():
    reader = """int r0 = 5;
atomic_compare_exchange_strong_explicit(y, &r0, 2, memory_order_relaxed, memory_order_relaxed);
""" + access("x", "r1")
    first = fixes(threads(access("x", 1) + access("y", 1, "release"), reader, condition=STALE))[0]
    assert "&r0, 2, memory_order_acquire, memory_order_acquire);" in first["source"]
    implicit = reader.replace("_explicit(y, &r0, 2, memory_order_relaxed, memory_order_relaxed", "(y, &r0, 2")
    [piece] = fixes(threads(access("x", 1) + "atomic_store(y, 1);", implicit, condition=STALE))
    assert "atomic_store_explicit(y, 1, memory_order_release);" in piece["source"]
    assert "strong_explicit(y, &r0, 2, memory_order_acquire, memory_order_acquire);" in piece["source"]


def test_opencl_1x():
    text = threads("*x = 1;\natomic_inc(y);", "while (atomic_cmpxchg(y, 1, 2) != 1) {}\nint r0 = *x;",
                   condition="exists (1:r0=0)", parameters="global int *x, volatile global int *y")
    rewritten, fenced = fixes(text)
    assert "atomic_fetch_add_explicit(y, 1, memory_order_release, memory_scope_device);" in rewritten["source"]
    assert rewritten["source"].count("volatile global atomic_int *y") == 1
    assert [part["kind"] for part in fenced["parts"]] == ["add-fence", "add-fence"]
    assert "mem_fence(" not in advise("MP+mem_fence-apart")[1][0]["source"].split("*)")[-1]


def test_barriers_change_together():
    def frame(barrier):
        return threads(f"*x = 1;\n{barrier}", f"{barrier}\nint r0 = *x;", condition="exists (1:r0=0)",
                       parameters="global int *x", groups=[0, 0])
    both = frame("barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);")
    right = frame("barrier(CLK_GLOBAL_MEM_FENCE);")
    assert fixes(frame("barrier(CLK_LOCAL_MEM_FENCE);"))[0]["source"] == both
    assert [piece["source"] for piece in fixes(both)] == [right]
    assert [piece["source"] for piece in fixes(frame("barrier(CLK_GLOBAL_MEM_FENCE);\nB: barrier(0);"))] == [right]


def test_a_host_thread_needs_all_devices_scope():
    text = threads(access("x", 1) + "\n" + access("y", 1), access("y", "r0") + "\n" + access("x", "r1"),
                   condition=STALE).replace("P1@wg 1, dev 0", "P1@host")
    advice = fixes(text)
    assert len(advice) == 4
    assert {part["to"]["scope"] for piece in advice for part in piece["parts"] if not part["thread"]} == {"all-devices"}


def test_the_c_dialect_stays_c():
    text = """C MP
{}
P0 (int *x, atomic_int *y) { *x = 1; atomic_store_explicit(y, 1, memory_order_relaxed); }
P1 (int *x, atomic_int *y) { int r0 = atomic_load_explicit(y, memory_order_relaxed); int r1 = *x; }
exists (1:r0=1 /\\ 1:r1=0)"""
    sources = "".join(piece["source"] for piece in fixes(text, "--model", "c11"))
    assert "atomic_thread_fence(memory_order_release);" in sources and "scope" not in sources
    assert advise(write(text), "--model", "sc")[0]["finding"] == "minimal"


@pytest.mark.parametrize("reader", [
    "int r1 = 1; if (R) r1 = *x; // kept",
    "int r1 = 1;\nif (R)\n\tr1 = *x; // kept\nelse\n\tr1 = 1;",
    "int r1 = 1; if (!R) r1 = 1; else if (r1) r1 = *x; else {} // kept",
    "int r1 = 1; for (int i = 0; i < 1; i++) if (R) r1 = *x;\n// kept",
])
@pytest.mark.parametrize("line_end, start", [("\n", ""), ("\r\n", "\ufeff")])
def test_diffs_keep_the_layout(reader, line_end, start):
    reader = reader.replace("R", "atomic_load_explicit(y, memory_order_relaxed)")
    text = threads("*x = 1;\n" + access("y", 1), reader, condition="exists (1:r1=0)",
                   parameters="global int *x, global atomic_int *y")
    advice = fixes(start + text.rstrip().replace("\n", line_end))
    assert len(advice) == 4
    for piece in advice:
        source = piece["source"]
        assert "// kept" in source and source.startswith(start + "OpenCL") and source.endswith(")")
        assert source.count("\n") == source.count(line_end)


def test_a_file_name_with_spaces_reaches_patch():
    name = write(litmus("show", "MP+rlx").out, "my tests/é \x1b.litmus")
    diff = litmus("advise", name, "--diff", "1").out
    assert "\x1b" not in diff
    subprocess.run(["patch", "--silent", "-p0"], input=diff.encode(), check=True)
    assert litmus("check", "--expect", "never", name).status == 0


def test_a_device_gets_only_what_it_supports():
    assert len(advise("MP+rlx", "--device", "0")[1]) == 4
    head, advice = advise("MP+rlx", "--device", "0", OCL_ICD_VENDORS=RUSTICL)
    assert (head["finding"], advice) == ("unsupported", []) and "atomic-device" in head["missing"]
    assert "no fix is left" in head["summary"]
    head, [piece] = advise("MP+rel-acq+wg", "--device", "0", OCL_ICD_VENDORS=RUSTICL)
    assert piece["needs"] == [] and piece["source"].count("atomic_work_item_fence") == 2 and head["left_out"] == 3
    assert check(piece["source"])["answer"] == "never"


def test_a_search_that_is_cut_short_says_so():
    names = "abcdefgh"
    ring = threads(*[access(a, 1) + access(b, "r0") for a, b in zip(names, names[1:] + names[0])],
                   parameters=", ".join(f"global atomic_int *{name}" for name in names),
                   condition="exists (" + " /\\ ".join(f"{t}:r0=0" for t in range(len(names))) + ")")
    done = litmus("advise", write(ring), "--time-limit", "0.001ms", "--format", "json")
    [head] = done.records("advise")
    assert head["incomplete"] and head["finding"] == "strengthen" and "may be incomplete" in head["limit"]
    assert "nothing" not in litmus("advise", "MP+fences", "--time-limit", "0.001ms").out.splitlines()[0]


@pytest.mark.parametrize("arguments, words", [
    ([], "one test"), (["MP+*"], "ambiguous"), (["absent.litmus"], "absent"), (["MP+rlx", "--diff", "5"], "has 4"),
    (["MP+rlx", "--diff", "0"], "--diff"), (["MP+rlx", "--format", "herd"], "text or json"),
    (["MP+rlx", "--device", "no such device"], "no such device"), (["long.litmus"], "too big for advice"),
])
def test_bad_usage(arguments, words):
    write(threads(*[access("y", "r0", scope="work_group") * 60] * 2, "*x = 1;", "*x = 2;"), "long.litmus")
    done = litmus("advise", *arguments)
    assert done.status == 2 and words in done.err and not done.out, done


def test_a_condition_that_nothing_gives_is_pointed_out():
    source = litmus("show", "MP+rel-acq").out
    assert "Check the condition" in litmus("advise", write(source.replace("1:r0=1", "1:r0=2"))).out
    assert "Check the condition" not in litmus("advise", "MP+sc").out


def test_an_update_that_stays_two_steps_is_pointed_out():
    counters = write(threads("*x += 1;", "*x += 1;", parameters="global int *x"))
    assert "atomic_fetch_add" in litmus("advise", counters).out
    assert "atomic_fetch_add" not in litmus("advise", "MP+rlx").out
