"""The settings of phrase pairs, and of the sentence pairs made from them."""

from typing import Annotated

from pydantic import Field

from untranslate.runner.settings import Count, Model, Positive, Section, Share, Weight


class Phrases(Section):
    min_count: Annotated[int, Field(ge=2)] = 20
    min_lean: Weight = 0.3
    budget: Positive = 2500
    screen_model: Model = "cross-encoder/nli-deberta-v3-xsmall"
    entailment_model: Model = "cross-encoder/nli-deberta-v3-base"
    language_model: Model = "openai-community/gpt2"
    min_entailment: Share = 0.98
    max_divergence: float = 2.3
    max_reluctance: float = 2.0


class Synthetic(Section):
    copies: Count = 5000
