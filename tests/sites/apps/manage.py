"""Third-party apps as they ship, each over fresh data in FOLDER.

manage.py serve APP FOLDER   Sets the app up, prints one line of JSON (url, username, password),
                             and serves on a free loopback port until standard input closes.
manage.py dump APP FOLDER    Prints the app's own records as JSON.
"""

import importlib
import json
import sys
from pathlib import Path

USERNAME = "clerk"
PASSWORD = "green-folder-31"

if __name__ == "__main__":
    command, name, folder = sys.argv[1:]
    app, folder = importlib.import_module(f"{name}_app"), Path(folder).resolve()
    if command == "dump":
        print(json.dumps(app.dump(folder)))
    else:
        folder.mkdir()
        with app.serve(folder, USERNAME, PASSWORD) as url:
            print(json.dumps({"url": url, "username": USERNAME, "password": PASSWORD}), flush=True)
            sys.stdin.read()
