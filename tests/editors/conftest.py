import psutil
import pytest
from harness import until
from neovim_driver import SETUP, Neovim


@pytest.fixture(scope="session", autouse=True)
def no_process_is_left(tmp_path_factory):
    """Every editor and server has its data under this run's folder, which gives away even an orphan."""
    yield
    base = str(tmp_path_factory.getbasetemp())

    def left():
        processes = (process.info for process in psutil.process_iter(["environ", "cmdline"]))
        return [
            info["cmdline"] for info in processes if (info["environ"] or {}).get("ONWORD_HOME", "").startswith(base)
        ]

    until(left, [])


@pytest.fixture(scope="module", params=["0.12", "0.11"])
def shared_nvim(request, tmp_path_factory):
    editor = Neovim(request.param, tmp_path_factory.mktemp("home"))
    yield editor
    editor.close()


@pytest.fixture
def nvim(shared_nvim):
    """Most tests share an editor, since loading the model takes longer than they do."""
    yield shared_nvim
    shared_nvim.command("silent %bwipeout!")
    messages = shared_nvim.api.call("execute", ["messages", "messages clear"])
    assert "Error" not in messages and "traceback" not in messages


@pytest.fixture
def start(tmp_path):
    """Starts a Neovim of the test's own."""
    editors = []

    def start(config=SETUP, *arguments):
        editors.append(Neovim("0.12", tmp_path, config, *arguments))
        return editors[-1]

    yield start
    for editor in editors:
        editor.close()
