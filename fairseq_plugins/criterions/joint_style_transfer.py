"""Supervised cross-entropy on mined pairs, joined by the two unsupervised losses."""

from dataclasses import dataclass, field
from typing import Any

from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from torch import Tensor

from fairseq_plugins import losses
from fairseq_plugins.decoding import greedy_decode, without_dropout
from fairseq_plugins.gumbel import gumbel_softmax
from untranslate.errors import UserError
from untranslate.mining.vectors import sum_states

# Each is logged as a mean weighted by sample size. `loss` is in nats here, not in fairseq's usual bits.
_LOGGED = ("loss", "sup_loss", "lm_loss", "sim_loss", "entropy", "bertscore", "damaged", "unchanged")


@dataclass
class JointStyleTransferConfig(FairseqDataclass):
    alpha: float = field(
        default=0.7, metadata={"help": "weight of the supervised loss; 1 turns the rest off"}
    )
    beta: float = field(default=1.0, metadata={"help": "weight of the language-model loss"})
    gamma: float = field(default=1.0, metadata={"help": "weight of the similarity loss"})
    tau: float = field(default=0.1, metadata={"help": "temperature of the Gumbel-softmax"})
    unsupervised_start: int = field(default=300, metadata={"help": "supervised-only updates at the start"})
    label_smoothing: float = field(default=0.1, metadata={"help": "label smoothing of the supervised loss"})


@register_criterion("joint_style_transfer", dataclass=JointStyleTransferConfig)
class JointStyleTransferCriterion(FairseqCriterion):
    def __init__(self, cfg: JointStyleTransferConfig, task: Any) -> None:
        super().__init__(task)
        if not 0 <= cfg.alpha <= 1 or cfg.tau <= 0 or min(cfg.beta, cfg.gamma) < 0:
            raise UserError("--alpha must lie in [0, 1], --tau above 0, and --beta and --gamma at 0 or above")
        if cfg.alpha < 1 and not getattr(task.cfg, "lm_path", None):
            raise UserError("joint training needs --lm-path; for the supervised loss alone, set --alpha 1")
        self.cfg = cfg

    def forward(
        self, model: Any, sample: dict[str, Any], update: int = 0
    ) -> tuple[Tensor, int, dict[str, Any]]:
        cfg = self.cfg
        logits = model(**sample["net_input"])[0]
        loss = losses.supervised_loss(logits, sample["target"], self.padding_idx, cfg.label_smoothing)
        parts = {"sup_loss": loss}
        if cfg.alpha < 1 and update >= cfg.unsupervised_start and "unpaired" in sample:
            fluency, similarity = self.unsupervised_losses(model, sample["unpaired"])
            loss = losses.joint_loss(
                loss, fluency, similarity, alpha=cfg.alpha, beta=cfg.beta, gamma=cfg.gamma
            )
            parts |= {"lm_loss": fluency, "sim_loss": similarity}
        # The trainer divides summed gradients by the summed sample sizes.
        size = sample["ntokens"]
        log = {name: value.item() * size for name, value in {"loss": loss, **parts}.items()}
        return loss * size, size, log | {"sample_size": size, "ntokens": size, "nsentences": len(logits)}

    def unsupervised_losses(self, model: Any, source: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 4 and Eq. 5 for translated sentences. source: [batch, time]."""
        pad, eos = self.padding_idx, self.task.target_dictionary.eos()
        lengths = source.ne(pad).sum(1)
        # Without dropout, one encoding serves both passes, and a perfect copy has no similarity loss.
        with without_dropout(model):
            encoded = model.encoder(source, lengths)
            tokens = greedy_decode(model, encoded, source)  # [batch, output time]
            logits = losses.real_logits(model.decoder, tokens, pad=pad, eos=eos, encoder_out=encoded)
            soft = gumbel_softmax(logits, self.cfg.tau)

            encoder = self.task.similarity_encoder(model)
            source_states = (encoded if encoder is model.encoder else encoder(source, lengths))[
                "encoder_out"
            ][0]
            similarity = losses.similarity_loss(
                sum_states(source_states, source, pad),
                sum_states(losses.encode_soft(encoder, soft, tokens, pad), tokens, pad),
            )
        lm = self.task.language_model(model)
        return losses.language_model_loss(lm, soft, tokens, pad=pad, eos=eos), similarity

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[dict[str, Any]]) -> None:
        for name in _LOGGED:
            logs = [log for log in logging_outputs if name in log]
            if size := sum(log["sample_size"] for log in logs):
                metrics.log_scalar(name, sum(log[name] for log in logs) / size, size, round=5)
