"""From a model's ids back to words."""

from fairseq.data import Dictionary
from torch import Tensor

from untranslate.text.byte_pairs import END_OF_TEXT, spelt_words
from untranslate.text.codec import join_subwords


def words_in(row: Tensor, dictionary: Dictionary) -> list[str]:
    """row: [time]. The dictionary is a run's own, or BART's."""
    ignored = dictionary.pad(), dictionary.eos()
    subwords = [dictionary[index] for index in row.tolist() if index not in ignored]
    return spelt_words(subwords) if END_OF_TEXT in dictionary else join_subwords(subwords)
