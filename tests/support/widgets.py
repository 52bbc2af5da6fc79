"""The app's pages in an AppTest, with no browser."""

import shutil
from pathlib import Path

from streamlit.testing.v1 import AppTest

from tests.support.app import ROOT


def open_page(name):
    """AppTest can't run app.py, so a stand-in declares the pages, with this one first."""
    pages = sorted(
        (f"pages/{path.name}" for path in (ROOT / "pages").glob("*.py")), key=lambda p: name not in p
    )
    shutil.copytree(ROOT / "pages", "pages", dirs_exist_ok=True)
    Path("main.py").write_text(f"import streamlit as st\nst.navigation({pages}).run()")
    return AppTest.from_file(Path("main.py").resolve(), default_timeout=60).run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)
