"""Text files as editors really save them, and rewriting one without changing its form."""

import codecs
import os
import re
import stat
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from monitor.errors import ConfigError

MAX_FILE_SIZE = 64 * 2**20

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file's text with "\\n" line ends, and what it takes to save it as it was."""

    text: str = ""
    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"

    def encode(self, text: str) -> bytes:
        text = text.replace("\n", self.newline)
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:  # the old code page lacks one of the new characters
            return text.encode()


def decode(data: bytes, name: object) -> TextFile:
    mark, encoding = next(((m, e) for m, e in _MARKS if data.startswith(m)), None) or (b"", _unmarked_encoding(data))
    try:
        text = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ConfigError(f"{name} is not a text file in an encoding that we know. Save it as UTF-8.")
    newline = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    return TextFile(text, encoding, mark, newline)


def _unmarked_encoding(data: bytes) -> str:
    if b"\0" in data:
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return "gb18030" if _is_chinese(data) else "cp1252"
    return "gb18030" if _is_jumble(text) and _is_chinese(data) else "utf-8"


def _is_jumble(text: str) -> bool:
    """A few GBK words, such as 通知, are valid UTF-8 by chance: stray accents, or two alphabets in one word."""
    if text.isascii() or max(text) >= "\u0800":
        return False
    for before, word in re.findall(r"([A-Za-z]?)([^\x00-\x7f]+)", text):
        kinds = [unicodedata.category(c) for c in word]
        scripts = {unicodedata.name(c).split()[0] for c in word if c.isalpha() and c >= "\u0370"}
        if len(scripts) > 1 or "Cn" in kinds or (kinds[0] == "Mn" and not before):
            return True
    return False


def _is_chinese(data: bytes) -> bool:
    """Accented Latin often decodes as GBK too, but into rare characters, outside the everyday GB2312 set."""
    try:
        wide = [c for c in data.decode("gb18030") if not c.isascii()]
    except UnicodeDecodeError:
        return False
    everyday = len("".join(wide).encode("gb2312", "ignore")) // 2
    return everyday * 2 >= len(wide)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_SIZE + 1)
    except FileNotFoundError:
        raise ConfigError(f"{path} does not exist. Check the name.") from None
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_SIZE:
        raise ConfigError(f"{path} is larger than the limit of {MAX_FILE_SIZE // 2**20} MB.")
    return data


def read_text(path: Path) -> TextFile:
    return decode(read_bytes(path), path)


def write_atomically(path: Path, data: bytes, *, new_mode: int = 0o600) -> None:
    """Readers see the old file or the new, never a part. An existing file keeps its mode, owner and links to it."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        old = target.stat() if target.exists() else None
        if old and not os.access(target, os.W_OK):
            raise ConfigError(f"Cannot write {path}: it is read-only for you.")
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else new_mode), "wb") as file:
            file.write(data)
            file.flush()
            if old:
                if hasattr(os, "fchown"):
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                draft.chmod(stat.S_IMODE(old.st_mode))
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if os.path.exists(draft):
            draft.unlink()
        advice = " Run this as the file's owner." if isinstance(error, PermissionError) else ""
        raise ConfigError(f"Cannot write {path}: {error.strerror}.{advice}") from None
