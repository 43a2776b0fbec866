"""Reading and writing whole files, with failures in plain words."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from engine.errors import InputError
from engine.text import _


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size if path.is_file() else most  # A pipe has no size until it is read.
            if size <= most and len(data := file.read(size + 1)) <= most:
                return data
    except OSError as error:
        raise InputError(_("“{file}” cannot be read: {reason}.").format(file=path, reason=error.strerror)) from error
    raise InputError(_("“{file}” is larger than the limit of {limit} MB.").format(file=path.name, limit=most // 10**6))


@contextlib.contextmanager
def opening(path: Path) -> Iterator[None]:
    """Puts the file's name before a refusal of its content."""
    try:
        yield
    except InputError as error:
        raise InputError(_("“{file}” cannot be opened: {reason}").format(file=path.name, reason=error)) from error


def check_version(version: object, known: int) -> None:
    if isinstance(version, int) and version > known:
        message = _("a newer fitlens saved it, in format {version}. This one reads up to format {known}.")
        raise InputError(message.format(version=version, known=known))


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The old file stays whole until the new one is whole on the disk."""
    target = path.resolve()
    draft = target.parent / f".fitlens-{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(_("“{file}” cannot be written: it is read-only, or no file.").format(file=path))
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        message = _("“{file}” cannot be written: {reason}.")
        raise InputError(message.format(file=path, reason=error.strerror)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
