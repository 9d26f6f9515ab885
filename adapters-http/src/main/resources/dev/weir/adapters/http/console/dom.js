// Builds elements from data. A string only ever becomes a text node or an attribute, never markup.

/** `on…` attributes are handlers, `style` is an object of properties, and null or false leaves a thing out. */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) {
      element[name] = value;
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodes(children));
  return element;
}

/**
 * Makes the parent's children look like these, keeping the nodes that it can, and so focus and selection. A node is
 * only ever reused for one with the same `data-key`, so the focus never passes to another row's or action's button.
 */
export function update(parent, ...children) {
  const focused = document.activeElement;
  const unused = Map.groupBy(parent.childNodes, identity);
  const wanted = nodes(children).map((fresh) => {
    const old = unused.get(identity(fresh))?.shift();
    if (old) patch(old, fresh);
    return old ?? fresh;
  });
  for (const old of [...unused.values()].flat()) old.remove();
  let place = parent.firstChild;
  for (const node of wanted) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
  // A node that moves loses the focus.
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

const HANDLERS = ["onclick", "onchange"];

function identity(node) {
  return `${node.nodeName} ${node.dataset?.key ?? ""}`;
}

function patch(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  // A button that is at work, or says how its work ended, is left to its handler.
  if (old.matches("[aria-busy], [data-keep]")) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    // The content security policy allows styles through the object model only.
    if (name === "style") old.style.cssText = value;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.type === "checkbox") old.checked = fresh.checked;
  for (const handler of HANDLERS) old[handler] = fresh[handler];
  update(old, [...fresh.childNodes]);
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter(isPresent)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
