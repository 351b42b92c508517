"""The course as files: what its pages hold, and what an export does to its folder."""

import hashlib
import re
import shlex
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest

from support import LAYER, ROOT, RUSTICL, litmus, saved_results, write
from support.courses import LESSON, MINE, course

HOSTILE = "</title></pre><script>alert(1)</script><img src=x>'&amp;<!--%s@BODY@"
NEXT = {"03-next.txt": "Next\n\nWords."}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.markup = Path(path).read_text()
        self.feed(self.markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name.endswith(("href", "src")) and value != "data:,"]

    def handle_data(self, data):
        self.text += data


def export(*arguments, output="site", **environment):
    return litmus("learn", "--format", "html", "--output", output, *arguments, **environment)


def export_mine(*arguments):
    return export("--course", "course", "--no-device", *arguments)


def contents(folder="site"):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = export("--no-device", output=folder)
    assert done.status == 0 and not done.err and f"{folder}/index.html" in done.out, done
    return folder


def test_the_pages_say_all_that_the_terminal_does(whole):
    lessons = litmus("learn", "--format", "json").records("lesson")
    names = [f"{lesson['number']:02}-{lesson['name']}.html" for lesson in lessons]
    assert Page(whole / "index.html").addresses[:len(names)] == names
    shown = re.split(r"^Lesson \d+: ", litmus("learn", "all", "--no-device").out, flags=re.M)[1:]
    for n, (lesson, terminal) in enumerate(zip(lessons, shown, strict=True)):
        page = Page(whole / names[n])
        numbered = re.findall(r"^ +\d+\.? (.*)", terminal, re.M)  # the lines of listings, and the steps of stories
        assert len(numbered) > 10 and not [line for line in numbered if line.strip() not in page.text]
        texts = [step.get(field, "") for step in lesson["steps"] for field in ("text", "primer")] + [lesson["title"]]
        assert all(line.removeprefix("- ") in page.text for text in texts for line in text.splitlines())
        assert "No device ran these experiments" in page.text and "<figure>" in page.markup
        assert re.findall(r"rel='prev' href='(.*?)'", page.markup) == names[max(n - 1, 0):n]
        assert re.findall(r"rel='next' href='(.*?)'", page.markup) == names[n + 1:n + 2]


def test_the_site_is_closed_under_its_links(whole):
    pages = [Page(path) for path in whole.glob("*.html")]
    assert {address for page in pages for address in page.addresses} == contents(whole).keys() - {".litmus-site"}
    assert not any("script" in page.tags or re.search(r"url\(|@import", page.markup) for page in pages)


def test_each_exercise_comes_unrepaired_with_a_command_that_grades_it(whole, monkeypatch):
    exercises = litmus("exercise", "--format", "json").records("exercise")
    monkeypatch.chdir(whole / "exercises")
    assert len(exercises) == len(contents(".")) >= 10
    for exercise in exercises:
        name = f"exercise-{exercise['number']:02}-{exercise['name']}.html"
        assert all(paragraph in Page(whole / name).text for paragraph in exercise["task"])
        assert name in Page(next(whole.glob(f"{exercise['number']:02}-*.html"))).addresses
        done = litmus(*shlex.split(re.search(r"<code>litmus (grade .*?)<", (whole / name).read_text())[1]))
        assert done.status == 1 and "not repaired yet" in done.out, done


def test_each_column_is_its_devices_and_says_whether_that_is_simulated():
    [entry] = litmus("list", "--format", "json", write(MINE)).records("entry")
    saved_results.night("other.jsonl", {
        **saved_results.result("Mine", "pass"), "hash": entry["hash"], "instances": 4321,
        "outcomes": [{"state": "0:r0=0 1:r0=0", "count": 4321, "class": "weak"}]}, device=HOSTILE)
    done = export("--course", course({"02-mine.txt": LESSON.partition("@pause")[0]}), "--results", "other.jsonl")
    page = Page("site/02-mine.html")
    assert done.status == 0 and "script" not in page.tags, done
    headings = re.findall(r"class='count'>([\w ]+) <small>", page.markup)
    assert headings == ["Real device", "Simulated GPU", "Other device"]
    row = re.search(r"<tr class='allowed sought'>.*", page.markup)[0]
    real, simulated, other = re.findall(r"([\d,]+)<svg", row)
    assert f"The real device {'did not show' if real == '0' else f'showed a starred outcome in {real} of'}" in page.text
    assert f"The simulated GPU showed a starred outcome in {simulated} of" in page.text
    assert "nothing about any hardware" in page.text
    assert other == "4,321" and f"{HOSTILE}, showed a starred outcome in 4,321 of" in page.text
    assert "our device" not in page.text

    assert export("--course", "course", "--device", "sim").status == 0
    page = Page("site/02-mine.html")
    assert "Real device" not in page.text and "The simulated GPU showed a starred" in page.text
    terminal = litmus("learn", "2", "--course", "course", "--device", "sim").out
    steps = re.findall(r"^ +\d+\. (.*)", terminal, re.M)
    assert any("write buffer" in step for step in steps) and all(step in page.text for step in steps)


@pytest.mark.long
def test_a_device_that_skips_or_fails_gets_no_column():
    course({"02-mine.txt": LESSON.partition("@pause")[0]})
    done = export("--course", "course", OCL_ICD_VENDORS=RUSTICL)
    page = Page("site/02-mine.html")
    assert done.status == 0 and "real device cannot run it" in page.text and "Real device <" not in page.markup, done
    done = export("--course", "course", OPENCL_LAYERS=LAYER, FAULT_FIND="atomic_store_explicit", FAULT_REPLACE="absent")
    assert done.status == 3 and "the pages say" in done.err, done
    assert "The real device failed to run it" in Page("site/02-mine.html").text


def test_own_tests_come_with_their_page_and_no_path_is_published(tmp_path, monkeypatch):
    folder = tmp_path / course(folder="private")
    shutil.copytree(ROOT / "litmus/lessons/exercises", folder / "exercises")
    assert export("--course", folder, "--no-device").status == 0
    assert not [name for name, text in contents().items() if b"private/" in text or bytes(tmp_path) in text]
    page = Page("site/02-mine.html")
    assert "tests/02-mine.litmus" in page.addresses and contents()["tests/02-mine.litmus"] == MINE.encode()
    monkeypatch.chdir("site/tests")
    commands = re.findall(r"litmus (explain [^<\n]*)", page.markup)
    assert len(commands) == 4 and all(litmus(*shlex.split(command)).status == 0 for command in commands)


def test_an_authors_text_stays_text():
    name = HOSTILE.replace("/", "")
    text = f"{HOSTILE}\n\n- {HOSTILE}\n\n    {HOSTILE}\n\n@experiment b.litmus reachable 0:r0=0 1:r0=0\n{HOSTILE}\n\n" \
           f"@claim c.litmus reachable\n{HOSTILE}"
    course({f"7-..{name}.txt": text, "about.txt": f"{HOSTILE}\n\n{HOSTILE}", "8-日本語.txt": "T\n\nWords.",
            "b.litmus": MINE.replace("Mine", "../" + HOSTILE), "c.litmus": MINE.replace("Mine", "./" + HOSTILE)})
    assert export_mine().status == 0
    assert all(re.fullmatch(r"\.litmus-site|([a-z]+/)?[a-z0-9-]+\.[a-z]+", name) for name in contents())
    assert len(list(Path("site/tests").glob("07-*"))) == 2
    for path in Path("site").rglob("*"):
        assert path.suffix not in (".html", ".svg") or not Page(path).tags & {"script", "img"}, path
    assert Page(next(Path("site").glob("07-*.html"))).text.count(HOSTILE) >= 8
    assert Page("site/index.html").text.count(HOSTILE) == 4


def test_a_new_export_replaces_its_own_files_and_no_others():
    course({**NEXT, "04-gone.txt": "Gone\n\nWords.", "05-kept.txt": "Kept\n\nWords."})
    foreign = {name: Path(write(name, f"site/{name}")).read_bytes() for name in ("notes.html", "slides/01-mine.svg")}
    assert export_mine().status == 0
    first = contents()
    assert export_mine().status == 0 and contents() == first

    foreign["05-kept.html"] = Path(write("edited", "site/05-kept.html")).read_bytes()
    write("outside", "outside.html")
    with open("site/.litmus-site", "a") as listed:
        listed.write(f"{hashlib.sha256(b'outside').hexdigest()}  ../outside.html\n")
    Path("course/04-gone.txt").unlink()
    Path("course/05-kept.txt").unlink()
    write("Next\n\nOther words.", "course/03-next.txt")
    assert export_mine().status == 0 and first.keys() - contents().keys() == {"04-gone.html"}
    assert foreign.items() <= contents().items() and Path("outside.html").exists()
    assert "Other words." in Page("site/03-next.html").text


def test_one_lesson_joins_an_earlier_export():
    course({**NEXT, "04-later.txt": "Later\n\nWords."})
    assert export_mine("2").status == 0 and Page("site/index.html").addresses == ["02-mine.html"]
    assert all((Path("site") / address).exists() for address in Page("site/02-mine.html").addresses)
    assert export_mine("3").status == 0 and Page("site/index.html").addresses == ["02-mine.html", "03-next.html"]
    assert "tests/02-mine.litmus" in contents() and export_mine().status == 0 and "04-later.html" in contents()


def test_the_only_lesson_joins_an_earlier_export_too():
    course(NEXT)
    assert export_mine().status == 0
    Path("course/03-next.txt").unlink()
    assert export_mine("2").status == 0 and "03-next.html" in contents()


def test_an_edited_list_removes_no_file_of_another_kind_or_folder():
    course()
    names = ["notes.txt", "notes.html", "drafts/01-talk.svg", "exercises/01-mine.litmus"]
    for name in names[:3]:
        write("mine", f"site/{name}")
    write("mine", "elsewhere/01-mine.litmus")
    Path("site/exercises").symlink_to("../elsewhere")
    write("".join(f"{hashlib.sha256(b'mine').hexdigest()}  {name}\n" for name in names), "site/.litmus-site")
    assert export_mine().status == 0 and all(Path("site", name).exists() for name in names)


@pytest.mark.parametrize("name, target", [(".litmus-site", "../own/thesis"), ("tests", "../own"), ("tests", None)])
def test_nothing_is_written_through_a_link_or_beside_a_file_where_a_folder_belongs(name, target):
    course()
    write("mine", "own/thesis")
    Path("site").mkdir()
    Path("site", name).symlink_to(target) if target else write("mine", f"site/{name}")
    before, done = contents("."), export_mine()
    assert done.status == 2 and f"'site/{name}' is in the way" in done.err and contents(".") == before, done


@pytest.mark.parametrize("name", ["index.html", "03-next.html", "tests/02-mine.litmus"])
@pytest.mark.parametrize("is_exported", [False, True])
def test_a_file_in_the_way_stops_the_export(name, is_exported):
    course(NEXT)
    assert not is_exported or export_mine().status == 0
    write("by hand", f"site/{name}")
    write(LESSON + "\nMore.", "course/02-mine.txt")
    before, done = contents(), export_mine()
    assert done.status == 2 and f"'site/{name}' is in the way" in done.err and contents() == before, done


@pytest.mark.parametrize("arguments, status, cause", [
    (["--format", "html"], 2, "needs --output DIR"), (["1", "--output", "site"], 2, "--output goes with --format html"),
    (["--format", "html", "--output", ""], 2, "needs --output DIR"),
    (["--format", "html", "--output", "course/mine.litmus", "--no-device"], 3, "cannot write 'course/mine.litmus'"),
    (["--format", "html", "--output", "site", "--device", "0"], 3, "no OpenCL platform"),
    (["2", "--format", "html", "--output", "site", "--course", "course"], 2, "the lesson says 'never'"),
])
def test_nothing_is_published_after_a_refusal(arguments, status, cause):
    course({"09-false.txt": "False\n\n@claim Mine never\nIt cannot."})
    done = litmus("learn", *arguments, OCL_ICD_VENDORS="/nonexistent")
    assert done.status == status and cause in done.err and not Path("site").exists(), done
