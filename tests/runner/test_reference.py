"""The manual's tables of settings have every key of the code, no other, and the code's defaults."""

import re
from typing import get_args

import pytest
import yaml
from helpers import DEMO_CONFIG, ROOT
from pydantic import BaseModel

from untranslate import UserError
from untranslate.recipes.backtranslation import config as study
from untranslate.recipes.fairseq_training import Shape, Training
from untranslate.recipes.registry import load_config
from untranslate.recipes.style_transfer import config as rewriting
from untranslate.runner.settings import RunSettings

# For each page, the class under each heading.
PAGES = {
    "configuration.md": {
        "Every recipe": RunSettings,
        "Top level": rewriting.Config,
        "`data`": rewriting.Data,
        "Shape": Shape,
        "Training": Training,
        "`systems`": rewriting.System,
        "`phrases`": rewriting.Phrases,
    },
    "backtranslation.md": {
        "Settings": study.Study,
        "Files": study.Parallel,
        "Systems": study.TranslationSystem,
    },
}
CLASSES = {section for page in PAGES.values() for section in page.values()}
REQUIRED = "required"


def sections_in(annotation):
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        return [annotation]
    return [section for part in get_args(annotation) for section in sections_in(part)]


def in_the_code(section, prefix=""):
    """Defaults by dotted key. What a base class with a table of its own has is not repeated."""
    shared = next((base.model_fields for base in section.__mro__[1:] if base in CLASSES), {})
    defaults = {}
    for name, field in section.model_fields.items():
        if name in shared and shared[name].default == field.default:
            continue
        inner = next(iter(sections_in(field.annotation)), None)
        default = REQUIRED if field.is_required() else field.get_default(call_default_factory=True)
        if inner and inner not in CLASSES:
            defaults |= in_the_code(inner, f"{prefix}{name}.")
        else:
            defaults[prefix + name] = (
                default.model_dump(exclude_defaults=True)
                if inner and default not in (None, REQUIRED)
                else default
            )
    return {key: "." if key.endswith("folder") else value for key, value in defaults.items()}


def in_the_manual(page, heading):
    text = re.split(r"\n#+ ", (ROOT / "docs" / page).read_text(encoding="utf-8"))
    rows = next(part for part in text if part.startswith(heading + "\n")).splitlines()
    defaults = {}
    for keys, values in (row.split("|")[1:3] for row in rows if row.startswith("| `")):
        names = re.findall("`(.+?)`", keys)
        parsed = yaml.safe_load("[" + values.replace("`", "'").replace("none", "null") + "]")
        defaults |= dict(zip(names, parsed * len(names) if len(parsed) == 1 else parsed, strict=True))
    return defaults


@pytest.mark.parametrize(("page", "heading"), [(page, heading) for page in PAGES for heading in PAGES[page]])
def test_keys_and_defaults(page, heading):
    assert in_the_manual(page, heading) == in_the_code(PAGES[page][heading])


def test_every_config_is_listed():
    page = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`([\w-]+\.yaml)`", page)) == {
        path.name for path in ROOT.glob("configs/**/*.yaml")
    }


def test_settings_are_checked_against_each_other_only_once_each_is_right():
    disagreeing = "systems.joint.validate_on=mtr"
    with pytest.raises(UserError, match=r"alpha: [^;]*$"):
        load_config(DEMO_CONFIG, [disagreeing, "systems.joint.alpha=2"])
    with pytest.raises(UserError, match="needs a roundtrip section"):
        load_config(DEMO_CONFIG, [disagreeing])


def test_the_language_models_embeddings_are_512_wide_and_its_states_are_not(demo_run):
    import torch

    import fairseq_plugins  # noqa: F401 (lets torch load the checkpoint)

    weights = torch.load(demo_run / "lm-finetune/checkpoint_best.pt")["model"]
    assert weights["decoder.project_in_dim.weight"].shape == (load_config(DEMO_CONFIG).lm.model.width, 512)
