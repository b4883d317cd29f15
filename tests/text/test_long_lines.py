import pytest

from untranslate.text.sentences import SentenceSplitter


@pytest.mark.parametrize(("sentence", "times"), [("Yes. ", 100_000), ("Why? ", 10_000)])
def test_very_many_sentences_on_one_line(sentence, times):
    assert len(SentenceSplitter.for_language("en").spans(sentence * times)) == times
