// The list of loops, the search that narrows it, and the address that selects one.

/** @type {Record<string, (place: Place) => boolean>} */
const FILTERS = {
  counted: ({ loop }) => loop.state === "counted",
  bounded: ({ loop }) => loop.state === "bounded",
  unknown: ({ loop }) => loop.state === "unknown",
  warned: ({ loop }) => loop.warnings.length > 0,
  changed: ({ func, loop }) => func.remarks.some((remark) => remark.changed && remark.loop === loop.header),
};

const search = /** @type {HTMLInputElement} */ (byId("search"));
const nothingFound = html("p", { class: "empty", hidden: "" }, ["No loop matches."]);
let filter = "";

/** @param {string} total */
function withoutCondition(total) {
  const parts = total.split(" if ");
  return parts.length === 2 ? parts[0] : total;
}

/** @param {Loop} loop */
function newEntry(loop) {
  const place = placeOf(loop);
  const { func } = place;
  const view = html("a", { class: `entry ${loop.state}`, href: place.link, style: `--depth: ${Math.min(loop.depth, MAX_BARS)}`, title: loop.total }, [
    html("span", { class: "dot" }),
    html("span", { class: "name clip" }, [nameOf(loop)]),
    html("code", { class: "clip" }, [withoutCondition(loop.total)]),
  ]);
  const words = [
    func.name, func.symbol, func.growth, `%${loop.header}`, loop.source && `${loop.source.path}:${loop.source.first}`,
    loop.total, ...loop.counts.map((row) => row[1]), ...loop.warnings.map((row) => row[0]),
  ];
  return { place, view, text: words.join("\n").toLowerCase() };
}

const groups = report.functions.map((func) => {
  const entries = func.loops.map(newEntry);
  const heading = html("h2", { title: func.name }, [html("span", { class: "clip" }, [func.name]), html("code", { class: "faint clip" }, [func.growth])]);
  return { entries, view: html("div", { class: "group" }, [heading, ...entries.map((entry) => entry.view)]) };
});
const entries = groups.flatMap((group) => group.entries);

function narrow() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { place, view, text } of entries) {
    view.hidden = !words.every((word) => text.includes(word)) || (filter !== "" && !FILTERS[filter](place));
  }
  for (const group of groups) group.view.hidden = group.entries.every((entry) => entry.view.hidden);
  nothingFound.hidden = groups.some((group) => !group.view.hidden);
  for (const button of byId("filters").children) button.setAttribute("aria-pressed", String(button.id === filter));
}

/** @param {string} name */
function filterButton(name) {
  const count = entries.filter((entry) => FILTERS[name](entry.place)).length;
  const button = html("button", { id: name, class: name, "aria-pressed": false }, [html("span", { class: "dot" }), `${count} ${name}`]);
  button.onclick = () => { filter = filter === name ? "" : name; narrow(); };
  return count > 0 && button;
}

/** The loop that the address names, or else the deepest of the first function. */
function current() {
  return entries.find((entry) => entry.place.link === location.hash) ??
    groups[0].entries.reduce((a, b) => b.place.loop.depth > a.place.loop.depth ? b : a);
}

function select() {
  const { place, view } = current();
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  view.setAttribute("aria-current", "true");
  view.scrollIntoView({ block: "nearest" });
  show("heading", [
    html("h2", { class: "clip", title: place.func.symbol }, [place.func.name]),
    place.func.growth && html("code", { class: "badge clip", title: "order of growth" }, [place.func.growth]),
    html("span", { class: "faint clip" }, [place.func.location]),
  ]);
  showListing(place);
  showDetails(place);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = event.target === search;
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: typing ? 1 : 0 }[event.key];
  if (event.key === "/" && !typing) {
    search.focus();
  } else if (step && event.target !== byId("listing")) {
    const visible = entries.filter((entry) => !entry.view.hidden);
    const at = event.key === "Enter" ? -1 : visible.indexOf(current());
    const next = visible[Math.max(0, at + step)];
    if (next) location.hash = next.place.link;
  } else {
    return;
  }
  event.preventDefault();
}

document.title = `Loops of ${report.title}`;
show("title", [report.title]);
show("filters", Object.keys(FILTERS).map(filterButton));
show("list", [...groups.map((group) => group.view), nothingFound]);
if (entries.length) {
  search.oninput = narrow;
  addEventListener("hashchange", select);
  addEventListener("keydown", onKey);
  select();
} else {
  byId("code").hidden = true;
  show("heading", [html("p", { class: "empty" }, ["There are no loops here."])]);
}
