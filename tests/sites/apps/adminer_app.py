"""Adminer over a SQLite list of customers."""

import sqlite3
from contextlib import closing

import php

SCHEMA = """
CREATE TABLE customers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    city TEXT,
    credit_limit NUMERIC CHECK (credit_limit <= 10000)
);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, price NUMERIC);
"""
# More than the fifty that Adminer shows on a page.
PRODUCTS = [(f"Bolt M{size}", size + 0.25) for size in range(1, 61)]

# SQLite has no passwords, and Adminer lets nobody in without one, so a plug-in of its own supplies it.
INDEX = """<?php
function adminer_object() {{
    foreach (['plugin', 'version-noverify', 'login-password-less'] as $name) {{
        include_once "{adminer}/plugins/$name.php";
    }}
    $hash = password_hash('{password}', PASSWORD_BCRYPT, ['cost' => 4]);
    return new AdminerPlugin([new AdminerVersionNoverify(), new AdminerLoginPasswordLess($hash)]);
}}
include '{adminer}/adminer.php';
"""


def serve(folder, _username, password):
    with closing(sqlite3.connect(folder / "shop.db")) as database, database:
        database.executescript(SCHEMA)
        database.executemany("INSERT INTO products (name, price) VALUES (?, ?)", PRODUCTS)
    index = INDEX.format(adminer=php.unpacked("usr/share/adminer"), password=password)
    (folder / "index.php").write_text(index)
    return php.serve(folder, folder)


def dump(folder):
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        return database.execute("SELECT * FROM customers ORDER BY id").fetchall()
