// Remembers the reader's place in each entry of the browser's history, for Back and Forward.

const places = new Map();
let currentEntry;

const everyIn = (selector) => [...document.querySelectorAll(`main :is(${selector})`)];

function leavePlace() {
  places.set(currentEntry, {
    top: scrollY,
    rows: everyIn(".rows tbody tr").length,
    open: everyIn("details").map((details) => details.open),
    focus: everyIn("a").indexOf(document.activeElement),
  });
}

/** Returns whether the reader has been at this entry before. */
function enterPlace() {
  if (!history.state) history.replaceState(Math.random(), "");
  currentEntry = history.state;
  const place = places.get(currentEntry);
  if (!place) return false;
  place.open.forEach((open, index) => {
    // One that is opened may draw more of them.
    const details = everyIn("details")[index];
    if (!details) return;
    details.open = open;
    details.dispatchEvent(new Event("toggle"));
  });
  const [more] = everyIn(".end button");
  while (more && !more.hidden && everyIn(".rows tbody tr").length < place.rows) more.click();
  (everyIn("a")[place.focus] ?? everyIn("h1")[0]).focus({ preventScroll: true });
  scrollTo(0, place.top);
  return true;
}

// The browser would scroll before the view is drawn. Across a reload it does better than we can.
addEventListener("pageshow", () => (history.scrollRestoration = "manual"));
addEventListener("pagehide", () => (history.scrollRestoration = "auto"));
