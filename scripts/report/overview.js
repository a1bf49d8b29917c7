// The first screen of a project: the loops that matter, the files, and what stands in the way of counts.

const LEADING_LOOPS = 10;
const COMMONEST_REASONS = 8;
const STATES = ["counted", "bounded", "unknown"];

/**
 * @param {[string, number][]} columns each one's title, and its width in percent
 * @param {Child[][]} rows
 */
function grid(columns, rows) {
  return rows.length > 0 && html("table", {}, [
    html("tr", {}, columns.map(([title, width]) => html("th", { style: `width: ${width}%` }, [title]))),
    ...rows.map((row) => html("tr", {}, row.map((cell) => html("td", { title: cell instanceof Node ? cell.textContent ?? "" : cell || "" }, [cell])))),
  ]);
}

function leadingCard() {
  const rows = rankedBy(bestMeasure).slice(0, LEADING_LOOPS).map(({ func, loop, link }) => [
    html("code", { class: "shaded", style: `--heat: ${bestMeasure.heat(loop.weight)}` }, [bestMeasure.text(loop.weight)]),
    html("a", { href: link }, [loop.source ? `${fileName(loop.source.path)}:${loop.source.first}` : nameOf(loop)]),
    func.name,
    html("code", { class: loop.state }, [summaryOf(loop)]),
  ]);
  const aside = report.profile ? `by their own ${report.profile.unit} in ${report.profile.name}` : "by growth in one call; ? marks a guess";
  return card("The loops that matter", aside, [
    grid([report.profile ? ["share", 10] : ["growth", 22], ["place", 20], ["function", 22], ["iterations", 42]], rows),
    ...(report.profile?.notes ?? []).map((note) => html("p", { class: "notice" }, [`The profile: ${note}`])),
  ], "leading");
}

function filesCard() {
  const rows = [...byFile].map(([file, functions]) => {
    const loops = functions.flatMap((func) => func.loops);
    const split = STATES.map((state) => ({ state, n: loops.filter((loop) => loop.state === state).length }));
    return [
      html("a", { href: placeOf(loops[0]).link }, [fileName(file)]),
      String(loops.length),
      html("div", { class: "split", title: split.map(({ state, n }) => `${n} ${state}`).join(", ") },
        split.map(({ state, n }) => html("span", { class: state, style: `flex: ${n}` }))),
      String(loops.reduce((n, loop) => n + loop.warnings.length, 0) || ""),
    ];
  });
  return card("Files", "", [grid([["file", 40], ["loops", 13], ["answers", 28], ["warnings", 19]], rows)], "files");
}

function costliestCard() {
  const rows = report.costliest.map(({ name, symbol, file, growth }) => {
    const func = byFile.get(file)?.find((f) => f.symbol === symbol);
    return [func ? html("a", { href: placeOf(func.loops[0]).link }, [name]) : name, fileName(file), html("code", {}, [growth])];
  });
  return card("Functions that grow fastest", "of those with a bound", [grid([["function", 36], ["file", 24], ["with calls", 40]], rows)], "costliest");
}

function reasonsCard() {
  /** @type {Map<string, number>} */
  const reasons = new Map();
  for (const { reason } of places.keys()) if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  const rows = [...reasons].sort((a, b) => b[1] - a[1]).slice(0, COMMONEST_REASONS).map(([reason, n]) => {
    const button = html("button", {}, [reason]);
    button.onclick = () => { search.value = `"${reason}"`; narrow(); };
    return [String(n), button];
  });
  return card("Why there is no exact count", "", [grid([["loops", 13], ["reason", 87]], rows)], "reasons");
}

function showOverview() {
  const leftOut = report.leftOut ? `; ${count(report.leftOut, "loop")} of system headers or libraries left out` : "";
  show("heading", [
    html("h2", {}, [count(places.size, "loop")]),
    html("span", { class: "faint clip" }, [`in ${count(report.functions.length, "function")} of ${count(byFile.size, "file")}${leftOut}`]),
  ]);
  show("overview", [leadingCard(), filesCard(), html("div", {}, [costliestCard(), reasonsCard()])]);
}
