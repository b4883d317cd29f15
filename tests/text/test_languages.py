import pytest

from untranslate import UserError
from untranslate.text.languages import known_language, language_code


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", ["EN", "eng", "en-GB", "en_US", "eng_Latn"]),
        ("de", ["deu", "ger", " de-CH "]),
        ("zh", ["zho_Hans", "cmn", "zh-TW"]),
        ("cs", ["ces", "cz"]),
        (None, ["", "xx", "und"]),
    ],
)
def test_spellings_of_one_language(code, spellings):
    assert {language_code(text, "here") for text in spellings} == {code}


@pytest.mark.parametrize("text", ["English", "zz", "xx", "e"])
def test_no_language(text):
    with pytest.raises(UserError, match=f"--lang: '{text}' is not a language code"):
        known_language(text, "--lang")
