"""How alike two titles, texts or addresses are."""

import re
import unicodedata

from monitor.model import Published, day_of

_NOT_A_LETTER = re.compile(r"[\W_]+")
_WIDE = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[/_-]?(?:0[1-9]|1[0-2])(?:[/_-]?(?:[0-2]\d|3[01]))?)?(?!\d)")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_NUMBER = re.compile(r"\d{3,}")
_VARYING = re.compile(r"[\w%-]*[\d%-][\w%-]*")
_SHINGLE = 8


def fold(text: str) -> str:
    """Blind to case and character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", fold(text))


def weight(text: str) -> int:
    """Length, with a Chinese, Japanese or Korean character worth three Latin ones."""
    return len(text) + 2 * len(_WIDE.findall(text))


def titles_agree(one: str, other: str) -> bool:
    """Equal, or one is the other cut short or with a note added."""
    short, long = sorted((letters(one), letters(other)), key=len)
    return bool(short) and (short == long or (weight(short) >= 12 and short in long))


def days_differ(one: Published | None, other: Published | None) -> bool:
    return one is not None and other is not None and day_of(one) != day_of(other)


def overlap(one: str, other: str) -> float:
    """The share of short passages that two texts have in common, 0 to 1."""
    first, second = _shingles(one), _shingles(other)
    return len(first & second) / len(first | second)


def _shingles(text: str) -> set[str]:
    text = letters(text[:50_000])
    return {text[start : start + _SHINGLE] for start in range(max(1, len(text) - _SHINGLE + 1))}


def numbers_in(key: str) -> list[str]:
    """The numbers in a URL key that could name an item: not its dates, host or escapes."""
    return _NUMBER.findall(_DATE.sub("/", _ESCAPE.sub("/", key.partition("/")[2])))


def has_date(text: str) -> bool:
    return _DATE.search(text) is not None


def name_two_days(one: str, other: str) -> bool:
    """Whether each address holds a whole date, and not the same one."""
    first, second = ({found for found in _DATE.findall(url) if len(found) >= 8} for url in (one, other))
    return bool(first and second) and first.isdisjoint(second)


def is_front_page(key: str) -> bool:
    return not key.partition("/")[2]


def shape_of(key: str) -> str:
    """A URL key without its numbers, slugs and tokens, so that the items of one list have one shape."""
    host, _, rest = key.partition("/")
    return f"{host}/{_VARYING.sub('*', rest)}"
