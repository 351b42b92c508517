"""The Debian package, unpacked to a private prefix and used from an empty folder."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BUILD, ROOT, SB_FILE, WRONG_STORE, litmus, lone_threads, write
from test_usage import commands, flags

pytestmark = pytest.mark.slow

PROFILES = {"nvidia", "amd", "intel", "mali", "adreno", "clvk"}


def output(*command, **keywords):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **keywords)
    assert done.returncode == 0, done
    return done.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    log = output(ROOT / "scripts/package", "deb", env={**os.environ, "BUILD_DIR": str(BUILD)}, umask=0o077)
    return Path(shutil.move(re.search("package: (.*) generated", log)[1], tmp_path_factory.mktemp("package")))


@pytest.fixture(scope="module")
def prefix(package):
    output("dpkg-deb", "--extract", package, package.parent / "a root")
    return package.parent / "a root/usr"


@pytest.fixture
def installed(prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix / 'bin'}:{os.environ['PATH']}")
    monkeypatch.delenv("LITMUS", raising=False)


def test_the_package_needs_only_its_libraries(package):
    def field(name):
        return output("dpkg-deb", "--field", package, name).strip()

    for library in "libglib2.0-0", "libjansson4", "libopencl":
        assert library in field("Depends")
    assert "opencl-icd" in field("Recommends") and "python3" in field("Suggests")
    assert not re.search("llvm|clang", field("Depends"))
    assert re.search(r"clang-(\d+), .*libllvm\1", field("Recommends"))
    assert "/etc/" not in output("dpkg-deb", "--contents", package)
    assert "python" not in field("Depends") + field("Recommends")
    assert litmus("--version").out == f"litmus {field('Version')}\n"
    for line in output("dpkg-deb", "--contents", package).splitlines():
        assert re.match(r"(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root", line)


def test_cmake_installs_the_same_files(prefix):
    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*")}

    output("cmake", "--install", BUILD, "--prefix", "mine")
    assert files(Path("mine")) == files(prefix)
    assert {path.name for path in (prefix / "bin").iterdir()} == {"litmus", "litmus-nightly", "litmus-bisect"}
    assert files(prefix / "share/doc/litmus/docs") == files(ROOT / "docs")
    assert files(prefix / "share/doc/litmus/results/bugs") == files(ROOT / "results/bugs")


def test_the_program_carries_its_tests_and_lessons(installed):
    assert output("litmus", "list") == litmus("list").out
    assert output("litmus", "learn", "1", "--no-device") == litmus("learn", "1", "--no-device").out
    assert not os.listdir()


def test_a_course_can_be_published_and_its_exercise_graded(installed):
    output("litmus", "learn", "7", "--device", "sim", "--format", "html", "--output", "site")
    assert "One run on the simulated GPU" in Path("site/07-scopes.html").read_text()
    output("litmus", "exercise", "7")
    write(Path("scopes.litmus").read_text().replace("memory_scope_work_group", "memory_scope_device"), "scopes.litmus")
    assert "scopes.litmus: pass" in output("litmus", "grade", "7")


def test_the_simulated_gpu_needs_no_driver_and_no_file_of_the_source_or_the_build(prefix, installed):
    library = prefix / "lib/litmus/libsimgpu.so"
    done = subprocess.run(["litmus", "run", "--device", "sim", lone_threads(1), "--iterations", "100"], text=True,
                          env={**os.environ, "OCL_ICD_VENDORS": "/nonexistent"},
                          capture_output=True)
    assert done.returncode == 0 and "t0: pass" in done.stdout, done
    for path in library, prefix / "bin/litmus":
        # Assertions and sanitizers name the files that were compiled, and rendezvous.cl is compiled as C too.
        assert not re.search(re.escape(bytes(ROOT)) + rb"(?![\w/]*\.(c|h|cl)\0)", path.read_bytes()), path


def test_the_lifter_is_installed_and_its_absence_names_the_package(prefix, installed):
    Path("k.cl").write_text("kernel void k(global int *x) { *x = 1; }")
    commands = [["check", "k.cl", "--groups", "1", "--local", "1", "--arg", "x[1]"],
                ["audit", "SB+sc", "--compiler", "clang-19 -cl-std=CL2.0 -target spir64 -c -emit-llvm {in} -o {out}"]]
    shutil.copy(prefix / "bin/litmus", "alone")
    for command in commands:
        output("litmus", *command)
        done = subprocess.run(["./alone", *command], capture_output=True, text=True)
        assert done.returncode == 3 and "install the package litmus-opencl" in done.stderr, done


def test_the_report_of_a_known_bug_is_where_the_program_says(prefix):
    done = subprocess.run([prefix / "bin/litmus", "report", ROOT / "results/pocl-3.1.jsonl"], capture_output=True,
                          text=True)
    [path] = re.findall(r"\((/.*/README.md)\)", done.stdout)
    assert Path(path).is_file() and Path(path).is_relative_to(prefix)


def test_the_scripts_find_the_program_beside_them(prefix, monkeypatch):
    monkeypatch.delenv("LITMUS", raising=False)
    tests = lone_threads(2)
    assert "2 pass" in output(prefix / "bin/litmus-nightly", "--results", "nights", tests, "--iterations", "1k")
    failed = subprocess.run([prefix / "bin/litmus", "run", tests, "--iterations", "1k", "--output", "bad.jsonl"],
                            env={**os.environ, **WRONG_STORE}, capture_output=True)
    assert failed.returncode == 1
    bisect = subprocess.run([prefix / "bin/litmus-bisect", "bad.jsonl", "t1"], env={**os.environ, **WRONG_STORE},
                            capture_output=True)
    assert bisect.returncode == 1 and b"bisect: bad" in bisect.stderr


def test_the_man_page_has_each_flag_and_example(prefix):
    source = gzip.decompress((prefix / "share/man/man1/litmus-nightly.1.gz").read_bytes())
    done = subprocess.run("groff -man -ww -Tascii -P-cbou -rLL=300n".split(), input=source, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    sections = dict(re.findall(r"^   (\w+)\n((?: {7}.*\n|\n)+)", done.stdout.decode(), re.M))
    assert list(sections) == commands()
    for command, section in sections.items():
        assert re.findall(r"^ {7}(?:-[A-Z], )?(--[\w-]+)", section, re.M) == flags(command)
        for example in re.findall(r"^  (litmus .*)", litmus("help", command).out.split("Examples:")[1], re.M):
            assert example in section


@pytest.fixture
def complete(prefix, installed):
    def offers(line):
        """Calls the function as bash does, to which "=" and ":" are words of their own."""
        words = re.sub("[=:]", r" \g<0> ", line).split() + [""] * line.endswith(" ")
        script = (f'source "$0"; COMP_WORDS=(litmus {shlex.join(words)}); COMP_CWORD={len(words)}; '
                  '_litmus litmus "${COMP_WORDS[-1]#[=:]}" "${COMP_WORDS[-2]}"; printf "%s\\n" "${COMPREPLY[@]}"')
        completion = prefix / "share/bash-completion/completions/litmus"
        return set(output("bash", "-c", script, completion).splitlines()) - {""}

    return offers


def test_completion_has_each_command_and_flag_and_the_values_that_are_accepted(complete):
    assert complete(" ") == {*commands(), "help", "--help", "--version"} and complete("help ") == set(commands())
    for command in commands():
        assert complete(f"{command} -") == {*flags(command), "--help"}
        for flag in {"--format", "--model", "--suite", "--layout", "--cl-version", "--expect"} & set(flags(command)):
            accepted = re.search(f"{flag} takes (.*), not", litmus(command, flag, "?").err)
            assert accepted, (command, flag)
            assert complete(f"{command} {flag} ") == set(re.split(", | or ", accepted[1])), (command, flag)


@pytest.mark.parametrize("line, offers", [
    ("ch", {"check"}), ("run --format=j", {"json"}), ("show --layout=", {"cpu", "gpu"}),
    ("show --kernel MP+fences+local-gen", {"MP+fences+local-generic"}), ("run coher", {"coherence"}),
    ("check WRC+sc.sc.sc-fe", {"WRC+sc.sc.sc-fences"}), ("compare SB+rlx my", {"my test.litmus"}),
    ("list --family coher", {"coherence"}), ("list --feature atomic_flo", {"atomic_float"}),
    ("learn fence-", {"fence-location", "fence-alone", "fence-flags"}), ("learn a", {"all", "atomicity"}),
    ("exercise lo", {"lock", "lost-update"}), ("grade --format json d", {"dekker"}), ("exercise 1 ", set()),
    ("grade lock my", {"my test.litmus"}), ("exercise --course folder ", set()), ("grade --course ", {"folder"}),
    ("diff my.j", {"my.jsonl"}), ("run --output my.j", {"my.jsonl"}), ("gen --output ", {"folder"}),
    ("run --device sim:a", {"amd", "adreno"}), ("learn --device=sim:m", {"mali"}), ("hunt --device sim:", PROFILES),
    ("run --device s", {"sim", *(f"sim:{profile}" for profile in PROFILES)}),
    ("check my", {"my test.litmus", "my.cl"}), ("explain my.cl -I ", {"folder"}),
    ("check my.cl --cl-std ", {"1.2", "2.0", "3.0"}),
    ("run --iterations ", set()), ("devices ", set()), ("frobnicate ", set()), ("check nothing", set()),
])
def test_completion(complete, line, offers):
    write(SB_FILE.read_text(), "my test.litmus")
    write("", "my.jsonl")
    write("", "my.cl")
    os.mkdir("folder")
    assert complete(line) == offers
