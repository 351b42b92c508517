"""`--compile`: each path is really taken, is refused where it is lacking, and keeps its results apart."""

import functools
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, WRONG_STORE, faulty, litmus, lone_threads, run, threads, write
from support.saved_results import changes, failure, night, result

CALLS = {"source": {"clCreateProgramWithSource", "clBuildProgram"},
         "link": {"clCreateProgramWithSource", "clCompileProgram", "clLinkProgram"},
         "binary": {"clCreateProgramWithSource", "clBuildProgram", "clCreateProgramWithBinary"},
         "il": {"clCreateProgramWithIL", "clBuildProgram"}}
ANY_PATH = set().union(*CALLS.values())
STORE = threads("atomic_store_explicit(x, 1, memory_order_relaxed, memory_scope_work_group);",
                parameters="global atomic_int *x", condition="exists (x=7)")
# The tools run before the driver does, so a claim is enough to test them.
CLAIMS_IL = faulty(il_version="SPIR-V_1.0 SPIR-V_1.2")


@functools.cache
def il_drivers():
    return [driver for driver in (POCL, *MORE_DRIVERS)
            if litmus("devices", "--format", "json", OCL_ICD_VENDORS=driver).records("device")[0].get("spirv")]


def choose_driver(path, monkeypatch):
    if path == "il" and not il_drivers():
        pytest.skip("no driver takes SPIR-V")
    monkeypatch.setenv("OCL_ICD_VENDORS", il_drivers()[-1] if path == "il" else POCL)


def run_store(path, *arguments, **environment):
    return run(write(STORE), "--compile", path, "--iterations", "1k", *arguments, **environment)


def traced(folder):
    Path(folder).mkdir()
    return faulty(trace=Path(folder).resolve())


def uses(folder):
    return {file.name: len(file.read_text().split()) for file in Path(folder).iterdir() if file.name in ANY_PATH}


def script(name, body):
    Path(write(f"#!/bin/sh\n{body}\n", name)).chmod(0o755)
    return str(Path(name).resolve())


@pytest.mark.parametrize("path", ["link", "binary", pytest.param("il", marks=pytest.mark.plain)])
@pytest.mark.slow
def test_a_failure_its_replay_and_its_reproducer_take_the_path(path, monkeypatch):
    choose_driver(path, monkeypatch)
    wrong = WRONG_STORE
    if path == "il":
        wrong = {"LITMUS_CLANG": script("clang", """sed 's/)at_x, 1,/)at_x, 7,/' | clang-15 "$@" """),
                 "LITMUS_LLVM_SPIRV": "llvm-spirv-15"}
    done = run_store(path, "--output", "r.jsonl", **{**wrong, **traced("run")})
    assert done.status == 1 and done.records("run")[0]["compile"] == path, done
    assert uses("run").keys() == CALLS[path]
    if path == "link":
        assert uses("run")["clCompileProgram"] == 2 * uses("run")["clLinkProgram"]

    again = run("--replay", "r.jsonl", "test", **{**wrong, **traced("replay")})
    assert again.status == 1 and uses("replay").keys() == CALLS[path], again

    written = litmus("repro", "r.jsonl", "test", "--output", "out", "--form", "original", "--no-try", **wrong)
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "repro.c", "-lOpenCL"], cwd="out", check=True)
    for name, value in {**wrong, **traced("repro")}.items():
        monkeypatch.setenv(name, value)
    assert subprocess.run(["out/a.out"]).returncode == 1
    assert uses("repro").keys() == CALLS[path] and uses("repro").get("clCompileProgram", 2) == 2

    for words in done.err, written.err, litmus("report", "r.jsonl").out, Path("out/README.txt").read_text():
        assert ("may be at fault and not the driver" in " ".join(words.split())) == (path == "il"), words


@pytest.mark.parametrize("path, driver", [("link", RUSTICL), ("binary", RUSTICL),
                                          pytest.param("il", None, marks=pytest.mark.plain)])
def test_a_sound_test_passes(path, driver, monkeypatch):
    choose_driver(path, monkeypatch)
    for each in [driver] if driver else il_drivers():
        done = run_store(path, OCL_ICD_VENDORS=each)
        assert done.status == 0 and [outcome["state"] for outcome in done.test["outcomes"]] == ["x=1"], done


@pytest.mark.parametrize("path, call", [("link", "clCompileProgram"), ("link", "clLinkProgram"),
                                        ("binary", "clGetProgramInfo"), ("binary", "clCreateProgramWithBinary"),
                                        ("il", "clCreateProgramWithIL")])
@pytest.mark.slow
def test_a_refused_call_is_a_named_error(path, call):
    done = run_store(path, **{**CLAIMS_IL, **faulty(call=call)})
    assert done.status == 3 and f"{call} failed with CL_OUT_OF_HOST_MEMORY" in done.test["reason"], done


@pytest.mark.parametrize("path, environment, cause", [
    ("link", faulty(linker_available=0), "has no linker"),
    ("binary", faulty(no_binaries=1), "gives no program binaries"),
    ("il", faulty(il_version="Other_1.0"), "takes no SPIR-V"),
    ("il", {**CLAIMS_IL, "PATH": "."}, "the packages clang-15 and llvm-spirv-15"),
    ("il", {**CLAIMS_IL, "LITMUS_LLVM_SPIRV": "absent"}, "LITMUS_LLVM_SPIRV names 'absent'"),
    ("il", {**CLAIMS_IL, "LITMUS_CLANG": "false"}, "'false' exited with status 1"),
    ("il", {**CLAIMS_IL, "LITMUS_LLVM_SPIRV": "true"}, "'true' wrote no SPIR-V")])
def test_a_lacking_path_is_refused_before_any_file(path, environment, cause):
    done = run_store(path, "--output", "r.jsonl", **environment)
    assert done.status == 3 and f"cannot use --compile {path}: " in done.err and cause in done.err, done
    assert not done.out and not Path("r.jsonl").exists()


@pytest.mark.parametrize("trouble, words", [("echo sorry >&2; exit 1", "exited with status 1"),
                                            ("kill -SEGV $$", "crashed"), ("sleep 600", "did not end")])
def test_a_failing_tool_is_not_the_drivers_fault(trouble, words):
    clang = script("clang", f'text=$(cat); case $text in *at_x*) {trouble};; esac; echo "$text" | clang-15 "$@"')
    done = run_store("il", "--timeout", "3s" if "sleep" in trouble else "60s", **CLAIMS_IL, LITMUS_CLANG=clang)
    assert done.status == 4 and done.test["verdict"] == "skip" and not done.records("incident"), done
    assert "the driver never got the test" in done.test["reason"] and f"clang' {words}" in done.test["reason"]
    assert done.test.get("log") == ("sorry" if "sorry" in trouble else None)


def test_invalid_spirv_does_not_reach_the_driver():
    path = write(STORE.replace("memory_scope_work_group", "runtime(memory_scope_work_group)"))
    done = run(path, "--compile", "il", **CLAIMS_IL, LITMUS_CLANG="clang-15", LITMUS_LLVM_SPIRV="llvm-spirv-15")
    assert done.test["verdict"] == "skip" and not done.records("incident"), done
    assert "'llvm-spirv-15' wrote SPIR-V with an invalid type of linkage" in done.test["reason"]


@pytest.mark.plain
def test_a_failing_tool_costs_only_its_test(monkeypatch):
    choose_driver("il", monkeypatch)
    clang = script("clang", """sed 's/)at_x, 1,/) no such,/' | clang-15 "$@" """)
    done = run(lone_threads(2), "--compile", "il", "--iterations", "1k", LITMUS_CLANG=clang)
    assert {name: test["verdict"] for name, test in done.tests.items()} == {"t0": "pass", "t1": "skip"}, done


def test_clang_gets_the_devices_claims_and_its_own_options():
    write("", "a folder/empty.h")
    clang = script("clang", 'echo "$*" >words; cat >text; clang-15 "$@" -E -dM <text >macros; clang-15 "$@" <text')
    translator = script("translator", 'echo "$*" >translator-words; llvm-spirv-15 "$@"')
    run_store("il", "--build-options", '-D A=7 -vendor-only -I "a folder" -DB="$(c) d" -cl-opt-disable',
              **{**CLAIMS_IL, **faulty(call="clCreateProgramWithIL")}, LITMUS_CLANG=clang, LITMUS_LLVM_SPIRV=translator)
    macros = dict(line.split(" ", 2)[1:] for line in Path("macros").read_text().splitlines())
    assert (macros["A"], macros["B"]) == ("7", "$(c) d")
    assert {"__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device", "cl_khr_fp64"} <= macros.keys()
    assert not {"__opencl_c_atomic_scope_all_devices", "__opencl_c_generic_address_space", "cl_khr_fp16",
                "cl_khr_subgroups", "cl_ext_float_atomics"} & macros.keys()
    assert "-cl-opt-disable" in Path("words").read_text() and "vendor" not in Path("words").read_text()
    assert "--spirv-max-version=1.2" in Path("translator-words").read_text()


def test_the_tools_are_of_one_release():
    for name, real in {"clang-15": "clang-15", "llvm-spirv-15": "llvm-spirv-15", "clang-17": "false",
                       "llvm-spirv-16": "false"}.items():
        script(f"bin/{name}", f'exec {shutil.which(real)} "$@"')
    done = run_store("il", **{**CLAIMS_IL, **faulty(call="clCreateProgramWithIL")}, PATH=str(Path("bin").resolve()))
    assert done.records("run")[0]["il_tools"] == "clang-15, llvm-spirv-15", done


@pytest.mark.parametrize("path", ["link", "binary"])
@pytest.mark.slow
def test_build_options_reach_the_compiler(path):
    done = run_store(path, "--build-options", "-D STORED=7 -cl-fast-relaxed-math",
                     **faulty(find=r"\)at_x, 1,", replace=")at_x, STORED,"))
    assert done.status == 1 and [outcome["state"] for outcome in done.test["outcomes"]] == ["x=7"], done


def test_paths_are_never_added_up():
    files = [night("old.jsonl", result("A")), night("source.jsonl", result("A"), compile="source"),
             night("link.jsonl", result("A"), compile="link"), night("il.jsonl", result("A"), compile="il")]
    merged = litmus("report", *files, "--format", "json")
    assert sorted(test["instances"] for test in merged.records("test")) == [1000, 1000, 2000]
    page = litmus("report", *files, "--format", "markdown").out
    assert all(f"Chip, via {path}" in page for path in ("source", "link", "il")), page


def test_another_path_is_no_baseline():
    old, new = night("old.jsonl", failure("A")), night("new.jsonl", failure("A"), compile="link")
    done = litmus("diff", old, new, "--format", "json")
    assert done.status == 1 and ("A", "known-failure") not in changes(done), done


def test_a_run_goes_on_and_is_replayed_only_by_its_own_path():
    run_store("link", "--output", "r.jsonl", **WRONG_STORE)
    resumed = run_store("source", "--output", "r.jsonl", "--resume")
    assert resumed.status == 2 and "another --compile: 'link', and not 'source'" in resumed.err, resumed
    assert "takes no --compile" in run("--replay", "r.jsonl", "test", "--compile", "il").err
    assert "has no linker" in run("--replay", "r.jsonl", "test", **faulty(linker_available=0)).err
    header, *rest = Path("r.jsonl").read_text().splitlines(keepends=True)
    write(json.dumps({**json.loads(header), "compile": "later"}) + "\n" + "".join(rest), "later.jsonl")
    later = run("--replay", "later.jsonl", "test")
    assert later.status == 2 and "'compile' path" in later.err, later
