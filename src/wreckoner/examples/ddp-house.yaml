# Cinematic damage for ddp. Try it:
#   wreckoner check ddp-house.yaml
#   wreckoner new --rules ddp --house ddp-house.yaml
rules: ddp
name: Cinematic damage

rulings:
  critical-damage: normal    # a critical rolls on its table, and does no extra damage

tables:
  # No die, so only the rows named here change.
  body:
    rows:
      - {roll: 2, label: Gyroscope, table: gyroscope}

  # A new table, which the row above leads to.
  gyroscope:
    title: Gyroscope
    die: 1d6
    rows:
      - {roll: 1-4, label: Staggering, mods: {strike: -2, dodge: -3}, lasts: 1d4 melees}
      - {roll: 5, label: It falls, effect: fall}
      - {roll: 6, label: It limps on, effect: slowed, amount: 50}

  # A die and rows, so this replaces the bundled table.
  life-support:
    die: 1d4
    rows:
      - {roll: 1-3, label: Smoke in the cockpit, effect: life-support-offline, lasts: 1d4 melees}
      - {roll: 4, label: Destroyed, effect: life-support-destroyed}

# Tables for one unit, or for every copy of one sheet.
units:
  Rampart:
    gyroscope:
      rows:
        - {roll: 5, label: Its outriggers catch it}
