"""Starts the command by forking a Python that has made its imports, which are most of a short command's time.

Each call still has a process, arguments, folder, environment and pipes of its own.
"""

import atexit
import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import cache
from importlib import import_module
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("wicked-testing"))
# Python reads these as it starts, so a call with other values needs a real start.
AT_START = {"LANG": "C.UTF-8"}
LIBRARIES = ("importlib.metadata", "pluggy", "stevedore.named", "psutil", "sqlite3")
# Plugins are left to load by their entry points.
NOT_IMPORTED = tuple(f"wicked_testing.{name}" for name in ("__main__", "builtin", "testing", "pytest_plugin"))


def can_start(env):
    at_start = {name: value for name, value in env.items() if name.startswith(("PYTHON", "LANG", "LC_", "TZ"))}
    is_main_thread = threading.current_thread() is threading.main_thread()
    return at_start == AT_START and is_main_thread and not os.environ.get("TEST_COLD_START")


def run(arguments, cwd, env, timeout):
    """As subprocess.run, with an empty stdin and the output as text."""
    pipes, server = [os.pipe() for _ in range(3)], start_server()
    theirs = [pipes[0][0], pipes[1][1], pipes[2][1]]
    request = json.dumps([[os.fsdecode(word) for word in arguments], str(cwd), env]).encode()
    socket.send_fds(server, [len(request).to_bytes(4)], theirs)
    server.sendall(request)
    for descriptor in (*theirs, pipes[0][1]):
        os.close(descriptor)
    pid = read_number(server)
    try:
        output = read_all([pipes[1][0], pipes[2][0]], time.monotonic() + timeout)
    except BaseException:
        os.kill(pid, signal.SIGKILL)
        raise
    finally:
        status = read_number(server)
        os.close(pipes[1][0])
        os.close(pipes[2][0])
    texts = (data.decode().replace("\r\n", "\n").replace("\r", "\n") for data in output)
    return subprocess.CompletedProcess([PROGRAM, *arguments], os.waitstatus_to_exitcode(status), *texts)


def read_all(descriptors, deadline):
    output, still_open = {each: bytearray() for each in descriptors}, list(descriptors)
    while still_open:
        ready = select.select(still_open, [], [], max(deadline - time.monotonic(), 0))[0]
        assert ready, "the command did not end in time"
        for each in ready:
            output[each] += (data := os.read(each, 1 << 16))
            if not data:
                still_open.remove(each)
    return output.values()


def read_number(connection):
    data = connection.recv(4, socket.MSG_WAITALL)
    assert data, "the server has died"
    return int.from_bytes(data)


@cache
def start_server():
    ours, theirs = socket.socketpair()
    # Its streams are pipes, as each call's will be.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with theirs:
        command = [sys.executable, __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, env=AT_START, pass_fds=[theirs.fileno()], **pipes)
    atexit.register(process.communicate)
    atexit.register(ours.close)
    return ours


def serve(connection):
    """Returns only in a fork, which is then set up as the request says."""
    while True:
        size, streams, _, _ = socket.recv_fds(connection, 4, 3)
        if not size:
            sys.exit()
        arguments, cwd, env = json.loads(connection.recv(int.from_bytes(size), socket.MSG_WAITALL))
        if not (pid := os.fork()):
            break
        for descriptor in streams:
            os.close(descriptor)
        connection.sendall(pid.to_bytes(4))
        connection.sendall(os.waitpid(pid, 0)[1].to_bytes(4))
    connection.close()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = [PROGRAM, *arguments]


if __name__ == "__main__":
    import gc

    sys.path[0] = str(Path(PROGRAM).parent)
    modules = pkgutil.walk_packages(import_module("wicked_testing").__path__, "wicked_testing.")
    for name in (*LIBRARIES, *(each.name for each in modules if not each.name.startswith(NOT_IMPORTED))):
        import_module(name)
    gc.freeze()
    serve(socket.socket(fileno=int(sys.argv[1])))
    sys.exit(import_module("wicked_testing.cli.main").program())
