"""What plain kernels can see of the simulated machine."""

import pytest

from support.simulator import launch, words

TICKETS = "kernel void k(global int *x) { x[1 + get_global_id(0)] = atomic_inc(x); }"


def tickets(**keywords):
    drawn = words(TICKETS, 256, 16, 257, **keywords)
    return [drawn[start:start + 257] for start in range(0, len(drawn), 257)]


def test_a_seed_repeats_a_race_and_another_does_not():
    first, other, again = tickets(seeds=[1, 2, 1])
    assert sorted(first) == list(range(257))
    assert first == again != other
    assert tickets(seeds=[1]) == [first] != tickets(seeds=[1], SIMGPU_SEED="7")


def test_a_log_changes_no_launch_even_when_it_fills_up():
    assert tickets(seeds=[1, 2], LOGGED="1") == tickets(seeds=[1, 2])


def test_the_environment_seeds_a_program_that_knows_of_no_seeds():
    assert tickets(SIMGPU_SEED="7") == tickets(SIMGPU_SEED="7") != tickets(SIMGPU_SEED="8")


@pytest.mark.parametrize("profile, lanes", [("default", 32), ("nvidia", 32), ("amd", 64), ("mali", 16)])
def test_a_sub_group_runs_in_lockstep_and_two_do_not(profile, lanes):
    source = """kernel void k(global int *x) {
                    for (int round = 0; round < 16; round++)
                        x[1 + round * 128 + get_global_id(0)] = atomic_inc(x);
                }"""
    drawn = words(source, 128, 128, 1 + 16 * 128, options="", SIMGPU_PROFILE=profile)[1:]

    def keeps_in_step(first, count):
        rounds = [drawn[start + first:][:count] for start in range(0, len(drawn), 128)]
        return all(max(earlier) < min(later) for earlier, later in zip(rounds, rounds[1:]))

    assert all(keeps_in_step(first, lanes) for first in range(0, 128, lanes))
    assert not keeps_in_step(0, 2 * lanes)


def test_a_work_group_beyond_the_resident_ones_waits_for_one_to_end():
    source = """kernel void k(global atomic_int *x) {
                    atomic_fetch_max(x + 1, atomic_fetch_add(x, 1) + 1);
                    atomic_fetch_add(x + 2, 1);
                    while (atomic_load(x + 2) < 32) {}
                    for (int i = 0; i < 100; i++)
                        atomic_load(x);
                    atomic_fetch_sub(x, 1);
                }"""
    assert words(source, 100, 1, 3) == [0, 32, 100]


@pytest.mark.parametrize("body, message", [
    ("while (!*x) {}", "watchdog"),
    ("x[1] = 1;", "outside"),
    ("*x = *(global int *)(size_t)*x;", "outside"),
])
def test_a_kernel_that_goes_wrong_gives_an_error_and_no_data(body, message):
    done = launch(f"kernel void k(global volatile int *x) {{ {body} }}", SIMGPU_PROFILE="mali")
    assert done.returncode == 1 and not done.stdout
    assert "simulated GPU: kernel 'k': " in done.stderr and message in done.stderr
    assert "clEnqueueReadBuffer" in done.stderr and "gave -5" in done.stderr
