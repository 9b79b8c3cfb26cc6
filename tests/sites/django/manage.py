"""Django's stock admin site over a small stock list.

manage.py serve DATABASE   Makes the database, prints one line of JSON (url, username, password),
                           and serves on a free loopback port until standard input closes.
manage.py dump DATABASE    Prints the parts, and how many saves the admin site logged, as JSON.
"""

import json
import os
import sys
import threading

import django

USERNAME = "clerk"
PASSWORD = "blue-ledger-58"
SUPPLIERS = ["Acme", "Acme Fasteners", "Müller & Söhne", "O'Hara Tools"]


def serve():
    from django.contrib.auth.models import User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application
    from stock.models import Supplier

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser(USERNAME, password=PASSWORD)
    Supplier.objects.bulk_create(Supplier(name=name) for name in SUPPLIERS)

    # The server behind `runserver`, which itself cannot take just any free port.
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/admin/"
    print(json.dumps({"url": url, "username": USERNAME, "password": PASSWORD}), flush=True)
    sys.stdin.read()


def dump():
    from django.contrib.admin.models import LogEntry
    from django.forms import model_to_dict
    from stock.models import Part

    parts = [
        model_to_dict(part, exclude=["id"])
        | {"condition": part.get_condition_display(), "supplier": part.supplier.name}
        for part in Part.objects.order_by("id")
    ]
    print(json.dumps({"parts": parts, "saves": LogEntry.objects.count()}, default=str))


if __name__ == "__main__":
    command, database = sys.argv[1:]
    os.environ.update(DJANGO_SETTINGS_MODULE="settings", STOCK_DATABASE=database)
    django.setup()
    {"serve": serve, "dump": dump}[command]()
