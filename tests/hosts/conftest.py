import socket
import threading

import psutil
import pytest

from hosts.clis import CACHE, HOSTS, Cli
from hosts.model import Model


@pytest.fixture(scope="session", autouse=True)
def _offline():
    """A real CLI never runs where it could reach a network."""
    up = [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup]
    if up != ["lo"] or not all((CACHE / name / "ready").exists() for name in HOSTS):
        pytest.fail("Run these with `make test-hosts`: they need the installed CLIs and a network of loopback alone.")


@pytest.fixture
def model():
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(params=HOSTS)
def cli(request, project, model):
    """Each real CLI in turn, on the project's PATH and talking to `model`."""
    cli = Cli(request.param, project)
    cli.connect(model.url)
    return cli
