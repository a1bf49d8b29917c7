// Scenarios for report_test.go. Each uses the page as a reader would, and play puts the verdict in the title.

/** @param {string} selector */
const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
/** @param {string} selector */
const textOf = (selector) => all(selector).map((node) => node.textContent).join("\n");
const listed = () => all(".entry").filter((entry) => !entry.closest("[hidden]"));

/**
 * @param {unknown} got
 * @param {unknown} want
 */
function expect(got, want) {
  if (got !== want) throw new Error(`got ${got}, want ${want}`);
}

/**
 * @param {string} selector
 * @param {string} text
 */
function expectText(selector, text) {
  if (!textOf(selector).includes(text)) throw new Error(`${selector} lacks ${text}: ${textOf(selector).slice(0, 300)}`);
}

/** @param {string} text */
function type(text) {
  const box = /** @type {HTMLInputElement} */ (all("#search")[0]);
  box.value = text;
  box.dispatchEvent(new Event("input"));
}

/** @param {() => void} action something that selects another loop */
function navigate(action) {
  return new Promise((resolve) => { addEventListener("hashchange", resolve, { once: true }); action(); });
}

/** @param {string} key */
const press = (key) => all("#search")[0].dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
/** @param {string} name */
const openTab = (name) => all("#tabs button").find((tab) => tab.textContent === name)?.click();

/**
 * Selects the last loop of a function through the search.
 * @param {string} name
 */
function visit(name) {
  type(name);
  const group = all(".group").find((node) => node.querySelector("h2 span")?.textContent === name);
  return navigate(() => /** @type {HTMLElement} */ (group?.lastElementChild).click());
}

/** @param {string} card */
const plotted = (card) => [...all(`${card} svg`)[0].querySelectorAll("circle")].map((point) => point.textContent?.split(": ")[1]).join(" ");
/** @param {HTMLElement} node */
const heatOf = (node) => Number(node.style.getPropertyValue("--heat"));

async function explore() {
  expect(listed().length, 9);
  expect(textOf(".headline"), "n - pivot");
  expectText(".iterations", "in all n*(n - 1)*(n + 1)/3 if n >= 2");
  expectText("[aria-current]", "n - pivot");
  expectText("#heading", "O(n^3)");
  expectText(".variables", "from pivot by 1");
  expectText("#details", "The loop takes exactly");
  expectText(".reduction", "chosen");
  expectText(".line.chosen", "a[row][col] -= factor * a[pivot][col];");
  expect(all(".series svg")[0].querySelectorAll("circle").length, 8);
  expectText(".series circle", "step 8: 0"); // the pivot row is read again for the next row
  expect(all(".choice").length > 0 && all(".position.chosen").length, all(".choice").length);

  openTab("IR");
  expectText(".line.chosen", "store double");
  openTab("Diff");
  expectText(".line.added", "phi i64");
  expectText(".line.removed", "phi i32");

  type("SMOOTH nests.c:14");
  expect(listed().length, 1);
  await navigate(() => press("Enter"));
  expectText(".pairs", "load and store grid[k1 + 1][k2]\nagainst load grid[k1][k2 + 1]distance (1, -1)");
  expectText("[aria-selected=true]", "Diff");
  type("no such loop");
  expect(listed().length, 0);
  expect(all("#list .empty")[0].hidden, false);

  type("");
  await navigate(() => press("ArrowUp"));
  expectText(".headline", "rows - 1");
  all("#bounded")[0].click();
  expect(listed().length, 1);
  await navigate(() => listed()[0].click());
  expectText(".iterations", "at most n*(n - 1)/2");
  expect(performance.getEntriesByType("resource").length, 0);
}

async function figures() {
  await visit("beyond_int");
  expectText(".variables", "from 4294967294 by 1");
  expect(plotted(".variables"), "4294967294 4294967295 0 1");

  await visit("millions");
  expectText(".variables svg text", "1,499,998\n1,500,000");

  await visit("rows"); // whole rows follow each other without a gap
  expect(plotted(".accesses"), Array.from({ length: 96 }, (_, step) => 4 * step).join(" "));
  expectText(".accesses svg", "the first 96 steps");
  expectText(".variables svg", "the first 24 iterations");

  await visit("once");
  expect(plotted(".variables") + " " + plotted(".accesses"), "0 0");
  expect(all(".variables circle")[0].getBoundingClientRect().width > 3, true);

  await visit("taps");
  expect(all(".pairs dt").length, 10);
  expectText(".pairs", "load a[i - 9]\nagainst store a[i]distance (-9)");
  expect(all(".accesses .series").length, 10);
  expectText(".reduction", "chosen"); // though the pass has options

  await visit("octet"); // of 36 pairs, none goes unmentioned
  expect(all(".pairs dt").length, 20);
  expectText(".pairs", "not compared, after the first 20: 16 more pairs");

  await visit("halved"); // n no longer holds what the loop runs to
  expect(textOf(".variables h3 span"), "whole = 5");
  expect(plotted(".variables"), "0 1 2 3 4");

  await visit("never");
  expectText(".variables", "With these values the loop does not run");

  await visit("clear");
  expectText("[aria-current]", "the loop may change what its test reads");
  expectText(".iterations", "may change *n");
  expectText(".advice", "For a count");
  expectText(".pairs", "a and n may overlap");

  await visit("twice");
  expectText("#heading", "O(n)");
  expectText(".cost", "O(n^2)");
  expectText(".cost", "the call of halved");
}

async function project() {
  expect(all("#overview")[0].hidden, false);
  expectText("#heading", "in 11 functions of 2 files");
  expect(textOf(".file summary"), "11figures.c\n1inlined.cpp");
  expectText(".leading tr:nth-child(2)", "70.0%figures.c:7millions3");
  expectText(".costliest tr:nth-child(2)", "twice");
  all(".reasons button")[0].click();
  expect(listed().length, 1);
  type("");

  all("#by-profile")[0].click();
  expect(textOf(".entry .owner"), "millions\nrows\nonce\nrows");
  expect(textOf(".entry .weight"), "70.0%\n20.0%\n10.0%\n0.0%");
  await navigate(() => press("ArrowDown"));
  expectText(".iterations", "70.0% with inner loops and calls");
  expectText(".iterations", "not vectorised");
  const heats = all(".number").map(heatOf);
  expect(heats[6] === 1 && heats[10] > heats[13] && heats[13] > 0 && heats[3] === 0, true);

  all("#by-growth")[0].click();
  expect(listed().length, 12);
  expect(all(".entry .weight").map(heatOf).join(""), "111111100000");

  all("#by-file")[0].click();
  await visit("user");
  expectText("[aria-current]", "fill.h:2");
  expect(textOf("#file"), "fill.h");
  expectText(".line.chosen", "a[i] = i;");
  await visit("taps");
  expect(textOf("#file"), "figures.c");
  await navigate(() => all("#title")[0].click());
  expect(all("#overview")[0].hidden, false);
}

async function rust() {
  expect(textOf(".entry .name"), "line 2\nline 3");
  expect(textOf(".line.chosen .number"), "3\n4");
  expect(textOf(".headline"), "n");
  expect(textOf(".variables strong"), "j");
}

async function changedSource() {
  expect(all("#stale")[0].hidden, false);
  openTab("IR");
  expect(all("#stale")[0].hidden, true);
}

async function takeLink() {
  await visit("smooth");
  expect(all("#stale")[0].hidden, true);
  return location.hash;
}

async function followLink() {
  expectText("#heading", "smooth");
  expect(textOf(".headline"), "max(cols - 1, 0)");
  expect(all("#heading .notice").length, 0);
  await navigate(() => { location.hash = "#nests.c/smooth/gone"; });
  expectText("#heading", "smooth");
  expectText("#heading .notice", "has changed or gone");
}

async function markup() {
  const text = "<" + "/script><img src=x onerror=window.injected=1><" + "!-- {{script}} &amp;";
  expectText("#title", "<b>.ll");
  for (const selector of ["#heading", "#list", ".headline", "#listing"]) expectText(selector, text);
  expectText("[aria-selected=true]", "Source");
  openTab("IR");
  expectText("#listing", text);
  expect(all("img, b").length, 0);
  expect("injected" in window, false);
}

async function many() {
  expect(listed().length, 2000);
  const chosen = all("[aria-current]")[0];
  const { left, top, height } = chosen.getBoundingClientRect();
  expectText("#heading", "f1500_");
  expect(chosen.contains(document.elementFromPoint(left + 50, top + height / 2)), true); // the link has scrolled to it
  type("f1999_");
  expect(listed().length, 1);
  await navigate(() => press("Enter"));
  expectText("#heading", "f1999_");
  expect(all("main *").length < 500, true); // only the chosen loop is drawn
}

/** @param {() => Promise<string | void>} scenario */
function play(scenario) {
  document.title = "the scenario did not finish";
  scenario().then((result) => { document.title = "passed" + (result ?? ""); }, (error) => { document.title = String(error.stack); });
}
