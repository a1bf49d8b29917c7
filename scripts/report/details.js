// The cards that say what is known of one loop.

/** @param {Rows} rows */
function table(rows) {
  return html("dl", {}, rows.flatMap(([name, value]) => [html("dt", {}, [name]), html("dd", {}, [html("code", {}, [value])])]));
}

/**
 * @param {string} title
 * @param {string} aside
 * @param {Child[]} body
 */
function card(title, aside, body, kind = "") {
  if (!body.some(Boolean)) return null;
  return html("div", { class: `card ${kind}` }, [html("h3", {}, [title, html("span", { class: "faint clip", title: aside }, [aside])]), ...body]);
}

/** @param {Remark} remark */
function remarkView({ by, changed, message }) {
  return html("p", { class: changed ? "words" : "words faint" }, [html("strong", {}, [by + " "]), message]);
}

/** @param {Hoist} hoist */
function hoistView({ step, positions, chosen }) {
  return html("div", { class: "choice" }, [
    html("div", {}, [html("code", {}, [step])]),
    ...positions.map((text, i) => html("span", { class: i === chosen ? "position chosen" : "position" }, [text])),
  ]);
}

/** @param {string} text */
function footnote(text) {
  return html("p", { class: "words faint" }, [text]);
}

/** @param {Loop[]} nest */
function legend(nest) {
  return footnote("Iteration numbers, from 0: " + nest.slice(0, MAX_BARS).map((loop) => `k${loop.depth} for ${nameOf(loop)}`).join(", ") + ".");
}

/** @param {Loop} loop */
function iterationsCard(loop) {
  const { growth, isGuess, measured } = loop.weight;
  /** @type {Rows} */
  const rows = [["growth", growth + (isGuess ? ", if each loop with no bound is linear" : " in one call")]];
  if (measured) rows.push([report.profile?.unit ?? "", `${percent(measured.own)}; ${percent(measured.inclusive)} with inner loops and calls`]);
  if (measured?.vectorization) rows.push(["clang", measured.vectorization]);
  return card("Iterations, each time it is entered", nameOf(loop) + (loop.call ? `, in ${loop.call}` : ""), [
    html("p", { class: `headline ${loop.state}` }, [loop.answer]),
    ...loop.notes.map((note) => html("p", { class: "note-line" }, [html("code", {}, [note])])),
    loop.advice && html("p", { class: "words advice" }, [`For a count, ${loop.advice}.`]),
    table(rows),
  ], "iterations");
}

/** @param {Place} place */
function plotCards({ func, loop }) {
  const { variables, accesses, others, sample, neverRuns } = loop.plots;
  const idle = () => neverRuns && footnote("With these values the loop does not run. --size and --at choose others.");
  const dependences = loop.dependences;
  return [
    card("Variables", sample, [...seriesViews(variables, "iteration"), variables.length > 0 && idle()], "variables"),
    card("Bytes accessed, over the nest", accesses.length ? sample : "", [
      ...seriesViews(accesses, "step"),
      accesses.length > 0 && idle(),
      others.length > 0 && table(others),
      accesses.length > 0 && legend(nestOf(func, func.loops.indexOf(loop))),
    ], "accesses"),
    card("Dependences", "in one run of the nest", [dependences.rows.length > 0 && table(dependences.rows), ...dependences.notes.map(footnote)], "pairs"),
  ];
}

/** @param {Place} place */
function showDetails(place) {
  const { func, loop } = place;
  // What concerns no loop of the input is shown with the function's first.
  /** @param {{loop: ?string}} item */
  const here = (item) => item.loop === loop.header || loop === func.loops[0] && !func.loops.some((l) => l.header === item.loop);
  show("details", [
    iterationsCard(loop),
    ...loop.warnings.map(([rule, message]) => card("Warning", rule, [message], "warning")),
    ...plotCards(place),
    card("Cost of the whole function", "one call, with all that it calls", [table([["growth", func.cost.growth ?? "no bound"], ...func.cost.rows])], "cost"),
    card("In the IR", `loop %${loop.header}, depth ${loop.depth}`, [table(loop.backedges), html("p", { class: "words" }, [loop.explanation])], "ir"),
    card("Pipeline", report.pipeline, func.remarks.filter(here).map(remarkView)),
    card("Strength reduction's choice", "", func.reductions.filter(here).map(({ text }) => html("pre", {}, [text])), "reduction"),
    card("Hoisting decisions", "legal positions, outermost first", func.hoists.filter(here).map(hoistView)),
  ]);
  byId("details").scrollTo(0, 0);
}
