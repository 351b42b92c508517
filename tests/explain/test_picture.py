"""The SVG of `explain`: well-formed, escaped, and with nothing on top of anything else."""

import itertools
import os
import re
from xml.etree import ElementTree

import pytest

from support import ROOT, litmus, threads, write

SVG = "{http://www.w3.org/2000/svg}"


def draw(*arguments):
    done = litmus("explain", "--format", "svg", *arguments)
    assert done.status == 0, done
    return ElementTree.fromstring(done.out)


def groups(parent, name):
    return [group for group in parent.iter(SVG + "g") if name in group.get("class").split()]


def words(element):
    return " ".join(text.text for text in element.iter(SVG + "text"))


def text_area(text):
    x, y, width, size = (int(text.get(name)) for name in ("x", "y", "textLength", "font-size"))
    return x, y - 0.9 * size, x + width, y + 0.3 * size


def frame(box):
    x, y, width, height = (int(box.find(SVG + "rect").get(name)) for name in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def points(text):
    return [(int(x), int(y)) for x, y in re.findall(r"(-?\d+),(-?\d+)", text)]


def bounds(corners):
    xs, ys = zip(*corners)
    return min(xs), min(ys), max(xs), max(ys)


def strokes(edge):
    line = points(edge.find(SVG + "path").get("d"))
    heads = [bounds(points(head.get("points"))) for head in edge.iter(SVG + "polygon")]
    return [bounds(pair) for pair in zip(line, line[1:])] + heads


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def inside(a, b):
    return b[0] <= a[0] and b[1] <= a[1] and a[2] <= b[2] and a[3] <= b[3]


def check_scene(scene):
    """Returns the area that the scene takes on the page."""
    boxes, edges = groups(scene, "box"), groups(scene, "edge")
    frames = [frame(box) for box in boxes]
    labels = [text_area(edge.find(SVG + "text")) for edge in edges]
    for box in boxes:
        assert all(inside(text_area(text), frame(box)) for text in box.iter(SVG + "text"))
    assert not any(overlap(a, b) for a, b in itertools.combinations(frames + labels, 2))
    for index, edge in enumerate(edges):
        obstacles = frames + labels[:index] + labels[index + 1:]
        assert not any(overlap(stroke, obstacle) for stroke in strokes(edge) for obstacle in obstacles)
    dx, dy = map(int, re.findall(r"\d+", scene.get("transform")))
    areas = frames + labels + [stroke for edge in edges for stroke in strokes(edge)]
    return bounds([(area[i] + dx, area[i + 1] + dy) for area in areas for i in (0, 2)])


def check_page(svg):
    prose = [text for parent in [svg, *groups(svg, "legend")] for text in parent.findall(SVG + "text")]
    areas = [check_scene(scene) for scene in groups(svg, "scene")] + [text_area(text) for text in prose]
    assert not any(overlap(a, b) for a, b in itertools.combinations(areas, 2))
    assert all(inside(area, (0, 0, int(svg.get("width")), int(svg.get("height")))) for area in areas)


@pytest.mark.long
def test_nothing_overlaps_in_the_core_suite():
    scenes = 0
    for entry in litmus("list", "--format", "json").records("entry"):
        svg = draw(entry["name"])
        print(entry["name"])
        check_page(svg)
        scenes += len(groups(svg, "scene"))
    assert scenes > 200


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
    frames = [frame(box) for box in groups(scene, "box")]

    def box_at(point):
        [found] = [f for f in frames if overlap((point[0] - 2, point[1] - 2, point[0] + 2, point[1] + 2), f)]
        return found

    successors = {box_at(points(edge.find(SVG + "path").get("d"))[0]):
                  box_at(points(edge.find(SVG + "polygon").get("points"))[0]) for edge in groups(scene, "key")}
    assert len(successors) == 6 and set(successors) == set(successors.values())
    assert {edge.findall(SVG + "path")[-1].get("stroke-width") for edge in groups(scene, "key")} == {"3"}


def test_a_picture_explains_itself_and_stands_alone():
    svg = draw("MP+fences")
    [legend] = groups(svg, "legend")
    assert all(words(edge) + ":" in words(legend) for edge in groups(svg, "edge"))
    assert svg.get("role") == "img" and "MP+fences" in svg.find(SVG + "title").text
    assert svg.find(SVG + "desc").text.split("\n")[0] in words(svg)
    assert svg.find(SVG + "rect").get("width") == svg.get("width")
    assert any("x = 0" in words(box) for box in groups(svg, "initial"))
    for element in svg.iter():
        assert "id" not in element.attrib and element.tag != SVG + "style"


def test_a_users_text_stays_text():
    name = "<script>&amp;]]>'"
    text = threads("*x = 1;", "int r0 = *x;", parameters="global int *x", condition="exists (1:r0=1)")
    svg = draw(write(text.replace("OpenCL test", "OpenCL " + name)))
    check_page(svg)
    assert name in svg.find(SVG + "title").text and name in words(svg)
    assert not any("script" in element.tag for element in svg.iter())


def test_the_picture_in_the_manual_has_the_current_boxes_and_arrows():
    saved = ElementTree.parse(ROOT / "docs/mp-fences.svg").getroot()
    assert list(map(words, groups(saved, "scene"))) == list(map(words, groups(draw("MP+fences"), "scene"))), \
        "run: build/bin/litmus explain --format svg MP+fences > docs/mp-fences.svg"
