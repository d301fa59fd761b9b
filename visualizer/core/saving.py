"""The one rule for writing over a file: only our own output, unchanged, is replaced freely.

Our output ends with a seal, which is a digest of the rest. A PNG has it in a chunk.
"""

import hashlib
import os
import re
import struct
import zlib
from pathlib import Path

from visualizer.core.files import check_writable, is_file, unused_path, write_whole, writing

_SEAL = b"Made by collision-visualizer, checksum "
_MARKUP = "<!-- {} -->"
_COMMENTS = {".toml": "# {}", **dict.fromkeys((".md", ".markdown", ".svg", ".html"), _MARKUP)}
LAST_JSON_KEY = ', "seal": "{}"}}'
"""In place of a comment, to end an object that has been left open."""
_TEXT_SEAL = re.compile(rb'(?:(?:#|--|//|<!--) |, "seal": ")%b(\w{16})(?: -->|"})?\n?\Z' % _SEAL)
_PNG_SEAL = re.compile(rb"(?s).{4}tEXtComment\0%b(\w{16}).{4}(?=.{4}IEND.{4}\Z)" % _SEAL)
_PNG, _PNG_END_BYTES, _LONGEST_SEAL = b"\x89PNG", 12, 128


def save_output(path: Path, data: bytes, comment: str = "") -> Path | None:
    """Something that we can make again. Returns the copy of a file that had to be kept.

    `comment` is how its language writes one, where the suffix does not tell. An animation or a
    video has no seal, and is replaced freely.
    """
    comment = comment or _COMMENTS.get(path.suffix.lower(), "")
    is_png = path.suffix.lower() == ".png"
    copy = _copy_unless_ours(path, data) if comment or is_png else None
    if is_png:
        chunk = b"tEXtComment\0" + _SEAL + _digest(data)
        chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        data = data[:-_PNG_END_BYTES] + chunk + data[-_PNG_END_BYTES:]
    elif comment:
        data = _plain(data)
        data += comment.format((_SEAL + _digest(data)).decode()).encode() + b"\n"
    write_whole(path, data)
    return copy


def save_document(path: Path, data: bytes, as_opened: bytes = b"") -> Path | None:
    """A person's work, which gets no seal. The file that it was opened as may be replaced."""
    copy = _copy_unless_ours(path, data, as_opened)
    write_whole(path, data)
    return copy


def set_aside(path: Path) -> Path | None:
    """Take away a file that would pass for new output. Returns its copy, if it was not ours."""
    copy = _copy_unless_ours(path)
    with writing(path):
        path.unlink()
    return copy


def holds(path: Path, data: bytes) -> bool:
    try:
        return _unsealed(path.read_bytes())[0] == _plain(data)
    except OSError:
        return False


def kept_words(copy: Path | None) -> str:
    """To follow a sentence that says what was written."""
    return f" The file that was there is kept as {copy}." if copy else ""


def keep_copy(path: Path, suffix: str = ".bak") -> Path:
    """Beside it, under a name that nothing has yet."""
    copy = path.with_name(path.name + suffix) if suffix == ".bak" else path.with_suffix(suffix)
    if os.path.lexists(copy):
        copy = unused_path(path.parent, copy.stem, copy.suffix)
    with writing(copy):
        write_whole(copy, path.read_bytes())
    return copy


def _copy_unless_ours(path: Path, *spare: bytes) -> Path | None:
    """A file that holds one of the `spare` contents has nothing to lose."""
    check_writable(path)
    if not is_file(path):
        return None
    with writing(path):
        body, seal = _unsealed(path.read_bytes())
    is_ours = seal == _digest(body) or not body.strip() or body in map(_plain, spare)
    return None if is_ours else keep_copy(path)


def _plain(data: bytes) -> bytes:
    """Git may have given a text file Windows line ends."""
    if data.startswith(_PNG):
        return data
    return data.replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"


def _unsealed(data: bytes) -> tuple[bytes, bytes]:
    data = _plain(data)
    pattern = _PNG_SEAL if data.startswith(_PNG) else _TEXT_SEAL
    found = pattern.search(data, max(0, len(data) - _LONGEST_SEAL))
    return (data[: found.start()] + data[found.end() :], found[1]) if found else (data, b"")


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest()[:16].encode()
