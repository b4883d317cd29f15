import pytest
from helpers import invoke
from typer.main import get_command

from untranslate import UserError
from untranslate.cli import app


def single_options(command, path=()):
    for name, below in getattr(command, "commands", {}).items():
        yield from single_options(below, (*path, name))
    for option in command.params:
        if option.param_type_name == "option" and not (option.multiple or option.is_flag):
            yield path, option.opts


def test_no_option_of_any_command_drops_a_repeat():
    options = list(single_options(get_command(app)))
    assert (("detect", "train"), ["--out", "-o"]) in options
    for path, names in options:
        with pytest.raises(UserError, match=f"{max(names, key=len)} is given more than once"):
            invoke(*path, names[0], "1", f"{max(names, key=len)}=2")


def test_a_switch_is_not_both_on_and_off():
    with pytest.raises(UserError, match="give --gzip or --no-gzip, not both"):
        invoke("corpus", "mpde", "table", "-o", "out", "--gzip", "--no-gzip")


def test_other_mistakes_are_reported_by_their_command():
    assert "bleu [OPTIONS]" in invoke("bleu", "--nonsense").output
    assert invoke("detect", "train", "--help").exit_code == 0
