import { h } from "vue";
import * as grid from "hex_grid";
import { drawArea, drawHeat, drawLine, drawReach, drawRegion, drawRing, formatHeat, getHandlePoint } from "map_layers";
import { MapViewport } from "map_viewport";

const DRAG_THRESHOLD_PIXELS = 6;
const DOUBLE_CLICK_MS = 400;
const PREFERRED_SCALE = 0.66;
const TOKEN_PADDING = 90;
const LABEL_CHARACTERS_PER_HEX = 2.5;
const ZOOM_STEP = 1.3;
const ARROW_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ICON_PATHS = {
  ruler: "M3 16L16 3l5 5L8 21zM8 11l2 2M12 7l2 2",
  zoomIn: "M12 5v14M5 12h14",
  zoomOut: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

// A functional component whose output changes only with `scene`, so that a hover does not rebuild it.
const SceneLayer = ({ scene }) => [
  ...drawHeat(scene),
  h("g", { class: { "has-heat": scene.heat } }, drawReach(scene)),
  h("g", { class: { "has-heat": scene.heat } }, scene.lines.map((line) => drawLine(line.hexes, `map-${line.style}`))),
];
SceneLayer.props = ["scene"];

export default {
  props: { gridJson: String, sceneJson: String, tool: String, label: String, minScale: Number },
  emits: ["action"],
  data: () => ({
    cursor: "", // the hex under the pointer, or chosen by a tap or the arrow keys
    draggedUnit: "",
    draggedFacingIndex: null,
    paintedHexes: [],
    isMeasuring: false,
    rulerHexes: [],
    previewKey: "", // the `data-map-preview` of the page's hovered or focused control
    isShiftHeld: false,
  }),
  computed: {
    dimensions: ({ gridJson }) => JSON.parse(gridJson),
    scene: ({ sceneJson }) => Object.freeze(JSON.parse(sceneJson)),
    size: ({ dimensions }) => grid.getGridSize(dimensions),
  },
  watch: {
    gridJson: { flush: "post", handler: "resetView" },
    "scene.origin"(origin) {
      this.cursor = "";
      if (origin) this.viewport.revealPoint(grid.getCentre(origin));
    },
  },
  mounted() {
    this.viewport = new MapViewport(this.$refs.frame, this.$refs.content);
    this.pointers = new Map();
    this.resizeObserver = new ResizeObserver(() => this.viewport.isUserAdjusted || this.resetView());
    this.resizeObserver.observe(this.$refs.frame);
    this.abortController = new AbortController();
    const updatePreview = ({ target }) => (this.previewKey = target.closest?.("[data-map-preview]")?.dataset.mapPreview ?? "");
    for (const type of ["pointerover", "focusin"]) addEventListener(type, updatePreview, { signal: this.abortController.signal });
  },
  unmounted() {
    this.resizeObserver.disconnect();
    this.abortController.abort();
  },
  render() {
    const { scene, cursor } = this;
    const hoveredUnit = this.findUnit(cursor);
    const previewKeys = [this.previewKey, hoveredUnit && `unit:${hoveredUnit}`];
    const previewedAreas = scene.areas.filter((area) => area.triggers.some((key) => previewKeys.includes(key)));
    const isReplaced = (area) => previewedAreas.some((other) => other.style === area.style);
    const areas = [...scene.areas.filter((area) => area.is_shown && !isReplaced(area)), ...previewedAreas];
    const route = this.getRoute();
    const viewBox = `0 0 ${this.size.join(" ")}`;
    const description = [this.describeCursor(route, hoveredUnit), previewedAreas[0]?.label].filter(Boolean).join("\n");
    const listeners = {
      onPointerdown: this.handlePointerDown,
      onPointermove: this.handlePointerMove,
      onPointerup: this.handlePointerUp,
      onPointercancel: this.cancelGesture,
      onPointerleave: (event) => event.pointerType === "touch" || (this.cursor = ""),
      onWheel: (event) => this.viewport.handleWheel(event),
      onContextmenu: (event) => event.preventDefault(),
      onKeydown: this.handleKeydown,
    };
    const frameAttributes = { tabindex: 0, role: "application", "aria-label": this.label, "data-tool": this.isMeasuring ? "ruler" : this.tool };
    return h("div", { class: "hex-map" }, [
      h("div", { ref: "frame", class: ["map-frame", { "is-actionable": route || hoveredUnit }], ...frameAttributes, ...listeners }, [
        h("div", { ref: "content", class: "map-content" }, [
          this.$slots.default?.(),
          h("svg", { class: "map-scene", viewBox, "aria-hidden": true }, h(SceneLayer, { scene })),
          h("svg", { class: "map-hover", viewBox, "aria-hidden": true }, [
            ...areas.map((area) => drawArea(area, previewedAreas.includes(area))),
            drawRegion(this.paintedHexes, "map-stroke"),
            cursor && drawRegion([cursor], "map-cursor"),
            route && drawLine(route.hexes, `map-route is-${route.kind}`),
            drawLine(this.rulerHexes, "map-ruler"),
            ...areas.flatMap((area) => area.marked_hexes.map((hex) => drawRing(hex, "is-caught"))),
            scene.target_hex && drawRing(scene.target_hex, "is-target"),
            scene.origin && drawRing(scene.origin, "is-selected"),
          ]),
          this.renderHandle(),
          ...(scene.heat ? [] : scene.lines).map(this.renderLineLabel),
          !cursor && this.renderLabel([previewedAreas[0]?.label_hex], previewedAreas[0]?.label, "is-area"),
          this.renderLabel([this.rulerHexes[1] ?? cursor], description, "is-cursor"),
        ]),
      ]),
      h("div", { class: "map-controls" }, [
        this.renderButton("ruler", "Ruler (U)", this.toggleRuler, { "aria-pressed": this.isMeasuring, "data-hotkey": "u" }),
        this.renderButton("zoomIn", "Zoom in (+)", () => this.viewport.zoomBy(ZOOM_STEP), { "data-hotkey": "+" }),
        this.renderButton("zoomOut", "Zoom out (-)", () => this.viewport.zoomBy(1 / ZOOM_STEP), { "data-hotkey": "-" }),
        this.renderButton("fit", "Show the whole map", this.fitMap),
      ]),
      scene.heat?.high ? h("p", { class: ["map-legend", `heat-${scene.heat.kind}`] }, [formatHeat(scene.heat.low), h("i"), `${formatHeat(scene.heat.high)} damage ${scene.heat.kind}`]) : null,
      h("p", { class: "map-position", "aria-live": "polite" }, [cursor, h("span", { class: "visually-hidden" }, ` ${description}`)]),
    ]);
  },
  methods: {
    emitAction(action, details) {
      const version = document.querySelector("[data-version]")?.dataset.version;
      this.$emit("action", { action, version, ...details });
    },
    findUnit(hex) {
      return (hex && this.$refs.content?.querySelector(`[data-hex="${hex}"]`)?.dataset.unit) || "";
    },
    getHex(event) {
      const hex = grid.findHex(this.viewport.getPoint(event));
      return grid.isInGrid(hex, this.dimensions) ? hex : "";
    },
    formatDistance(first, second) {
      const hexCount = grid.getDistance(first, second);
      return `${hexCount} ${hexCount === 1 ? "hex" : "hexes"} · ${(hexCount * this.dimensions.scale).toLocaleString()} ${this.dimensions.unit}`;
    },

    // Return what activating the cursor's hex would do: a move by the rules, a free placement, or null.
    getRoute() {
      const { scene, cursor } = this;
      const unit = this.draggedUnit || scene.selected;
      if (!cursor || !unit || this.isMeasuring || this.draggedFacingIndex !== null || this.findUnit(cursor)) return null;
      const isForced = scene.can_place && this.isShiftHeld;
      if (unit === scene.selected && !isForced && cursor in scene.reach) {
        const [cost, isRun, lastNode] = scene.reach[cursor];
        const hexes = [];
        for (let node = lastNode; node >= 0; node = scene.nodes[node][1]) hexes.unshift(scene.nodes[node][0]);
        return { unit, kind: isRun ? "run" : "walk", cost, hexes };
      }
      if (!scene.can_place || !(isForced || this.draggedUnit || !scene.origin)) return null;
      const origin = this.draggedUnit ? this.gesture.hex : scene.origin;
      return { unit, kind: "place", hexes: origin ? [origin, cursor] : [cursor] };
    },
    describeCursor(route, hoveredUnit) {
      const { scene, cursor } = this;
      if (this.isMeasuring) return this.rulerHexes.length === 2 ? this.formatDistance(...this.rulerHexes) : "";
      if (route?.kind === "place") return `Place ${route.unit} here`;
      const heat = cursor in (scene.heat?.values ?? {}) && `${formatHeat(scene.heat.values[cursor])} ${scene.heat.notes[cursor] ?? "damage"}`;
      const distance = hoveredUnit && scene.origin && cursor !== scene.origin && this.formatDistance(scene.origin, cursor);
      const cost = route && `${route.kind === "run" ? "Run" : "Move"}: cost ${route.cost}`;
      const summary = [hoveredUnit, distance, cost, route && this.isTouch && !this.draggedUnit && "tap again"].filter(Boolean).join(" · ");
      return [summary, heat].filter(Boolean).join("\n");
    },

    // View.
    fitMap() {
      this.viewport.centreOn([0, 0], this.viewport.getFitScale(this.size));
      this.viewport.isUserAdjusted = true;
    },
    // Show the whole map if its tokens are then large enough, and otherwise the part around the tokens.
    resetView() {
      const { viewport, scene } = this;
      viewport.size = this.size;
      viewport.isUserAdjusted = false;
      const points = Array.from(this.$refs.content.querySelectorAll("[data-hex]"), (token) => grid.getCentre(token.dataset.hex));
      const fitScale = viewport.getFitScale(this.size);
      if (!this.minScale || !points.length) return viewport.centreOn([0, 0], fitScale);
      const bounds = [0, 1].map((axis) => points.map((point) => point[axis])).map((values) => [Math.min(...values), Math.max(...values)]);
      const tokensScale = viewport.getFitScale(bounds.map(([low, high]) => high - low + 2 * TOKEN_PADDING));
      const scale = Math.max(fitScale, this.minScale, Math.min(tokensScale, PREFERRED_SCALE));
      viewport.centreOn(bounds.map(([low, high]) => (low + high) / 2), scale);
      if (scene.origin) viewport.revealPoint(grid.getCentre(scene.origin));
    },
    toggleRuler() {
      this.isMeasuring = !this.isMeasuring;
      this.rulerHexes = [];
      this.$refs.frame.focus({ preventScroll: true });
    },

    // Pointers. A gesture starts as a click, and becomes its `kind` past the drag threshold.
    getGestureKind(event, hex) {
      if (event.button) return "pan";
      if (event.target.closest(".map-handle")) return "turn";
      if (this.isMeasuring) return hex ? "measure" : "pan";
      if (this.tool !== "select") return this.tool;
      const unit = this.findUnit(hex);
      return unit && (this.scene.can_place || unit === this.scene.selected) ? "token" : "pan";
    },
    handlePointerDown(event) {
      this.$refs.frame.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
      this.isTouch = event.pointerType === "touch";
      if (this.pointers.size > 1) return this.startGesture({ kind: "pinch", isDrag: true });
      const hex = this.getHex(event);
      this.startGesture({ kind: this.getGestureKind(event, hex), start: event, hex, isDrag: false });
      if (this.gesture.kind === "paint" && hex) this.paintedHexes = [hex];
    },
    startGesture(gesture) {
      Object.assign(this, { gesture, draggedUnit: "", draggedFacingIndex: null, paintedHexes: [] });
      this.$refs.content.style.removeProperty("--drag-offset");
    },
    cancelGesture() {
      this.pointers.clear();
      this.startGesture(null);
    },
    handlePointerMove(event) {
      const { gesture, pointers, viewport } = this;
      const previous = pointers.get(event.pointerId);
      this.isShiftHeld = event.shiftKey;
      if (!gesture || !previous) return event.pointerType === "touch" || this.moveCursor(this.getHex(event));
      gesture.isDrag ||= Math.hypot(event.clientX - gesture.start.clientX, event.clientY - gesture.start.clientY) > DRAG_THRESHOLD_PIXELS;
      if (!gesture.isDrag) return;
      pointers.set(event.pointerId, event);
      const [dx, dy] = [event.clientX - previous.clientX, event.clientY - previous.clientY];
      if (gesture.kind === "pan" || gesture.kind === "pinch") {
        const other = pointers.values().find((pointer) => pointer !== event);
        if (!other) return viewport.panBy(dx, dy);
        const getSpan = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
        viewport.panBy(dx / 2, dy / 2);
        const midpoint = { clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 };
        return viewport.zoomBy(getSpan(event) / getSpan(previous), midpoint);
      }
      if (gesture.kind === "turn") return (this.draggedFacingIndex = grid.findFacingIndex(this.scene.origin, viewport.getPoint(event)));
      if (gesture.kind === "drag") return this.$refs.content.style.setProperty("--drag-offset", `${this.getDragOffset(event).join("px ")}px`);
      if (gesture.kind === "token") this.draggedUnit = this.findUnit(gesture.hex);
      if (gesture.kind === "paint") this.extendStroke(previous, event);
      this.cursor = this.getHex(event);
      if (gesture.kind === "measure" && this.cursor) this.rulerHexes = [gesture.hex, this.cursor];
    },
    getDragOffset(event) {
      return ["clientX", "clientY"].map((axis) => (event[axis] - this.gesture.start[axis]) / this.viewport.scale);
    },
    // Add every hex between two pointer events to the stroke, so that a fast stroke has no gaps.
    extendStroke(from, to) {
      const [dx, dy] = [to.clientX - from.clientX, to.clientY - from.clientY];
      const stepCount = Math.ceil(Math.hypot(dx, dy) / (this.viewport.scale * grid.RADIUS * 0.5)) || 1;
      const hexes = Array.from({ length: stepCount + 1 }, (_, step) =>
        this.getHex({ clientX: from.clientX + (dx * step) / stepCount, clientY: from.clientY + (dy * step) / stepCount }));
      this.paintedHexes = [...new Set([...this.paintedHexes, ...hexes.filter(Boolean)])];
    },
    handlePointerUp(event) {
      const { gesture } = this;
      this.pointers.delete(event.pointerId);
      if (!gesture || this.pointers.size) return;
      if (gesture.kind === "paint") this.emitAction("paint", { hexes: [...this.paintedHexes] });
      else if (!gesture.isDrag) this.handleClick(event);
      else if (gesture.kind === "token") this.followRoute();
      else if (gesture.kind === "turn") this.turnUnit(this.draggedFacingIndex);
      else if (gesture.kind === "measure") this.isRulerFixed = true;
      else if (gesture.kind === "drag") {
        const [dx, dy] = this.getDragOffset(event).map((offset) => offset / grid.HEIGHT);
        this.emitAction("drag", { dx, dy });
      }
      if (gesture.kind === "token" && gesture.isDrag) this.cursor = "";
      this.startGesture(null);
    },
    // A finger cannot hover, so its first tap on a hex shows the route and its second follows it.
    handleClick(event) {
      const hex = this.getHex(event);
      if (event.button === 2 && this.scene.origin && hex !== this.scene.origin) {
        return this.turnUnit(grid.findFacingIndex(this.scene.origin, this.viewport.getPoint(event)));
      }
      const isPreview = this.isTouch && hex !== this.cursor;
      const isDuplicate = hex === this.lastClick?.hex && event.timeStamp - this.lastClick.time < DOUBLE_CLICK_MS;
      this.isShiftHeld = event.shiftKey;
      this.moveCursor(hex);
      if (event.button || !hex || isDuplicate || (isPreview && this.getRoute())) return;
      this.lastClick = { hex, time: event.timeStamp };
      this.activateCursor();
    },

    // Actions that the pointer and the keyboard share.
    moveCursor(hex) {
      this.cursor = hex;
      if (hex && this.rulerHexes.length && !this.isRulerFixed) this.rulerHexes = [this.rulerHexes[0], hex];
    },
    activateCursor() {
      const { cursor: hex } = this;
      const unit = this.findUnit(hex);
      if (this.isMeasuring) {
        this.isRulerFixed = this.rulerHexes.length === 2 && !this.isRulerFixed;
        if (!this.isRulerFixed) this.rulerHexes = [hex];
      } else if (this.tool === "paint") this.emitAction("paint", { hexes: [hex] });
      else if (unit) this.emitAction("unit", { unit, hex, is_shifted: this.isShiftHeld });
      else if (!this.followRoute()) this.emitAction("hex", { hex });
    },
    followRoute() {
      const route = this.getRoute();
      if (route) this.emitAction(route.kind === "place" ? "place" : "move", { unit: route.unit, hex: this.cursor });
      return Boolean(route);
    },
    turnUnit(facingIndex) {
      const { selected: unit, origin: hex, facing, can_turn } = this.scene;
      if (can_turn && grid.FACINGS[facingIndex] !== facing) this.emitAction("face", { unit, hex, facing: grid.FACINGS[facingIndex], is_shifted: this.isShiftHeld });
    },
    handleKeydown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const { scene, viewport } = this;
      this.isShiftHeld = event.shiftKey;
      this.isTouch = false;
      if (event.key in ARROW_STEPS) {
        const [column, row] = grid.parseHex(this.cursor || scene.origin || "1,1");
        const hex = `${column + ARROW_STEPS[event.key][0]},${row + ARROW_STEPS[event.key][1]}`;
        if (grid.isInGrid(hex, this.dimensions)) this.moveCursor(hex);
        if (this.cursor) viewport.revealPoint(grid.getCentre(this.cursor));
      } else if ((event.key === "Enter" || event.key === " ") && this.cursor) this.activateCursor();
      else if (event.key === "=") viewport.zoomBy(ZOOM_STEP);
      else if (event.key === "Escape" && (this.isMeasuring || this.gesture)) {
        if (this.isMeasuring) this.toggleRuler();
        this.cancelGesture();
      } else return;
      event.preventDefault();
      event.stopPropagation();
    },

    // Rendering.
    getPositionStyle([x, y]) {
      return { left: `${(100 * x) / this.size[0]}%`, top: `${(100 * y) / this.size[1]}%` };
    },
    // Return a label at the mean position of `hexes`. It extends away from the selected unit and from the border.
    renderLabel(hexes, text, className) {
      if (!text || !hexes[0]) return null;
      const centres = hexes.map(grid.getCentre);
      const point = [0, 1].map((axis) => centres.reduce((sum, centre) => sum + centre[axis], 0) / centres.length);
      const isBelowOrigin = this.scene.origin && point[1] > grid.getCentre(this.scene.origin)[1];
      const isBelow = point[1] < 3 * grid.HEIGHT || (isBelowOrigin && point[1] < this.size[1] - 3 * grid.HEIGHT);
      if (hexes.length === 1) point[1] += grid.HEIGHT * (isBelow ? 0.6 : -0.6);
      const style = { ...this.getPositionStyle(point), "--anchor": point[0] / this.size[0] };
      return h("span", { class: ["map-label", className, { "is-below": isBelow }], style, "aria-hidden": true }, text);
    },
    // A short line gets no label, which would cover it.
    renderLineLabel({ hexes, label, style }) {
      const ends = [hexes[0], hexes.at(-1)];
      return grid.getDistance(...ends) * LABEL_CHARACTERS_PER_HEX >= label.length ? this.renderLabel(ends, label, `is-${style}`) : null;
    },
    renderHandle() {
      const { origin, facing, can_turn } = this.scene;
      if (!origin || !can_turn || this.isMeasuring) return null;
      const facingIndex = this.draggedFacingIndex ?? grid.FACINGS.indexOf(facing);
      const style = { ...this.getPositionStyle(getHandlePoint(origin, facingIndex)), rotate: `${facingIndex * 60}deg` };
      return h("span", { class: "map-handle", style, title: "Drag to turn" });
    },
    renderButton(iconName, label, onClick, attributes) {
      const icon = h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICON_PATHS[iconName] }));
      return h("button", { type: "button", class: "btn square small", title: label, "aria-label": label, onClick, ...attributes }, icon);
    },
  },
};
