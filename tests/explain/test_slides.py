"""`--format slide`: 16:9, large type, no sentences, and the answer of `check` in one word."""

import pytest

from drawings import SVG, check_page, draw, groups, lessons_tests, placing, words
from support import litmus, threads, write


def slide(*arguments, command="explain"):
    svg = draw(*arguments, command=command, form="slide")
    check_page(svg)
    assert int(svg.get("width")) * 9 == int(svg.get("height")) * 16
    assert not any(text.text.endswith(".") and not text.text.endswith("...") for text in svg.iter(SVG + "text"))
    return svg


def answers(svg):
    return [words(answer) for answer in groups(svg, "answer")]


def smallest_type(svg):
    """In points, on a slide of the usual 540 points in height."""
    return min(int(text.get("font-size")) * placing(scene)[2] * 540 / int(svg.get("height"))
               for scene in groups(svg, "scene") for text in scene.iter(SVG + "text"))


def marked(svg):
    return [[words(box) for box in groups(panel, "differs")] for panel in groups(svg, "panel")]


def test_each_test_of_the_lessons_has_a_slide_that_can_be_read_from_afar():
    tests = lessons_tests()
    for test, check in zip(tests, litmus("check", "--format", "json", *tests).records("check"), strict=True):
        print(test)
        svg = slide(test)
        word = {"never": "forbidden", "reachable": "allowed", "racy": "racy"}[check["answer"]]
        assert answers(svg) == [word] and smallest_type(svg) >= 12
        assert len(groups(svg, "initial")) == 1 and len(svg.find(SVG + "desc").text) > 200


@pytest.mark.long
def test_the_slides_of_the_core_suite():
    for entry in litmus("list", "--format", "json").records("entry")[::4]:
        print(entry["name"])
        assert groups(slide(entry["name"]), "event")


def test_a_slide_has_only_code_values_and_labels():
    svg = slide("MP+fences")
    assert sorted(text.text for text in svg.iter(SVG + "text")) == sorted([
        "MP+fences", "1:r0=1 1:r1=0", "forbidden", "Initially x=0, y=0", "P0", "work-group 0", "P1", "work-group 1",
        "store x = 1", "store y = 1", "load y: 1", "load x: 0", *["relaxed"] * 4, "fence", "release", "fence",
        "acquire", "synchronises", "read by", "misses"])
    assert smallest_type(svg) >= 20


def test_a_slide_says_what_its_answer_depends_on():
    assert "fence release, work-group" in words(slide("MP+narrow-fences"))
    assert "Initially, in local memory, x=0, y=0" in words(slide("MP+fences+local"))
    svg = slide("LB+rlx", "--model", "rc11")
    assert answers(svg) == ["forbidden"] and "rc11" in words(svg)


def test_another_scene_can_be_chosen():
    first, second = (words(slide("SB+barrier+wg", *options)) for options in ([], ["--scene", "2"]))
    assert "scene 1 of 2" in first and "scene 2 of 2" in second
    assert ("load x: 0" in first) != ("load x: 0" in second)


def test_a_deadlock_is_not_shown_as_the_answer_to_the_condition():
    svg = slide(write(threads("atomic_store(y, 1);", "int r0 = atomic_load(y);\nwhile (r0 && !atomic_load(x)) {}",
                              condition="exists (1:r0=1)")))
    assert answers(svg) == ["hangs"] and "for ever" in words(svg)


def test_an_outcome_that_no_execution_gives_has_another_drawn_and_says_so():
    svg = slide("MP+rlx", "--outcome", "1:r0=7")
    assert answers(svg) == ["forbidden"] and "drawn instead: 1:r0=0" in words(svg)


def test_a_long_condition_gives_way_to_the_outcome_that_is_drawn():
    [story] = litmus("explain", "LastGroup", "--format", "json").records("explain")
    assert story["scenes"][0]["state"] in words(slide("LastGroup"))


def test_a_long_test_keeps_its_cycle_and_counts_the_rest():
    padding = "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);\n" * 12
    svg = slide(write(threads(f"{padding}atomic_store(x, 1);", "int r0 = atomic_load(x);\nint r1 = atomic_load(x);",
                              condition=r"exists (1:r0=1 /\ 1:r1=0)")))
    assert "4 of 16 events" in words(svg) and smallest_type(svg) >= 20


@pytest.mark.parametrize("a, b, both_answers, marks", [
    ("MP+rlx", "MP+fences", ["allowed", "forbidden"], [[], ["fence release", "fence acquire"]]),
    ("MP+fences", "MP+late-fence", ["forbidden", "allowed"], [["fence release"], ["fence release"]]),
    ("MP+fences", "MP+fences", ["forbidden", "forbidden"], [[], []]),
    ("MP+volatile-flag", "MP+plain+fences", ["racy", "forbidden"], None),
    ("IRIW+rel-acq", "IRIW+sc", ["allowed", "forbidden"], None),
])
def test_a_comparison_gives_both_answers_and_marks_what_differs(a, b, both_answers, marks):
    svg = slide(a, b, command="compare")
    assert answers(svg) == both_answers
    assert marked(svg) == marks if marks else all(marked(svg))
    assert len({placing(scene)[2] for scene in groups(svg, "scene")}) == 1


def test_a_comparison_marks_placement_and_initial_values():
    text = threads("atomic_store(x, 1);", "int r0 = atomic_load(x);", condition="exists (1:r0=1)")
    together = threads("atomic_store(x, 1);", "int r0 = atomic_load(x);", condition="exists (1:r0=1)", groups=[0, 0])
    assert marked(slide(write(text, "a.litmus"), write(together, "b.litmus"), command="compare")) == [
        ["P1 work-group 1"], ["P1 work-group 0"]]
    [[a], [b]] = marked(slide("a.litmus", write(text.replace("{", "{ x = 2;", 1), "b.litmus"), command="compare"))
    assert "x=0" in a and "x=2" in b


def test_a_picture_of_a_comparison_refuses_a_device():
    done = litmus("compare", "MP+rlx", "MP+fences", "--format", "slide", "--device", "0")
    assert (done.status, done.out) == (2, "") and "takes no --device" in done.err
