"""A campaign's content beside the stock and the shelf: the list, and its file."""

from fastapi import Response

from domain.errors import Malformed
from projections.describe.house_rules import rule_name
from projections.language.i18n import _
from service.app.content.catalogue import SECTIONS
from service.app.documents import documents
from service.http.bodies import attachment
from service.web.editors import pieces
from service.web.forms.form import packed
from service.web.pages.campaign import campaign_page
from service.web.routing import page
from service.web.visit import Visit


def load_file(visit: Visit) -> Response:
    """What would overwrite anything is listed first. A browser does not send a file twice, so the form keeps it."""
    form, files = visit.posted, visit.app.content_files
    form.origins[""] = "file"
    if "file" in form.files:
        name, file = form.files["file"]
        format = documents.format_of(name)
        if overwritten := files.preview(visit.caller, file, format).overwritten:
            form.data["text"] = packed(documents.parse(file, format))
            return _list_page(visit, overwritten)
    elif form.text("text"):
        file, format = form.text("text").encode(), "json"
    else:
        raise Malformed("", "choose a file first.")
    loaded = files.load(visit.caller, file, format, visit.key)
    said = _(
        "The file is loaded: %(added)s added, %(overwritten)s overwritten.",
        added=len(loaded.added),
        overwritten=len(loaded.overwritten),
    )
    return visit.go(f"/campaigns/{visit.id}/content", said)


@page("/campaigns/{id}/content.yaml")
def content_file(visit: Visit) -> Response:
    return attachment(visit.app.content_files.save(visit.caller), "content", "yaml")


@page("/campaigns/{id}/content", load_file, upload=documents.MAX_BYTES)
def content(visit: Visit) -> Response:
    return _list_page(visit)


def _list_page(visit: Visit, overwritten: tuple[str, ...] = ()) -> Response:
    catalogue = visit.catalogue
    query, kind, source = visit.query("q"), visit.query("kind"), visit.query("from")
    found = [
        each
        for section in pieces.KINDS
        if kind not in SECTIONS or kind == section
        for id in pieces.in_order(catalogue.rules, section)
        if source not in pieces.SOURCES or source == catalogue.source(section, id)
        if (each := pieces.listed(catalogue.rules, section, id, catalogue.source(section, id))).matches(query)
    ]
    kinds = [(section, _(words[0])) for section, words in pieces.KINDS.items()]
    return campaign_page(
        visit,
        "content",
        found=found,
        kinds=kinds,
        sources=[(source, _(words)) for source, words in pieces.SOURCES.items()],
        is_search=bool(query or kind or source),
        overwritten=[
            pieces.name_in(catalogue.pieces(section), id)
            if section in SECTIONS
            else rule_name(section + dot + id)
            for section, dot, id in (each.partition(".") for each in overwritten)
        ],
    )
