import io
import random
import subprocess
import zipfile
from shutil import which
from xml.etree import ElementTree

import docx
import pytest
from editing import NEW, OLD, Scripted, W, Wild, edit_file, letters, part, run, words_in, write_docx

from untranslate import UserError
from untranslate.formats.opening import open_document

BOLD = "<w:b/>"
SIGNED = 'w:author="Reviewer" w:date="2020-01-01T00:00:00Z"'
BOOKMARK = '<w:bookmarkStart w:id="1" w:name="b"/><w:bookmarkEnd w:id="1"/>'
SPLIT_WORD = f"<w:p>{BOOKMARK}{run('It is essen')}{run('tial', BOLD)}{run(' here.')}</w:p>"
THEIRS = (
    f'<w:ins w:id="7" {SIGNED}>{run("warmly, for example, ")}</w:ins>'
    f'<w:del w:id="8" {SIGNED}><w:r><w:delText>coldly </w:delText></w:r></w:del>'
)
REVIEWED = f"<w:p>{run('Allow me to congratulate you ')}{THEIRS}{run('on this report.')}</w:p>"


def text_of(content, **options):
    return "".join(letter for letter, _ in letters(content, **options))


def test_a_word_split_over_runs_is_one_tracked_change_with_fresh_ids(tmp_path):
    path = write_docx(tmp_path / "a.docx", SPLIT_WORD)
    content = edit_file(path, Scripted({"essential": "vital"}), track_changes=True).content
    root = ElementTree.fromstring(part(content))
    (deleted,), (inserted,) = (list(root.iter(W + name)) for name in ("del", "ins"))
    assert [(r.findtext(W + "delText"), r.find(f"{W}rPr/{W}b") is not None) for r in deleted] == [
        ("essen", False),
        ("tial", True),
    ]
    assert inserted.findtext(f"{W}r/{W}t") == "vital" and inserted.find(f".//{W}b") is None
    assert len({"1", deleted.get(W + "id"), inserted.get(W + "id")}) == 3
    assert BOOKMARK in part(content) and '<w:t xml:space="preserve">It is </w:t>' in part(content)


@pytest.mark.parametrize("track_changes", [False, True])
def test_the_changes_of_a_reviewer_stay(tmp_path, track_changes):
    content = edit_file(write_docx(tmp_path / "a.docx", REVIEWED), track_changes=track_changes).content
    assert THEIRS in part(content) and text_of(content, without="del").startswith("Let me congratulate")


def test_only_prose_changes_and_other_parts_keep_their_bytes(tmp_path):
    def field(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    left_alone = [
        f'<w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>{run(OLD)}',
        run("We have all of us read, and we have read with great care, ") + run(OLD, "<w:i/>"),
        run(OLD, '<w:rFonts w:ascii="Courier New"/>'),
        run(OLD, "<w:vanish/>"),
        field("begin") + field("separate") + run(OLD),
        run(OLD) + field("end"),
    ]
    kept = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in left_alone)
    path = write_docx(
        tmp_path / "a.docx",
        f"{kept}<w:tbl><w:tr><w:tc><w:p>{run(OLD)}</w:p></w:tc></w:tr></w:tbl>",
        styles='<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
        footnotes=f"<w:footnote><w:p>{run(OLD)}</w:p></w:footnote>",
        comments=f"<w:comment><w:p>{run(OLD)}</w:p></w:comment>",
    )
    before, after = path.read_bytes(), edit_file(path).content
    assert kept in part(after) and part(after).count(NEW) == 1
    names = zipfile.ZipFile(path).namelist()
    assert zipfile.ZipFile(io.BytesIO(after)).namelist() == names
    changed = [name for name in names if part(before, name) != part(after, name)]
    assert changed == ["word/document.xml", "word/footnotes.xml"]
    assert edit_file(path, Scripted({})).content == before


def test_a_file_of_python_docx(tmp_path):
    document = docx.Document()
    document.add_heading(OLD)
    document.add_paragraph("Allow me to\tcongratulate you. It is an ").add_run("essential").bold = True
    document.sections[0].header.add_paragraph(OLD)
    document.save(tmp_path / "a.docx")
    result = docx.Document(io.BytesIO(edit_file(tmp_path / "a.docx").content))
    runs = [(item.text, item.bold) for paragraph in result.paragraphs for item in paragraph.runs]
    assert runs == [(OLD, None), ("Let me\tcongratulate you. It is a ", None), ("vital", True)]
    assert result.sections[0].header.paragraphs[-1].text == NEW


def random_paragraph(chance):
    def words():
        return "".join(
            chance.choices(["zza ", "zzbé ", "zzc", "zzd &amp; ", "zze, "], k=chance.randint(1, 5))
        )

    choices = [
        lambda: run(words()),
        lambda: run(words(), '<w:lang w:val="en-GB"/>'),
        lambda: run(words(), BOLD),
        lambda: f"<w:hyperlink>{run(words(), '<w:u/>')}</w:hyperlink>",
        lambda: f"<w:r><w:t>zzf</w:t><w:tab/><w:t>{words()}zzg</w:t></w:r>",
        lambda: '<w:proofErr w:type="spellStart"/><w:r><w:footnoteReference w:id="2"/></w:r>',
    ]
    return f"<w:p>{run(words())}{''.join(chance.choice(choices)() for _ in range(5))}{run('zzh.')}</w:p>"


def test_accepting_all_gives_the_clean_rewrite_and_refusing_all_the_input(tmp_path):
    chance = random.Random(1)
    path = write_docx(tmp_path / "a.docx", "".join(random_paragraph(chance) for _ in range(200)))
    clean, tracked = (edit_file(path, Wild(1), track_changes=track) for track in (False, True))
    assert letters(tracked.content, without="ins") == letters(path.read_bytes())
    assert letters(tracked.content, without="del") == letters(clean.content)
    assert sum(finding.kept for finding in clean.findings) > 150
    path.write_bytes(clean.content)
    assert words_in(path) == clean.expected


@pytest.mark.slow
@pytest.mark.skipif(not which("soffice"), reason="needs LibreOffice")
def test_libreoffice_reads_the_tracked_changes(tmp_path):
    path = write_docx(tmp_path / "a.docx", SPLIT_WORD + f"<w:p>{run(OLD)}</w:p>")
    proposer = Scripted({"essential": "vital", "Allow me to": "Let me"})
    (tmp_path / "b.docx").write_bytes(edit_file(path, proposer, track_changes=True).content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "docx", "--outdir", "out", "b.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    saved = (tmp_path / "out/b.docx").read_bytes()
    assert text_of(saved, without="ins") == "It is essential here." + OLD
    assert text_of(saved, without="del") == "It is vital here." + NEW


def test_bombs_and_damage_are_refused(tmp_path):
    path = tmp_path / "a.docx"
    for body, message in [
        ("<w:p/>" * 1_000_000, "over 200 times its size"),
        ("<w:p>", "word/document.xml, line 1: malformed XML"),
        ("<w:tbl>" * 300, "nested more than 200"),
    ]:
        with pytest.raises(UserError, match=message):
            list(open_document(write_docx(path, body)).units)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(UserError, match=r"not a whole \.docx"):
        open_document(path)
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(UserError, match="not a Word document"):
        open_document(path)
