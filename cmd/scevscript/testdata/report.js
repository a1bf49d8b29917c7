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

async function explore() {
  expect(listed().length, 9);
  expectText(".headline", "n*(n - 1)*(n + 1)/3 if n >= 2");
  expectText("#heading", "O(n^3)");
  expectText("#details", "The loop takes exactly");
  expectText("#details pre", "chosen");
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
  expectText(".pairs", "distance (-1, 1)");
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
  expectText(".headline", "at most n*(n - 1)/2");
  expect(performance.getEntriesByType("resource").length, 0);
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
  type("f1999_");
  expect(listed().length, 1);
  await navigate(() => press("Enter"));
  expectText("#heading", "f1999_");
  expect(all("main *").length < 500, true); // only the chosen loop is drawn
}

/** @param {() => Promise<void>} scenario */
function play(scenario) {
  document.title = "the scenario did not finish";
  scenario().then(() => { document.title = "passed"; }, (error) => { document.title = String(error.stack); });
}
