"""The pretrained models used by default for each language. Kept apart so that naming one loads nothing."""


def default_bertscore_model(language: str) -> str:
    return "FacebookAI/roberta-base" if language == "en" else "FacebookAI/xlm-roberta-base"
