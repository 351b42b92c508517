"""A private Slurm of one node. It trusts whoever connects, so it listens on loopback alone."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

DAEMONS = [shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") for name in ("slurmctld", "slurmd")]
# The daemons listen at the address of the host's name, and this library lets that name be "localhost".
NSS_WRAPPER = next(map(str, Path("/usr/lib").glob("*/libnss_wrapper.so")), None)
IS_INSTALLED = all([*DAEMONS, NSS_WRAPPER, shutil.which("sbatch")])

CONFIG = """
ClusterName=litmus
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
PlugStackConfig={folder}/plugstack.conf
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=localhost Default=YES State=UP
"""


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


class Cluster:
    def __init__(self, config):
        self.config = str(config)

    @property
    def environment(self):
        """With nothing that could lead to another Slurm."""
        foreign = ("SLURM", "SBATCH_", "SCANCEL_", "SCONTROL_", "SINFO_", "SQUEUE_")
        return {**{k: v for k, v in os.environ.items() if not k.startswith(foreign)}, "SLURM_CONF": self.config}

    def ask(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def drain(self):
        wait_until(lambda: not self.ask("squeue", "--noheader"))


@contextlib.contextmanager
def private_cluster():
    # The paths of Slurm's sockets must be short.
    with tempfile.TemporaryDirectory(prefix="slurm", dir="/tmp") as folder, contextlib.ExitStack() as running:
        cluster = Cluster(Path(folder, "slurm.conf"))
        Path(cluster.config).write_text(CONFIG.format(folder=folder, user=getpass.getuser(), ports=free_ports()))
        # Left to detect the version, slurmd ends where no cgroups are mounted. It uses none.
        Path(folder, "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        Path(folder, "hosts").write_text("127.0.0.1 localhost\n")
        environment = {**cluster.environment, "LD_PRELOAD": NSS_WRAPPER, "NSS_WRAPPER_HOSTNAME": "localhost",
                       "NSS_WRAPPER_HOSTS": f"{folder}/hosts"}
        daemons = []

        def has_reached(state):
            assert all(daemon.poll() is None for daemon in daemons), "a daemon of Slurm has ended"
            return cluster.ask("sinfo", "--noheader", "--format=%T").startswith(state)

        for program, state in zip(DAEMONS, ["unknown", "idle"]):
            daemons.append(running.enter_context(subprocess.Popen([program, "-D"], env=environment, cwd=folder)))
            running.callback(daemons[-1].terminate)
            wait_until(lambda: has_reached(state))
        running.callback(cluster.drain)
        running.callback(cluster.ask, "scancel", "--partition=all")
        yield cluster
