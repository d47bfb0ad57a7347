"""How far a page's matches are to be believed."""

from collections import Counter
from collections.abc import Sequence

_FILLER = frozenset({"the", "of", "and", "to", "a", "in", "is", "for", "de", "la", "le", "der", "die", "und"})
_FREE_USES = 4
_NATURAL_TERM_SHARE = 0.04
_NATURAL_ECHO_SHARE = 0.4  # tables and forms repeat themselves this much
_NATURAL_LINK_SHARE = 0.3


def weight_of(terms: Sequence[str], link_share: float) -> float:
    """1 for prose, falling towards 0 for keyword stuffing and link farms. It multiplies the page's score."""
    linking = max(0.0, link_share - _NATURAL_LINK_SHARE)
    return 1 / (1 + 40 * _overuse(terms) + 15 * _echo(terms) + 10 * linking)


def _overuse(terms: Sequence[str]) -> float:
    """The share of the text that repeats a term more often than prose would."""
    allowed = _FREE_USES + _NATURAL_TERM_SHARE * len(terms)
    counts = Counter(terms).items()
    excess = sum(n - allowed for term, n in counts if n > allowed and term not in _FILLER and not term.isdigit())
    return excess / max(len(terms), 1)


def _echo(terms: Sequence[str]) -> float:
    """The share of the text that repeats whole phrases more often than prose would."""
    if len(terms) < 10:
        return 0.0
    distinct = len(set(zip(terms, terms[1:], terms[2:], strict=False)))
    return max(0.0, 1 - distinct / (len(terms) - 2) - _NATURAL_ECHO_SHARE)
