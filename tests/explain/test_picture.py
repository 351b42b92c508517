"""The SVG of `explain` and `compare`: well-formed, escaped, true to its story, and with nothing on top of anything."""

import os
from xml.etree import ElementTree

import pytest

from drawings import SVG, arrows, check_page, draw, groups, lessons_tests, words
from support import ROOT, litmus, threads, write


@pytest.mark.long
def test_the_pictures_of_the_core_suite():
    scenes = 0
    for entry in litmus("list", "--format", "json").records("entry"):
        svg = draw(entry["name"])
        print(entry["name"])
        check_page(svg)
        scenes += len(groups(svg, "scene"))
    assert scenes > 200


def test_the_pictures_of_the_lessons():
    names = lessons_tests()
    assert len(names) > 30
    for name in names:
        print(name)
        svg = draw(name)
        check_page(svg)
        assert len(groups(svg, "initial")) == len(groups(svg, "scene")) > 0


def thick_arrows(svg):
    def title(box):
        return box.find(SVG + "text").text
    return {(title(tail), label, title(head)) for tail, label, head in arrows(groups(svg, "scene")[0], "key")}


def test_the_flag_that_gives_two_fences_a_location_is_drawn():
    assert thick_arrows(draw("MP+fences")) == {
        ("store x = 1", "then", "fence"), ("fence", "synchronises with", "fence"), ("fence", "then", "load x: 0"),
        ("load x: 0", "misses", "store x = 1"),
        ("fence", "then", "store y = 1"), ("store y = 1", "is read by", "load y: 1"), ("load y: 1", "then", "fence")}


@pytest.mark.parametrize("updates, link", [
    (1, {("store y = 1", "is read by", "update y: 1 to 2"), ("update y: 1 to 2", "is read by", "load y: 2")}),
    (6, {("store y = 1", "release sequence", "update y: 6 to 7"), ("update y: 6 to 7", "is read by", "load y: 7")}),
])
def test_a_release_sequence_is_drawn_and_a_long_one_as_one_arrow(updates, link):
    relaxed = "memory_order_relaxed"
    svg = draw(write(threads(
        f"atomic_store_explicit(x, 1, {relaxed});\natomic_store_explicit(y, 1, memory_order_release);",
        f"atomic_fetch_add_explicit(y, 1, {relaxed});\n" * updates,
        f"int r0 = atomic_load_explicit(y, memory_order_acquire);\nint r1 = atomic_load_explicit(x, {relaxed});",
        condition=rf"exists (2:r0={updates + 1} /\ 2:r1=0)")))
    check_page(svg)
    assert link < thick_arrows(svg)


def test_a_later_store_that_continues_a_release_sequence_is_drawn():
    svg = draw(write(threads(
        "atomic_store(x, 1);\natomic_store(y, 1);\natomic_store_explicit(y, 2, memory_order_relaxed);",
        "int r0 = atomic_load(y);\nint r1 = atomic_load_explicit(x, memory_order_relaxed);",
        condition=r"exists (1:r0=2 /\ 1:r1=0)")), "--model", "c11")
    check_page(svg)
    assert {("store y = 1", "release sequence", "store y = 2"), ("store y = 2", "is read by", "load y: 2")} < \
        thick_arrows(svg)


def test_both_halves_of_a_barrier_are_part_of_the_story():
    [scene, _] = groups(draw("SB+barrier+wg"), "scene")
    assert sum("barrier" in words(box) for box in groups(scene, "told")) == 4


@pytest.mark.skipif("LITMUS_CORPUS" not in os.environ, reason="LITMUS_CORPUS names no folder of tests")
def test_nothing_overlaps_in_a_corpus():
    checks = litmus("check", "--format", "json", os.environ["LITMUS_CORPUS"]).records("check")
    files = [check["file"] for check in checks if "error" not in check]
    assert files
    for file in files:
        print(file)
        check_page(draw(file))


def test_sixteen_threads_with_long_names():
    names = [f"a_location_whose_name_goes_on_and_on_and_on_{t}" for t in range(16)]
    bodies = [f"atomic_store({names[t]}, 1);\nint r0 = atomic_load({names[(t + 1) % 16]});" for t in range(4)]
    bodies += [f"atomic_store({name}, 1);" for name in names[4:]]
    bodies[3] = bodies[3].replace(names[4], names[0])
    svg = draw(write(threads(*bodies, parameters=", ".join(f"global atomic_int *{name}" for name in names),
                             condition=r"exists (0:r0=0 /\ 1:r0=0 /\ 2:r0=0 /\ 3:r0=0)")))
    assert len(groups(svg, "key")) >= 8
    # The cycle passes through four threads, and an interleaving through all.
    for picture, count in (svg, 4), (draw("test.litmus", "--outcome", "3:r0=1"), 16):
        check_page(picture)
        headings = groups(groups(picture, "scene")[0], "heading")
        assert [words(heading) for heading in headings] == [f"Thread P{t} work-group {t}" for t in range(count)]


def test_a_cycle_is_drawn_as_a_ring_of_thick_arrows():
    [scene] = groups(draw("IRIW+sc"), "scene")
    successors = {tail: head for tail, _, head in arrows(scene, "key")}
    assert len(successors) == 6 and set(successors) == set(successors.values())
    assert {edge.findall(SVG + "path")[-1].get("stroke-width") for edge in groups(scene, "key")} == {"3"}


def test_a_picture_explains_itself_and_stands_alone():
    svg = draw("MP+fences")
    [legend] = groups(svg, "legend")
    assert all(words(edge) + ":" in words(legend) for edge in groups(svg, "edge"))
    assert svg.get("role") == "img" and "MP+fences" in svg.find(SVG + "title").text
    assert svg.find(SVG + "desc").text.split("\n")[0] in words(svg)
    assert svg.find(SVG + "rect").get("width") == svg.get("width")
    assert list(map(words, groups(svg, "initial"))) == ["Initially x=0, y=0"]


@pytest.mark.parametrize("form", ["svg", "slide"])
def test_a_users_text_stays_text(form):
    name = "<script>&amp;]]>'"
    text = threads("*x = 1;", "int r0 = *x;", parameters="global int *x", condition="exists (1:r0=1)")
    file = write(text.replace("OpenCL test", "OpenCL " + name))
    for svg in draw(file, form=form), draw(file, "MP+rlx", command="compare", form=form):
        check_page(svg)
        assert name in svg.find(SVG + "title").text and name in words(svg)


def test_a_comparison_has_the_changed_lines_and_both_stories():
    files = [write(litmus("show", name).out, name + ".litmus") for name in ("MP+rlx", "MP+fences")]
    svg = draw(*files, command="compare")
    check_page(svg)
    assert "B, P0: atomic_work_item_fence(" in words(svg)
    for side, file, answer in zip(groups(svg, "side"), files, ["reachable", "never"], strict=True):
        assert words(side.find(SVG + "text")).endswith(answer)
        assert list(map(words, groups(side, "scene"))) == list(map(words, groups(draw(file), "scene")))
    assert [words(box).split(",")[0] for box in groups(svg, "differs")] == ["fence release", "fence acquire"]


def test_the_picture_in_the_manual_has_the_current_boxes_and_arrows():
    saved = ElementTree.parse(ROOT / "docs/mp-fences.svg").getroot()
    assert list(map(words, groups(saved, "scene"))) == list(map(words, groups(draw("MP+fences"), "scene"))), \
        "run: build/bin/litmus explain --format svg MP+fences > docs/mp-fences.svg"
