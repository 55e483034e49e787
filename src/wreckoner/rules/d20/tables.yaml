system:
  title: System damage
  die: d20.die
  rows:
    - {roll: 1-4, label: Propulsion, effect: propulsion}
    - {roll: 5-6, label: Cargo, effect: cargo}
    - {roll: 7-8, label: Passenger, effect: passenger}
    - {roll: 9, label: Engine, effect: engine, when: {d20.row-9: engine}}
    - {roll: 9, label: Passenger, effect: passenger, when: {d20.row-9: passenger}}
    - {roll: 9, label: Nothing, when: {d20.row-9: nothing}}
    - {roll: 10-12, label: Engine, effect: engine}
    - {roll: 13-16, label: Weapon, effect: weapon}
    - {roll: 17-18, label: Special, effect: special}
    - {roll: 19-20, label: Crew, effect: crew}
