"""Lists the candidate values of a command field, for web forms and shell completion."""

from wreckoner.campaign import stores, units
from wreckoner.campaign.state import CampaignState
from wreckoner.campaign.workshop import ANY_FACILITY, list_workshop_units
from wreckoner.encounter.carryover import has_seats


def list_field_values(state: CampaignState, role: str, target: str) -> list[str]:
    """Return the values for a field with `role`. `target` names the command's unit, if it has one."""
    game, company = state.game, state.company
    targets = [state.restore_unit(id) for id, member in state.members.items() if member.name == target]
    match role:
        case "target" | "unit":
            return [member.name for member in state.members.values()]
        case "technician":
            return [technician.name for technician in company.technicians]
        case "job":
            return [str(job.number) for job in company.jobs]
        case "fight":
            open_ids = set(company.deployments.values())
            return [fight.name for fight in state.fights.values() if fight.id in open_ids]
        case "item":
            return [*stores.list_item_names(state), *stores.GENERAL_PRICES]
        case "facility":
            return [ANY_FACILITY, *game.workshop.facilities]
        case "part_definition":
            return list(stores.list_known_parts(state))
        case "occupant":
            occupiable_units = [
                unit for unit in list_workshop_units(state) if unit.is_person or has_seats(game, unit)
            ]
            people = [
                person for unit in occupiable_units for person in units.get_occupants(game, unit).values()
            ]
            return list(dict.fromkeys(person.name for person in people if person.hp > 0))
        case "part":
            return [part.name for unit in targets for part in stores.iterate_parts(game, unit)]
        case "section" if targets:
            sections = targets[0].get_part_names("section") if game.workshop.has_sections else []
            return sections + [
                u.name for u in list_workshop_units(state) if not u.is_person and u.name != target
            ]
    return []
