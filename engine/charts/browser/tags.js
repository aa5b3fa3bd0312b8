// The tags on the chart: a thread's moments, and the number of each topic at its peaks. None covers another.

const TAG_HEIGHT = 19; // pixels, with the border

// Each tag has a box in pixels, and the `target` that a click on it leads to.
function placeTags() {
  const placed = [];
  const peaks = plot.curves.filter(({ line }) => line.numeral).map(peakTags);
  const wanted = [
    ...peaks.flatMap((own) => own.slice(0, 1)),
    ...momentTags(),
    ...peaks.flatMap((own) => own.slice(1)).map((tag) => ({ ...tag, reach: 8 })),
  ];
  for (const tag of wanted) {
    const box = freeBox(tag, placed);
    if (box) placed.push({ ...tag, ...box });
  }
  return placed;
}

function momentTags() {
  return [...new Set(moments.map(({ at }) => at))].filter(isInView).map((at) => {
    const isDark = momentsAt(at).some((one) => one.isConclusion);
    const target = { at, line: { label: partsAt(at), words: momentsAt(at).map(({ text }) => text) } };
    return { text: partsAt(at), at, height: 0, wantedTop: plot.top, colour: "#444444", isDark, target };
  });
}

// A topic's main peak comes first. As in the picture, that is the highest inside its own stretches.
function peakTags(curve) {
  const { line, x, y } = curve;
  const spans = topics.find((topic) => lineOf(topic) === line)?.spans ?? [];
  const heightAt = (at) => y[x.indexOf(nearest(x, at))];
  const isOwn = (at) => isInside(spans, at);
  const middles = spans.map(([start, end]) => (start + end - 1) >> 1); // a short stretch may lie between two points
  const own = [...x.filter(isOwn), ...middles].filter(isInView);
  const clear = peaksOf(curve, plot.ceiling / 4).filter(isInView);
  const main = least(own.length ? own : clear, (at) => -heightAt(at));
  if (main === undefined) return [];
  const isNear = (at, other) => Math.abs(xOf(at) - xOf(other)) < 3 * TAG_HEIGHT;
  const standsOut = (at) => x.every((other, step) => !isNear(at, other) || y[step] <= heightAt(at));
  const others = clear.filter((at) => !isNear(at, main) && standsOut(at));
  return [main, ...others].map((at) => {
    const near = mentionsNear(line, at);
    const target = { at: nearest(near.some(isOwn) && isOwn(at) ? near.filter(isOwn) : near, at) ?? at, line };
    const height = heightAt(at);
    return { text: line.numeral, at, height, wantedTop: yOf(height) - TAG_HEIGHT - 4, colour: line.colour, target };
  });
}

// The free box nearest to where the tag belongs. There is none if that is beyond its `reach`.
function freeBox({ text, at, wantedTop, reach = Infinity }, placed) {
  const width = widthOf(text) + 7;
  const wantedLeft = clamp(xOf(at) - width / 2, plot.left, plot.left + plot.width - width);
  // The best box lies where it is wanted, or against another.
  const lefts = [wantedLeft, ...placed.flatMap((other) => [other.left - width - 1, other.left + other.width + 1])];
  const tops = [wantedTop, ...placed.flatMap((other) => [other.top - TAG_HEIGHT - 1, other.top + TAG_HEIGHT + 1])];
  const cost = ({ left, top }) => Math.hypot(1.5 * (left - wantedLeft), top - wantedTop);
  const isFree = ({ left, top }) =>
    placed.every(
      (other) =>
        left >= other.left + other.width || left + width <= other.left || Math.abs(top - other.top) >= TAG_HEIGHT,
    );
  const boxes = lefts
    .filter((left) => plot.left <= left && left <= plot.left + plot.width - width)
    .flatMap((left) =>
      tops.map((top) => ({ left, top: clamp(top, plot.top, plot.top + plot.height - TAG_HEIGHT), width })),
    )
    .filter((box) => cost(box) <= reach && isFree(box));
  return least(boxes, cost);
}

// The leaders are drawn first, so that none crosses a tag.
function tagAnnotations(tags) {
  const from = ({ at, height, left, top, width }) => ({
    x: at,
    y: height,
    ax: left + width / 2 - xOf(at),
    ay: top + TAG_HEIGHT / 2 - yOf(height),
    arrowhead: 0,
    arrowwidth: 1,
  });
  return [
    ...tags.map((tag) => ({ ...from(tag), text: "", arrowcolor: `${tag.colour}99` })),
    ...tags.map((tag) => ({
      ...from(tag),
      name: "tag",
      text: literal(tag.text),
      height: TAG_HEIGHT - 4,
      arrowcolor: "transparent",
      font: { color: tag.isDark ? "#fff" : "#1d1c1d" },
      bgcolor: tag.isDark ? "#1d1c1d" : "#fff",
      bordercolor: tag.colour,
    })),
  ];
}

function tagAt(x, y, slack) {
  const distance = ({ left, top, width }) => Math.max(left - x, x - left - width, top - y, y - top - TAG_HEIGHT);
  const tag = least(plot.tags, distance);
  return tag && distance(tag) <= slack ? tag : null;
}
