"""The review page in a real browser, and the decisions that it saves."""

import json
import re
import zipfile
from pathlib import Path
from shutil import which

import pytest
from editing import NEW, OLD, run, write_docx
from helpers import invoke

from untranslate import UserError

pytestmark = pytest.mark.usefixtures("loads")

BROWSER = which("chromium") or which("chromium-browser") or which("google-chrome")
MARKUP = "</script><img src=x onerror=alert(1)>"
TEXT = f"{OLD} It is an\n*essential* part, for example `{MARKUP}`.\n\n{OLD}\n"


def decisions_of(*arguments, accepted):
    """What the page would save."""
    invoke("rewrite", *arguments, "--html", "page.html")
    saved = json.loads(re.search(r'id="decisions">(.*?)</script>', Path("page.html").read_text())[1])
    for edit, state in zip((e for file in saved["files"] for e in file["edits"]), accepted, strict=True):
        edit["accepted"] = state
    Path("decisions.json").write_text(json.dumps(saved))
    return saved


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_edits_are_decided_by_mouse_and_keyboard_and_exactly_those_are_made(loads):
    from playwright.sync_api import sync_playwright

    Path("a b.md").write_text(TEXT)
    assert invoke("rewrite", "a b.md", "--html", "page.html").stdout == ""
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        page = playwright.chromium.launch(executable_path=BROWSER, args=flags).new_page()
        events = []
        for kind in ("request", "pageerror", "dialog", "console"):
            page.on(kind, lambda _, kind=kind: events.append(kind))
        page.goto(Path("page.html").absolute().as_uri())
        assert (
            events == ["request"] and MARKUP in page.inner_text(".text") and not page.locator("img").count()
        )
        assert "wordy phrase, confidence 90%" in page.inner_text(".edit")
        assert page.inner_text("code") == "untranslate rewrite 'a b.md' --decisions decisions.json --in-place"
        for key in "raku":
            page.keyboard.press(key)
        assert page.inner_text("#tally") == "0 accepted, 1 refused, 3 undecided"
        page.locator(".refuse").nth(2).click()
        page.click("#accept-rest")
        page.reload()
        assert page.inner_text(".text").startswith(f"{OLD} It is a vital part, for example ")
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(download.value.suggested_filename)
    invoke("rewrite", "a b.md", "--decisions", "decisions.json", "--in-place")
    assert Path("a b.md").read_text() == f"{OLD} It is a\n*vital* part, for example `{MARKUP}`.\n\n{NEW}\n"
    assert len(loads) == 1


def test_decisions_remember_the_fields_and_follow_a_moved_folder():
    Path("data").mkdir()
    for name in "ab":
        Path(f"data/{name}.jsonl").write_text(json.dumps({"m": [OLD, OLD]}))
    decisions_of("data", "--field", "m[]", accepted=[None, True, True, False])
    Path("data").rename("moved")
    invoke("rewrite", "moved", "--decisions", "decisions.json", "--in-place")
    assert [json.loads(Path(f"moved/{name}.jsonl").read_text())["m"] for name in "ab"] == [
        [OLD, NEW],
        [NEW, OLD],
    ]


def test_decisions_become_tracked_changes():
    write_docx("a.docx", f"<w:p>{run(OLD)}</w:p><w:p/><w:p>{run('It is an essential part.')}</w:p>")
    decisions_of("a.docx", accepted=[False, True])
    invoke("rewrite", "a.docx", "--decisions", "decisions.json", "--track-changes", "-o", "b.docx")
    xml = zipfile.ZipFile("b.docx").read("word/document.xml").decode()
    assert OLD in xml and ">an essential</w:delText>" in xml


def test_nothing_is_written_if_any_file_has_changed_since():
    for name in "ab":
        Path(f"{name}.md").write_text(OLD)
    decisions_of(".", accepted=[True, True])
    Path("b.md").write_text(OLD + "\n")
    with pytest.raises(UserError, match=r"b\.md has changed since"):
        invoke("rewrite", ".", "--decisions", "decisions.json", "--in-place")
    assert Path("a.md").read_text() == OLD


def test_a_page_left_in_the_folder_is_not_an_input():
    Path("a.md").write_text(OLD)
    assert decisions_of(".", accepted=[True]) == decisions_of(".", accepted=[True])


@pytest.mark.parametrize(
    "damage",
    [{"unit": 9}, {"sentence": "Other."}, {"changes": [[0, 999, "a"]]}, {"changes": [[0, 5, "<b>"]]}],
)
def test_decisions_that_do_not_fit_are_refused(damage):
    Path("a.md").write_text(OLD)
    saved = decisions_of("a.md", accepted=[True])
    saved["files"][0]["edits"][0] |= damage
    Path("decisions.json").write_text(json.dumps(saved))
    with pytest.raises(UserError, match="do not fit"):
        invoke("rewrite", "a.md", "--decisions", "decisions.json", "--in-place")
    Path("decisions.json").write_text(json.dumps(saved | {"format": 2}))
    with pytest.raises(UserError, match="has format 2"):
        invoke("rewrite", "a.md", "--decisions", "decisions.json")
