"""Opening a file that may be gzipped or zipped, as streams."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, cast

import msgspec
import webencodings
from python_calamine import CalamineError
from turbohtml.detect import detect

from crawlgraph.errors import OptionError

LONGEST_LINE = 2**24

_ZIP, _OLD_WORKBOOK, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
_WORKBOOK_MARKS = {"[Content_Types].xml", "mimetype"}
_SAMPLE_BYTES = 2**22


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turn what the decoders raise into a message that names the file."""
    try:
        yield
    except (
        CalamineError,
        csv.Error,
        UnicodeError,
        EOFError,
        zlib.error,
        gzip.BadGzipFile,
        zipfile.BadZipFile,
        NotImplementedError,
    ) as error:
        raise OptionError(f"{path} cannot be read as text, CSV, xlsx or zip: {error}.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise OptionError(f"{path} cannot be read as JSON: {error}.") from None
    except OSError as error:
        raise OptionError(f"Cannot read {path}: {error.strerror or error}.") from None


def members(path: Path) -> Iterator[IO[bytes]]:
    """Yield the file itself, what it holds if it is gzipped, or each file in it if it is a zip."""
    with io.BytesIO(_piped(path)) if path.is_fifo() else path.open("rb") as file:
        if _starts_with(file, _GZIP):
            with gzip.open(file) as inner:
                yield cast(IO[bytes], inner)
        elif _starts_with(file, _ZIP) and not is_workbook(file):
            with zipfile.ZipFile(file) as folder:
                for entry in folder.infolist():
                    if entry.flag_bits & 1:
                        raise OptionError(f"{path} has a password. Unzip it first.")
                    if not (entry.is_dir() or Path(entry.filename).name.startswith(".")):
                        with folder.open(entry) as inner:
                            yield inner
        else:
            yield file


@cache
def _piped(path: Path) -> bytes:
    """A pipe can be read only once, but a file is looked at before it is read."""
    return path.read_bytes()


def is_workbook(file: IO[bytes]) -> bool:
    """Return whether the file is a spreadsheet."""
    if not _starts_with(file, _ZIP):
        return _starts_with(file, _OLD_WORKBOOK)
    with zipfile.ZipFile(file) as folder:
        names = folder.namelist()
    file.seek(0)
    return not _WORKBOOK_MARKS.isdisjoint(names)


def _starts_with(file: IO[bytes], mark: bytes) -> bool:
    beginning = file.read(len(mark))
    file.seek(0)
    return beginning == mark


def lines_of(file: IO[bytes], errors: str = "strict") -> Iterator[str]:
    """Yield the lines as text. The file's beginning decides the encoding, and ASCII means UTF-8."""
    sample = file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES)
    file.seek(0)
    label = None if sample.isascii() else detect(sample).encoding
    encoding = webencodings.lookup(label or "") or webencodings.UTF8
    with io.TextIOWrapper(file, encoding.codec_info.name, errors) as text:
        yield text.readline(LONGEST_LINE).removeprefix("\ufeff")
        yield from iter(partial(text.readline, LONGEST_LINE), "")
