"""PHP's built-in server, and where set-up unpacked the apps that it serves."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path


def unpacked(path):
    if "PHP_APPS" not in os.environ:
        raise SystemExit("PHP_APPS is not set. Run the tests with `make test-full`.")
    return Path(os.environ["PHP_APPS"], path)


@contextmanager
def serve(root, folder, *settings):
    """Gives the address. Sessions and other scratch files stay in `folder`."""
    settings = [f"session.save_path={folder}", f"sys_temp_dir={folder}", "allow_url_fopen=0", *settings]
    command = ["php", *(f"-d{setting}" for setting in settings), "-q", "-S", "127.0.0.1:0", "-t", root]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stderr.readline())[0] + "/"
        finally:
            server.terminate()
