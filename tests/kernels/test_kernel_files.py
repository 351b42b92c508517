"""Files as people have them, and command lines as people type them."""

import json
import os

import pytest

from launches import check_code, checked, options, refusal, text_of
from support import litmus, write

RACY = "kernel void k(global int *a) {\n  *a = 1; // é\n}\n"
LAUNCH = options(1, 2, "a[1]")


@pytest.mark.parametrize("name, contents", [
    ("k.cl", b"\xef\xbb\xbf" + RACY.replace("\n", "\r\n").encode()), ("K.CL", RACY.encode("latin-1")),
    ("-k.cl", RACY), ("a b/it's \"é\";.cl", "#define assert(x)\n".replace("\n", "\r") + RACY),
    (os.fsdecode(b"\xff.cl"), "#undef assert\n" + RACY),
], ids=["BOM and CRLF", "Latin-1", "dash", "odd name", "not UTF-8"])
def test_any_name_and_encoding_will_do(name, contents):
    place = checked(*LAUNCH, "--", write(contents, name))["faults"][0]["places"][0]
    assert place["code"].startswith("  *a = 1; // ") and place["file"].lower().endswith(".cl")


@pytest.mark.parametrize("opening", [
    "#include <assert.h>", "#define assert(x)", '#include "own.h"', "#ifndef assert\n#define assert(x) x\n#endif",
    '#pragma OPENCL EXTENSION cl_amd_printf : enable\n#define assert(x) \\\n if (!(x)) printf("%d\\n", __LINE__)'])
def test_an_assertion_counts_however_the_kernel_defines_it(opening):
    write("#undef assert\n#define assert(x) ((void)0)\n", "own.h")
    code = f'{opening}\nkernel void k(int n) {{ printf("%d", n); assert(n == 2); }}\n'
    assert text_of(check_code(code, 1, 1, "n=3")) == f"the assertion at line {code.count(chr(10))} fails in work-item 0"


@pytest.mark.parametrize("body, more, standard", [
    ("atomic_store((global atomic_int *)a, 1);", [], "3.0"), ("int own, *p = &own; private int *q = p;", [], "1.2"),
    ("assert(__OPENCL_C_VERSION__ == 200 && __OPENCL_VERSION__ == 200);", ["--cl-std", "2.0"], "2.0")])
def test_the_standard_is_the_newest_that_compiles(body, more, standard):
    record = check_code(f"kernel void k(global int *a) {{ {body} }}", 1, 1, "a[1]", *more)
    assert (record["fault"], record["launch"]) == (
        "none", {"groups": [1], "local": [1], "arguments": ["a[1]"], "cl_std": standard})


def test_a_compile_error_is_clangs_own():
    code = "kernel void k(global atomic_int *a) {\n  atomic_store(a, nothing);\n}\n"
    message = refusal(code, 1, 1, "a[1]")
    assert message.startswith("k.cl:2:19: error: use of undeclared identifier 'nothing'\n")
    assert message.endswith("1 error generated.\n")
    done = litmus("explain", "--format", "json", "k.cl", *LAUNCH)
    assert done.status == 2 and json.loads(done.out) == {"type": "explain", "file": "k.cl", "error": message.strip()}


@pytest.mark.parametrize("typed, message", [
    ("check k.cl", "add --groups 2 --local 4"), ("explain k.cl --groups 1", "add --local 4"),
    ("check k.cl --groups 1 --local 1", "k.cl: the file has several kernels; add --kernel with one of k, other"),
    ("check k.cl --groups 1 --local 1 --kernel other", "add --arg 'b[LENGTH]' --arg n=VALUE"),
    ("check k.cl --groups 1 --local 1 --kernel other --arg b[1] --arg n=0", "add --sub-group-size N"),
    ("check k.cl --groups 0 --local 1", "--groups takes one to three positive numbers"),
    ("check k.cl --groups 1 --local 1,1,1,1", "--local takes one to three positive numbers"),
    ("check k.cl --groups 1 --local 1 --cl-std 1.3", "--cl-std takes 1.2, 2.0 or 3.0"),
    ("check k.cl --groups 1 --local 1 --arg a=1 a=2", "put a list in quotes"),
    ("check none.cl --groups 1 --local 1", "cannot read 'none.cl': No such file"),
    ("check SB+rlx --groups 2", "need a file whose name ends in .cl"),
    ("check SB+rlx --output x.litmus", "--output goes only with a .cl file"),
    ("check k.cl --groups 1 --local 1 --output k.cl", "a name that ends in .litmus"),
    ("check k.cl --groups 1 --local 1 --format herd", "write it as a test with --output"),
    ("explain k.cl --groups 1 --local 1 --outcome a=1", "put an assert(...) in it"),
    *((typed, "'k.cl' is a kernel, which only check, explain and advise take")
      for typed in ("run k.cl", "list k.cl", "show k.cl", "compare k.cl SB+rlx")),
])
def test_a_command_line_that_will_not_do_gets_its_remedy(typed, message):
    write(RACY + "kernel void other(global int *b, int n) { b[get_sub_group_id()] = n; }", "k.cl")
    done = litmus(*typed.split())
    assert done.status == 2 and message in done.err, done


def test_a_test_that_cannot_be_written_is_trouble():
    done = litmus("check", write(RACY, "k.cl"), *LAUNCH, "--output", "missing/k.litmus")
    assert done.status == 3 and "cannot write 'missing/k.litmus'" in done.err


@pytest.mark.parametrize("assertion", ["", "assert(*x == 1);"])
def test_a_written_test_that_could_not_fail_gets_a_warning(assertion):
    kernel = write(f"kernel void k(global int *x) {{ *x = 1; {assertion} }}", "k.cl")
    done = litmus("check", kernel, "--groups", 1, "--local", 1, "--arg", "x[1]", "--output", "k.litmus")
    assert done.status == 0 and ("reaches no assert()" in done.err) == (not assertion), done
