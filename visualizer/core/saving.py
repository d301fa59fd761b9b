"""The one rule for writing over a file: only our own output, unchanged, is replaced freely.

Our output ends with a seal, which is a digest of the rest, in a form that its readers skip.
"""

import hashlib
import os
import re
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from visualizer.core.files import check_writable, is_file, unused_path, write_whole, writing

SEAL = "Made by collision-visualizer, checksum "
_MARKUP = "<!-- {} -->"
_COMMENTS = {".toml": "# {}", **dict.fromkeys((".md", ".markdown", ".svg", ".html"), _MARKUP)}
LAST_JSON_KEY = ', "seal": "{}"}}'
"""In place of a comment, to end an object that has been left open."""
_TEXT_SEAL = re.compile(
    rf'(?:(?:#|--|//|<!--) |, "seal": "){SEAL}\w{{16}}(?: -->|"}})?\n\Z'.encode()
)
_WEBM_HEAD = re.compile(rb"(?s)(\x1aE\xdf\xa3.{,64}?\x18S\x80g\x01).{7}")
_LONGEST_SEAL = 128
_BLOCKS: dict[bytes, tuple[Callable[[bytes], bytes], int]] = {
    rb"\x89PNG": (lambda seal: png_chunk(b"tEXt", b"Comment\0" + seal), 12),
    rb"GIF8": (lambda seal: b"!\xfe%c%b\0" % (len(seal), seal), 1),
    rb"RIFF....WEBP": (lambda seal: struct.pack("<4sI56s", b"seal", 56, seal), 0),
    rb"\0...ftyp": (lambda seal: struct.pack(">I4s", 8 + len(seal), b"free") + seal, 0),  # MP4
    rb"\x1aE\xdf\xa3": (lambda seal: b"\xec%c%b" % (0x80 | len(seal), seal), 0),  # WebM's Void
    rb"PK\x03\x04": (lambda seal: seal, 0),  # A ZIP's comment
}
"""By how a binary file starts: the block that holds its seal, and how many bytes follow that."""


def save_output(path: Path, data: bytes, comment: str = "") -> Path | None:
    """Something that we can make again. Returns the copy of a file that had to be kept.

    `comment` is how its language writes one, where the suffix does not tell.
    """
    copy = _copy_unless_ours(path, data)
    write_whole(path, _sealed(data, comment or _COMMENTS.get(path.suffix.lower(), "# {}")))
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


def digest_of(data: bytes) -> str:
    """Seals and the names of stored files are made of it, so it must never change."""
    return hashlib.sha256(data).hexdigest()[:16]


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _copy_unless_ours(path: Path, *spare: bytes) -> Path | None:
    """A file that holds one of the `spare` contents has nothing to lose."""
    check_writable(path)
    if not is_file(path):
        return None
    with writing(path):
        body, is_ours = _unsealed(path.read_bytes())
    return None if is_ours or not body.strip() or body in map(_plain, spare) else keep_copy(path)


def _block_for(data: bytes) -> tuple[Callable[[bytes], bytes], int] | None:
    return next((own for start, own in _BLOCKS.items() if re.match(start, data, re.DOTALL)), None)


def _plain(data: bytes) -> bytes:
    """Git may have given a text file Windows line ends. Some binary files state their lengths."""
    if _block_for(data) is None:
        return data.replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"
    if head := _WEBM_HEAD.match(data):
        return head[1] + (len(data) - head.end()).to_bytes(7) + data[head.end() :]
    if data.startswith(b"PK") and (end := data.rfind(b"PK\5\6") + 22) >= 22:
        return data[: end - 2] + struct.pack("<H", len(data[end:]) & 0xFFFF) + data[end:]
    return struct.pack("<4sI", b"RIFF", len(data) - 8) + data[8:] if data[:4] == b"RIFF" else data


def _sealed(data: bytes, comment: str = "") -> bytes:
    seal = _seal_of(data := _plain(data))
    if (block := _block_for(data)) is None:
        return data + comment.format(seal.decode()).encode() + b"\n"
    place = len(data) - block[1]
    return _plain(data[:place] + block[0](seal) + data[place:])


def _unsealed(data: bytes) -> tuple[bytes, bool]:
    """The file without its seal, and whether that seal still fits it."""
    if block := _block_for(data):
        end = len(data) - block[1]
        body = _plain(data[: end - len(block[0](_seal_of(b"")))] + data[end:])
        return (body, True) if _sealed(body) == data else (data, False)
    found = _TEXT_SEAL.search(data := _plain(data), max(0, len(data) - _LONGEST_SEAL))
    body = data[: found.start()] if found else data
    return body, _seal_of(body) in data[len(body) :]


def _seal_of(data: bytes) -> bytes:
    return (SEAL + digest_of(data)).encode()
