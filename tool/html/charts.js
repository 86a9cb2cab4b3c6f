// Bars, legends, and the frame that every plot has. Colours are the names of page.css's variables.

/** @typedef {{colour: string, label: string}} Key */
/** @typedef {{share: number, label: string}} Tick From 0 at the bottom to 1 at the top. */

/**
 * @param {Key[]} keys
 * @returns {HTMLElement}
 */
function legend(keys) {
  return html(
    'div',
    {class: 'legend'},
    ...keys.map(({colour, label}) =>
      html('span', {}, html('i', {style: `background: var(--${colour})`}), label),
    ),
  );
}

/**
 * @param {number} whole What a full width stands for.
 * @param {...[number, string]} parts Each one's amount and colour.
 * @returns {HTMLElement}
 */
function bar(whole, ...parts) {
  return html(
    'div',
    {'class': 'bar', 'aria-hidden': 'true'},
    ...parts.map(
      ([amount, colour]) =>
        amount > 0 &&
        html('i', {style: `width: ${(100 * amount) / whole}%; background: var(--${colour})`}),
    ),
  );
}

/**
 * @param {number} whole
 * @returns {Tick[]} At round numbers of bytes.
 */
function byteTicks(whole) {
  const step = 2 ** Math.ceil(Math.log2(Math.max(whole / 5, 1)));
  return Array.from({length: Math.floor(whole / step) + 1}, (_, i) => ({
    share: (i * step) / whole,
    label: roundBytes(i * step),
  }));
}

/**
 * @param {number} height In pixels.
 * @param {Tick[]} ticks
 * @param {Element} drawing Is stretched to fit.
 * @returns {HTMLElement}
 */
function plot(height, ticks, drawing) {
  return html(
    'div',
    {class: 'plot', style: `height: ${height}px`},
    drawing,
    ...ticks.map(({share, label}) =>
      html(
        'span',
        {'class': 'tick', 'style': `bottom: ${100 * share}%`, 'aria-hidden': 'true'},
        label,
      ),
    ),
  );
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} description
 * @param {...Child} shapes
 * @returns {SVGElement}
 */
function stretchedSvg(width, height, description, ...shapes) {
  return svg(
    'svg',
    {
      'viewBox': `0 0 ${width} ${height}`,
      'preserveAspectRatio': 'none',
      'role': 'img',
      'aria-label': description,
    },
    ...shapes,
  );
}

/**
 * @param {string[]} titles For what is counted by, and for the count.
 * @param {[string, number, string?][]} rows Each one's label, count and colour.
 * @returns {HTMLElement}
 */
function histogram(titles, rows) {
  const most = Math.max(...rows.map((row) => row[1]));
  const total = rows.reduce((sum, row) => sum + row[1], 0);
  return table(
    [titles[0], '', titles[1], 'Share'],
    rows.map(([label, count, colour]) => [
      label,
      bar(most, [count, colour ?? 'c0']),
      grouped(count),
      percent(count / (total || 1)),
    ]),
  );
}

/**
 * @param {number[]} classes Class N counts the numbers above 2 to the N-1, up to 2 to the N.
 * @param {(limit: number) => string} name
 * @returns {[string, number][]} From the first class that is not empty to the last.
 */
function classRows(classes, name) {
  const filled = classes.flatMap((count, i) => (count > 0 ? [i] : []));
  return classes.flatMap((count, i) =>
    i >= filled[0] && i <= filled[filled.length - 1] ? [[`≤ ${name(2 ** i)}`, count]] : [],
  );
}
