"""Turns a fairseq model's rewrite of each sentence into proposals."""

from collections.abc import Sequence
from itertools import pairwise

from untranslate.meaning.vocabulary import reads_as_english
from untranslate.rewriting.proposals import FOREIGN, TOO_LONG, Proposal, Skipped
from untranslate.rewriting.proposers.seq2seq.decoder import Decoder
from untranslate.rewriting.proposers.seq2seq.evidence import HIDDEN_TEXT, Evidence, Group
from untranslate.rewriting.proposers.seq2seq.folder import ModelFolder
from untranslate.text.codec import Sentence, join_subwords
from untranslate.text.edits import Edit, find_edits, touches_hidden_text, write_sentence
from untranslate.text.passages import Change, Passage, Span, changes_between
from untranslate.text.tokens import UNKNOWN


class Seq2SeqProposer:
    """With `strength` None, it weighs no evidence and proposes all that the model wrote."""

    def __init__(
        self,
        folder: ModelFolder,
        *,
        strength: float | None,
        beam: int | None,
        device: str,
        threads: int | None,
    ) -> None:
        self._codec, self._lexicon = folder.codec, folder.lexicon
        self.language = folder.codec.language
        self._evidence = None if strength is None else Evidence(folder.lexicon, self.language, strength)
        self._decoder = Decoder(
            folder.weights,
            beam=beam or folder.beam,
            max_length=folder.codec.max_length,
            device=device,
            threads=threads,
        )

    def propose(self, passages: Sequence[Passage]) -> list[list[Proposal | Skipped]]:
        encoded = [
            [(sentence, self._why_left_alone(sentence)) for sentence in self._codec.encode(passage.text)]
            for passage in passages
        ]
        shown = [sentence.subwords for sentences in encoded for sentence, reason in sentences if not reason]
        outputs = iter(self._decoder.decode(shown))
        found: list[list[Proposal | Skipped]] = [[] for _ in passages]
        for passage, sentences, results in zip(passages, encoded, found, strict=True):
            for sentence, reason in sentences:
                if reason:
                    results.append(Skipped(_span(sentence), reason))
                else:
                    groups = self._groups(sentence, join_subwords(next(outputs)))
                    results += as_proposals(passage.text, sentence, groups)
        return found

    def _why_left_alone(self, sentence: Sentence) -> str | None:
        words = sentence.words
        if not (self._lexicon.is_in_language(words) or (self.language == "en" and reads_as_english(words))):
            return FOREIGN
        if not self._codec.fits(sentence.subwords):
            return TOO_LONG
        if self._evidence and self._evidence.reads_as_original(words):
            return "already reads as original"
        return None

    def _groups(self, sentence: Sentence, output: list[str]) -> list[Group]:
        edits = find_edits(sentence.words, output) if output else []
        if self._evidence:
            return self._evidence.review(sentence, edits)
        return [Group([edit], HIDDEN_TEXT if touches_hidden_text(sentence, edit) else None) for edit in edits]


def _span(sentence: Sentence) -> Span:
    return sentence.tokens[0].start, sentence.tokens[-1].end


def as_proposals(text: str, sentence: Sentence, groups: list[Group]) -> list[Proposal]:
    """Edits of a sentence's words, spelt as changes to the characters of its passage."""
    start, end = span = _span(sentence)

    def changes(edits: list[Edit]) -> tuple[Change, ...]:
        if any(UNKNOWN in edit.words for edit in edits):
            return tuple(Change(*edit.span(sentence), " ".join(edit.words)) for edit in edits)
        written = write_sentence(text, sentence, edits)
        return tuple(change.shifted(start) for change in changes_between(text[start:end], written))

    sound = [group for group in groups if not group.refusal]
    spelt = sorted(change for group in sound for change in changes(group.edits))
    if any(not text[left.end : right.start].strip() for left, right in pairwise(spelt)):
        # Neighbours that share a capital or a space cannot be written apart.
        edits = sorted((edit for group in sound for edit in group.edits), key=lambda edit: edit.start)
        groups = [Group(edits, None, sound[0].gain), *(group for group in groups if group.refusal)]
    return [
        Proposal(span, found, refusal=group.refusal, gain=group.gain)
        for group in groups
        if (found := changes(group.edits))
    ]
