// Screen geometry of flat-topped hexes. A hex is named "COLUMN,ROW" from "1,1", and even columns sit lower.
// The lattice is that of formats/map_svg/layout.py.
export const RADIUS = 30;
export const HEIGHT = 52;
export const FACINGS = ["n", "ne", "se", "s", "sw", "nw"];
const AXIAL_STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];
// The edge from corner i to corner i + 1 borders the neighbour in FACINGS[i].
const CORNERS = [[-0.5, -0.5], [0.5, -0.5], [1, 0], [0.5, 0.5], [-0.5, 0.5], [-1, 0]];

export const parseHex = (hex) => hex.split(",").map(Number);
const formatAxial = (q, r) => `${q + 1},${r + (q >> 1) + 1}`;
const formatPoint = ([x, y]) => `${x} ${y}`;

function getAxial(hex) {
  const [column, row] = parseHex(hex);
  return [column - 1, row - 1 - ((column - 1) >> 1)];
}

export function getGridSize({ columns, rows }) {
  return [RADIUS * (1.5 * columns + 0.5), HEIGHT * (rows + 0.5)];
}

export function getCentre(hex) {
  const [q, r] = getAxial(hex);
  return [RADIUS * (1 + 1.5 * q), HEIGHT * (r + q / 2 + 0.5)];
}

function getNeighbour(hex, facingIndex) {
  const [q, r] = getAxial(hex);
  return formatAxial(q + AXIAL_STEPS[facingIndex][0], r + AXIAL_STEPS[facingIndex][1]);
}

export function getDistance(first, second) {
  const [[q1, r1], [q2, r2]] = [getAxial(first), getAxial(second)];
  return Math.max(Math.abs(q1 - q2), Math.abs(r1 - r2), Math.abs(q1 + r1 - q2 - r2));
}

export function isInGrid(hex, { columns, rows }) {
  const [column, row] = parseHex(hex);
  return column >= 1 && column <= columns && row >= 1 && row <= rows;
}

// Return the hex that contains a point. It can be outside the grid.
export function findHex([x, y]) {
  const q = (x / RADIUS - 1) / 1.5;
  const r = y / HEIGHT - 0.5 - q / 2;
  const [roundedQ, roundedR] = [Math.round(q), Math.round(r)];
  const [restQ, restR] = [q - roundedQ, r - roundedR];
  return Math.abs(restQ) >= Math.abs(restR)
    ? formatAxial(roundedQ + Math.round(restQ + restR / 2), roundedR)
    : formatAxial(roundedQ, roundedR + Math.round(restR + restQ / 2));
}

// Return the index in FACINGS of the direction from the centre of `hex` to a point.
export function findFacingIndex(hex, [x, y]) {
  const [centreX, centreY] = getCentre(hex);
  return (Math.round(Math.atan2(x - centreX, centreY - y) / (Math.PI / 3)) + 6) % 6;
}

function listCorners(hex) {
  const [x, y] = getCentre(hex);
  return CORNERS.map(([dx, dy]) => formatPoint([x + dx * RADIUS, y + dy * HEIGHT]));
}

// The next three functions return SVG path data.
export const buildFillPath = (hexes) => hexes.map((hex) => `M${listCorners(hex).join("L")}Z`).join("");
export const buildLinePath = (hexes) => `M${hexes.map((hex) => formatPoint(getCentre(hex))).join("L")}`;

export function buildBorderPath(hexes) {
  const members = new Set(hexes);
  let path = "";
  for (const hex of members) {
    let corners;
    for (let index = 0; index < 6; index++) {
      if (members.has(getNeighbour(hex, index))) continue;
      corners ??= listCorners(hex);
      path += `M${corners[index]}L${corners[(index + 1) % 6]}`;
    }
  }
  return path;
}
