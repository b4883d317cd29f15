"""An architecture of the stock transformer, not a model class: CTranslate2 converts only the former."""

from argparse import Namespace

from fairseq.models import register_model_architecture
from fairseq.models.transformer import base_architecture


@register_model_architecture("transformer", "style_transformer")
def style_transformer(args: Namespace) -> None:
    """Transformer-base with one embedding matrix and learned positions, as in the paper."""
    args.share_all_embeddings = True
    args.encoder_learned_pos = args.decoder_learned_pos = True
    args.decoder_attention_heads = getattr(
        args, "decoder_attention_heads", getattr(args, "encoder_attention_heads", 8)
    )
    base_architecture(args)
