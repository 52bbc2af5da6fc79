"""The app's pages in an AppTest. It runs all their Python, and none of their scripts or styles."""

import html
import json
import re
import shutil
import sys
import time
from pathlib import Path
from unittest.mock import patch
from urllib.parse import parse_qsl

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Widget

from tests.support.app import ROOT

# AppTest can't run app.py, which makes a server.
_MAIN = """
import streamlit as st
from reflection.viewer.shell import frame
frame.show({"": [st.Page(path) for path in %r]})
"""
_COMPONENTS = BidiComponentManager()  # one for all, as a new one looks through every installed package


def _strings(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
    elif isinstance(value, str):
        yield value


def _words(markup):
    return html.unescape(re.sub(r"<(style|script)\b.*?</\1>|<[^>]*>", "", markup, flags=re.S))


class Screen:
    """One tab. A fault in any draw fails the test."""

    def __init__(self, page, **address):
        if not Path("pages").exists():
            shutil.copytree(ROOT / "pages", "pages")
        paths = sorted(map(str, Path("pages").glob("*.py")), key=lambda path: Path(path).stem != page)
        (main := Path(f"main-{page}.py").resolve()).write_text(_MAIN % paths)
        self.app, self._open = AppTest.from_file(main, default_timeout=60), []
        self.app._bidi_component_manager = _COMPONENTS
        self.app.query_params.update(address)
        self.run()

    def run(self, values=None):
        for key in self._open:
            self.app.session_state[key] = True
        main = sys.modules["__main__"]
        with patch.object(PagesManager, "is_pages_directory_enabled", False):
            self.app._run(values) if values else self.app.run()
        sys.modules["__main__"] = main  # else a process that is forked later would run AppTest's script
        assert not self.app.exception, self.app.exception[0]
        return self

    @property
    def address(self):
        return self.app.query_params

    @property
    def markup(self):
        drawn = [json.loads(part.proto.json) for part in self.app.get("bidi_component")]
        return "\n".join([*(part.proto.body for part in self.app.html), *_strings(drawn)])

    @property
    def text(self):
        """Without tags, so markup that is still in it was escaped."""
        plain = [*self.app.title, *self.app.subheader, *self.app.markdown, *self.app.code]
        labels = [getattr(part, "label", "") for part in self.app.main]
        return "\n".join([_words(self.markup), *(part.value for part in plain), *labels])

    def widgets(self, label):
        return [
            part for part in self.app.main if getattr(part, "label", "") == label and isinstance(part, Widget)
        ]

    def __getitem__(self, label):
        return self.widget(label)

    def widget(self, label, nth=0):
        found = self.widgets(label)
        assert found, f"no {label!r} in:\n{self.text}"
        return found[nth]

    def click(self, label, nth=0):
        self.widget(label, nth).click()
        return self.run()

    def set(self, label, value):
        """In a form, it waits for the form's button."""
        widget = self[label].set_value(value)
        return self if getattr(widget.proto, "form_id", "") else self.run()

    def upload(self, files):
        """`files` has the bytes of each name."""
        for name, data in files.items():
            self.app.file_uploader[0].upload(name, data)
        return self.run()

    def unfold(self, key):
        """AppTest does not keep an expander or a popover open."""
        self._open.append(key)
        return self.run()

    def follow(self, label, nth=0):
        link = [part.proto for part in self.app.page_link if part.proto.label.startswith(label)][nth]
        return self.go(link.page or None, **dict(parse_qsl(link.query_string)))

    def go(self, page, **address):
        self._open, self.app.query_params = [], address
        first = Path(self.app._script_path).stem.removeprefix("main-")
        self.app.switch_page(f"pages/{page or first}.py")
        return self.run()

    def wait_for(self, text):
        """Redraws, as a browser's polling would."""
        deadline = time.monotonic() + 60
        while text not in self.text:
            assert time.monotonic() < deadline, self.text
            time.sleep(0.6)
            self.run()
        return self

    def late_request(self):
        """A function that sends what is on the page now, as a browser does until it hears of a redraw."""
        values, address = self.app._tree.get_widget_states(), dict(self.address)

        def send(*, with_address=False):
            if with_address:
                self.address.update(address)
            self.run(values)

        return send
