"""The Roundup issue tracker, with its classic pages."""

import threading
from contextlib import closing, contextmanager, redirect_stdout
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from roundup import instance
from roundup.admin import AdminTool
from roundup.cgi.wsgi_handler import RequestDispatcher
from roundup.password import Password


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(folder, username, password):
    server = make_server("127.0.0.1", 0, None, Server, QuietHandler)
    url = f"http://127.0.0.1:{server.server_port}/"
    # With `mail_debug`, mail goes to that file and is never sent.
    settings = f"tracker_web={url},mail_domain=example.com,mail_host=127.0.0.1,mail_debug={folder}/mail.log"
    admin = AdminTool()
    admin.force = True
    with redirect_stdout(None):
        admin.do_install(
            str(folder), ["install", "classic", "sqlite", f"{settings},password_pbkdf2_default_rounds=1000"]
        )
    tracker = instance.open(str(folder))
    tracker.init(Password(password, config=tracker.config))
    with closing(tracker.open("admin")) as database:
        secret = Password(password, config=tracker.config)
        database.user.create(username=username, password=secret, roles="User")
        database.user.create(username="dana", roles="User")
        database.commit()
    server.set_app(RequestDispatcher(str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield url


def dump(folder):
    with closing(instance.open(str(folder)).open("admin")) as database:
        return [
            {
                "id": issue.id,
                "title": issue.title,
                "priority": database.priority.get(issue.priority, "name"),
                "assigned_to": issue.assignedto and database.user.get(issue.assignedto, "username"),
                "notes": [database.msg.get(note, "content") for note in issue.messages],
            }
            for issue in map(database.issue.getnode, database.issue.list())
        ]
