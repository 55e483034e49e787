# The demo's map, and where its units start. Every unit can see every enemy.
map: Flooded Quarry
units:
  Halberd: {hex: "10,11", facing: ne}
  Wasp: {hex: "11,6", facing: se}
  Raider 1: {hex: "23,9", facing: nw}
  Raider 2: {hex: "23,14", facing: nw}
