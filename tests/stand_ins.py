"""Tiny untrained models in Hugging Face's layout, and toy text, for runs with only their sizes shrunk."""

import random

from helpers import DEMO, lines_of, write_lines

# Translations have the first opening, and originals the second.
_TOY = {
    "de": (
        ("Gestatten Sie, dass wir", "Ich will, dass wir"),
        "{} den {} für die {} mit der {} prüfen.",
        "Bericht Vorschlag Haushalt Plan Antrag Text Vertrag Beschluss",
        "Länder Städte Schulen Häfen Bauern Bürger Inseln Grenzen",
        "Kommission Behörde Regierung Fraktion Union Bank Polizei Kammer",
    ),
    "fr": (
        ("Il y a lieu d'examiner", "Il faut examiner"),
        "{} le {} sur les {} avec la {}.",
        "rapport projet budget plan débat texte traité règlement",
        "pays villes écoles ports marchés citoyens îles frontières",
        "Commission présidence région délégation ministre banque police chambre",
    ),
}


def toy_corpus(language, folder):
    """The files that the paper's configs name, and round trips."""
    folder.mkdir()
    if language == "en":
        for path in DEMO.glob("*.txt"):
            write_lines(folder / path.name, lines_of(path)[: 160 if "train" in path.name else 12])
        write_lines(folder / "mono.txt", lines_of(DEMO / "train.original.txt")[-50:])
        return folder
    openings, frame, *slots = _TOY[language]
    things, places, bodies = (slot.split() for slot in slots)
    topics = [(a, b, c) for a in things for b in places for c in bodies]
    random.Random(1).shuffle(topics)
    for split, size in {"train": 160, "dev": 12, "test": 12, "roundtrip": 12}.items():
        chosen = [topics.pop() for _ in range(size)]
        for side, opening in zip(("translated", "original"), openings, strict=True):
            write_lines(folder / f"{split}.{side}.txt", [frame.format(opening, *topic) for topic in chosen])
    write_lines(folder / "mono.txt", [frame.format(openings[1], *topic) for topic in topics[:50]])
    return folder


def save_models(folder):
    """Write `bart`, `gpt2` and `encoder`. As in the real ones, the first two number their subwords apart."""
    import json

    import torch
    import transformers as hf
    from tokenizers import ByteLevelBPETokenizer

    learnt = ByteLevelBPETokenizer()
    learnt.train_from_iterator(lines_of(DEMO / "train.translated.txt"), vocab_size=600, show_progress=False)
    bpe = json.loads(learnt.to_str())["model"]
    words, merges = [*bpe["vocab"], "<|endoftext|>"], list(map(tuple, bpe["merges"]))

    def numbered(symbols):
        return {"vocab": {symbol: index for index, symbol in enumerate(symbols)}, "merges": merges}

    symbols = ["<s>", "<pad>", "</s>", "<unk>", *reversed(words), "<mask>"]
    roberta = hf.RobertaTokenizer(**numbered(symbols), model_max_length=128)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    bart = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    gpt2 = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_inner": 32, "bos_token_id": 0, "eos_token_id": 0}
    bert = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    for name, tokenizer, config in (
        ("bart", roberta, hf.BartConfig(vocab_size=len(symbols), d_model=16, **bart)),
        ("gpt2", hf.GPT2Tokenizer(**numbered(words)), hf.GPT2Config(vocab_size=len(words), **gpt2)),
        ("encoder", roberta, hf.RobertaConfig(vocab_size=len(symbols), **bert)),
    ):
        model = hf.AutoModel.from_config(config)
        for parameter in model.parameters():  # With biases of 0 and gains of 1, a mix-up would not show.
            parameter.data += 0.2 * torch.randn_like(parameter)
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return folder
