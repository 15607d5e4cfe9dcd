import psutil
import pytest
from harness import until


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
