- name: Rampart
  notes: A piloted line robot with a section of every kind.
  tons: 24
  top_speed_mph: 60
  power_output: 240
  pilot: {hp: 45, actions: 4, strike: 3, parry: 3, dodge: 1, critical: 19}
  sections:
    - {name: body, kind: body, points: 380}
    - {name: head, kind: head, points: 90}
    - {name: cockpit, kind: cockpit, points: 160}
    - {name: right arm, kind: arm, points: 130}
    - {name: right hand, kind: hand, points: 35, part_of: right arm}
    - {name: left arm, kind: arm, points: 130}
    - {name: left hand, kind: hand, points: 35, part_of: left arm}
    - {name: right leg, kind: leg, points: 180}
    - {name: left leg, kind: leg, points: 180}
    - {name: missile rack, kind: equipment, points: 60, external: true}
  weapons:
    - {name: railgun, damage: 2d6x10, at: right arm, range: 4000}
    - {name: missiles, damage: 2d4x10, at: missile rack, range: 8000}
    - {name: chest beam, damage: 5d10, energy: true, range: 1500}
    - {name: eye laser, damage: 3d6, at: head, energy: true, range: 800}
    - {name: maul, damage: 3d4x10, at: left hand, melee: true}
    - {name: stamp, damage: 6d8, at: right leg, kick: true}
- name: Kestrel
  notes: A form-shifter with three forms, quick and thinly armoured.
  tons: 13
  top_speed_mph: 420
  power_output: 300
  forms: [robot, {name: jet, shape: flier}, {name: skimmer, shape: flier}]
  pilot: {hp: 32, actions: 5, strike: 2, parry: 2, dodge: 5, critical: 18, initiative: 3}
  sections:
    - {name: body, kind: body, points: 230}
    - {name: head, kind: head, points: 55}
    - {name: cockpit, kind: cockpit, points: 110}
    - {name: right arm, kind: arm, points: 70}
    - {name: right hand, kind: hand, points: 20, part_of: right arm}
    - {name: left arm, kind: arm, points: 70}
    - {name: right leg, kind: leg, points: 95}
    - {name: left leg, kind: leg, points: 95}
    - {name: wings, kind: equipment, points: 80, external: true}
  weapons:
    - {name: pulse rifle, damage: 1d6x10, at: right hand, energy: true, range: 3000}
    - {name: wing rockets, damage: 6d8, at: wings, range: 5000}
    - {name: wrist blade, damage: 5d8, at: left arm, melee: true}
- name: Deacon
  notes: A thinking robot. Its output is not listed, so its lance stands for it.
  tons: 4
  top_speed_mph: 70
  self_controlled: true
  pilot: {name: Deacon, actions: 5, strike: 4, parry: 2, dodge: 1, critical: 17, dx: 3, me: 5}
  sections:
    - {name: body, kind: body, points: 240}
    - {name: head, kind: head, points: 80}
    - {name: right arm, kind: arm, points: 75}
    - {name: right hand, kind: hand, points: 25, part_of: right arm}
    - {name: left arm, kind: arm, points: 75}
    - {name: right leg, kind: leg, points: 110}
    - {name: left leg, kind: leg, points: 110}
    - {name: field generator, kind: equipment, points: 40, mods: {parry: 2, dodge: 2}}
  weapons:
    - {name: ion lance, damage: 1d6x10, at: left arm, energy: true, range: 2000}
    - {name: sabre, damage: 1d8x10, at: right hand, melee: true}
    - {name: kick, damage: 4d6, at: left leg, kick: true}
- name: Strider
  notes: A four-legged gun carrier. Its worst leg sets its pace.
  tons: 42
  top_speed_mph: 40
  power_output: 400
  parries: false
  pilot: {hp: 36, actions: 3, strike: 3, dodge: -2}
  sections:
    - {name: body, kind: body, points: 460}
    - {name: cockpit, kind: cockpit, points: 200}
    - {name: sensor mast, kind: head, points: 50}
    - {name: front right leg, kind: leg, points: 150}
    - {name: front left leg, kind: leg, points: 150}
    - {name: rear right leg, kind: leg, points: 150}
    - {name: rear left leg, kind: leg, points: 150}
    - {name: turret, kind: equipment, points: 140, external: true}
  weapons:
    - {name: siege gun, damage: 3d6x10, at: turret, range: 10000}
    - {name: belly laser, damage: 4d10, energy: true, range: 1200}
    - {name: trample, damage: 1d6x10, at: front right leg, kick: true}
    - {name: machine gun, damage: 5d6, scale: dap, range: 2000}
- name: Hauler
  notes: An ordinary lorry with a gun on the roof. Its best weapon is its weight.
  scale: dap
  tons: 18
  top_speed_mph: 75
  parries: false
  thermal_vision: false
  pilot: {name: Driver, hp: 22, sidearm: 3d6}
  sections:
    - {name: body, kind: body, points: 650}
    - {name: cab, kind: cockpit, points: 140}
    - {name: wheels, kind: equipment, points: 90, external: true, drive: true}
  weapons:
    - {name: roof gun, damage: 5d6, at: cab, range: 2000}
- name: Runabout
  notes: A small unarmed car, for chases and crashes.
  scale: dap
  lbs: 2200
  top_speed_mph: 105
  parries: false
  thermal_vision: false
  pilot: {name: Driver, hp: 18, dodge: 2}
  sections:
    - {name: body, kind: body, points: 220}
    - {name: cabin, kind: cockpit, points: 60}
- name: Sapper
  notes: A person on foot, with one weapon that can hurt a machine, and a body table of its own.
  scale: dap
  lbs: 190
  top_speed_mph: 12
  self_controlled: true
  feels_pain: true
  pilot: {name: Sapper, actions: 3, strike: 2, parry: 1, dodge: 3, dx: 2, me: 1, pe: 2}
  sections:
    - {name: body, kind: body, points: 48}
    - {name: head, kind: head, points: 16}
    - {name: right arm, kind: arm, points: 18}
    - {name: right hand, kind: hand, points: 6, part_of: right arm}
    - {name: left arm, kind: arm, points: 18}
    - {name: right leg, kind: leg, points: 24}
    - {name: left leg, kind: leg, points: 24}
  weapons:
    - {name: rocket tube, damage: 1d4x10, scale: ddp, range: 900, ammo: 4, blast: 10}
    - {name: pistol, damage: 3d6, at: right hand, range: 150}
    - {name: boot, damage: 1d8, at: right leg, kick: true}
  tables:
    body:
      rows:
        - {roll: 3-4, label: Knocked down, effect: fall}
- name: Trooper
  notes: A soldier on foot, with a rifle and grenades.
  scale: dap
  lbs: 200
  top_speed_mph: 12
  self_controlled: true
  feels_pain: true
  pilot: {name: Trooper, actions: 3, strike: 2, parry: 2, dodge: 2, pe: 1}
  sections:
    - {name: body, kind: body, points: 42}
    - {name: head, kind: head, points: 18}
    - {name: right arm, kind: arm, points: 16}
    - {name: left arm, kind: arm, points: 16}
    - {name: right leg, kind: leg, points: 22}
    - {name: left leg, kind: leg, points: 22}
  weapons:
    - {name: rifle, damage: 5d6, at: right arm, range: 1200}
    - {name: grenade, damage: 1d6x10, range: 100, ammo: 3, blast: 20}
    - {name: knife, damage: 1d6, at: left arm, melee: true, range: 5}
- name: Bombard
  notes: A tracked mortar carrier. It has few shells, and cannot move without its tracks.
  tons: 30
  top_speed_mph: 35
  power_output: 160
  parries: false
  pilot: {name: Gunner, hp: 28, actions: 2, strike: 2, sidearm: 3d6}
  sections:
    - {name: body, kind: body, points: 300}
    - {name: cabin, kind: cockpit, points: 120}
    - {name: tracks, kind: equipment, points: 90, external: true, drive: true}
    - {name: mortar mount, kind: equipment, points: 100, external: true}
    - {name: rangefinder, kind: equipment, points: 25, external: true, mods: {strike: 2}}
  weapons:
    - {name: heavy mortar, damage: 3d4x10, at: mortar mount, range: 9000, ammo: 8, blast: 40}
    - {name: autocannon, damage: 4d8, range: 2500}
