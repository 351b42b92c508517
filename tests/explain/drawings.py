"""Reads a picture back from its SVG, and checks what must hold of every one."""

import itertools
import re
from xml.etree import ElementTree

from support import ROOT, litmus

SVG = "{http://www.w3.org/2000/svg}"


def lessons_tests():
    """Each as its file if it has one, since the search for a name outside the core suite takes a while."""
    text = "".join(path.read_text() for path in (ROOT / "litmus/lessons").glob("*.txt"))
    files = {path.stem: str(path) for path in (ROOT / "litmus").rglob("*.litmus")}
    return [files.get(name, name) for name in sorted(set(re.findall(r"^@(?:experiment|claim) (\S+)", text, re.M)))]


def draw(*arguments, command="explain", form="svg"):
    done = litmus(command, "--format", form, *arguments)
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


def arrows(scene, name="edge"):
    """The box at each arrow's tail, its label, and the box at its head. On a slide, program order has no label."""
    def box_at(x, y):
        [found] = [box for box in groups(scene, "box") if overlap((x - 2, y - 2, x + 2, y + 2), frame(box))]
        return found
    return [(box_at(*(points(edge.find(SVG + "path").get("d")) if len(heads) == 1 else heads[1])[0]), words(edge),
             box_at(*heads[0][0]))
            for edge in groups(scene, name)
            for heads in [[points(head.get("points")) for head in edge.iter(SVG + "polygon")]]]


def check_initial_values(scene):
    """They are one box, which lies above all others and reaches beyond them on both sides."""
    initial = groups(scene, "initial")
    others = [box for box in groups(scene, "box") if box not in initial]
    assert len(initial) <= 1 and not any("nitial" in words(box) for box in others)
    for (left, _, right, bottom), other in itertools.product(map(frame, initial), map(frame, others)):
        assert left < other[0] and other[2] < right and bottom + 20 < other[1]


def check_carriers(scene):
    """Thick arrows lead from each release to its acquire by way of a read, and no box at a thick arrow is faint."""
    thick = arrows(scene, "key")
    firm = groups(scene, "told") + groups(scene, "initial")
    assert all(tail in firm and head in firm for tail, _, head in thick)
    for release, label, acquire in arrows(scene):
        if not label.startswith("synchronises"):
            continue
        assert (release, label, acquire) in thick
        reached = {(release, False)}
        for _ in thick:
            reached |= {(head, has_read or step.endswith("read by")) for box, has_read in reached
                        for tail, step, head in thick
                        if tail is box and step in ("", "then", "read by", "is read by", "release sequence")}
        written = re.match(r"(?:store|update) (\S+)(?: =|: \S+ to) (\S+)", words(release))
        read = re.match(r"(?:load|update) (\S+): (\S+)", words(acquire))
        assert (acquire, True) in reached or written.groups() == read.groups()


def check_scene(scene):
    """Returns the area that the scene takes on the page."""
    boxes, edges = groups(scene, "box"), groups(scene, "edge")
    frames = [frame(box) for box in boxes]
    labels = {edge: text_area(text) for edge in edges for text in edge.iter(SVG + "text")}
    for box in boxes:
        assert all(inside(text_area(text), frame(box)) for text in box.iter(SVG + "text"))
    assert not any(overlap(a, b) for a, b in itertools.combinations([*frames, *labels.values()], 2))
    for edge in edges:
        obstacles = frames + [label for owner, label in labels.items() if owner is not edge]
        assert not any(overlap(stroke, obstacle) for stroke in strokes(edge) for obstacle in obstacles)
    check_initial_values(scene)
    check_carriers(scene)
    return bounds([area[i:i + 2] for area in [*frames, *labels.values(), *itertools.chain(*map(strokes, edges))]
                   for i in (0, 2)])


def placing(group):
    """How far it is moved, across and down, and its scale."""
    numbers = [float(number) for number in re.findall(r"[\d.]+", group.get("transform", "0 0"))]
    return (*numbers, 1)[:3]


def areas_in(group):
    if group.get("class") == "scene":
        areas = [check_scene(group)]
    else:
        areas = [text_area(text) for text in group.findall(SVG + "text")]
        areas += [area for inner in group.findall(SVG + "g") for area in areas_in(inner)]
    dx, dy, scale = placing(group)
    return [(dx + scale * area[0], dy + scale * area[1], dx + scale * area[2], dy + scale * area[3]) for area in areas]


def check_page(svg):
    areas = areas_in(svg)
    assert not any(overlap(a, b) for a, b in itertools.combinations(areas, 2))
    assert all(inside(area, (0, 0, int(svg.get("width")), int(svg.get("height")))) for area in areas)
    for element in svg.iter():
        assert element.tag[len(SVG):] in ("svg", "title", "desc", "g", "rect", "text", "path", "polygon")
        assert not {"id", "style"} & set(element.attrib)
