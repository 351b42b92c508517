"""`explain`: every scene is held against an independent checker, and every answer against `check`."""

import os
import re
from xml.etree import ElementTree

import pytest

from executions import COMMUNICATION, check_scene
from support import litmus, lock, random_programs, threads, write
from support.model_cases import APART, CASES, ONE, expand

MODELS = ["opencl", "opencl-scoped-sc", "c11", "rc11", "sc"]
CORPUS = os.environ.get("LITMUS_CORPUS")


def verify(story, answer):
    """`answer` is the record of `check`."""
    scenes = story["scenes"]
    assert story["headline"] and (scenes or story["notes"])
    listed = answer["states"] + answer["disputed"]
    for scene in scenes:
        check_scene(story, scene)
        if scene.get("hangs"):
            assert answer["hangs"] and "state" not in scene and "rule" not in scene
        elif story["answer"] == "never":
            assert "rule" in scene and scene["state"] not in listed
        elif story["answer"] == "reachable":
            assert "rule" not in scene and scene["state"] in answer["states"]
            assert scene["missing"] or not any(edge["kind"] in COMMUNICATION for edge in scene["cycle"])
        elif scene.get("reading") == "strict":
            assert scene["state"] in answer["disputed"] and "lenient reading allows" in scene["sentences"][-1]
    assert scenes or story["answer"] in ("never", "never-ends") or answer["incomplete"]


def verify_all(*arguments):
    stories = litmus("explain", "--format", "json", *arguments).records("explain")
    answers = litmus("check", "--format", "json", *arguments).records("check")
    assert len(stories) == len(answers) > 0
    for story, answer in zip(stories, answers):
        assert (story.get("answer"), story.get("error")) == (answer.get("answer"), answer.get("error"))
        if "error" not in story:
            try:
                verify(story, answer)
            except AssertionError as failure:
                raise AssertionError(f"{story['file']}: {story['scenes']}") from failure
    return stories


def explain(text, *options):
    [story] = verify_all(write(text), *options)
    return story


def words(story):
    return " ".join([story["headline"], *(s for scene in story["scenes"] for s in scene["sentences"]), *story["notes"]])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.slow
def test_the_core_suite(model):
    assert any(scene["cycle"] for story in verify_all("*", "--model", model) for scene in story["scenes"])


@pytest.mark.long
def test_the_full_suite():
    litmus("gen", "--suite", "full", "--output", "full")
    # One thread has no other order to tell of.
    assert all(story["scenes"] or "/values/" in story["file"] for story in verify_all("full"))


@pytest.mark.skipif(not CORPUS, reason="LITMUS_CORPUS names no folder of tests")
@pytest.mark.parametrize("model", MODELS)
def test_a_corpus(model):
    verify_all(CORPUS, "--model", model)


@pytest.mark.parametrize("model, version", [*zip(MODELS, ["3.0"] * 5), ("opencl", "2.0"), ("opencl", "3.1")])
@pytest.mark.long
def test_random_programs_with_outcomes_that_do_and_do_not_happen(model, version):
    programs = [random_programs.random_program(seed, is_tame=seed % 3 > 0) for seed in range(150)]
    programs[::5] = [random_programs.with_barriers(program, 1) for program in programs[::5]]
    for seed, program in enumerate(programs):
        states = [state.split() for state in (random_programs.interleavings(program) if seed % 5 else ["x=0 0:r0=0"])]
        for n in range(3):  # each value comes from some interleaving, but they need not fit together
            mixed = [states[(n * 7 + i * (n + 1) * seed) % len(states)][i] for i in range(len(states[0]))]
            condition = " /\\ ".join(mixed)
            write(f"{random_programs.text(program, 'random')}exists ({condition})\n", f"tests/{seed}-{n}.litmus")
    stories = verify_all("tests", "--model", model, "--cl-version", version)
    assert {"never", "reachable"} <= {story["answer"] for story in stories}


@pytest.mark.parametrize("case, together, outcome, answer", CASES)
def test_the_cases_that_define_the_model(case, together, outcome, answer):
    story = explain(expand(case, together, outcome))
    assert story["answer"] == answer and story["scenes"]


@pytest.mark.parametrize("case, together, outcome, model, rule, cycle", [
    ("Wx Wy.rel | Ry.acq Rx", APART, "1 0", "opencl", "coherence", "program synchronises program misses"),
    ("Wx F.rel Wy | Ry F.acq Rx", APART, "1 0", "opencl", "coherence", "program synchronises program misses"),
    ("Wx | Rx Rx", APART, "1 0", "opencl", "coherence", "program misses reads-from"),
    ("wx B | B rx", ONE, "0", "opencl", "coherence", "program barrier program misses"),
    ("Ux | Ux", APART, "0 0", "opencl", "atomicity", "misses overwritten"),
    ("Rx Wy | Ry Wx", APART, "1 1", "rc11", "no-thin-air", "program reads-from program reads-from"),
    ("Wx Ry | Wy Rx", APART, "0 0", "sc", "interleaving", "program misses program misses"),
    *(("Wx.sc Ry.sc | Wy.sc Rx.sc", APART, "0 0", model, "seq-cst", "program misses program misses")
      for model in MODELS[:4]),
    *(("Wx F.sc Ry | Wy F.sc Rx", APART, "0 0", model, "seq-cst", "program program misses program program misses")
      for model in MODELS[:4]),
])
def test_a_forbidden_outcome_has_its_rule_and_shortest_cycle(case, together, outcome, model, rule, cycle):
    scene = explain(expand(case, together, outcome), "--model", model)["scenes"][0]
    assert (scene["rule"], [edge["kind"] for edge in scene["cycle"]]) == (rule, cycle.split())


@pytest.mark.parametrize("case, together, outcome, missing, text", [
    ("Wx Wy | Ry Rx", APART, "1 0", "no-release no-acquire", "relaxed store of 1 to y (line 5)"),
    ("Wx Wy.rel | Ry Rx", APART, "1 0", "no-acquire", "relaxed load of y (line 8)"),
    ("F.rel Wx Wy | Ry.acq Rx", APART, "1 0", "no-release", "has to stand between lines 5 and 6"),
    ("Wx F.acq Wy | Ry.acq Rx", APART, "1 0", "no-release", "in the right place, but is no release"),
    ("Wx F.rel@wg Wy | Ry F.acq@wg Rx", APART, "1 0", "scope", "both need device scope"),
    ("Wx F.rel@wg Wy | Ry F.acq Rx", ONE, "1 0", "scope", "before OpenCL 3.1"),
    ("Wx FL.rel Wy | Ry F.acq Rx", ONE, "1 0", "fence-flag", "(line 5) lacks CLK_GLOBAL_MEM_FENCE"),
    ("Wx Wl.rel | Rl.acq Rx", ONE, "1 0", "fence-flag", "orders only local memory"),
    ("Wx BL | BL Rx", ONE, "0", "barrier-flag", "lacks CLK_GLOBAL_MEM_FENCE"),
    ("Wx Wy.rel | Ry F.rel F.acq Wy=2 | Ry.acq Rx", APART, "1 2 0", "unjoined", "acquire first and release afterwards"),
    ("Wx.rel Ry.acq | Wy F.sc Rx", APART, "0 0", "no-seq-cst", "P0's release store"),
    ("Wx | Wy | Rx F.sc Ry | Ry F.sc Rx", APART, "1 0 1 0", "no-seq-cst", "seq_cst on P0's relaxed store"),
    ("Wx Wy.rel Uy | Ry Rx", APART, "1 2 0", "no-acquire", "needs an acquire"),
    ("Wx Wy | Ry Ry.acq Rx", APART, "1 1 0", "no-release", "needs a release"),
    ("Wy.rel wx | Ry.acq ? rx", APART, "1 0", "no-link", "only what comes before the release"),
    ("Wx F.sc Wx=2 | Rx.acq Ry | Wy.sc Rx.sc", APART, "2 0 0", "no-seq-cst", "P1's relaxed load of y"),
    ("Wx.sc Rl.sc | Wl.sc Rx.sc", ONE, "0 0", "fence-flag", "Even seq_cst"),
    ("Wx F.sc | F.sc Rx", APART, "0", "no-carrier", "no memory order, scope or fence can forbid"),
    ("Wx Ry | Wy Rx", APART, "1 1", "", "simply interleave"),
    ("wx F.sc | F.sc rx", APART, "0", "no-link no-carrier", "has no atomic to borrow a location from"),
    ("wx Wy.rel | Ry ? rx", APART, "1 0", "no-acquire", "plain store of 1 to x (line 4) and P1's plain load"),
    ("wx Wy.rel | Ry.acq rx", APART, "1 0", "no-link", "goes on all the same"),
    ("wx B | B rx", APART, "0", "no-link", "only the threads of one work-group"),
    ("Wx@wg | Rx@wg", APART, "0", "scope", "different work-groups"),
])
def test_the_missing_link_is_named(case, together, outcome, missing, text):
    story = explain(expand(case, together, outcome))
    assert story["scenes"][0]["missing"] == missing.split() and text in words(story), words(story)


@pytest.mark.parametrize("case, together, outcome, version, text", [
    ("Wx F.sc@wg Ry | Wy F.sc@wg Rx", APART, "0 0", "3.0", "only operations whose scopes are inclusive"),
    ("Wx FL.sc Ry | Wy FL.sc Rx", ONE, "0 0", "3.0", "only the memory that its flags name"),
    ("Wx.sc | Wy.sc | Rx.acq Ry.sc | Ry.acq Rx.sc", APART, "1 0 1 0", "3.0", "mixes seq_cst with weaker orders"),
    ("Wx Wy.rel Wy=2 | Ry.acq Rx", APART, "2 0", "3.0", "only updates continue a release sequence"),
    ("Wx.sc Ry.sc | Wy.sc Rx.sc | F.sc@wg", APART, "0 0", "2.0", "OpenCL 2.0 promises one order only"),
])
def test_a_dispute_names_its_point(case, together, outcome, version, text):
    [scene] = explain(expand(case, together, outcome), "--cl-version", version)["scenes"]
    assert text in scene["sentences"][-1]


def test_a_seq_cst_order_that_fails_only_by_trial():
    story = explain(expand("Wx Wx=2.sc Ry.sc | Wy.sc Rx.sc Wx=3.sc", APART, "0 1").replace("=1)", "=1 /\\ x=3)"),
                    "--model", "c11")
    assert story["scenes"][0]["rule"] == "seq-cst" and "No such sequence works" in words(story)


def test_barriers_that_wait_for_each_other():
    barriers = ["barrier(CLK_GLOBAL_MEM_FENCE);", "sub_group_barrier(CLK_LOCAL_MEM_FENCE);"]
    test = threads("\n".join(barriers), "\n".join(barriers[::-1]), groups=[0, 0], condition="exists (x=0)")
    assert "barriers that do not match" in words(explain(test.replace("@wg", "@sg 0, wg")))


def test_a_release_sequence_names_the_update_that_carries_it():
    story = explain(expand("Wx F.rel Wy | Uy | Ry.acq Rx", APART, "1 2 0"))
    assert "the value of P1's update of y to 2 (line 9), which continues the release sequence" in words(story)


@pytest.mark.parametrize("contenders", [2, 4])
def test_a_lock_fails_in_several_ways_and_the_rest_are_counted(contenders):
    story = explain(lock(contenders=contenders))
    assert {scene["rule"] for scene in story["scenes"]} == {"coherence", "atomicity"}
    assert re.search(r"at least \d+ other ways", words(story))


def test_a_plain_load_cannot_read_what_does_not_happen_before_it():
    story = explain(threads("int r = *x; if (r) *y = 1;", "int r = *y; if (r) *x = 1;", condition="exists (0:r=1)"))
    assert story["scenes"][0]["rule"] == "visibility"


def test_values_that_the_code_cannot_give():
    assert "never end with 1:r1=7. In the outcomes that can happen, 1:r1 is 0 or 1" in words(
        explain(expand("Wx Wy | Ry Rx", APART, "1 7")))
    assert "1:r0=0 and 1:r1=1 together" in words(explain(expand("Wx Wy | Ry ? Rx", APART, "0 1")))


def test_forall_negated_exists_and_no_condition():
    bodies = ["atomic_fetch_add(x, 1);"] * 2
    assert "always holds: the outcome x!=2" in explain(threads(*bodies, condition="forall (x=2)"))["headline"]
    assert explain(threads(*bodies, condition="forall (x=1)"))["scenes"][0]["state"] == "x=2"
    assert explain(threads(*bodies, condition="~exists (x=1)"))["scenes"][0]["rule"] == "atomicity"
    story = explain(expand("Wx Ry | Wy Rx", APART, "").replace("exists ()", ""))
    assert story["answer"] == "no-condition" and story["outcome"].startswith("0:r0=0 1:r1=0")


def test_loops_that_never_end_or_are_cut():
    assert "goes round the loop at line 4 again" in words(
        explain(threads("while (!atomic_load(x)) {}", "atomic_store(y, 1);", condition="exists (x=1)")))
    story = explain(threads("int n = 0; while (!atomic_load(x)) n++;", "atomic_store(x, 1);",
                            condition="exists (0:n=50)"))
    assert "cannot rule it out" in story["headline"] and "loop at line 4" in words(story)


def test_outcome_may_be_any_state_or_a_part_of_one():
    [answer] = litmus("check", "--format", "json", "MP+rel-acq").records("check")
    for outcome in ["1:r0=0 1:r1=0", "1:r0=0 1:r1=1", "1:r0=1 1:r1=0", "1:r0=1 1:r1=1", "1:r1=0", "1:r0=-1"]:
        [story] = litmus("explain", "--format", "json", "MP+rel-acq", "--outcome", outcome).records("explain")
        verify(story, answer)
        assert (story["answer"] == "reachable") == any(outcome in state for state in answer["states"])
        assert story["outcome"] == outcome and all(outcome in scene["state"] for scene in story["scenes"])


@pytest.mark.parametrize("arguments, cause", [
    (["--outcome", "1:r9=0"], "no '1:r9', only 1:r0, 1:r1"), (["--outcome", "1:r0"], "NAME=VALUE"),
    (["--outcome", "1:r0=one"], "'one' is no value"), (["--outcome", "1:r0=4294967296"], "is no value"),
    (["--outcome", "1:r0=0 1:r0=1"], "twice"), (["--outcome", ""], "empty"),
    (["--format", "herd"], "text, json, svg or slide"), (["--scene", "1"], "needs --format slide"),
    (["--format", "slide", "--scene", "2"], "has only 1"), (["--format", "slide", "--scene", "0"], "--scene"),
    (["SB+rlx", "--format", "slide"], "one test"), (["SB+rlx", "--format", "svg"], "one test"),
])
def test_bad_input(arguments, cause):
    done = litmus("explain", "MP+rlx", *arguments)
    assert (done.status, done.out) == (2, "") and cause in done.err, done


def test_text_has_the_threads_side_by_side_and_explains_its_words():
    out = litmus("explain", write(expand("Wx Wy.rel | Ry.acq Rx", APART, "1 0"))).out
    assert re.search(r"^ ?4 atomic_store\(x, 1, relaxed, device\); +8 int r0 = ", out, re.M), out
    assert "  2. P0's release store of 1 to y (line 5) synchronises with" in out
    assert "happens before" in out.split("Words used:")[1]


def test_svg_is_a_picture_of_the_cycle():
    picture = ElementTree.fromstring(litmus("explain", "MP+fences", "--format", "svg").out)
    assert "synchronises" in " ".join(picture.itertext())
