// Every element is made here, and every string becomes a text node, so nothing from a source is ever markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, '');
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return show(element, children);
}

/** An HTML element. An attribute whose value is a function listens for the event of that name. */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** Replaces an element's children. Lists are flattened, and null and false left out. */
export function show(element, ...children) {
  const all = new DocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) all.append(child);
  }
  element.replaceChildren(all);
  return element;
}

/** As show, but changes only what differs, so that the rest keeps its scrolling, selection and focus. */
export function update(element, ...children) {
  const wanted = [...show(document.createElement('div'), children).childNodes];
  wanted.forEach((node, index) => {
    const old = element.childNodes[index];
    if (!old) element.append(node);
    else if (old.isEqualNode(node)) return;
    // A button's listener belongs to its text.
    else if (old.nodeName !== node.nodeName || !old.attributes || old.nodeName === 'BUTTON') old.replaceWith(node);
    else {
      old.getAttributeNames().filter(name => !node.hasAttribute(name)).forEach(name => old.removeAttribute(name));
      node.getAttributeNames().forEach(name => old.setAttribute(name, node.getAttribute(name)));
      update(old, [...node.childNodes]);
    }
  });
  [...element.childNodes].slice(wanted.length).forEach(node => node.remove());
  return element;
}

/** Puts these elements in this order, leaving alone those already in place, which keep their focus and selection. */
export function arrange(parent, elements) {
  const wanted = new Set(elements);
  [...parent.children].filter(child => !wanted.has(child)).forEach(child => child.remove());
  elements.forEach((element, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
}

export function heading(title, subtitle, ...tools) {
  return html('div', {class: 'heading'},
    html('h1', {}, title), html('p', {class: 'quiet'}, subtitle),
    tools.length > 0 && html('div', {class: 'tools'}, tools));
}

export function badge(word, tone = word) {
  return html('span', {class: `badge ${tone}`}, word);
}

export function empty(...words) {
  return html('p', {class: 'empty'}, words);
}

export function problem({code, message, line, column}) {
  return html('div', {class: 'problem', role: 'alert'},
    code && html('strong', {}, code), line && ` line ${line}, column ${column}`, html('p', {}, message));
}

export const COLOURS = 8;
const sources = [];

/** The class that gives a source the same colour on every page. */
export function colourOf(source) {
  if (!sources.includes(source)) sources.push(source);
  return `colour-${sources.indexOf(source) % COLOURS}`;
}

export function sourceTag(source) {
  return html('span', {class: `source-tag ${colourOf(source)}`}, source);
}
