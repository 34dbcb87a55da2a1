// Builds elements. A string always becomes a text node, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    // The page's policy refuses style attributes, but not styles that a script sets.
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  // So that `count && h(…)` adds nothing when the count is 0.
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** h("a.big.quiet", { href }, "text"). The attributes are optional. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

function card(title, aside, ...children) {
  return h("section.card", h("header", h("h2", title), aside && h("span.quiet", aside)), children);
}

/** Its content is drawn when it is first opened, since it may be long. */
function folded(title, draw) {
  const toggle = () => details.open && details.children.length === 1 && fill(details, {}, [draw()]);
  const details = h("details.folded", { toggle }, h("summary", title));
  return details;
}

/** A list of the first few, with the rest folded. */
function someOf(selector, items, most, draw) {
  const list = (some) => h(selector, some.map(draw));
  const rest = items.slice(most);
  return [
    items.length > 0 && list(items.slice(0, most)),
    rest.length > 0 && folded(`${number(rest.length)} more`, () => list(rest)),
  ];
}
