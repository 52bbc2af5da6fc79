"""What a page has besides its text layer: pictures, lines, and what was filled in or marked on it."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from reflection.evidence.documents.formats.pdf.pieces import Box, fills_white

_THIN = 3.5  # points
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


class FilledField(NamedTuple):
    """A form field's value, or text typed over the page."""

    box: Box
    value: str
    name: str = ""
    description: str = ""


class Drawings:
    def __init__(self, page: Any) -> None:
        self.images: list[Box] = []
        self.backgrounds: list[Box] = []
        self.lines: list[Box] = []
        self.entries: list[FilledField] = []
        self.comments = 0
        self._add_objects(_each(raw.FPDFPage_GetObject, raw.FPDFPage_CountObjects, page.raw), PdfMatrix())
        for annotation in _each(raw.FPDFPage_GetAnnot, raw.FPDFPage_GetAnnotCount, page.raw):
            try:
                self._add_annotation(annotation, page.formenv)
            finally:
                raw.FPDFPage_CloseAnnot(annotation)

    def _add_objects(self, objects: Iterator[Any], placement: Any) -> None:
        for drawn in objects:
            kind = raw.FPDFPageObj_GetType(drawn)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                matrix = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(drawn, matrix)
                inner = _each(raw.FPDFFormObj_GetObject, raw.FPDFFormObj_CountObjects, drawn)
                self._add_objects(inner, PdfMatrix.from_raw(matrix).multiply(placement))
            elif kind != raw.FPDF_PAGEOBJ_TEXT:
                sides = [ctypes.c_float() for _ in range(4)]
                raw.FPDFPageObj_GetBounds(drawn, *sides)
                box = Box(*placement.on_rect(*(side.value for side in sides)))
                if kind == raw.FPDF_PAGEOBJ_IMAGE:
                    self.images.append(box)
                elif box.top - box.bottom < min(_THIN, box.right - box.left):
                    self.lines.append(box)
                elif kind == raw.FPDF_PAGEOBJ_SHADING or not fills_white(drawn):
                    self.backgrounds.append(box)

    def _add_annotation(self, annotation: Any, form: Any) -> None:
        if raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
            return
        kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, rect)
        (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
        box = Box(left, bottom, right, top)
        contents = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if kind == raw.FPDF_ANNOT_WIDGET and (entry := _field(annotation, form, box)).value:
            self.entries.append(entry)
        elif kind == raw.FPDF_ANNOT_FREETEXT and contents:
            self.entries.append(FilledField(box, contents))
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            for one in list(_marked(annotation)) or [box]:
                height = (one.bottom + one.top) / 2
                self.lines.append(one._replace(bottom=height, top=height))
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET):
            self.comments += bool(contents) or kind in (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP)


def _each(get: Callable[[Any, int], Any], count: Callable[[Any], int], parent: Any) -> Iterator[Any]:
    return (get(parent, at) for at in range(count(parent)))


def _field(annotation: Any, form: Any, box: Box) -> FilledField:
    def own(key: bytes) -> str:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, key)

    if not form:  # a merged file often has lost its list of fields, but not the fields
        ticks = {"": own(b"V"), "Off": "☐"}
        return FilledField(box, ticks.get(own(b"AS"), "☑"), own(b"T"), own(b"TU"))
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        value = "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    else:
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, at)]
        labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, at) for at in chosen)
        value = labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    name = _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
    return FilledField(box, value, name, _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation))


def _marked(annotation: Any) -> Iterator[Box]:
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        corners = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(annotation, at, corners)
        xs, ys = ([getattr(corners, f"{axis}{corner}") for corner in "1234"] for axis in "xy")
        yield Box(min(xs), min(ys), max(xs), max(ys))


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())
