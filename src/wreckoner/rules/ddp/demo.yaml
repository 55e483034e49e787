# The demo's map, and where its units start. Every unit can see every enemy.
map: Reactor Valley
units:
  Rampart: {hex: "12,9", facing: se}
  Kestrel: {hex: "12,6", facing: se}
  Strider: {hex: "24,15", facing: nw}
  Deacon: {hex: "25,8", facing: sw}
