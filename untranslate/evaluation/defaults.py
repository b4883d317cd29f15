"""The names of metrics and of their default models. Kept apart so that naming one loads nothing."""

METRICS = (
    "accuracy",
    "retrained",
    "bertscore",
    "entailment",
    "facts",
    "length",
    "loops",
    "identical",
    "perplexity",
    "ttr",
    "density",
)
ENTAILMENT_MODELS = {"en": "cross-encoder/nli-MiniLM2-L6-H768"}


def default_bertscore_model(language: str) -> str:
    return "FacebookAI/roberta-base" if language == "en" else "FacebookAI/xlm-roberta-base"


def default_spacy_model(language: str) -> str:
    return "en_core_web_sm" if language == "en" else f"{language}_core_news_sm"
