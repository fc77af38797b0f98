"""Making a worksheet's PDF files."""

from base64 import b64encode

from frenicle.formats.destination import marked_name
from frenicle.formats.kinds import require
from frenicle.web.jobs.form import Form, Reply
from frenicle.web.jobs.preview import FILE_NAME, made_sheet, show_preview


def answer(form: Form, reply: Reply) -> None:
    require("typst", "a PDF file")
    sheet = made_sheet(form, reply)
    show_preview(form, sheet, reply)
    files = {FILE_NAME: sheet.pdf()}
    if form.text("key") == "apart":
        files[marked_name(FILE_NAME, "-key")] = sheet.pdf(key=True)
    reply(documents={name: b64encode(content).decode() for name, content in files.items()})
