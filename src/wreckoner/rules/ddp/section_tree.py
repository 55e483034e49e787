"""The immutable tree of a sheet's sections, and the section of each weapon."""

from wreckoner.rules.ddp.sheet import MachineSheet, Section
from wreckoner.validation.name_matching import normalize_name


class SectionNode:
    """A section, with its parent, its children and the names of its weapons."""

    def __init__(self, index: int, section: Section) -> None:
        self.index = index
        self.name: str = section.name
        self.kind: str = section.kind
        self.max_points: int = section.points
        self.is_internal: bool = section.kind == "equipment" and not section.external
        self.is_drive: bool = section.drive
        self.mods: dict[str, int] = section.mods
        self.parent: SectionNode | None = None
        self.children: list[SectionNode] = []
        self.weapons: list[str] = []

    def get_path_to_root(self) -> list[SectionNode]:
        """Return this node and its ancestors, nearest first."""
        return [self] if self.parent is None else [self, *self.parent.get_path_to_root()]

    def get_subtree(self) -> list[SectionNode]:
        """Return this node and its descendants, in pre-order."""
        return [self, *[node for child in self.children for node in child.get_subtree()]]


class SectionTree:
    def __init__(self, sheet: MachineSheet) -> None:
        self.sections = [SectionNode(index, section) for index, section in enumerate(sheet.sections)]
        self.sections_by_name = {node.name: node for node in self.sections}
        self.body = self.get_sections_of_type("body")[0]
        self.arms = self.get_sections_of_type("arm")
        self.legs = self.get_sections_of_type("leg")
        self.heads = self.get_sections_of_type("head")
        self.modifying_sections = [node for node in self.sections if node.mods]
        self.drives = [node for node in self.sections if node.is_drive]
        section_indexes = sheet.get_section_indexes()
        for node, section in zip(self.sections, sheet.sections, strict=True):
            if section.part_of:
                parent = self.sections[section_indexes[normalize_name(section.part_of)]]
                node.parent = parent
                parent.children.append(node)
        self.weapon_sections = [
            self.sections[section_indexes[normalize_name(weapon.at)]] if weapon.at else self.body
            for weapon in sheet.weapons
        ]
        for weapon, weapon_section in zip(sheet.weapons, self.weapon_sections, strict=True):
            weapon_section.weapons.append(weapon.name)

    def get_sections_of_type(self, section_type: str) -> list[SectionNode]:
        return [node for node in self.sections if node.kind == section_type]
