"""One piece of content: reading, writing, copying, changing and deleting it."""

from functools import cached_property

from fastapi import Response
from msgspec.structs import replace

from domain.campaign.actions import RosterDeclaration
from domain.errors import Malformed, NotFound, Refused, Rejected
from domain.messages import N_, Words, name_of_a
from domain.reading import read
from domain.rules.checking import OF_A_PLACE
from domain.rules.content import Content
from domain.rules.in_play import names_in
from domain.rules.rulebook import name_of, title_of
from domain.words import Slug
from projections.campaign.roster import CharacterView, CompanyView
from projections.describe.abilities import describe
from projections.language.i18n import _, named
from service.app.content.catalogue import PROVENANCE, SECTIONS, kind_of
from service.store.records.seats import hashed
from service.web.editors import choices, pieces
from service.web.forms import values
from service.web.forms.form import Data
from service.web.forms.ids import slug_of
from service.web.forms.labels import places, roles
from service.web.forms.menus import Menu
from service.web.forms.parts import part_for
from service.web.pages.campaign import campaign_page
from service.web.routing import page
from service.web.visit import Visit

AT = "piece"  # where it stands in its form
NOT_OF_A_TYPE = [f"UnitSheet.{name}" for name in (*OF_A_PLACE, "side", "count", "carried")]


class Editor:
    """One piece's page: `id` is None for a new one."""

    def __init__(self, visit: Visit) -> None:
        self.visit, self.catalogue = visit, visit.app.roster.catalogue(visit.caller)
        self.section: str = visit.request.path_params["section"]
        self.id: str | None = visit.request.path_params.get("piece")
        if self.section not in SECTIONS or (self.id is None and self.section in pieces.FIXED):
            raise NotFound("There is no such kind of content.")
        self.kind, self.pieces = kind_of(self.section), self.catalogue.pieces(self.section)
        if (named := self.id or visit.query("copy")) and named not in self.pieces:
            raise NotFound("There is no such piece. It may have been deleted.")
        self.root = part_for(self.kind).with_field("sheet", changes={"name": {"is_common": False}})
        if self.id and not self.start.name:
            self.root = self.root.with_field("name", default=name_of(self.pieces, self.id))

    @cached_property
    def start(self) -> Content:
        """What the form begins with."""
        if self.id:
            return self.pieces[self.id]
        if copied := self.visit.query("copy"):
            name = _("%(name)s (copy)", name=named(name_of(self.pieces, copied), "content")[:190])
            return replace(self.pieces[copied], name=name, known_as=None)
        return self.kind()

    def as_form(self, piece: Content) -> Data:
        return {
            name: value for name, value in values.as_form(self.root, piece).items() if name not in PROVENANCE
        }

    def typed(self) -> Content:
        return read(values.typed_in(self.visit.posted, AT, self.root), self.kind, AT)

    def house_rules_with(self, piece: Content) -> tuple[str, Data]:
        """Its id too."""
        if not (piece.name or self.id):
            raise Malformed(f"{AT}.name", "is required.")
        id = self.id or self._new_id(piece)
        try:
            return id, self.catalogue.with_piece(self.section, id, piece)
        except Malformed as error:
            raise (
                error.within(AT) if error.field else Malformed("", "This %(why)s", why=error.fault)
            ) from None

    def _new_id(self, piece: Content) -> str:
        """A second click finds its own piece there, and so declares the very same."""
        if typed := self.visit.posted.text("id").strip():
            id = read(typed, Slug, "id")
            if self.pieces.get(id, piece) != piece:
                raise Malformed("id", "is taken by %(name)s.", name=title_of(self.pieces, id))
            return id
        id = slug_of(piece.name or "")
        if id and self.pieces.get(id, piece) == piece:
            return id
        return f"{id or 'piece'}-{hashed(self.visit.posted.key)[:6]}"

    def reading(self) -> Data:
        """The sentence of what the form holds, and what saving it would be refused for."""
        text = None
        try:
            piece = self.typed() if self.visit.posted.id == "piece" else self.start
            text = describe(piece, self.catalogue.rules)
            if piece is not self.start:
                self.house_rules_with(piece)
        except Rejected as error:
            return {"text": text, "trouble": error}
        return {"text": text, "trouble": None}

    def needed_by(self) -> list[Words]:
        roster, key = self.visit.roster, (self.section, self.id or "")
        members: list[CharacterView | CompanyView] = [*roster.characters.values(), *roster.squads.values()]
        return [
            *(title_of(self.catalogue.pieces(section), id) for section, id in self.catalogue.naming(*key)),
            *(each.label for each in members if key in names_in(each.sheet)),
            *self.visit.app.roster.drafts_naming(self.visit.caller, key),
        ]


def change_piece(visit: Visit) -> Response:
    editor, form = Editor(visit), visit.posted
    here = f"/campaigns/{visit.id}/content"
    if form.id == "delete" and editor.id:
        original, name = (
            editor.catalogue.original(editor.section, editor.id),
            name_of(editor.pieces, editor.id),
        )
        if not original and (others := editor.needed_by()):
            raise Refused(
                "still-needed",
                "%(name)s is still named by %(list)s. Take it from there first.",
                name=name_of_a("content", name),
                list=tuple(others),
            )
        _set_house_rules(visit, editor.catalogue.without(editor.section, editor.id))
        said = (
            N_("%(name)s is the original again.")
            if original
            else N_("The campaign's own %(name)s is deleted.")
        )
        return visit.go(here, _(said, name=named(name, "content")))
    if editor.id and not values.merged_in(
        form, AT, editor.as_form(editor.typed()), editor.as_form(editor.start)
    ):
        return visit.unchanged()
    id, house_rules = editor.house_rules_with(editor.typed())
    _set_house_rules(visit, house_rules)
    return visit.go(
        f"{here}/{editor.section}/{id}", _("Saved. It holds wherever it comes into play from now on.")
    )


def _set_house_rules(visit: Visit, house_rules: Data) -> None:
    declaration = read({"actions": [{"type": "house_rules", "house_rules": house_rules}]}, RosterDeclaration)
    visit.app.roster.declare(visit.caller, declaration, visit.key)


@page("/campaigns/{id}/content/{section}", change_piece)
@page("/campaigns/{id}/content/{section}/{piece}", change_piece)
def piece(visit: Visit) -> Response:
    editor = Editor(visit)
    catalogue, section, id, shown = editor.catalogue, editor.section, editor.id, editor.as_form(editor.start)
    return campaign_page(
        visit,
        "piece",
        section=section,
        piece=pieces.listed(catalogue.rules, section, id, catalogue.source(section, id)) if id else None,
        has_original=bool(id and catalogue.original(section, id)),
        needed_by=editor.needed_by() if id else [],
        root=editor.root,
        shown={AT: shown},
        version={AT: values.version_of(shown)},
        reading=editor.reading(),
        menus=choices.for_sheets(catalogue, [], visit.roster)
        | {"role": Menu(roles()), "place": Menu(places())},
        without=[*NOT_OF_A_TYPE, *(f"{editor.kind.__name__}.{name}" for name in PROVENANCE)],
    )
