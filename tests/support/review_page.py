"""Drives the review page in a browser tab, and extracts with what it saves."""

import json

from smallprint import Result
from smallprint.cli import main


class ReviewTab:
    """A folder with a snapshot, and a browser tab on its review page."""

    def __init__(self, folder, tab):
        self.folder, self.tab, self.errors = folder, tab, []
        tab.on("pageerror", lambda error: self.errors.append(error))
        tab.on("dialog", lambda dialog: dialog.accept())

    def open(self, markup, *flags):
        (self.folder / "page.html").write_text(markup, "utf-8")
        assert main(["page.html", "--to", "review", "-o", "review.html", *flags]) in (0, 3)
        self.tab.goto((self.folder / "review.html").as_uri())

    def row(self, text):
        return self.tab.locator("div.row", has=self.tab.locator(".words", has_text=text))

    def fate(self, text):
        return self.row(text).locator(".fate").inner_text()

    def selected(self):
        return self.tab.locator(".selected .words").all_inner_texts()

    def button(self, name):
        return self.tab.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def save(self, name="A reader"):
        self.tab.locator("#reviewer").fill(name)
        with self.tab.expect_download() as download:
            self.tab.locator("#save").click()
        self.saved_as = download.value.suggested_filename
        download.value.save_as(self.folder / "decisions.json")
        return json.loads((self.folder / "decisions.json").read_bytes())

    def apply(self, *flags, status=0):
        words = ["page.html", "--decisions", "decisions.json", "--to", "json", "-o", "result.json"]
        assert main([*words, *flags]) == status
        return Result.from_json((self.folder / "result.json").read_bytes())
