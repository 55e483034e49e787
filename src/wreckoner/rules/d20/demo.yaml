# The demo's map, and where its units start. Every unit can see every enemy.
map: Canal District
units:
  Bastion: {hex: "15,11", facing: ne}
  Kestrel: {hex: "12,12", facing: ne, values: {altitude_ft: "200"}}
  Jackal 1: {hex: "21,10", facing: sw}
  Jackal 2: {hex: "20,12", facing: nw}
  Tick: {hex: "18,9", facing: sw}
