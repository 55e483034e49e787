critical:
  title: Critical hit
  die: 1d6
  rows:
    - {roll: 1, label: Armour, effect: armor, dice: 1d4}
    - {roll: 2, label: Weapon, effect: weapon}
    - {roll: 3, label: Locomotion, effect: locomotion}
    - {roll: 4, label: Systems, table: systems}
    - {roll: 5, label: Electronics, table: electronics}
    - {roll: 6, label: Pilot, table: pilot}
systems:
  title: Systems
  die: 1d4
  rows:
    - {roll: 1, label: Power fluctuates, effect: lose-action}
    - {roll: 2, label: Ammunition, effect: ammunition}
    - {roll: 3, label: Power drains, effect: power-drain}
    - {roll: 4, label: Power is severed, effect: power-severed}
electronics:
  title: Electronics
  die: 1d4
  rows:
    - {roll: 1, label: Visual sensors, effect: sensors}
    - {roll: 2, label: Targeting, effect: targeting}
    - {roll: 3, label: Comms, effect: comms}
    - {roll: 4, label: ECM, effect: ecm}
pilot:
  title: Pilot
  die: 1d4
  rows:
    - {roll: 1, label: Cockpit equipment, effect: equipment}
    - {roll: 2, label: Life support, effect: life-support, lasts: 1d20 minutes}
    - {roll: 3, label: Suit tear, effect: suit-tear, dice: 1d4}
    - {roll: 4, label: Direct hit, effect: pilot-hit}
