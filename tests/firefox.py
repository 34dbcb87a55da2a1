"""Drives the system's Firefox through Marionette, its own protocol. Playwright needs a patched build."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from support import wait_until


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._send("NewSession")

    def goto(self, url):
        self._send("Navigate", url="about:blank")
        self._send("Navigate", url=url)

    def evaluate(self, expression):
        return self._send("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def _send(self, command, **parameters):
        body = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def _receive(self):
        size = b""
        while (digit := self._stream.read(1)).isdigit():
            size += digit
        return json.loads(self._stream.read(int(size)))


@contextmanager
def launch(program, profile):
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env={"HOME": str(profile), "PATH": os.defpath}, **quiet) as process:
        try:
            port = profile / "MarionetteActivePort"
            wait_until(lambda: port.exists() and port.read_text(), seconds=120)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
