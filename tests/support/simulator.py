"""Runs plain OpenCL programs on the simulated GPU."""

import functools
import os
import struct
import subprocess
import tempfile

from support import BUILD, ROOT, write

SIMGPU = str(BUILD / "lib/litmus/libsimgpu.so")
PROFILES = ["default", "nvidia", "amd", "intel", "mali", "adreno", "clvk"]


def on_simulator(*command, data=b"", **environment):
    done = subprocess.run(list(map(str, command)), env={**os.environ, "OCL_ICD_VENDORS": SIMGPU, **environment},
                          input=data, capture_output=True, timeout=300)
    done.stderr = done.stderr.decode()
    return done


@functools.cache
def programs():
    return tempfile.TemporaryDirectory()


@functools.cache
def compiled(source, *options):
    program = tempfile.mkdtemp(dir=programs().name) + "/program"
    subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", *options, source, "-o", program, "-lOpenCL"],
                   check=True)
    return program


def tool(name, *options):
    return compiled(ROOT / f"tests/sim/{name}.c", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=300",
                    "-DCL_USE_DEPRECATED_OPENCL_1_2_APIS", *options)


def launch(source, items=1, group_size=1, size=4, options="-cl-std=CL3.0", seeds=(), **environment):
    """See tests/sim/run_kernel.c."""
    return on_simulator(tool("run_kernel"), write(source, "kernel.cl"), options, items, group_size, size, *seeds,
                        **environment)


def words(source, items=1, group_size=1, count=1, **keywords):
    """The ints that a kernel leaves in its buffer."""
    done = launch(source, items, group_size, 4 * count, **keywords)
    assert done.returncode == 0, done.stderr
    return [word for word, in struct.iter_unpack("i", done.stdout)]
