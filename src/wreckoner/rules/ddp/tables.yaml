head:
  title: Head critical
  die: 1d4
  moves_on: true
  rows:
    - {roll: 1, label: Targeting, effect: targeting-offline}
    - {roll: 2, label: Infrared and thermal vision, effect: thermal-offline}
    - {roll: 3, label: A head weapon is lost, effect: disable-weapon}
    - {roll: 4, label: Blinded, effect: blinded, lasts: 2 actions}
body:
  title: Body critical
  die: 1d4
  rows:
    - {roll: 1-2, label: A body weapon is lost, effect: disable-weapon}
    - {roll: 3, label: Controls, table: controls}
    - {roll: 4, label: Engine, table: engine}
person:
  title: Person's body critical
  die: 1d4
  rows:
    - {roll: 1-2, label: A carried weapon is lost, effect: disable-weapon}
    - {roll: 3-4, label: Knocked down, effect: fall}
controls:
  title: Controls
  die: 1d12
  rows:
    - {roll: 1-5, label: It falls, effect: fall}
    - {roll: 6-10, label: Damaged, table: control-damage}
    - {roll: 11-12, label: Destroyed, effect: controls-destroyed}
control-damage:
  title: Control damage
  die: 1d10
  rows:
    - {roll: 1-8, label: Light, effect: controls-damaged, dice: 1d6}
    - {roll: 9, label: Heavy, effect: controls-damaged, dice: 2d6}
    - {roll: 10, label: Crippling, effect: controls-damaged, dice: 3d6}
engine:
  title: Engine
  die: 1d10
  rows:
    - {roll: 1-4, label: Immobilized, effect: immobilized, lasts: 1d6 actions}
    - {roll: 5-6, label: Shut down, effect: shut-down, lasts: 1d4 melees}
    - {roll: 7-10, label: Power surge, table: power-surge}
power-surge:
  title: Power surge
  die: ddp.surge-die
  rows:
    - {roll: 1-3, label: A weapon burns out, effect: destroy-weapon, part: anywhere}
    - {roll: 4, label: It reaches the head, effect: section, part: head}
    - {roll: 5, label: It reaches an arm, effect: section, part: arm}
    - {roll: 6, label: It reaches a leg, effect: section, part: leg}
    - {roll: 7, label: It reaches the cockpit, effect: section, part: cockpit}
    - {roll: 8, label: Three-quarter speed, effect: slowed, amount: 75}
    - {roll: 9, label: Half speed, effect: slowed, amount: 50}
    - {roll: 10, label: Quarter speed, effect: slowed, amount: 25}
    - {roll: 11, label: Output falls, effect: output-lost, dice: 1d4}
    - {roll: 12, label: The engine explodes, effect: explode, dice: 2d6}
cockpit:
  title: Cockpit critical
  die: 1d6
  rows:
    - {roll: 1, label: Targeting, effect: targeting-lost}
    - {roll: 2-3, label: A weapon stops answering, effect: disable-weapon, part: anywhere}
    - {roll: 4, label: Optics, effect: optics-lost}
    - {roll: 5, label: Controls, table: controls}
    - {roll: 6, label: Life support, table: life-support}
life-support:
  title: Life support
  die: 1d6
  rows:
    - {roll: 1, label: Out for a melee, effect: life-support-offline, lasts: 1 melee}
    - {roll: 2, label: Out for 1d4 melees, effect: life-support-offline, lasts: 1d4 melees}
    - {roll: 3, label: Out for 1d6 minutes, effect: life-support-offline, lasts: 1d6 minutes}
    - {roll: 4, label: Out for 2d6x5 minutes, effect: life-support-offline, lasts: 2d6x5 minutes}
    - {roll: 5, label: Out for 1d6 hours, effect: life-support-offline, lasts: 1d6 hours}
    - {roll: 6, label: Destroyed, effect: life-support-destroyed}
cockpit-explosion:
  title: Cockpit explosion
  die: 1d6
  rows:
    - {roll: 1, label: The pilot takes 1%, effect: pilot-percent, amount: 1}
    - {roll: 2, label: The pilot takes 2%, effect: pilot-percent, amount: 2}
    - {roll: 3, label: The pilot takes 4%, effect: pilot-percent, amount: 4}
    - {roll: 4, label: The pilot takes 10%, effect: pilot-percent, amount: 10}
    - {roll: 5, label: The pilot takes 25%, effect: pilot-percent, amount: 25, when: {ddp.explosion: percent}}
    - {roll: 6, label: The pilot takes 50%, effect: pilot-percent, amount: 50, when: {ddp.explosion: percent}}
    - {roll: 5, label: The pilot takes 1/7.5, effect: pilot-fraction, amount: 75, when: {ddp.explosion: fraction}}
    - {roll: 6, label: The pilot takes 1/5, effect: pilot-fraction, amount: 50, when: {ddp.explosion: fraction}}
arm:
  title: Arm critical
  die: 1d6
  rows:
    - {roll: 1-2, label: Strength fails, effect: arm-weakened}
    - {roll: 3-4, label: A joint is damaged, effect: arm-damaged, dice: 2d4}
    - {roll: 5-6, label: A weapon on it is destroyed, effect: destroy-weapon}
arm-lost:
  title: Arm destroyed
  die: 1d6
  rows:
    - {roll: 1-2, label: Off at the shoulder, effect: severed}
    - {roll: 3-4, label: Off at the elbow, effect: severed}
    - {roll: 5-6, label: Wrecked but attached, effect: wrecked}
hand:
  title: Hand critical
  die: 1d4
  rows:
    - {roll: 1, label: It lets go, effect: dropped}
    - {roll: 2-3, label: Its grip is damaged, effect: hand-damaged, dice: 2d4}
    - {roll: 4, label: It freezes, effect: hand-frozen}
leg:
  title: Leg critical
  die: 1d8
  rows:
    - {roll: 1-2, label: Half strength, effect: leg-weakened, dice: 2d4}
    - {roll: 3-4, label: A weapon on it goes offline, effect: disable-weapon}
    - {roll: 5, label: The foot freezes, effect: foot-frozen}
    - {roll: 6, label: It loses power, effect: leg-drained, dice: 1d100}
    - {roll: 7, label: The knee freezes, effect: knee-frozen, dice: 2d6}
    - {roll: 8, label: The whole leg freezes, effect: leg-frozen}
leg-lost:
  title: Leg destroyed
  die: 1d6
  rows:
    - {roll: 1-2, label: Off at the hip, effect: severed}
    - {roll: 3-4, label: Off at the knee, effect: severed}
    - {roll: 5-6, label: Wrecked but attached, effect: wrecked}
equipment:
  title: Equipment critical
  die: 1d8
  rows:
    - {roll: 1-2, label: Half as effective, effect: halved}
    - {roll: 3, label: It goes off, effect: goes-off}
    - {roll: 4-5, label: Out for 1d6 melees, effect: offline, lasts: 1d6 melees}
    - {roll: 6, label: Out for 1d6 minutes, effect: offline, lasts: 1d6 minutes}
    - {roll: 7, label: Out for 1d6x5 minutes, effect: offline, lasts: 1d6x5 minutes}
    - {roll: 8, label: Out for 2d6x5 minutes, effect: offline, lasts: 2d6x5 minutes}
