"""Features that can only help, or only hurt. Holding the trees to that keeps them from fitting noise."""

from fnmatch import fnmatch

_ONLY_HELP = """
    aboutness.cover* aboutness.*_part aboutness.best_* aboutness.density_* aboutness.share_of_terms
    aboutness.stretch_share aboutness.in_heading saliency.now saliency.around tone.for tone.expected
    tone.expected_for tone.expected_relative tone.message tone.around tone.next_to tone.of_* tone.at_last_mention
    kinds.concrete_for* kinds.concrete_share kinds.explanation kinds.around* kinds.in_message kinds.*_mention*
    kinds.near_x wording.* standing.first_pass standing.behind_best standing.agreement* standing.near_*
    impression.aspect* impression.surprise impression.of_object_* impression.claims lift.* vectors.like_y*
    vectors.word_like_y vectors.like_claims vectors.like_mentions vectors.like_x paper.* form.because form.node
    form.cause
""".split()
_ONLY_HURT = """
    tone.against kinds.*_against impression.against_* impression.claim_* form.asking form.request form.thanks
    form.wish standing.rank *_sentences_* *_utterances_* *_nouns_* *_seconds_* aboutness.*s_since
""".split()


def direction(name: str) -> int:
    return any(fnmatch(name, pattern) for pattern in _ONLY_HELP) - any(fnmatch(name, pattern) for pattern in _ONLY_HURT)
