import pytest
import torch

from untranslate.pretrained import load_pretrained
from untranslate.recipes.phrases.checkers import Preference

MODEL = "distilbert/distilgpt2"


def test_preference_is_the_difference_of_two_texts_read_apart(tmp_path, monkeypatch):
    monkeypatch.setattr("untranslate.recipes.phrases.checkers.has_bfloat16", lambda device: False)
    tokenizer, model = load_pretrained(MODEL, "AutoModelForCausalLM", "cpu")

    @torch.no_grad()
    def log_probability(text):
        ids = tokenizer(tokenizer.eos_token + text, return_tensors="pt")["input_ids"]
        return -float(model(ids, labels=ids).loss) * (ids.shape[1] - 1)

    pairs = [
        ("We must act in order to save the harbour.", "We must act to save the harbour."),
        ("Nevertheless, it rained.", "Still, it rained."),
        ("Thank you", "Thank you very much"),
        ("Yes", "No"),
        ("The same text.", "The same text."),
    ]
    expected = [log_probability(first) - log_probability(second) for first, second in pairs]
    assert Preference(MODEL, "cpu", tmp_path / "cache").scores(pairs) == pytest.approx(expected, abs=1e-3)
