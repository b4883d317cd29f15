"""Every command in the README and the manual's first pages works. What a model writes is not compared."""

import re
import threading
from pathlib import Path

import pytest
from chat_server import ChatServer
from helpers import ROOT
from manual import SETS_UP, copy_clone, forget_models, run, steps_of

from untranslate.rewriting import outside
from untranslate.rewriting.models import model_folder

pytestmark = pytest.mark.xdist_group("manual")

PAGES = ["README.md", "docs/documents.md", "docs/datasets.md", "docs/teaching.md", "docs/rewriting.md"]


@pytest.fixture(scope="module", autouse=True)
def _free_memory():
    yield
    forget_models()


@pytest.fixture
def llm_url(monkeypatch, tmp_path):
    """Runs a test in a copy of the clone, with a stand-in for the reader's LLM and its entailment check."""
    copy_clone(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(outside, "EntailmentModel", lambda *_: lambda pairs: [0.99] * len(pairs))
    with ChatServer() as server:
        server.answer = lambda sentence: sentence.replace("in order to", "to").replace(
            "Allow me to", "Let me"
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.url
        server.shutdown()


def as_dry_run(command):
    """The config and its settings are checked, and the bundled model stands in for the one to be trained."""
    named = re.search(r"--out (\S+)", command)
    folder = Path(named[1] if named else "runs/" + re.search(r"(\w+)\.yaml", command)[1])
    if not (model := folder / "export/model").exists():
        model.parent.mkdir(parents=True)
        model.symlink_to(model_folder(None))
    return command.replace(" run ", " run --dry-run ", 1)


def follow(page, llm_url, *, trains):
    text, names, done = (ROOT / page).read_text(encoding="utf-8"), {}, 0
    for language, code, shown in steps_of(text):
        if language == "python":
            exec(compile(code, page, "exec"), names)
        elif SETS_UP.match(code):
            assert all((ROOT / name).exists() for name in re.findall(r"scripts/\S+|\S+\.lock", code)), code
            continue
        else:
            command = re.sub(r"--llm[ =]\S+", f"--llm {llm_url} --llm-cache cache", code)
            assert "://" not in command.replace(llm_url, ""), f"a test may reach no other server: {code}"
            if command.startswith("untranslate run ") and not trains and "--dry-run" not in command:
                command = as_dry_run(command)
            worked, output = run(command)
            assert worked != text[shown].startswith("error: "), f"{code}\n{output}"
        done += 1
    assert done


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_a_page(page, llm_url):
    follow(page, llm_url, trains=False)


@pytest.mark.slow
def test_teaching_with_its_training(llm_url):
    follow("docs/teaching.md", llm_url, trains=True)


def test_commands_are_found_with_their_outputs():
    page = "```console\n$ a \\\n  b\nout\n\n$ cat <<'E'\n$ x\nE\n```\n"
    page += "```json\n{}\n```\n```bash\n# c\n\nd |\n e\n```\n"
    assert [(step.code, page[step.output]) for step in steps_of(page)] == [
        ("a \\\n  b", "out\n\n"),
        ("cat <<'E'\n$ x\nE", ""),
        ("d |\n e", ""),
    ]


def test_a_wrong_command_is_noticed(llm_url):
    for wrong in ("untranslate rewrite --gone", "untranslate rewrite gone.md --diff | cat", "cat gone.md"):
        assert not run(wrong)[0]
