import { h } from "vue";

const RAPID_CLICK_MS = 200;
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 30;
const CLICKABLE_SELECTOR = "[data-action]:not(form, input, select, textarea, dialog)";
let actionClick = null; // the latest click, if it triggered an action or was dropped as a duplicate

const isActivationKey = (event) => event.key === "Enter" || event.key === " ";

const MOUNT_HOOKS = {
  focus(el) {
    el.focus();
    el.select?.();
  },
  reveal: (el) => requestAnimationFrame(() => el.scrollIntoView({ block: "nearest", inline: "nearest" })),
  opens(el) {
    const dialog = el.closest("dialog");
    dialog.showModal();
    const emptyRequiredInput = [...dialog.querySelectorAll("[aria-required]")].find((input) => !input.value);
    const emptyInput = dialog.querySelector(".form input.input[value='']");
    (emptyRequiredInput ?? emptyInput ?? dialog.querySelector("input, select, [data-first]"))?.focus();
  },
  scrolltop: (el) => requestAnimationFrame(() => el.closest(".scroll-area")?.scrollTo(0, 0)),
  enter: (el) => el.querySelector("input, select")?.focus(),
};

// Convert a DOM node to a Vue node. The ^ prefix sets an attribute, not a property, which preserves typed input.
function toVNode(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : null;
  const props = { key: node.dataset.key };
  for (const { name, value } of node.attributes) props["^" + name] = value;
  if (node.localName === "dialog") props.onVnodeMounted = ({ el }) => el.showModal();
  for (const [name, runHook] of Object.entries(MOUNT_HOOKS)) {
    if (name in node.dataset) props.onVnodeMounted = ({ el }) => queueMicrotask(() => runHook(el));
  }
  // After a click, a checkbox's `checked` property no longer follows its attribute.
  if (node.type === "checkbox") props.onVnodeUpdated = ({ el }, old) => {
    if (old.props["^checked"] !== props["^checked"]) el.checked = el.defaultChecked;
  };
  return h(node.localName, props, Array.from(node.childNodes, toVNode));
}

// Return whether `click` continues a double click or double tap whose first half triggered an action.
// From the third click on, a slower series counts as deliberate repetition.
function isDuplicateClick(click) {
  if (!actionClick || !click.detail) return false;
  const interval = click.timeStamp - actionClick.timeStamp;
  if (click.detail > 1) return click.detail === 2 || interval < RAPID_CLICK_MS;
  const distance = Math.hypot(click.clientX - actionClick.clientX, click.clientY - actionClick.clientY);
  return click.pointerType === "touch" && interval < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}

// The filter covers the whole page: after a redraw, the second click can land on a different control.
function filterClick(click) {
  if (isDuplicateClick(click)) {
    click.preventDefault();
    click.stopPropagation();
    actionClick = click;
  } else {
    actionClick = click.detail && click.target.closest?.(`${CLICKABLE_SELECTOR}, form button`) ? click : null;
  }
}

// A held Enter or Space would activate the focused control, and then each control that takes the focus.
function filterKeyRepeat(event) {
  const textInputs = event.key === "Enter" ? "textarea" : "textarea, input:not([type=checkbox])";
  if (event.repeat && isActivationKey(event) && !event.target.matches(`body, .scroll-area, ${textInputs}`)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("click", filterClick, { capture: true });
addEventListener("keydown", filterKeyRepeat, { capture: true });

// NiceGUI renders every element again when any one changes. Vue skips this one unless its HTML is new.
function Content({ html }) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  return Array.from(content.childNodes, toVNode);
}
Content.props = ["html"];

export default {
  props: { html: String },
  emits: ["action"],
  render() {
    const listeners = {
      onClick: this.handleClick,
      onSubmit: this.handleSubmit,
      onInput: this.handleInput,
      onKeydown: this.handleKeydown,
      onCloseCapture: (event) => this.emitAction(event.target),
    };
    return h("div", listeners, h(Content, { html: this.html }));
  },
  methods: {
    emitAction(control, details = {}) {
      if (!control?.dataset.action) return;
      const version = document.querySelector("[data-version]")?.dataset.version;
      this.$emit("action", { version, ...control.dataset, ...details });
    },
    handleClick(event) {
      const control = event.target.closest("[data-action]");
      if (!control?.matches(CLICKABLE_SELECTOR)) return;
      const part = event.target.closest("[data-part]")?.dataset.part;
      this.emitAction(control, { part, is_keyboard: !event.detail });
    },
    handleSubmit(event) {
      event.preventDefault();
      const fields = Object.fromEntries(new FormData(event.target, event.submitter));
      this.emitAction(event.target, { fields });
      // If the value is refused, the next keystroke must not be appended to it.
      if ("resets" in event.target.dataset) event.target.reset();
      const inputs = event.target.querySelectorAll("input.input");
      if (inputs.length === 1 && inputs[0] === document.activeElement) inputs[0].select();
    },
    handleInput(event) {
      const { name, value, checked } = event.target;
      this.emitAction(event.target, { name, value, checked });
    },
    handleKeydown(event) {
      if (!isActivationKey(event) || !event.target.matches("svg [data-part]")) return;
      event.preventDefault();
      this.handleClick(event);
    },
  },
};
