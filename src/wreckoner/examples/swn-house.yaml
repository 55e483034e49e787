# Gritty criticals for swn. Try it:
#   wreckoner check swn-house.yaml
#   wreckoner new --rules swn --house swn-house.yaml
rules: swn
name: Gritty criticals

rulings:
  armor: always        # armour comes off every hit, whatever the class
  cargo-loss: 50

tables:
  # No die, so only the rows named here change.
  critical:
    rows:
      - {roll: 1, label: Plating shears off, effect: armor, dice: 1d6}

  # A die and rows, so this replaces the bundled table.
  systems:
    die: 1d6
    rows:
      - {roll: 1-2, label: Power fluctuates, effect: lose-action}
      - {roll: 3, label: Ammunition, effect: ammunition}
      - {roll: 4, label: Power drains, effect: power-drain}
      - {roll: 5-6, label: Reactor, table: reactor}

  # A new table, which the row above leads to.
  reactor:
    title: Reactor
    die: 2d6
    rows:
      - {roll: 2-6, label: Coolant leak, mods: {to_hit: -1, speed: -1}, lasts: 1d4 rounds}
      - {roll: 7-11, label: Bus burns out, effect: power-severed}
      - {roll: 12, label: Flashback, effect: pilot-hit}

# Tables for one unit, or for every copy of one sheet.
units:
  Raider:
    electronics:
      rows:
        - {roll: 4, label: Salvaged wiring shorts, mods: {saves: -2}}
