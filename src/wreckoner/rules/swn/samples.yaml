- name: Wasp
  notes: A fast noble-grade suit that jumps in close.
  class: suit
  base_hp: 17
  armor: 9
  ac: 3
  speed: 6
  power: 8
  mass: 4
  noble: true
  pilot:
    hp: 16
    attack: 3
    dex_mod: 2
    skills: {gunnery: 1, melee: 2, exosuit: 2}
    saves: &scout {physical: 14, mental: 15, evasion: 11, tech: 13, luck: 13}
  weapons:
    - {name: needle laser, damage: 3d6, type: energy, ap: 6, range: 300, max_range: 700}
    - {name: shear blade, damage: 2d8, melee: true, ap: 5}
    - {name: carbine, damage: 1d12, type: projectile, sidearm: true, range: 80, max_range: 250, ammo: 20}
  locomotion: [{name: jump jets, speed: 8}]
  equipment: [{name: medkit, encumbrance: 1}]
- name: Seer
  notes: A psychic's suit. Its lance ignores armour.
  class: suit
  base_hp: 13
  armor: 7
  ac: 4
  speed: 4
  power: 9
  mass: 3
  pilot:
    hp: 12
    attack: 2
    wis_mod: 2
    skills: {psitech: 2, exosuit: 1}
    saves: {physical: 14, mental: 11, evasion: 15, tech: 15, luck: 13}
    wears: armored undersuit
  weapons:
    - {name: mind lance, damage: 2d8, type: psitech, skill: psitech, range: 150, max_range: 400}
    - {name: thought edge, damage: 1d10, type: psitech, skill: psitech, melee: true}
    - {name: pistol, damage: 1d8, type: energy, sidearm: true, range: 40, max_range: 120}
  systems: [{name: aura sight, power: 2, sensor: true}]
- name: Halberd
  notes: A light mech of the line, with an answer at every range.
  class: light
  base_hp: 32
  armor: 9
  ac: 5
  speed: 4
  power: 21
  mass: 11
  pilot:
    hp: 20
    attack: 3
    int_mod: 1
    str_mod: 1
    skills: {gunnery: 2, melee: 2, exosuit: 1}
    saves: &soldier {physical: 12, mental: 15, evasion: 13, tech: 15, luck: 14}
  weapons:
    - {name: laser, damage: 3d10, type: energy, ap: 4, range: 600, max_range: 1200}
    - {name: glaive, damage: 3d8, melee: true, ap: 4}
    - {name: rockets, damage: 4d8, type: explosive, ap: 3, range: 900, max_range: 1800, ammo: 3}
  systems: [{name: jammer, power: 3}, {name: field radio, power: 1}]
  equipment: [{name: toolkit, encumbrance: 3}, {name: medkit, encumbrance: 1}]
- name: Raider
  notes: A patched-up light mech, cheap enough to come in packs.
  class: light
  base_hp: 23
  armor: 6
  ac: 6
  speed: 5
  power: 14
  mass: 8
  pilot: {hp: 11, attack: 2, dex_mod: 1, skills: {gunnery: 1, melee: 1}}
  weapons:
    - {name: autocannon, damage: 3d8+2, type: projectile, ap: 3, range: 400, max_range: 900}
    - {name: scrap axe, damage: 2d10, melee: true, ap: 2}
  cargo: [{name: loot sack}]
- name: Heron
  notes: A light scout on grav pods, with guided missiles.
  class: light
  base_hp: 26
  armor: 5
  ac: 4
  speed: 5
  power: 24
  mass: 7
  pilot: {hp: 14, attack: 2, int_mod: 2, skills: {gunnery: 2, exosuit: 1}, saves: *scout}
  weapons:
    - {name: seekers, damage: 4d6, type: explosive, ap: 8, range: 1500, max_range: 3000, ammo: 6, needs_targeting: true}
    - {name: beam rifle, damage: 2d12, type: energy, ap: 2, range: 700, max_range: 1400}
  locomotion: [{name: grav pods, speed: 9}]
  systems: [{name: radar mast, power: 2, sensor: true}, {name: decoy field, power: 4}]
- name: Anvil
  notes: A heavy siege walker. Its main gun is slow to cool.
  class: heavy
  base_hp: 58
  armor: 15
  ac: 7
  speed: 2
  power: 44
  mass: 26
  pilot: {hp: 24, attack: 4, int_mod: 1, skills: {gunnery: 2, melee: 1, exosuit: 1}, saves: *soldier}
  weapons:
    - {name: siege cannon, damage: 5d12, type: projectile, ap: 12, range: 2500, max_range: 5000, slow: true, ammo: 8}
    - {name: plasma battery, damage: 4d8, type: energy, ap: 6, range: 350, max_range: 800}
    - {name: stamp, damage: 3d10, melee: true}
  systems: [{name: point defence, power: 5}, {name: command suite, power: 2}]
  equipment: [{name: vacuum armour, encumbrance: 2, armor: true}, {name: rations, encumbrance: 4}]
  cargo: [{name: bridging gear}, {name: spare shells}]
- name: Bombard
  notes: A light fire-support mech. Its mortar reaches everyone near the target.
  class: light
  base_hp: 24
  armor: 6
  ac: 6
  speed: 3
  power: 18
  mass: 12
  pilot: {hp: 13, attack: 2, int_mod: 1, skills: {gunnery: 1, exosuit: 1}}
  weapons:
    - {name: mortar, damage: 5d8, type: explosive, range: 800, max_range: 2400, ammo: 6, blast: 6, power: 2, mass: 6}
    - {name: chain gun, damage: 2d10, type: projectile, ap: 2, range: 200, max_range: 600, power: 3, mass: 2}
  systems:
    - {name: deflector, power: 6, mass: 2, mods: {armor: 3}}
    - {name: scrambler, power: 4, mass: 1, ecm: true}
- name: Jackal
  notes: A six-wheeled armoured car.
  class: vehicle
  base_hp: 35
  armor: 7
  ac: 6
  speed: 7
  power: 10
  mass: 6
  pilot: {name: Driver, hp: 9, attack: 1, dex_mod: 1, skills: {gunnery: 1}}
  weapons:
    - {name: turret gun, damage: 3d8, type: projectile, ap: 4, range: 500, max_range: 1200, power: 4, mass: 3}
    - {name: canister rack, damage: 3d6, type: explosive, range: 60, max_range: 150, ammo: 2, blast: 4, mass: 1}
  systems: [{name: rangefinder, power: 2, mass: 1, mods: {long_range: 1}}]
- name: Trooper
  notes: Infantry with small arms, which threaten only suits and other people.
  class: person
  hp: 8
  ac: 5
  pilot: {attack: 1, dex_mod: 1, skills: {gunnery: 1}}
  weapons:
    - {name: rifle, damage: 1d12, type: projectile, range: 100, max_range: 300, ammo: 30}
    - {name: grenade, damage: 2d6, type: explosive, range: 10, max_range: 30, ammo: 2, blast: 4}
    - {name: knife, damage: 1d4, melee: true}
- name: Sapper
  notes: Infantry with a heavy launcher that can damage a mech.
  class: person
  hp: 11
  ac: 6
  pilot: {attack: 2, int_mod: 1, skills: {gunnery: 1}, saves: *scout}
  weapons:
    - {name: launcher, damage: 3d10, type: explosive, ap: 5, range: 150, max_range: 500, ammo: 3, heavy: true}
    - {name: pistol, damage: 1d6, type: energy, range: 30, max_range: 100}
