// Vue nodes for what a MapScene draws between the terrain and the tokens.
import { h } from "vue";
import { RADIUS, buildBorderPath, buildFillPath, buildLinePath, getCentre } from "hex_grid";

const HEAT_LEVEL_COUNT = 8;
const HANDLE_DISTANCE = 33;
const MAX_HEAT_LABEL_COUNT = 160;

export const formatHeat = (value) => value.toFixed(value >= 9.95 || !value ? 0 : 1);

export function drawRegion(hexes, className, borderHexes = hexes) {
  if (!hexes.length) return null;
  return h("g", { class: className }, [
    h("path", { class: "region-fill", d: buildFillPath(hexes) }),
    h("path", { class: "region-border", d: buildBorderPath(borderHexes) }),
  ]);
}

export function drawReach({ reach, origin }) {
  const hexes = Object.keys(reach);
  const walkHexes = hexes.filter((hex) => !reach[hex][1]);
  return [
    drawRegion(hexes.filter((hex) => reach[hex][1]), "map-run", [...hexes, origin]),
    drawRegion(walkHexes, "map-walk", [...walkHexes, origin]),
  ];
}

export function drawHeat({ heat }) {
  if (!heat) return [];
  const entries = Object.entries(heat.values);
  const getLevel = ([, value]) => value && 1 + Math.round(((value - heat.low) / (heat.high - heat.low || Infinity)) * (HEAT_LEVEL_COUNT - 2));
  const fills = Array.from(Map.groupBy(entries, getLevel), ([level, group]) => {
    const style = { "--level": heat.high === heat.low ? 0.5 : (level - 1) / (HEAT_LEVEL_COUNT - 2) };
    return h("path", { class: level ? "heat-fill" : "heat-zero", style, d: buildFillPath(group.map(([hex]) => hex)) });
  });
  const nonzeroEntries = entries.filter(([, value]) => value);
  const labels = (nonzeroEntries.length > MAX_HEAT_LABEL_COUNT ? [] : nonzeroEntries).map(([hex, value]) => {
    const [x, y] = getCentre(hex);
    return h("text", { x, y }, formatHeat(value));
  });
  return [h("g", { class: ["map-heat", `heat-${heat.kind}`] }, [...fills, ...labels]), heat.best && drawRegion([heat.best], "map-best")];
}

// Draw a polyline through the centres of `hexes`, with an arrowhead at its end.
export function drawLine(hexes, className) {
  if (hexes.length < 2) return null;
  const [[fromX, fromY], [x, y]] = hexes.slice(-2).map(getCentre);
  const d = buildLinePath(hexes);
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(y - fromY, x - fromX) * 180) / Math.PI})`;
  return h("g", { class: ["map-line", className] }, [
    h("path", { class: "line-casing", d }),
    h("path", { class: "line-stroke", d }),
    h("path", { class: "line-arrow", d: "M9 0L-9 -10L-5 0L-9 10Z", transform }),
  ]);
}

export function drawArea({ style, hexes }, isPreviewed) {
  if (style === "route") return drawLine(hexes, "map-route is-run");
  return drawRegion(hexes, ["map-area", `map-${style}`, { "is-previewed": isPreviewed }]);
}

export function drawRing(hex, className) {
  const [cx, cy] = getCentre(hex);
  return h("circle", { class: ["map-ring", className], cx, cy, r: RADIUS * 0.95, pathLength: 24 });
}

// Return the position of the handle that turns the unit in `hex`.
export function getHandlePoint(hex, facingIndex) {
  const [x, y] = getCentre(hex);
  const angle = (facingIndex * Math.PI) / 3;
  return [x + Math.sin(angle) * HANDLE_DISTANCE, y - Math.cos(angle) * HANDLE_DISTANCE];
}
