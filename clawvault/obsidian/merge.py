"""Comparing each card with its note and with its stamp, to learn which of the two has changed."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from clawvault.obsidian import cards
from clawvault.obsidian.board_file import BoardFile, Lane
from clawvault.obsidian.cards import FIELDS, Card, Fields, digest, digests
from clawvault.obsidian.subjects import Item, Subject
from clawvault.text import dates, values

# For a field whose earlier value nothing tells, so that any difference counts as a conflict.
_UNKNOWN = "a" * 5


@dataclass(eq=False)
class Placed:
    """A card where it lies. Without `item` it is new, or else `is_orphan`: its note is gone or cannot be read."""

    text: str
    card: Card
    lane: Lane
    item: Item | None = None
    is_orphan: bool = False
    says: Fields = field(default_factory=dict)
    note_says: Fields = field(default_factory=dict)
    base: dict[str, str] = field(default_factory=dict)
    """The digests of the last sync."""

    def edits(self) -> dict[str, bool]:
        """Each field that was changed on the card to something the note does not say, and if the note changed too."""
        if self.says == self.note_says:
            return {}
        on_card, in_note = digests(self.says), digests(self.note_says)
        edited = [name for name in FIELDS if on_card[name] not in (self.base[name], in_note[name])]
        return {name: in_note[name] != self.base[name] for name in edited}


class Comparison:
    def __init__(self, subject: Subject, board: BoardFile, path: str) -> None:
        self._subject, self._board, self._path = subject, board, path
        self._trigger = board.date_trigger
        self._synced = dates.stored_moment(values.text_of(board.properties, "clawvault-last-sync")) or ""

    def placed_cards(self) -> list[Placed]:
        found = [
            Placed(text, cards.parse(text, self._trigger), lane) for lane in self._board.lanes for text in lane.cards
        ]
        return self._matched(found)

    def after_saving(self, found: list[Placed], changed: Container[str]) -> list[Placed]:
        """As `placed_cards` would be now, comparing again only the cards of `changed` notes and those without one."""
        again = {
            placed: Placed(placed.text, cards.parse(placed.text, self._trigger), placed.lane)
            for placed in found
            if placed.item is None or placed.item.path in changed
        }
        self._matched(list(again.values()))
        return [again.get(placed, placed) for placed in found]

    def _matched(self, found: list[Placed]) -> list[Placed]:
        # Our own links are whole paths, which spares looking each one up.
        items = self._subject.at([f"{placed.card.link}.md" for placed in found if placed.card.link])
        for placed in found:
            link = placed.card.link
            placed.item = items.get(f"{link}.md") if link else None
            if link and not placed.item:
                self._follow_link(placed, link)
            if placed.item:
                self._compare(placed, placed.item)
            else:
                placed.says = self._read(placed.card, placed.lane, placed.card.stamp or {}, None)
        return found

    def shown(self, item: Item) -> Fields:
        """The note's fields as they read back from its card, so that what a card cannot hold never looks edited."""
        fields = self._subject.fields(item)
        card = cards.parse(self.card_text(item, fields, None), self._trigger)
        shown: Fields = {**card.fields, "status": fields["status"]}
        if (lane_field := self._subject.lane_field) != "status":
            shown[lane_field] = self._subject.read_lane(Lane(self._subject.lane_for(fields[lane_field])).name)[1]
        return shown

    def card_text(self, item: Item, fields: Fields, stamp: dict[str, str] | None, old: Card | None = None) -> str:
        card = replace(
            old or Card({}, False, None, True, ()),
            fields={**fields, self._subject.lane_field: None},
            is_ticked=fields["status"] in self._subject.ticked,
            link=item.path,
            stamp=stamp,
        )
        return cards.write(card, self._trigger)

    def _follow_link(self, placed: Placed, link: str) -> None:
        index = self._subject.store.fresh()
        target = index.links.resolve(link.partition("#")[0], self._path)
        placed.item = self._subject.at([target]).get(target) if target else None
        if placed.item:
            return
        note = index.notes.get(target) if target else None
        was_ours = note.type == self._subject.kind if note else placed.card.has_label
        placed.is_orphan = was_ours or placed.card.stamp is not None
        if not placed.is_orphan:
            placed.card = cards.parse(placed.text, self._trigger, linked=False)

    def _compare(self, placed: Placed, item: Item) -> None:
        note = placed.note_says = self.shown(item)
        placed.base = dict(placed.card.stamp or self._guess_stamp(placed, item))
        placed.says = self._read(placed.card, placed.lane, placed.base, note)
        placed.says["title"] = placed.says["title"] or note["title"]

    def _guess_stamp(self, placed: Placed, item: Item) -> dict[str, str]:
        """For a card that a person or the original tool wrote. It can add to its note, but takes nothing away."""
        note, said = placed.note_says, placed.card.fields
        fields = {name: said[name] or note[name] for name in FIELDS} | {"title": note["title"]}
        fields["tags"] = " ".join(dict.fromkeys(f"{note['tags'] or ''} {said['tags'] or ''}".split())) or None
        remarks = tuple(line for line in placed.card.remarks if line != f"— {item.description}")
        placed.card = replace(placed.card, fields=fields, remarks=remarks)
        updated = dates.stored_moment(values.text_of(item.frontmatter, "updated")) or ""
        if not self._synced or updated <= self._synced:
            return digests(note)
        status = self._subject.status_at(item, self._synced)
        stamp = digests(fields) | {self._subject.lane_field: _UNKNOWN}
        return stamp | {"status": digest("status", status) if status else _UNKNOWN}

    def _read(self, card: Card, lane: Lane, base: Mapping[str, str], note: Fields | None) -> Fields:
        """What a card says by its text, its tick and its lane together."""
        subject, fields = self._subject, dict(card.fields)
        has_meaning, value = (False, None) if lane.is_archive else subject.read_lane(lane.name)
        known = [*subject.statuses, note["status"] if note else None]
        earlier = next((status for status in known if digest("status", status) == base.get("status")), None)
        status = earlier or (note["status"] if note else subject.statuses[0])
        name = subject.lane_field
        if name == "status":
            status = value if has_meaning else status
        elif has_meaning and (not fields[name] or (value and not base) or (base and digest(name, value) != base[name])):
            fields[name] = value
        elif not fields[name] and note:
            fields[name] = note[name]
        was_ticked = earlier in subject.ticked
        if card.is_ticked and not was_ticked and status not in subject.ticked:
            status = subject.ticked[0]
        elif not card.is_ticked and was_ticked and status == earlier:
            status = subject.statuses[0]
        return fields | {"status": status, "group": fields["group"] if name == "group" else None}
