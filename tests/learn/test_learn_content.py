"""What the lessons show a student: each term after its definition, listings that compile, and claims that come true."""

import re
import subprocess

import pytest

from support import litmus, run, write
from support.learner import screens

# A pattern for a term, the lesson that teaches it, and words of the paragraph that does.
TERMS = [
    (r"threads?|P[01]", 1, "A thread is one work-item"),
    (r"locations?|initial(ly)?|stores?|loads?|access(es)?|r0", 1, "To store is to write a location"),
    (r"executions?|outcomes?|model|allowed|forbidden|\d:r\d", 1, "the values at its end are the outcome"),
    (r"atomic\w*", 1, "each happens whole or not at all"),
    (r"memory orders?|\w*relaxed", 1, "memory_order_relaxed is the weakest"),
    (r"\w*scope\w*", 1, "The scope says to which threads"),
    (r"interleave\w*", 1, "their accesses ran one at a time"),
    (r"write buffers?|drain\w*|shared memory|store buffering", 1, "A store may wait in a write buffer"),
    (r"caches?|stale|invalidat\w+", 1, "That copy may be stale"),
    (r"miss(es|ed)?", 1, "it gets an older value"),
    (r"\w*fences?|\w*seq_cst", 1, "A fence is a statement"),
    (r"CLK_GLOBAL_MEM_FENCE", 1, "applies it to global memory"),
    (r"updates?|read-modify-writes?", 2, "That is called a read-modify-write, or an update"),
    (r"flags?|message passing", 2, "to say that the data is ready"),
    (r"happen(s|ed)? before", 2, 'we say that the store "happens before" the load'),
    (r"\w*release[sd]?", 2, "A release, in the writer"),
    (r"\w*acquire[sd]?", 2, "An acquire, in the reader"),
    (r"synchronis\w+|publish\w*", 3, "we say that the two fences synchronise"),
    (r"plain", 5, "is called plain"),
    (r"rac(e|es|y)|undefined", 5, "the program has a data race"),
    (r"barriers?", 5, "wait for each other"),
    (r"volatile", 5, "tells the compiler to keep every access"),
    (r"\w*acq_rel", 6, "is both an acquire and a release"),
    (r"work.group scope|memory_scope_work_group", 7, "makes the promise to the threads of your own"),
    (r"inclusive", 7, "must take in the other's thread"),
    (r"mem_fence", 7, "is the fence of OpenCL 1.x"),
    (r"local", 8, "local memory of its own"),
    (r"CLK_LOCAL_MEM_FENCE|fence flags?", 8, "is called its fence flags"),
    (r"reduction", 10, "A reduction adds up an array"),
    (r"audit", 11, "it reads the code that a compiler makes"),
]
UNTAUGHT = r"sub-groups?|compute units?|release sequence|program order|modification order|lenient|verdict|" \
           r"instances?|before itself"
CLANG = ["clang-15", "-x", "cl", "-cl-std=CL2.0", "-target", "spir64", "-fsyntax-only", "-Werror"]


@pytest.fixture(scope="module")
def on_the_model():
    return whole_course("--no-device")


@pytest.fixture(scope="module")
def simulated():
    return whole_course("--device", "sim")


def whole_course(*options):
    done = litmus("learn", "all", *options)
    assert done.status == 0 and not done.err, done
    return done.out


def steps(kind):
    return [{**step, "lesson": lesson["number"]} for lesson in litmus("learn", "--format", "json").records("lesson")
            for step in lesson["steps"] if step["kind"] == kind]


def experiments(course):
    return zip(steps("experiment"), course.split("\nExperiment ")[1:], strict=True)


def paragraphs(course):
    """With their lessons. A title only announces its subject."""
    for number, text in re.findall(r"^Lesson (\d+): .*?\n(.*?)(?=^Lesson \d+:|\Z)", course, re.M | re.S):
        yield from ((int(number), paragraph) for paragraph in text.split("\n\n"))


@pytest.fixture
def with_remarks_on_devices(on_the_model):
    """Those that only a real device brings out, each where it would stand."""
    first, *others = on_the_model.split("* is what the question asks about.")
    remarks = [step.get("unseen", "") for step in steps("experiment")]
    return first + "".join(remark + text for remark, text in zip(remarks, others, strict=True))


@pytest.mark.parametrize("way", ["on_the_model", "with_remarks_on_devices", "simulated"])
def test_no_term_is_printed_before_its_definition(way, request):
    course = list(paragraphs(request.getfixturevalue(way)))
    for term, lesson, definition in TERMS:
        first = next(found for found in course if re.search(rf"\b({term})\b", found[1], re.I))
        assert first[0] == lesson and definition in first[1], (term, first)
    assert not [found for found in course if re.search(rf"\b({UNTAUGHT})\b", found[1], re.I)]


def test_every_broken_experiment_breaks_on_the_simulated_gpu_and_no_other(simulated):
    broken = set()
    for step, shown in experiments(simulated):
        count = int(re.search(rf"\* {re.escape(step['outcome'])} +\w+ +([\d,]+)", shown)[1].replace(",", ""))
        assert (count > 0) == ("The simulated GPU showed a starred" in shown) == (step["answer"] != "never"), shown
        assert ("One run on the simulated GPU" in shown) == (count > 0), shown
        broken |= {step["lesson"]} if count else set()
    assert broken == set(range(1, 12))


def test_every_claim_comes_true_on_the_simulated_gpu():
    claims = steps("claim")
    tests = run("--device", "sim", "--iterations", "5k", *{claim["test"] for claim in claims}).tests
    for claim in claims:
        test = tests[claim["test"]]
        seen = any(outcome.get("satisfies") for outcome in test["outcomes"])
        assert test["instances"] >= 5000 and test["verdict"] in ("pass", "racy"), test
        if "cl_version" in claim:  # a race by the letter of one version, on a machine that obeys the others too
            assert not seen and test["verdict"] == "racy", claim
        else:
            assert seen == (claim["answer"] != "never"), claim


def listing(shown):
    numbers, lines = zip(*re.findall(r"^ *(\d+) (.*)", shown.split("\n\n")[0], re.M))
    assert [int(number) for number in numbers] == list(range(1, len(lines) + 1)), shown
    return lines


def assert_compile(listings):
    """In one file, since clang takes long to start."""
    code = "".join(re.sub(r"(?m)^void P", f"void test{n}_P", "\n".join(lines) + "\n")
                   for n, lines in enumerate(listings))
    done = subprocess.run([*CLANG, write(code, "listings.cl")], capture_output=True, text=True)
    assert listings and done.returncode == 0, done.stderr


def test_every_listing_is_opencl_c_that_fits_80_columns(on_the_model):
    shown = [text for _, text in experiments(on_the_model)]
    claimed = {claim["test"] for claim in steps("claim")}
    shown += litmus("explain", *claimed).out.split(", under opencl ")[1:]
    listings = set(map(listing, shown))
    assert len(shown) == len(steps("experiment")) + len(claimed)
    assert_compile(listings)
    for lines in listings:
        assert max(map(len, lines)) <= 76 and len(re.findall(r"// in work-group \d", "\n".join(lines))) == 2, lines


@pytest.mark.long
def test_the_listings_of_the_core_suite_compile():
    shown = [text for text in litmus("explain", "*").out.split(", under opencl ")[1:] if "\nNot shown: " not in text]
    assert len(shown) > 300
    assert_compile([listing(text) for text in shown])


def test_a_listing_compiles_where_the_test_is_no_opencl_c():
    write("""C loose
{ x = 0; y = 0; }
P0 (atomic_int *x, int *y) {
  for (int i = 0; i < 2; i++)
    *x = i;  // twice
  atomic_thread_fence(memory_order_release);
  atomic_store(y, 1);
}
P1 (atomic_int *x, int *y) {
  int r0 = atomic_load(y);
}
exists (1:r0=1)
""", "course/loose.litmus")
    write("Title\n\n@experiment loose reachable 1:r0=1\nCan it?\n", "course/1-own.txt")
    lines = listing(litmus("learn", "1", "--course", "course", "--no-device").out.split("\nExperiment ")[1])
    assert_compile([lines])
    assert "i++" in "".join(lines) and "    *(global int *)x = i; // twice" in lines, lines


def test_each_line_that_is_named_holds_what_is_said_of_it(simulated):
    code = {"stor": r"store|\*\w = |\] = ", "load": r"load|= \*|\+ partial", "updat": "fetch_", "fence": "fence",
            "barrier": "barrier"}
    checked = 0
    for _, shown in experiments(simulated):
        lines = listing(shown)
        for kind, number in re.findall(r"\b(stor|load|updat|fence|barrier)\w*(?: (?:of|to|from|[\w\[\]-]+)){0,4}? "
                                       r"\(line (\d+)\)", re.sub(r"its fence|P\d reads", ";", shown)):
            assert re.search(code[kind], lines[int(number) - 1]), (kind, number, shown)
            checked += 1
    assert checked > 200


def test_the_listings_show_what_the_text_speaks_of(on_the_model):
    code = {step["test"]: "\n".join(listing(shown)) for step, shown in experiments(on_the_model)}
    assert code["MP+volatile-flag"].count("volatile global int *y") == 2
    assert re.findall(r"\((\w), (?:1, )?memory_order_(\w+)", code["MP+flag-rel-acq"]) == [
        ("x", "relaxed"), ("y", "release"), ("y", "acquire"), ("x", "relaxed")]
    assert "(global int *x, local atomic_int *y)" in code["MP+bridge+wg"] and '"not read"' in code["MP+bridge+wg"]


def test_a_file_keeps_its_own_lines():
    text = litmus("show", "MP+fences").out
    line = next(n for n, code in enumerate(text.splitlines(), 1) if "memory_order_release" in code)
    assert f"release fence (line {line})" in litmus("explain", write(text)).out and line > 3
    assert f"release fence (line {line})" in litmus("explain", "MP+fences", "--format", "json").out
    assert "release fence (line 3)" in litmus("explain", "MP+fences").out


@pytest.mark.parametrize("options", [["--no-device"], pytest.param(["--device", "sim"], marks=pytest.mark.long)])
def test_nothing_scrolls_off_80_by_24_unread(options):
    shown = [re.sub(r"\r|\033\[[AK]", "", screen).strip("\n").split("\n")
             for screen in screens([b"y\n"] * len(steps("experiment")), "all", *options, rows=24, columns=80)]
    assert "That was the last lesson" in " ".join(shown[-1])
    assert not [line for screen in shown for line in screen if line.endswith("(line")]
    assert not [screen for screen in shown if len(screen) > 24 or max(map(len, screen)) > 80]
