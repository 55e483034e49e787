- name: Tick
  notes: A powered suit. Whatever gets through it also hurts the wearer.
  kind: suit
  size: medium
  hp: 28
  armor: 9
  defence: 16
  length_ft: 7
  speed: alley
  vulnerable: [lightning]
  abilities: [{name: jump jets, mods: {manoeuvre: 2}}, {name: night vision, mods: {to_hit: 1}}]
  pilot: {name: Trooper, hp: 34, con: 14, attack: 6, reflex: 5, piloting: 6, swim: 2, str_mod: 2, initiative: 3}
  weapons:
    - {name: satchel rocket, damage: 6d6, type: explosion, range: 100, ammo: 2, blast: 10}
    - {name: rivet gun, damage: 3d8, type: ballistic, threat: 19, range: 60}
- name: Bastion
  notes: A giant robot that folds into a crawler. Disabled at speed, it tumbles.
  kind: robot
  size: huge
  hp: 90
  armor: 10
  defence: 11
  length_ft: 28
  speed: street
  forms: [walker, crawler]
  abilities: [transformation, sensors, force field, ejection seat]
  pilot: {name: Warden, hp: 42, con: 13, attack: 7, reflex: 4, piloting: 9}
  crew: [{name: Gunner, hp: 22, reflex: 3}]
  weapons:
    - {name: siege cannon, damage: 6d8, type: ballistic, range: 300, ammo: 8}
    - {name: pile driver, damage: 4d8+4, type: bludgeoning, threat: 19, melee: true}
- name: Kestrel
  notes: A volatile jet whose pilot spends vitality to keep it flying.
  size: huge
  hp: 44
  armor: 4
  defence: 12
  initiative: 2
  length_ft: 31
  terrain: air
  speed: highway
  stall_speed: street
  altitude_ft: 6000
  volatile: true
  abilities: [{name: radar, mods: {to_hit: 1}}, ejection seat]
  pilot: {name: Ace, hp: 12, con: 12, vitality: 36, attack: 8, reflex: 7, piloting: 11}
  weapons:
    - {name: missile, damage: 7d6, type: explosion, range: 1000, ammo: 2, blast: 20}
    - {name: autocannon, damage: 4d8, type: ballistic, threat: 19, range: 200}
- name: Jackal
  notes: A raider's armoured car with a flamer.
  size: large
  hp: 52
  armor: 6
  defence: 12
  length_ft: 15
  speed: street
  abilities: [radio, smoke launcher]
  pilot: {name: Driver, hp: 26, con: 12, attack: 6, reflex: 4, piloting: 7}
  crew: [{name: Loader, hp: 16, reflex: 2}]
  weapons:
    - {name: recoilless gun, damage: 5d8, type: explosion, range: 200, ammo: 4}
    - {name: flamer, damage: 8d6, type: fire, range: 20}
- name: Mule
  notes: A hauler with passengers and freight, made for collisions.
  size: huge
  hp: 64
  armor: 5
  defence: 8
  length_ft: 30
  speed: highway
  abilities: [winch]
  pilot: {name: Teamster, hp: 18, con: 13, attack: 2, reflex: 2, piloting: 6}
  crew: [{name: Gunner, hp: 14, reflex: 2}]
  passengers: [{name: Envoy, hp: 9, reflex: 1}, {name: Medic, hp: 12, reflex: 3}]
  cargo: [{name: barley, bulk: true}, {name: generator, hp: 15}]
  weapons: [{name: roof gun, damage: 2d10, type: ballistic, range: 100}]
- name: Heron
  notes: A patrol boat whose bosun fires the gun. Disabled, it floods and sinks.
  size: gargantuan
  hp: 84
  armor: 6
  defence: 7
  length_ft: 60
  terrain: water
  speed: street
  abilities: [sonar, {name: searchlight, mods: {to_hit: 1}}]
  pilot: {name: Skipper, hp: 30, con: 12, attack: 5, reflex: 3, piloting: 8, swim: 5, str_mod: 1}
  crew: [{name: Bosun, hp: 20, attack: 6, reflex: 3, swim: 6, str_mod: 2}]
  cargo:
    - name: dinghy
      sheet: {hp: 10, size: medium, terrain: water, cover: none, pilot: {name: Coxswain, hp: 12, piloting: 5, swim: 4}}
  weapons: [{name: deck gun, damage: 5d8, type: ballistic, range: 400, gunner: Bosun}]
- name: Lamprey
  notes: A small submarine, which breaks up if it sinks too far.
  size: huge
  hp: 56
  armor: 8
  defence: 9
  length_ft: 32
  terrain: underwater
  speed: alley
  depth_ft: 200
  crush_depth_ft: 900
  vulnerable: [acid]
  abilities: [{name: sonar, mods: {to_hit: 2}}, airlock]
  pilot: {name: Diver, hp: 24, con: 14, attack: 5, reflex: 3, piloting: 7, swim: 8}
  weapons: [{name: torpedo, damage: 9d6, type: explosion, range: 500, ammo: 4}]
- name: Leviathan
  notes: A colossal carrier. Its craft may outlast it, and it drags swimmers down.
  size: colossal
  hp: 320
  armor: 14
  defence: 3
  length_ft: 740
  terrain: water
  speed: alley
  volatile: true
  abilities: [{name: radar, mods: {to_hit: 2}}, catapult, radio]
  pilot: {name: Captain, hp: 38, con: 12, attack: 6, reflex: 3, piloting: 9, swim: 4}
  crew: [{name: Navigator, hp: 18, reflex: 2, piloting: 7, swim: 3}, {name: Engineer, hp: 22, attack: 4, reflex: 3, swim: 2, str_mod: 2}]
  passengers: [{name: Admiral, hp: 26, reflex: 1, swim: 1}]
  cargo:
    - {name: fighter, hp: 44, sheet: Kestrel}
    - name: launch
      sheet: {hp: 24, armor: 2, terrain: water, cover: half, pilot: {name: Coxswain, hp: 12, piloting: 5, swim: 4}}
    - {name: stores, bulk: true}
  weapons:
    - {name: main battery, damage: 10d8, type: explosion, range: 2000, blast: 50}
    - {name: flak, damage: 4d8, type: ballistic, range: 300, gunner: Engineer}
- name: Comet
  notes: A space interceptor with a force field. Disabled, it drifts, or does what the GM says.
  size: gargantuan
  hp: 70
  armor: 4
  defence: 9
  length_ft: 48
  terrain: space
  speed: all-out
  abilities: [{name: sensors, mods: {to_hit: 2}}, {name: force field, mods: {armor: 4}}, airlock, jump drive]
  pilot: {name: Spacer, hp: 32, con: 11, attack: 9, reflex: 6, piloting: 13}
  cargo:
    - name: life pod
      sheet: {hp: 12, size: medium, armor: 2, terrain: space, pilot: {name: Autopilot, hp: 4}}
  weapons:
    - {name: arc lance, damage: 10d6, type: lightning, threat: 19, range: 2000}
    - {name: frost ray, damage: 12d8, type: cold, range: 500}
- name: Mantis
  notes: A transformer whose forms differ in speed, defence and weapons. Its force field can be knocked out.
  kind: robot
  size: huge
  hp: 68
  armor: 5
  defence: 11
  length_ft: 24
  speed: alley
  forms:
    - {name: strider, speed: street, mods: {melee_to_hit: 2}, weapons: [scythe]}
    - {name: skimmer, speed: all-out, mods: {defence: 2, manoeuvre: -2}}
  abilities: [transformation, {name: force field, mods: {armor: 4}}, {name: sensors, mods: {to_hit: 2}}, ejection seat]
  pilot: {name: Lancer, hp: 34, con: 12, attack: 5, reflex: 5, piloting: 9}
  crew: [{name: Spotter, hp: 18, attack: 3, reflex: 3, piloting: 4}]
  weapons:
    - {name: pulse gun, damage: 4d8, type: energy, range: 200}
    - {name: scythe, damage: 5d8, type: slashing, threat: 19, melee: true}
    - {name: mortar, damage: 5d6, type: explosion, range: 300, ammo: 4, blast: 30, gunner: Spotter}
- name: Dune Flea
  notes: An open buggy, which gives its riders little cover in a collision.
  hp: 26
  armor: 3
  defence: 10
  length_ft: 11
  speed: highway
  cover: quarter
  pilot: {name: Outrider, hp: 20, con: 12, attack: 3, reflex: 5, piloting: 9}
  crew: [{name: Tailgunner, hp: 16, attack: 6, reflex: 3, piloting: 3}]
  weapons: [{name: pintle gun, damage: 3d8, type: ballistic, range: 100, gunner: Tailgunner}]
- name: Rifleman
  notes: A foot soldier with a rifle and two grenades.
  kind: person
  hp: 14
  armor: 1
  defence: 14
  pilot: {con: 12, attack: 3, reflex: 2, piloting: 2, swim: 2, str_mod: 1, initiative: 1}
  weapons:
    - {name: rifle, damage: 2d8, type: ballistic, range: 80}
    - {name: grenade, damage: 4d6, type: explosion, range: 10, ammo: 2, blast: 20}
    - {name: bayonet, damage: 1d6+1, type: piercing, threat: 19, melee: true}
- name: Sapper
  notes: A tank hunter on foot, with one rocket.
  kind: person
  hp: 18
  armor: 1
  defence: 13
  pilot: {con: 13, attack: 5, reflex: 3, piloting: 4, swim: 1, str_mod: 2}
  weapons:
    - {name: rocket, damage: 8d6, type: explosion, range: 120, ammo: 1, blast: 10}
    - {name: pistol, damage: 2d6, type: ballistic, range: 30}
