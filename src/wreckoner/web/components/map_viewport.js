// Pan and zoom. A pan only changes a transform, so the browser does not paint the terrain again.
import { RADIUS } from "hex_grid";

const MAX_SCALE = 3.2;
const MAX_FIT_SCALE = 2;
const MARGIN = 26; // in SVG units, for the column and row numbers
const MIN_VISIBLE_PIXELS = 80;
const WHEEL_GESTURE_MS = 250;
const WHEEL_NOTCH = 120;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export class MapViewport {
  x = 0;
  y = 0;
  scale = 1;
  size = [1, 1]; // of the map, in SVG units
  isUserAdjusted = false;
  #styledScale = 0;
  #wheel = { time: -Infinity, isZoom: false };

  constructor(frame, content) {
    this.frame = frame;
    this.content = content;
  }

  getFitScale([width, height]) {
    const { clientWidth, clientHeight } = this.frame;
    const scale = Math.min(clientWidth / (width + 2 * MARGIN), clientHeight / (height + 2 * MARGIN));
    return clamp(scale, 0.01, MAX_FIT_SCALE);
  }

  // Convert a pointer event to a point in SVG units.
  getPoint({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return [(clientX - left - this.x) / this.scale, (clientY - top - this.y) / this.scale];
  }

  // Centre the view on a point, without showing more of the background than necessary.
  centreOn(point, scale = this.scale) {
    this.scale = scale;
    [this.x, this.y] = [this.frame.clientWidth, this.frame.clientHeight].map((frameSize, axis) => {
      const freeSpace = frameSize - this.size[axis] * scale;
      return freeSpace >= 0 ? freeSpace / 2 : clamp(frameSize / 2 - point[axis] * scale, freeSpace, 0);
    });
    this.#applyTransform();
  }

  revealPoint(point) {
    const margin = RADIUS * this.scale * 0.8;
    const [x, y] = [this.x + point[0] * this.scale, this.y + point[1] * this.scale];
    const isVisible = x >= margin && y >= margin && x <= this.frame.clientWidth - margin && y <= this.frame.clientHeight - margin;
    if (!isVisible) this.centreOn(point);
  }

  panBy(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.isUserAdjusted = true;
    this.#applyTransform();
  }

  // Zoom about the position of the pointer event `anchor`, or about the centre of the frame.
  zoomBy(factor, anchor) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    const [x, y] = this.getPoint(anchor ?? { clientX: left + width / 2, clientY: top + height / 2 });
    const previousScale = this.scale;
    this.scale = clamp(previousScale * factor, this.getFitScale(this.size) * 0.7, MAX_SCALE);
    this.panBy(x * (previousScale - this.scale), y * (previousScale - this.scale));
  }

  // A mouse wheel, which reports whole notches, and a trackpad pinch, which sets ctrlKey, zoom. A trackpad scroll pans.
  handleWheel(event) {
    event.preventDefault();
    const isLineMode = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL;
    if (event.timeStamp - this.#wheel.time > WHEEL_GESTURE_MS) {
      this.#wheel.isZoom = isLineMode || (!event.deltaX && event.wheelDeltaY % WHEEL_NOTCH === 0);
    }
    this.#wheel.time = event.timeStamp;
    if (event.ctrlKey) this.zoomBy(Math.exp(-clamp(event.deltaY, -25, 25) / 100), event);
    else if (this.#wheel.isZoom) this.zoomBy(1.2 ** -Math.sign(event.deltaY), event);
    else this.panBy(-event.deltaX, -event.deltaY);
  }

  #applyTransform() {
    const [width, height] = this.size.map((length) => length * this.scale);
    this.x = clamp(this.x, Math.min(0, MIN_VISIBLE_PIXELS - width), Math.max(0, this.frame.clientWidth - MIN_VISIBLE_PIXELS));
    this.y = clamp(this.y, Math.min(0, MIN_VISIBLE_PIXELS - height), Math.max(0, this.frame.clientHeight - MIN_VISIBLE_PIXELS));
    const translate = `${Math.round(this.x)}px ${Math.round(this.y)}px`;
    Object.assign(this.content.style, { width: `${width}px`, height: `${height}px`, translate });
    if (this.scale === this.#styledScale) return;
    this.#styledScale = this.scale;
    this.content.style.setProperty("--token-scale", clamp(0.75 / this.scale, 1, 1.25));
    this.content.style.setProperty("--label-scale", clamp(0.8 / this.scale, 1, 1.3));
    this.frame.dataset.zoom = this.scale < 0.35 ? "far" : "near";
  }
}
