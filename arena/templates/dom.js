// What the other scripts share. Text from bots only ever becomes text nodes.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Calls `route` with the parameters in the address, now and whenever they change. */
function onAddress(route) {
  const call = () => route(new URLSearchParams(location.hash.slice(1)));
  addEventListener("hashchange", call);
  call();
}
