// The address and the keys that select a loop, and the start of the page.

/**
 * The loop that the address names. After an edit, that is the one that shares most of the link's first parts.
 * @returns {{place: ?Place, exact: boolean}}
 */
function addressed() {
  const given = location.hash.slice(1).split("/");
  let [best, most] = [/** @type {?Place} */ (null), 0];
  for (const place of places.values()) {
    if (place.link === location.hash) return { place, exact: true };
    const differs = place.parts.findIndex((part, i) => encodeURIComponent(part) !== given[i]);
    const shared = differs < 0 ? place.parts.length : differs;
    if (shared > most) [best, most] = [place, shared];
  }
  return { place: best, exact: most >= Math.min(given.length, 3) }; // the file, the function and the loop's first line
}

/** A project opens on its overview, and a single file on the loop that matters most. */
function current() {
  const isHome = location.hash.length <= 1;
  if (location.hash === "#overview" || isHome && byFile.size > 1) return { place: null, exact: true };
  return isHome ? { place: rankedBy(bestMeasure)[0] ?? null, exact: true } : addressed();
}

/** @param {Place} place */
function showLoop(place) {
  const { func } = place;
  show("heading", [
    html("h2", { class: "clip", title: func.fullName }, [func.name]),
    func.growth && html("code", { class: "badge clip", title: "the order of growth of its own code" }, [func.growth]),
    html("span", { class: "faint clip" }, [fileName(func.file) + (func.line ? `:${func.line}` : "")]),
  ]);
  showListing(place);
  showDetails(place);
}

function select() {
  const { place, exact } = current();
  byId("overview").hidden = place !== null;
  byId("code").hidden = byId("details").hidden = place === null;
  markInList(place);
  if (place) showLoop(place); else showOverview();
  if (!exact) byId("heading").append(html("span", { class: "notice clip" }, ["The loop that this link names has changed or gone."]));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = event.target === search;
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: typing ? 1 : 0 }[event.key];
  if (event.key === "/" && !typing) {
    search.focus();
  } else if (step && event.target !== byId("listing")) {
    const visible = listedPlaces();
    const { place } = current();
    const at = event.key === "Enter" || !place ? -1 : visible.indexOf(place);
    const next = visible[Math.max(0, at + step)];
    if (next) location.hash = next.link;
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {string} name */
function orderButton(name) {
  const button = html("button", { id: `by-${name}`, value: name }, [name]);
  button.onclick = () => { sortBy(name); select(); };
  return button;
}

document.title = `Loops of ${report.title}`;
show("title", [report.title]);
if (places.size) {
  show("filters", Object.keys(FILTERS).map(filterButton));
  show("orders", [html("span", { class: "faint" }, ["Sort by"]), ...["file", "growth", ...report.profile ? ["profile"] : []].map(orderButton)]);
  search.oninput = narrow;
  addEventListener("hashchange", select);
  addEventListener("keydown", onKey);
  sortBy("file");
  select();
} else {
  byId("code").hidden = true;
  show("heading", [html("p", { class: "empty" }, ["There are no loops here."])]);
}
