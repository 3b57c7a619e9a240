// Brings a part of the page up to date in place, so that focus, scroll and half-typed text stay as they are.

const typedIn = new WeakSet();
document.addEventListener("input", (event) => typedIn.add(event.target));

const idOf = (node) => node.getAttribute?.("id") ?? null;

export function patch(old, fresh, keeps = () => false) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep") && idOf(old) === idOf(fresh) && old.name === fresh.name) return;
  if (keeps(old)) return;
  const chosen = old.matches("select") && typedIn.has(old) ? old.value : null;
  patchAttributes(old, fresh);
  patchChildren(old, fresh, keeps);
  if (chosen !== null) old.value = chosen;
}

function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh, keeps) {
  const spare = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((each) => each.nodeName === child.nodeName && idOf(each) === idOf(child));
    return [at < 0 ? null : spare.splice(at, 1)[0], child];
  });
  for (const gone of spare) if (idOf(gone) !== "note") gone.remove();
  // Moving a node would take the focus from it, so the one that holds it stays and the others go around it.
  const fixed = pairs.find(([match]) => match?.contains(document.activeElement))?.[0];
  let next = null;
  for (const [match, child] of pairs.reverse()) {
    const node = match ?? child;
    if (match) patch(match, child, keeps);
    if (node !== fixed && (!match || node.nextSibling !== next)) old.insertBefore(node, next);
    next = node;
  }
}
