"""The fairseq `--user-dir`: importing it mends fairseq and registers our tasks, criterion and model."""

from fairseq_plugins import compat  # noqa: F401 (the mends come first)
from fairseq_plugins.criterions import joint_style_transfer  # noqa: F401
from fairseq_plugins.models import architectures  # noqa: F401
from fairseq_plugins.tasks import sentence_denoising, style_transfer  # noqa: F401
