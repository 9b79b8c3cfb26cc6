"""DokuWiki, which only signed-in people may edit."""

import hashlib
import shutil

import php

SETTINGS = """<?php
$conf['savedir'] = '{folder}/data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
"""


def serve(folder, username, password):
    conf = folder / "conf"
    shutil.copytree(php.unpacked("etc/dokuwiki"), conf, ignore=shutil.ignore_patterns("*.auth.php"))
    shutil.copytree(php.unpacked("var/lib/dokuwiki/data"), folder / "data")
    (conf / "local.php").write_text(SETTINGS.format(folder=folder))
    (conf / "acl.auth.php").write_text("* @ALL 1\n* @user 8\n")
    digest = hashlib.sha1(password.encode()).hexdigest()
    (conf / "users.auth.php").write_text(f"{username}:{digest}:Clerk:clerk@example.com:admin,user\n")
    (folder / "first.php").write_text(f"<?php define('DOKU_MAIN_CONF', '{conf}/');")
    libraries = f"include_path=.:{php.unpacked('usr/share/php')}"
    first = f"auto_prepend_file={folder}/first.php"
    return php.serve(php.unpacked("usr/share/dokuwiki"), folder, libraries, first, "sendmail_path=true")


def dump(folder):
    users = [line.split(":") for line in (folder / "conf/users.auth.php").read_text().splitlines()]
    changes = folder / "data/meta/_dokuwiki.changes"
    return {
        "users": [[login, *rest] for login, _digest, *rest in users[1:]],
        "pages": {page.stem: page.read_text() for page in (folder / "data/pages").glob("*.txt")},
        "saves": len(changes.read_text().splitlines()) if changes.exists() else 0,
    }
