# Fragile reactors for d20. Try it:
#   wreckoner check d20-house.yaml
#   wreckoner new --rules d20 --house d20-house.yaml
rules: d20
name: Fragile reactors

rulings:
  die: 1d20            # a flat die, on the system table too
  transference: off    # pilots cannot take damage for their machines

tables:
  # No die, so only the rows named here change.
  system:
    rows:
      - {roll: 9-12, label: Reactor, table: reactor}

  # A new table, which the row above leads to.
  reactor:
    title: Reactor
    die: 1d6
    rows:
      - {roll: 1-3, label: Brownout, mods: {to_hit: -2, manoeuvre: -2}, lasts: 1d4 rounds}
      - {roll: 4-5, label: Engine, effect: engine}
      - {roll: 6, label: Radiation leak, effect: crew}

# Tables for one unit, or for every copy of one sheet.
units:
  Bastion:
    reactor:
      rows:
        - {roll: 6, label: The shielding holds}
