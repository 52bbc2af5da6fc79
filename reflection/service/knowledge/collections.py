"""The user's files: named collections of them, and those that a run is given."""

import re
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from reflection.core.verdict import Passage, StoredFile
from reflection.errors import BadInput, NotFound
from reflection.evidence.documents import extract
from reflection.evidence.documents.formats import MAX_PAGES
from reflection.evidence.documents.index import Library
from reflection.service.knowledge import file_refs
from reflection.store import deletion, knowledge
from reflection.store.database import database
from reflection.store.knowledge import Content
from reflection.store.knowledge import Entry as Entry
from reflection.text.encoding import decode
from reflection.text.phrases import counted, excerpt, shorten

MAX_NAME = 80
LIMITS = (
    f"Up to {extract.MAX_BYTES >> 20} MB, {MAX_PAGES:,} pages and "
    f"{extract.MAX_CHARACTERS // 10**6} million characters a file, and {file_refs.MAX_FILES:,} files a collection."
)
_CAUSES_SHOWN = 10
_OUTDATED = "An earlier version read this file, and may have misread its figures and tables. Add it again."

Progress = Callable[[float, str], None]  # the share done, from 0 to 1, and the name of the file being read

_unstored: dict[str, Content] = {}
_opening = threading.Lock()


class Gathered(NamedTuple):
    files: tuple[StoredFile, ...]
    problems: tuple[str, ...]


class FileReading(NamedTuple):
    """How a file of a collection was read."""

    encoding: str | None
    warning: str


def gather(refs: Sequence[str], *, paths: bool, store: bool) -> Gathered:
    """Reads and keeps what a run is given: files, folders, example files and collections.

    Without `paths` nothing on disk but the examples can be named, as suits a caller on the network.
    """
    places = {ref: file_refs.locate(ref, paths=paths) for ref in refs}
    if unknown := [ref for ref, place in places.items() if place is None and ref not in collection_names()]:
        what = "file, folder or collection" if paths else "collection"
        names = " or ".join(f"“{file_refs.tidy(ref)}”" for ref in unknown)
        raise NotFound(f"There is no {what} named {names}; check the name, or add it on the Knowledge page.")
    files: list[StoredFile] = []
    problems: list[str] = []
    for ref, place in places.items():
        if place is not None:
            files += _from_disk(place, problems, store=store)
        elif listed := _files_of(ref):
            files += listed
        else:
            problems.append(f"The collection “{ref}” is empty; add files to it on the Knowledge page.")
    if refs and not files:
        more = f" And {len(problems) - _CAUSES_SHOWN:,} more." if len(problems) > _CAUSES_SHOWN else ""
        raise BadInput(f"No file could be used. {' '.join(problems[:_CAUSES_SHOWN])}{more}")
    used = _distinct(files)
    bodies = _headings([file.digest for file in used])
    partly = [(file.name, body.unread) for file, body in zip(used, bodies, strict=True) if body.unread]
    problems += [f"Not read in {name}: {unread}." for name, unread in partly[:_CAUSES_SHOWN]]
    if rest := [name for name, _ in partly[_CAUSES_SHOWN:]]:
        names = shorten(", ".join(rest), 500)
        problems.append(f"Parts of {counted(len(rest), 'more file')} were not read: {names}")
    return Gathered(used, tuple(problems))


def open_library(files: Sequence[StoredFile]) -> Library:
    with _opening:  # runs that start together share one library
        return _library(tuple(files))


def collection_names() -> list[str]:
    return knowledge.names(database())


def create_collection(name: str) -> str:
    """Gives the name as it is kept. A collection that exists already is left as it is."""
    name = _collection_name(name)
    knowledge.create(database(), name)
    return name


def list_files(collection: str) -> list[Entry]:
    return knowledge.entries(database(), _collection_name(collection))


def add_files(
    collection: str, files: Iterable[tuple[str, bytes]], on_progress: Progress = lambda share, name: None
) -> list[str]:
    """Gives the problems. The collection is made if need be, and a file replaces one of the same name."""
    collection = create_collection(collection)
    given = [(file_refs.tidy(name), data) for name, data in files]
    present = {entry.name for entry in list_files(collection)}
    added: dict[str, str] = {}
    problems, replaced = [], False

    def report(at: int, share: float) -> None:
        on_progress((at + share) / len(given), given[at][0])

    for at, (name, data) in enumerate(given):
        try:
            if name not in present and len(present) >= file_refs.MAX_FILES:
                raise BadInput(
                    f"{name} is over the limit of {file_refs.MAX_FILES:,} files; start another collection."
                )
            content = _content(name, data, partial(report, at), store=True)
        except BadInput as error:
            problems.append(str(error))
            continue
        name = _free_name(name, content.digest, added)
        replaced |= knowledge.put(database(), collection, name, content)
        added[name] = content.digest
        present.add(name)
    if replaced:
        _scrub(collection)
    return problems


def readings(entries: Sequence[Entry]) -> list[FileReading]:
    found = []
    for entry, body in zip(entries, _headings([entry.digest for entry in entries]), strict=True):
        warning = _OUTDATED if body.outdated and entry.passage_count else ""
        found.append(FileReading(body.encoding, f"Not read: {body.unread}." if body.unread else warning))
    return found


def sample(entry: Entry) -> str:
    """A little of a text file as it was read, from where a wrong encoding would first show."""
    body = extract.unpack(_kept(entry.name, entry.digest))
    text = decode(body.original, entry.name, body.encoding if body.chosen else None).text
    start = next((at for at, char in enumerate(text) if not char.isascii()), 0)
    return excerpt(text[max(start - 40, 0) : start + 400], 160)


def set_encoding(collection: str, name: str, encoding: str) -> None:
    """Reads a text file of the collection again. If it is not in that encoding, it stays as it was."""
    bodies = [extract.unpack(_kept(name, one.digest)) for one in list_files(collection) if one.name == name]
    if not (bodies and bodies[0].encoding):
        raise NotFound(f"The collection has no text of {file_refs.tidy(name)} to read again; add the file.")
    plain = "-".join(re.findall("[A-Za-z0-9]+", encoding[:40]))  # Python ignores the rest; a label would not
    content = _content(name, bodies[0].original, lambda share: None, store=True, encoding=plain)
    knowledge.put(database(), _collection_name(collection), name, content)


def remove_file(collection: str, name: str) -> None:
    knowledge.remove(database(), _collection_name(collection), file_refs.tidy(name))
    _scrub(collection)


def delete_collection(collection: str) -> None:
    knowledge.delete(database(), _collection_name(collection))
    _scrub(collection)


def _scrub(collection: str) -> None:
    deletion.forget_documents(database(), _collection_name(collection))
    _library.cache_clear()
    deletion.scrub(database())


def open_collection(collection: str) -> Library:
    """The collection as it is now, to look into; a run uses `gather`."""
    return open_library(_distinct(_files_of(_collection_name(collection))))


def _collection_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise BadInput(f"A collection needs a name of 1 to {MAX_NAME} printable characters.")
    if name.startswith(file_refs.EXAMPLE):
        raise BadInput(f"Names that start with “{file_refs.EXAMPLE}” are for the examples; pick another.")
    return name


def _files_of(collection: str) -> list[StoredFile]:
    return [StoredFile(name=one.name, digest=one.digest) for one in knowledge.entries(database(), collection)]


def _from_disk(root: Path, problems: list[str], *, store: bool) -> list[StoredFile]:
    files = []
    for name, path in file_refs.files_under(root, problems):
        try:
            content = _content(name, file_refs.read(name, path), lambda share: None, store=store)
        except BadInput as error:
            problems.append(str(error))
            continue
        if store:
            knowledge.keep_for_run(database(), content)
        else:
            _unstored[content.digest] = content
        files.append(StoredFile(name=name, digest=content.digest))
    return files


def _content(
    name: str, data: bytes, report: Callable[[float], None], *, store: bool, encoding: str | None = None
) -> Content:
    report(0)
    extract.check(name, len(data))
    digest = extract.digest(name, data, encoding)
    content = _unstored.get(digest) or (knowledge.load(database(), digest) if store else None)
    if content is None:
        kept, passage_count = extract.extract(name, data, report, encoding)
        content = Content(digest, len(data), passage_count, kept)
    report(1)
    return content


def _kept(name: str, digest: str) -> bytes:
    if content := _unstored.get(digest) or knowledge.load(database(), digest):
        return content.body
    raise NotFound(f"The content of {name} is not in this database; add the file and ask again.")


def _headings(digests: list[str]) -> list[extract.Body]:
    """Of each body, only the heading is whole."""
    size = extract.HEADING_BYTES
    starts = {digest: _unstored[digest].body[:size] for digest in digests if digest in _unstored}
    if stored := [digest for digest in digests if digest not in starts]:
        starts |= knowledge.beginnings(database(), stored, size)
    return [extract.unpack(starts.get(digest, b"")) for digest in digests]


def _distinct(files: Iterable[StoredFile]) -> tuple[StoredFile, ...]:
    """Each document once, and each name for one file only, so that a citation can't be mistaken."""
    digests: dict[str, str] = {}
    for file in files:
        if extract.is_data(file.name) or file.digest not in digests.values():
            digests[_free_name(file.name, file.digest, digests)] = file.digest
    return tuple(StoredFile(name=name, digest=digest) for name, digest in digests.items())


def _free_name(name: str, digest: str, taken: dict[str, str]) -> str:
    ending = PurePosixPath(name).suffix
    free, copy = name, 1
    while taken.get(free, digest) != digest:
        copy += 1
        free = f"{name.removesuffix(ending)} ({copy}){ending}"
    return free


@lru_cache(maxsize=8)
def _library(files: tuple[StoredFile, ...]) -> Library:
    passages: list[Passage] = []
    data_files = []
    for file in files:
        kept = _kept(file.name, file.digest)
        if extract.is_data(file.name):
            data_files.append((file.name, extract.data_of(file.name, kept)))
        else:
            passages += extract.passages_of(file.name, kept)
    library = Library(passages, data_files)
    library.prepare()
    return library
