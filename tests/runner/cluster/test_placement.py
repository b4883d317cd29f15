"""What workers are told, on clusters and GPUs that the tests do not have."""

from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import pytest
from helpers import DEMO_CONFIG

from untranslate import UserError
from untranslate.recipes.registry import load_config
from untranslate.recipes.style_transfer.training_stages import dae_stage
from untranslate.rewriting.proposers.seq2seq.decoder import Decoder
from untranslate.runner.local import run_stages
from untranslate.runner.settings import Resources
from untranslate.runner.stage import Stage, command
from untranslate.runner.worker import placed


def training(*overrides):
    return dae_stage(load_config(DEMO_CONFIG, ["workers=2", *overrides])).commands[0].arguments


@pytest.mark.parametrize(
    ("nodes", "first"), [("gpu[03-07,09],cpu1", "gpu03"), ("a1,b[2-3]", "a1"), ("r[1-2]n[08,11]", "r1n08")]
)
def test_workers_meet_on_the_steps_first_node(nodes, first):
    job = {"SLURM_JOB_ID": "7", "SLURM_PROCID": "5", "SLURM_LOCALID": "1", "SLURM_STEP_NODELIST": nodes}
    words, variables = placed(training("fp16=true"), job | {"SLURM_LAUNCH_NODE_IPADDR": "login"})
    assert variables["MASTER_ADDR"] == first
    assert words[-4:] == ["--distributed-rank", "5", "--device-id", "1"]


@pytest.mark.parametrize(
    ("device", "has_gpu", "backend"), [("auto", True, "nccl"), ("auto", False, "gloo"), ("cpu", True, "gloo")]
)
def test_the_backend_is_that_of_the_device_which_fairseq_will_take(monkeypatch, device, has_gpu, backend):
    monkeypatch.setattr("torch.cuda.is_available", lambda: has_gpu)
    launcher = {"TORCHELASTIC_RUN_ID": "x", "RANK": "0", "LOCAL_RANK": "0"}
    words, _ = placed(training(f"resources.device={device}"), launcher)
    assert [after for word, after in pairwise(words) if word == "--distributed-backend"] == [backend]


def test_srun_is_told_the_jobs_cpus(tmp_path, monkeypatch):
    assert "--cpus-per-task=8" in training("resources.nodes=2", "resources.threads=8")[:5]
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "6")
    show = command("printenv", "SRUN_CPUS_PER_TASK", stdout="a.partial/out")
    run_stages([Stage("a", [show], {})], tmp_path, Resources())
    assert (tmp_path / "a/out").read_text() == "6\n"


@pytest.fixture
def gpu_without_libraries(monkeypatch):
    """Returns the devices that CTranslate2 was asked for."""
    asked = []

    def translator(weights, device, **_):
        asked.append(device)
        return Mock(translate_batch=Mock(side_effect=RuntimeError("Library libcublas.so.12 is not found")))

    monkeypatch.setattr("ctranslate2.Translator", translator)
    return asked


def decoder(device):
    return Decoder(Path("weights"), beam=1, max_length=8, device=device, threads=1)


def test_ctranslate2_takes_a_gpu_only_when_asked(gpu_without_libraries):
    decoder("auto")
    with pytest.raises(UserError, match=r"libcublas.*use the device cpu"):
        decoder("cuda").decode([["a"]])
    assert gpu_without_libraries == ["cpu", "cuda"]


def test_cuda_is_not_used_in_a_fork(gpu_without_libraries, monkeypatch):
    inherited = decoder("cuda")
    monkeypatch.setattr("os.getpid", lambda: 0)
    with pytest.raises(UserError, match="does not survive a fork"):
        inherited.decode([["a"]])
