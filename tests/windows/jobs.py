#!/usr/bin/env python3
"""steadyhand.exe works Windows programs from English steps, judged by the files that they save.

Run it inside `desktop`, with the program's path in STEADYHAND_BIN.
"""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["STEADYHAND_BIN"]).resolve()
DRIVE = Path(os.environ["WINEPREFIX"]) / "drive_c"
RECORDS = DRIVE / "stock/records.txt"
EDGE_POLICIES = r"HKLM\Software\Policies\Microsoft\Edge"


class OnWindows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=DRIVE))
        self.on_c = f"C:\\{self.folder.name}"
        RECORDS.write_text("")
        # Each test starts with no app open.
        subprocess.run(["wineserver", "--kill"], check=False)
        subprocess.run(["wineserver", "--wait"], check=True)
        subprocess.run(["wineserver", "--persistent"], check=True)
        subprocess.run(["wine", "wineboot"], check=True)

    def wine(self, *command, given="", **variables):
        variables = {**os.environ, "STEADYHAND_HOME": self.on_c + r"\home", **variables}
        # Under Wine, an app that stays open would hold a pipe open.
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            streams = {"input": given, "stdout": out, "stderr": errors, "text": True}
            subprocess.run(
                ["wine", *command], cwd=self.folder, env=variables, timeout=120, check=False, **streams
            )
            out.seek(0)
            errors.seek(0)
            said = out.read()
            self.log = said + errors.read()
        return said

    def run_tool(self, steps, rest, *arguments, **variables):
        steps = textwrap.indent(textwrap.dedent(steps).strip(), "  ")
        tool = f"name: Job\ndescription: A job on Windows.\ninstructions: |\n{steps}\n{rest}\n"
        (self.folder / "job.yaml").write_text(tool, encoding="utf-8")
        said = self.wine(PROGRAM, "run", "job.yaml", "--json", *arguments, **variables)
        return [json.loads(line) for line in said.splitlines()]

    def assert_ended(self, runs, *endings):
        self.assertEqual(
            [(run["error"] or {}).get("code", run["status"]) for run in runs], list(endings), self.log
        )

    def test_a_note_is_saved_through_notepads_menu_and_file_picker(self):
        note = "Grüße €5 日本 30% (net) + {A} ^~"
        runs = self.run_tool(
            """
            1. Open Notepad.
            2. Type {note}.
            3. From the File menu, choose Save As.
            4. Enter {path} in File name, and choose "Unicode (UTF-8)" in Encoding.
            5. Click Save.
            """,
            "inputs: { note: text, path: text }",
            *("--input", f"note={note}", "--input", f"path={self.on_c}\\note.txt"),
        )
        self.assert_ended(runs, "completed")
        self.assertEqual((self.folder / "note.txt").read_text(encoding="utf-8-sig"), note)

    def test_a_file_is_opened_and_changed_by_shortcuts_and_a_dialog(self):
        (self.folder / "letter.txt").write_text("Dear NAME, thank you.")
        runs = self.run_tool(
            """
            1. Start notepad.exe and press Ctrl+O.
            2. Enter {letter} in File name and click Open.
            3. Press Ctrl+F.
            4. Enter "NAME" in Find What, click Find Next, then click Cancel.
            5. Type {name}.
            6. Press Ctrl+S.
            """,
            "inputs: { name: text, letter: file }",
            *("--input", "name=Ada", "--input", "letter=letter.txt"),
        )
        self.assert_ended(runs, "completed")
        self.assertEqual((self.folder / "letter.txt").read_text(), "Dear Ada, thank you.")

    def test_a_sheet_is_filed_in_a_form_once(self):
        (self.folder / "rows.csv").write_text(
            "item,quantity,warehouse,fragile\nKäse 日本,3,Köln,yes\nNothing,0,Leeds,no\nBolts,40,Osaka,no\n",
            encoding="utf-8",
        )
        job = (
            """
            1. Open Stock Book.
            2. Enter {item} in Item and {quantity} in Quantity.
            3. Choose {warehouse} in Warehouse, and set "Fragile & heavy" to {fragile}.
            4. Under Delivery, select Express.
            5. Click Save.
            6. Read the receipt number as receipt.
            """,
            (
                "inputs: { item: text, quantity: number, warehouse: text, fragile: boolean }\n"
                "outputs: { receipt: text }\nkey: [item]"
            ),
            *("--rows", "rows.csv"),
        )
        runs = self.run_tool(*job)
        self.assert_ended(runs, "completed", "SITE_REJECTED", "completed")
        self.assertEqual(runs[0]["outputs"], {"receipt": "GR-1001"})
        self.assert_ended(self.run_tool(*job), "skipped", "SITE_REJECTED", "skipped")
        self.assertEqual(
            RECORDS.read_text(encoding="utf-8"), "Käse 日本|3|Köln||1|1|;\nBolts|40|Osaka||0|1|;\n"
        )

    def test_only_an_allowed_app_is_worked_whichever_name_it_goes_by(self):
        steps = "1. Launch Stock Book.\n2. Click Stamp."
        self.run_tool(steps, "access: { apps: [Notepad] }")
        self.assertIn("APP_NOT_ALLOWED", self.log)
        self.assertEqual(RECORDS.read_text(), "")
        self.assert_ended(self.run_tool(steps, "access: { apps: [STKBK32.EXE] }"), "completed")
        self.assertEqual(RECORDS.read_text(), "stamped;\n")

    def test_a_password_goes_to_its_app_and_into_no_record_of_ours(self):
        self.wine(
            PROGRAM, "credentials", "add", "--app", "Stock Book", "--username", "ada", given="Tr0ub4dor-ü\n"
        )
        self.assert_ended(
            self.run_tool("1. Open Stock Book and click Account.\n2. Sign in.", ""), "completed"
        )
        self.assertEqual(RECORDS.read_text(encoding="utf-8"), "ada:Tr0ub4dor-ü;\n")
        kept = [file for file in (self.folder / "home").rglob("*") if file.is_file()]
        self.assertTrue(kept)
        self.assertEqual([file for file in kept if b"Tr0ub4dor" in file.read_bytes()], [])

    def test_an_app_that_hangs_ends_the_run(self):
        runs = self.run_tool(
            "1. Open Goods Inward, click Freeze and then click Stamp.", "", STEADYHAND_TIMEOUT="5"
        )
        self.assert_ended(runs, "APP_FAILED")

    def test_doctor_tries_the_desktop_and_finds_edge_and_its_policy(self):
        # Edge does not run under Wine, so a program that ends at once stands in its place.
        edge = DRIVE / "Program Files (x86)/Microsoft/Edge/Application/msedge.exe"
        edge.parent.mkdir(parents=True)
        shutil.copy(DRIVE / "windows/system32/hostname.exe", edge)
        report = self.wine(PROGRAM, "doctor")
        self.assertRegex(report, r"ok +desktop: .*took a click and Unicode text")
        self.assertNotRegex(report, "policy|No Chromium")

        self.wine(
            "reg", "add", EDGE_POLICIES, "/v", "RemoteDebuggingAllowed", "/t", "REG_DWORD", "/d", "0", "/f"
        )
        report = self.wine(PROGRAM, "doctor")
        self.assertIn("FIX browser: A policy forbids remote debugging in Edge", report)
        self.assertIn(EDGE_POLICIES, report)


if __name__ == "__main__":
    unittest.main(verbosity=2)
