"""A compiler whose time grows with the square of a program's bodies is slow, not faulty."""

from pathlib import Path

import pytest

from support import faulty, lone_threads, run, threads, write

QUICK = ["--iterations", "1000"]
GPU = 4


def compiler(**faults):
    return faulty(when=r"void body_\d", log="builds", **faults)


def bodies_of_each_build():
    return [int(line) for line in Path("builds").read_text().split() if line != "0"]


def long_threads(count):
    """Each has about 3 KB of code."""
    for number in range(count):
        text = threads(f"atomic_store_explicit(x, {number}, memory_order_relaxed);\n" * 25,
                       parameters="global atomic_int *x")
        write(text.replace("OpenCL test", f"OpenCL t{number}"), f"t/{number}.litmus")
    return "t"


def assert_all_pass(done, count):
    assert done.status == 0 and not done.records("incident"), done
    assert [test["verdict"] for test in done.records("test")] == ["pass"] * count


def test_a_timeout_whose_halves_build_at_once_is_no_incident():
    done = run(lone_threads(2), *QUICK, "--timeout", "6s", **faulty(when="void body_2", build="hang"))
    assert_all_pass(done, 2)
    assert "a program of 2 tests outlasted the timeout" in done.err


@pytest.mark.parametrize("when", ["slow_build", "slow_launch"])
@pytest.mark.long
def test_a_size_that_timed_out_is_not_tried_again(when):
    assert_all_pass(run(lone_threads(16), *QUICK, "--timeout", "8s", **compiler(**{when: 0.13})), 16)
    builds = bodies_of_each_build()
    assert builds[:3] == [16, 8, 4] and max(builds[2:]) == 4 and sum(builds[2:]) == 16


@pytest.mark.parametrize("when", ["slow_build", "slow_launch"])
@pytest.mark.long
def test_a_gpu_starts_small_and_never_meets_the_timeout(when):
    done = run(long_threads(40), *QUICK, "--timeout", "20s", **compiler(type=GPU, **{when: 0.02}))
    assert_all_pass(done, 40)
    assert sum(bodies_of_each_build()) == 40


@pytest.mark.long
def test_a_quick_gpu_s_programs_grow():
    assert_all_pass(run(long_threads(60), *QUICK, **compiler(type=GPU)), 60)
    first, *others = bodies_of_each_build()
    assert max(others) >= 1.5 * first and first + sum(others) == 60


@pytest.mark.long
def test_a_quick_cpu_gets_one_program():
    assert_all_pass(run(long_threads(32), *QUICK, **compiler()), 32)
    assert bodies_of_each_build() == [32]


@pytest.mark.long
def test_a_test_that_times_out_alone_is_an_error_and_shrinks_no_program():
    done = run(lone_threads(2), *QUICK, "--timeout", "6s", **faulty(when=r"\)at_x, 1,", build="hang"))
    assert done.status == 3 and done.tests["t0"]["verdict"] == "pass" and "hung" in done.tests["t1"]["reason"], done
    assert not done.records("incident") and "smaller" not in done.err
