// The dates under the chart, whose x is the order of the utterances.

// The longest run of utterances whose times never go back. A reply is shown under its parent, ahead of later posts,
// and the axis must not run backwards.
function inOrder(first, last) {
  const ends = []; // by length, the run that ends earliest, as a list linked from its end
  for (let at = first; at <= last; at++) {
    const { time } = utterances[at];
    if (time === null) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].time <= time) low = middle + 1;
      else high = middle;
    }
    ends[low] = { at, time, before: ends[low - 1] };
  }
  const run = [];
  for (let link = ends.at(-1); link; link = link.before) run.push(link.at);
  return run.reverse();
}

// Ticks for the utterances from `first` to `last`, at least `gap` utterances apart.
function ticksOf(first, last, gap) {
  const shown = inOrder(first, last);
  if (!shown.length) return numberTicks(first, last, gap);
  const dayOf = (at) => utterances[at]?.day;
  const dayStarts = shown.filter((at, order) => dayOf(at) !== dayOf(shown[order - 1]));
  const hasClocks = dayStarts.length <= 4;
  const chosen = [];
  for (const at of hasClocks ? [...dayStarts, ...shown] : dayStarts) {
    const isApart = (other) => Math.abs(other - at) >= gap && moment(other) !== moment(at);
    if (chosen.every(isApart)) chosen.push(at);
  }
  chosen.sort((a, b) => a - b);
  return chosen.map((at, order) => ({
    at,
    texts: [hasClocks && utterances[at].clock, dayOf(at) !== dayOf(chosen[order - 1]) && dayOf(at)].filter(Boolean),
  }));
}

function numberTicks(first, last, gap) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(gap)));
  const step = [1, 2, 5, 10].map((times) => times * power).find((size) => size >= gap);
  const ticks = [];
  for (let at = Math.ceil((first + 1) / step) * step - 1; at <= last; at += step)
    ticks.push({ at, texts: [moment(at)] });
  return ticks;
}
