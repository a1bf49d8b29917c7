// The plots of variables and accesses.

const PLOT = { width: 240, height: 58, top: 5, letter: 5.5 };
const SERIES_COLOURS = 4;

/**
 * Plots values against their index. Differences are taken exactly, so a small step on a huge value still shows.
 * @param {Series} series
 * @param {string} unit what the index counts
 */
function plot({ name, points, cut }, unit) {
  const known = points.flatMap((value, index) => value === null ? [] : [{ index, value: BigInt(value) }]);
  if (!known.length) return null;
  const low = known.reduce((a, p) => p.value < a ? p.value : a, known[0].value);
  const high = known.reduce((a, p) => p.value > a ? p.value : a, low);
  /** @param {bigint} value */
  const label = (value) => value.toLocaleString("en");
  const { width, height, top, letter } = PLOT;
  const left = 6 + letter * Math.max(4, label(low).length, label(high).length);
  const right = Math.max(width, left + width / 2);
  const bottom = height - 14;
  /** @param {number} index */
  const x = (index) => left + 4 + (right - left - 8) * (points.length === 1 ? 0.5 : index / (points.length - 1));
  /** @param {bigint} value */
  const y = (value) => bottom - (bottom - top) * (low === high ? 0.5 : Number(value - low) / Number(high - low));
  const radius = points.length === 1 ? 3.5 : points.length > 40 ? 1.3 : 2.2;
  return svg("svg", { viewBox: `0 0 ${right} ${height}`, role: "img", "aria-label": `${name}, from ${low} to ${high}` }, [
    ...[...new Set([low, high])].flatMap((value) => [
      svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 4, y: y(value) + 3, "text-anchor": "end" }, [label(value)]),
    ]),
    svg("text", { x: right, y: height, "text-anchor": "end" }, [(cut ? "the first " : "") + count(points.length, unit)]),
    svg("polyline", { points: known.map((p) => `${x(p.index)},${y(p.value)}`).join(" ") }),
    ...known.map((p) => svg("circle", { cx: x(p.index), cy: y(p.value), r: radius }, [svg("title", {}, [`${unit} ${p.index}: ${p.value}`])])),
  ]);
}

/**
 * @param {Series[]} list
 * @param {string} unit
 */
function seriesViews(list, unit) {
  return list.map((series, i) => html("div", { class: "series", style: `--series: var(--series${i % SERIES_COLOURS})` }, [
    html("div", {}, [
      html("code", {}, [html("strong", {}, [series.name])]),
      ...series.notes.map((note) => html("div", { class: "faint" }, [html("code", {}, [note])])),
    ]),
    plot(series, unit),
  ]));
}
