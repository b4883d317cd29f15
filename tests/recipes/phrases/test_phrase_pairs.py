import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from untranslate.meaning.links import same_links
from untranslate.recipes.phrases.candidates import mine_candidates
from untranslate.recipes.phrases.piles import Corpus
from untranslate.recipes.phrases.synthesis import synthesise
from untranslate.recipes.phrases.verification import Verifier
from untranslate.text.edits import edited_words
from untranslate.text.phrase_pairs import PhraseTable, load_phrase_pairs, save_phrase_pairs

SUBJECTS, THINGS = ("members", "voters", "farmers"), ("peace", "growth", "access", "safety")


def pile(*middles):
    rows = itertools.product(SUBJECTS, middles, THINGS)
    return [f"the {subject} {middle} {thing} there .".split() for subject, middle, thing in rows]


# Each habit has a twin in the originals. Only the first pair means the same.
ORIGINALS = pile("ensure", "ensure", "ensure", "hinder", "hinder", "guarantee", "never get", "should get")
TRANSLATIONS = pile("guarantee", "guarantee", "guarantee", "ensure", "must get", "must get")
MISS = ["a", "guarantee", "is", "given", "."]
CORPUS = Corpus(original=[*ORIGINALS, MISS], translated=TRANSLATIONS, mono=[])
PAIR = CORPUS.pair(("guarantee",), ("ensure",))


@pytest.fixture(scope="module")
def candidates():
    return mine_candidates(CORPUS, "en", min_count=10, min_lean=0.3)


def verdicts(candidates, budget=100, preference=lambda pairs: np.zeros(len(pairs))):
    def entails(pairs):
        return np.array([float(("hinder" in a) == ("hinder" in b) and "get" not in a + b) for a, b in pairs])

    verifier = Verifier(CORPUS, "en", entails, entails, preference, 0.8, 3.0, 3.0, seed=1)
    return [verdict for batch in verifier.verify(candidates, budget) for verdict in batch]


sentences = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=6), min_size=1, max_size=8)


@given(sentences, sentences, st.data())
def test_the_index_finds_what_a_scan_finds(first, second, data):
    corpus, sentence = Corpus(first=first, second=second), data.draw(st.sampled_from(first))
    phrase = tuple(sentence[: data.draw(st.integers(1, 3))])
    scanned = [s for s in second for at in range(len(s)) if tuple(s[at : at + len(phrase)]) == phrase]
    bounds = map(corpus.sentence_around, corpus.find(phrase, "second"))
    assert [list(corpus.phrase_at(start + 1, end - start - 1)) for start, end in bounds] == scanned


def test_mining_finds_the_planted_habit_and_spares_negations_and_modals(candidates):
    found = {candidate[:2] for candidate in candidates}
    assert (("guarantee",), ("ensure",)) in found
    assert (("ensure",), ("guarantee",)) not in found
    assert not {"never", "must", "should"} & {word for pair in found for word in pair[0] + pair[1]}


def test_verification_keeps_one_pair_for_a_place_and_refuses_a_change_of_meaning(candidates):
    results = verdicts(candidates)
    accepted = [verdict.candidate for verdict in results if not verdict.refusal]
    table = PhraseTable(CORPUS.pair(*candidate[:2]) for candidate in accepted)
    for words in pile("guarantee"):
        assert [edited_words(words, edits)[2] for edits in table.matches(words)] == ["ensure"]
    rivals = verdicts([candidate for candidate in candidates if "hinder" in candidate.original])
    assert {verdict.refusal for verdict in rivals} == {"says something else"}


def test_verification_keeps_to_its_budget(candidates):
    assert len(verdicts(candidates, budget=1)) == 1 < len(verdicts(candidates))


def test_a_phrase_that_the_language_model_dislikes_is_refused(candidates):
    refusals = {v.refusal for v in verdicts(candidates, preference=lambda pairs: np.full(len(pairs), 5.0))}
    assert "reads worse" in refusals
    assert None not in refusals


@pytest.mark.parametrize(("reluctance", "refusal"), [(-2.0, None), (2.0, "belongs in other contexts")])
def test_reluctance_counts_against_divergence(candidates, reluctance, refusal):
    # Asked first about the translations' contexts, then about the originals': a divergence of 2.
    answers = itertools.cycle([reluctance, reluctance - 2])
    pair = [candidate for candidate in candidates if candidate[:2] == PAIR.phrases]
    (verdict,) = verdicts(pair, preference=lambda pairs: np.full(len(pairs), next(answers)))
    assert verdict.refusal == refusal


def test_a_pair_fits_only_beside_neighbours_that_suit_it(tmp_path):
    save_phrase_pairs(tmp_path / "pairs.json", [PAIR])
    table = PhraseTable(load_phrase_pairs(tmp_path / "pairs.json"))
    assert table.matches(["voters", "guarantee", "peace"])
    assert not table.matches(MISS)
    assert not table.matches(["voters", "guarantee"])


def test_synthetic_pairs_undo_the_habit_and_copy_it_where_it_does_not_fit():
    examples = synthesise(CORPUS, [PAIR], copies=20, seed=1)
    assert examples == synthesise(CORPUS, [PAIR], copies=20, seed=1)
    assert (MISS, MISS) in examples
    assert sum(source != target for source, target in examples) >= 36
    for source, target in examples:
        assert source == MISS or target == [word.replace("guarantee", "ensure") for word in source]


@pytest.mark.parametrize(
    ("source", "output", "same"),
    [
        ("we must act", "we need to act", True),
        ("I would like to", "I want to", True),
        ("we must act", "we should act", False),
        ("it is therefore late", "it is late", False),
        ("I think", "we think", False),
        ("perhaps so", "so", False),
    ],
)
def test_links_hedges_and_persons_stay(source, output, same):
    assert same_links(source.split(), output.split(), "en") == same


@pytest.mark.parametrize("repeats", [1, 30])
def test_piles_that_share_no_word_have_no_candidates(repeats):
    corpus = Corpus(
        original=[["we", "agree", "."]] * repeats, translated=[["ja", "gut", "!"]] * repeats, mono=[]
    )
    assert mine_candidates(corpus, "en", min_count=20, min_lean=0.3) == []
