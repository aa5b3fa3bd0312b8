// The chart: what it draws of the range in view, and what lies under a point.

const NARROWEST = Math.min(8, utterances.length); // utterances in view
const MARK_RISE = 6; // pixels from the foot of the plot to the middle of a search mark
const SAMPLES = 400; // points on a line
const [figure, chart] = [byId("figure"), byId("chart")];
const view = { first: 0, last: LAST };
let plot; // as last drawn: its box in pixels, the saliency at its top, its curves, marks and tags

const viewSize = () => view.last - view.first + 1;
const isInView = (at) => view.first <= at && at <= view.last;
const xOf = (at) => plot.left + ((at - view.first + 0.5) / viewSize()) * plot.width;
const yOf = (saliency) => plot.top + plot.height * (1 - saliency / plot.ceiling);
const utteranceAt = (x) =>
  clamp(view.first + Math.floor(((x - plot.left) / plot.width) * viewSize()), view.first, view.last);
const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"); // Plotly reads tags and entities

// As in the picture, a view of any length has a few dozen bends, so zooming in shows more detail.
const blur = () => Math.max(1, viewSize() / 60);

function curveOf(line) {
  const reach = Math.ceil(3 * blur());
  const weights = Array.from({ length: reach + 1 }, (_, distance) => Math.exp(-0.5 * (distance / blur()) ** 2));
  const [first, last] = [Math.max(0, view.first - 1), Math.min(LAST, view.last + 1)];
  const count = Math.min(SAMPLES, last - first + 1);
  const x = Array.from({ length: count }, (_, step) => first + Math.round((step * (last - first)) / (count - 1)));
  const y = x.map((centre) => {
    let [sum, total] = [0, 0];
    for (let at = Math.max(0, centre - reach); at <= Math.min(LAST, centre + reach); at++) {
      const weight = weights[Math.abs(at - centre)];
      sum += weight * line.saliency[at];
      total += weight;
    }
    return sum / total;
  });
  return { line, x, y, highest: Math.max(...y) };
}

// `hits` are the utterances that the search found, which get a mark along the foot. Beside a `featured` line,
// the others fade.
function drawChart(hits, featured) {
  const { clientWidth: width, clientHeight: height } = figure;
  const isNarrow = width < 600;
  const margin = { l: isNarrow ? 4 : 56, r: 4, t: 20, b: 34, autoexpand: false };
  const curves = lines.filter((line) => line.isOn).map(curveOf);
  const inner = { width: width - margin.l - margin.r, height: height - margin.t - margin.b };
  const headroom = Math.min(inner.height / 2, (TAG_HEIGHT + 5) * (moments.length && lines[0]?.numeral ? 2 : 1)); // pixels, for the tags
  const ceiling = Math.max(0.02, ...curves.map((curve) => curve.highest)) / (1 - headroom / inner.height);
  plot = { left: margin.l, top: margin.t, ...inner, ceiling, curves };
  plot.marks = [...new Map(hits.filter(isInView).map((at) => [Math.round(xOf(at)), at])).values()];
  plot.tags = placeTags();
  const traces = curves.map(({ line, x, y }) => ({
    x,
    y,
    name: literal(line.label),
    mode: "lines",
    line: { color: line.colour, width: isNarrow ? 2 : 2.5, dash: line.dash },
    opacity: featured?.isOn && line !== featured && line.numeral ? 0.35 : 1,
  }));
  traces.push({
    x: plot.marks,
    y: plot.marks.map(() => (MARK_RISE / plot.height) * ceiling),
    cliponaxis: false,
    mode: "markers",
    marker: { symbol: "triangle-up", size: 11, color: "#ffd23f", line: { color: "#6b5200", width: 1 } },
  });
  const shown = bands.filter(({ start, end }) => start <= view.last && end > view.first);
  const tickWidth = 20 + 7 * Math.max(6, utterances[LAST].day.length);
  const layout = {
    width,
    height,
    margin,
    showlegend: false,
    hovermode: false,
    font: { family: getComputedStyle(figure).fontFamily, size: 12, color: "#444" },
    annotations: [
      ...bandLabels(shown),
      ...tickLabels(ticksOf(view.first, view.last, (tickWidth / plot.width) * viewSize())),
      ...tagAnnotations(plot.tags),
    ],
    xaxis: { range: [view.first - 0.5, view.last + 0.5], showgrid: false, zeroline: false, showticklabels: false },
    yaxis: {
      range: [0, ceiling],
      fixedrange: true,
      showticklabels: !isNarrow,
      nticks: 5,
      tickformat: ".1~%",
      title: { text: isNarrow ? "" : heightLabel, font: { size: 11 } },
    },
  };
  const config = { displayModeBar: false, showTips: false, doubleClick: false, showAxisDragHandles: false };
  Plotly.react(chart, [...bandAreas(shown), ...traces], layout, config);
}

// One trace for each colour: hundreds of Plotly's shapes would take seconds.
function bandAreas(shown) {
  return [...new Set(shown.map((band) => band.colour))].map((colour) => {
    const own = shown.filter((band) => band.colour === colour);
    const seam = viewSize() / plot.width; // a pixel, which parts two bands of one colour
    const edges = own.map(({ start, end }) => [start - 0.5, end - 0.5 - Math.min(seam, (end - start) / 4)]);
    return {
      x: edges.flatMap(([left, right]) => [left, left, right, right, null]),
      y: own.flatMap(() => [0, plot.ceiling, plot.ceiling, 0, null]),
      mode: "none",
      fill: "toself",
      fillcolor: `${colour}26`,
    };
  });
}

// Above the plot, where they hide no peak. A band too narrow for a few characters has only its colour.
function bandLabels(shown) {
  return shown.flatMap(({ start, end, label }) => {
    const [first, last] = [Math.max(start, view.first), Math.min(end - 1, view.last)];
    const room = ((last - first + 1) / viewSize()) * plot.width - 4;
    let kept = [...label].length;
    while (kept >= 3 && widthOf(clip(label, kept)) > room) kept--;
    if (kept < Math.min(3, [...label].length) || widthOf(clip(label, kept)) > room) return [];
    return {
      text: literal(clip(label, kept)),
      x: first - 0.5,
      xanchor: "left",
      y: 1,
      yref: "paper",
      yanchor: "bottom",
      showarrow: false,
    };
  });
}

// Each begins at its tick, as its day does. Plotly's own labels are centred, and get cut off at the edges.
function tickLabels(ticks) {
  return ticks.flatMap(({ at, texts }, order) => {
    const text = texts.join("<br>");
    const fits = xOf(at) + Math.max(...texts.map(widthOf)) < plot.left + plot.width;
    if (!fits && order) return [];
    const foot = { x: at, y: 0, yref: "paper" };
    return [
      { ...foot, text: "", ax: 0, ay: 16, arrowhead: 0, arrowwidth: 1, arrowcolor: "#888" },
      { ...foot, text, align: "left", xanchor: fits ? "left" : "right", yanchor: "top", showarrow: false },
    ];
  });
}

const ruler = element("canvas").getContext("2d");
ruler.font = `12px ${getComputedStyle(figure).fontFamily}`;
const widthOf = (text) => ruler.measureText(text).width;

function drawCursor(at) {
  byId("cursor").hidden = !isInView(at);
  Object.assign(byId("cursor").style, { left: `${xOf(at)}px`, top: `${plot.top}px`, height: `${plot.height}px` });
}

// The mentions that raise a line at `at`. Saliency lingers, so they may lie some way back.
const mentionsNear = (line, at) =>
  line.mentions.filter((mention) => at - 3 * blur() - 50 <= mention && mention <= at + 3 * blur());
const nearest = (mentions, at) => least(mentions, (mention) => Math.abs(mention - at + 0.25));

// A search mark takes a click on it, beside it or under it, however near a line runs.
function markAt(x, y, tolerance) {
  const mark = least(plot.marks, (at) => Math.abs(xOf(at) - x));
  return Math.abs(xOf(mark) - x) <= tolerance && y >= yOf(0) - MARK_RISE - 0.8 * tolerance ? mark : null;
}

// Where a click at that pixel leads: on a search mark or a tag, to its utterance; on a line, to a mention of its words;
// elsewhere, to the utterance there.
function targetAt(x, y, tolerance) {
  const [mark, tag] = [markAt(x, y, tolerance), tagAt(x, y, tolerance / 5)];
  const isOnTag = tag && y < yOf(0) - 2 * MARK_RISE;
  if (mark !== null && !isOnTag) return { at: mark, kind: "found" };
  if (tag) return tag.target;
  const at = utteranceAt(x);
  const touched = plot.curves.flatMap((curve) => {
    const points = curve.x.map((at, step) => [xOf(at), yOf(curve.y[step])]);
    const distance = Math.min(...points.slice(1).map((point, step) => distanceToSegment([x, y], points[step], point)));
    const height = curve.y[curve.x.indexOf(nearest(curve.x, at))];
    const isRaised = yOf(0) - yOf(height) > 4;
    return distance <= tolerance && isRaised ? [{ curve, distance }] : [];
  });
  if (!touched.length) return { at };
  const { curve } = least(touched, ({ distance }) => distance);
  const near = mentionsNear(curve.line, at);
  const inBand = near.filter((mention) => bandAt(mention) === bandAt(at));
  const raising = (mentions) => mentions.filter((mention) => Math.abs(mention - at) <= 3 * blur() + 2);
  const isPeak = peaksOf(curve, plot.ceiling / 10).some((peak) => Math.abs(xOf(peak) - x) <= tolerance || peak === at);
  // Only a peak leads out of the band that was clicked, and only if nothing inside raised it.
  const choices = isPeak && !raising(inBand).length && raising(near).length ? near : inBand;
  return choices.length ? { at: nearest(choices, at), line: curve.line } : { at };
}

function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [across, up] = [x1 - x0, y1 - y0];
  const share = clamp(((x - x0) * across + (y - y0) * up) / (across ** 2 + up ** 2), 0, 1);
  return Math.hypot(x - x0 - share * across, y - y0 - share * up);
}

function peaksOf({ x, y }, lowest) {
  return x.filter((_, step) => y[step] > Math.max(lowest, y[step - 1] ?? 0) && y[step] >= (y[step + 1] ?? 0));
}

// Where the clear peaks in view lead, in order.
function peakTargets() {
  return plot.curves
    .flatMap((curve) =>
      peaksOf(curve, Math.max(curve.highest / 3, plot.ceiling / 10)).map((peak) => ({
        at: nearest(mentionsNear(curve.line, peak), peak),
        line: curve.line,
      })),
    )
    .filter(({ at }) => at !== undefined)
    .sort((a, b) => a.at - b.at);
}
