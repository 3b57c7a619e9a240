// Asking the server for a page, one request at a time, and telling the reader how that went.

export const main = document.querySelector("main");
const announcer = document.getElementById("announcer");
export const words = announcer.dataset;
let queue = Promise.resolve();

// So that a slow answer never overwrites a later one.
export function inTurn(work) {
  return (queue = queue.then(work).catch(() => announce(words.offline, true)));
}

export function announce(text, aloud = false) {
  announcer.textContent = text;
  announcer.classList.toggle("aloud", aloud);
}

export function hush() {
  if (announcer.classList.contains("aloud")) announce("");
}

export function announceTrouble(page) {
  announce(page.querySelector("main p")?.textContent ?? words.failed, true);
}

export async function load(url, body) {
  const headers = { "X-Seen": main.dataset.seen ?? "0" }; // what was new when the page opened stays new
  const response = await fetch(url, { method: body ? "POST" : "GET", body, headers });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
