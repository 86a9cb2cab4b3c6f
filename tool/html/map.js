// An allocator's memory at one moment, wrapped into rows like a hex dump.

/**
 * A block, or several small neighbours: offset, bytes, number of blocks, bytes requested, index of
 * the call site or -1, line or 0, owner, and index into BLOCK_STATES.
 * @typedef {[number, number, number, number, number, number, number, number]} PackedSpan
 */
/** @typedef {{address: ?string, bytes: number, spans: PackedSpan[], damage?: number}} MemoryMap */
/**
 * @typedef {{offset: number, bytes: number, blocks: number, requested: number, site?: string,
 *     line: number, owner: number, state: number}} Span
 */
/** @typedef {{name: string, keyOf: (span: Span) => Key}} Colouring */

/** @type {Key[]} */
const BLOCK_STATES = [
  {colour: 'c0', label: 'Live'},
  {colour: 'c4', label: 'Used by another allocator'},
  {colour: 'c5', label: 'In quarantine'},
  {colour: 'c1', label: 'Never freed'},
  {colour: 'c1', label: 'Unreachable'},
  {colour: 'c3', label: 'In the way'},
  {colour: 'rest', label: 'Unreadable'},
  {colour: 'bad', label: 'Likely culprit'},
];
const FIRST_FINDING = BLOCK_STATES.findIndex(({label}) => label === 'Unreachable');
const MAP_COLOURS = 6;
const MAP_MOST_ROWS = 24;
const MAP_ROW_PIXELS = 17;

/**
 * Gives a colour each to the labels that hold the most bytes.
 * @param {string} name
 * @param {Span[]} spans
 * @param {(span: Span) => string} labelOf
 * @returns {Colouring[]} None if all the spans have one label.
 */
function rankedColouring(name, spans, labelOf) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const span of spans) {
    totals.set(labelOf(span), (totals.get(labelOf(span)) ?? 0) + span.bytes);
  }
  const top = [...totals]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAP_COLOURS)
    .map(([label]) => label);
  /** @type {(span: Span) => Key} */
  const keyOf = (span) => {
    const rank = top.indexOf(labelOf(span));
    return rank < 0 ? {colour: 'rest', label: 'Others'} : {colour: `c${rank}`, label: top[rank]};
  };
  return totals.size > 1 ? [{name, keyOf}] : [];
}

/**
 * @param {Span} span
 * @returns {Key} For its blocks' mean size, in steps of four times.
 */
function sizeKey(span) {
  const step = Math.ceil(Math.log2(Math.max(span.bytes / span.blocks, 16)) / 2) - 2;
  const last = MAP_COLOURS - 1;
  return step < last
    ? {colour: `c${step}`, label: `≤ ${roundBytes(16 * 4 ** step)}`}
    : {colour: `c${last}`, label: 'Larger'};
}

/**
 * @param {Span[]} spans
 * @returns {Colouring[]} The most telling first.
 */
function colouringsOf(spans) {
  const byState = spans.some((span) => span.state > 0)
    ? [{name: 'state', keyOf: (/** @type {Span} */ span) => BLOCK_STATES[span.state]}]
    : [];
  const bySite = rankedColouring('call site', spans, (span) => span.site ?? 'Unknown');
  const hasFinding = spans.some((span) => span.state >= FIRST_FINDING);
  return [
    ...(hasFinding ? [...byState, ...bySite] : [...bySite, ...byState]),
    ...rankedColouring('owner', spans, (span) => ownerName(span.owner)),
    {name: 'size', keyOf: sizeKey},
  ];
}

/**
 * @param {MemoryMap} map
 * @param {number} offset
 * @returns {string}
 */
function addressAt(map, offset) {
  return map.address === null
    ? `+0x${offset.toString(16)}`
    : `0x${(BigInt(map.address) + BigInt(offset)).toString(16)}`;
}

/**
 * @param {MemoryMap} map
 * @param {Span} span
 * @param {string} lineNoun
 * @returns {string}
 */
function describeSpan(map, span, lineNoun) {
  const asked = span.requested > 0 ? ` (${grouped(span.requested)} requested)` : '';
  const traits = [
    span.state > 0 && BLOCK_STATES[span.state].label.toLowerCase(),
    span.line > 0 && `from ${lineNoun} ${span.line}`,
    span.site && `allocated by ${span.site}`,
    span.owner > 0 && `owner ${span.owner}`,
  ]
    .filter(Boolean)
    .join(', ');
  const opening = span.blocks === 1 ? 'A block of' : `${grouped(span.blocks)} blocks within`;
  return (
    `${addressAt(map, span.offset)}: ${opening} ${exactBytes(span.bytes)}${asked}` +
    (traits && `${span.blocks === 1 ? ',' : '; among them one'} ${traits}`)
  );
}

/**
 * @param {number} rowBytes
 * @param {number} offset
 * @param {number} bytes
 * @returns {string} An SVG path, in which a row is 1000 wide and 1 high.
 */
function wrappedPath(rowBytes, offset, bytes) {
  let path = '';
  for (let at = offset; at < offset + bytes;) {
    const row = Math.floor(at / rowBytes);
    const end = Math.min(offset + bytes, (row + 1) * rowBytes);
    const width = Math.max((1000 * (end - at)) / rowBytes, 0.4).toFixed(2);
    path += `M${((1000 * (at % rowBytes)) / rowBytes).toFixed(2)} ${row + 0.08}h${width}v.84h-${width}z`;
    at = end;
  }
  return path;
}

/**
 * @param {Span[]} spans
 * @param {Colouring} colouring
 * @param {number} rowBytes
 * @returns {(Key & {path: string})[]}
 */
function layersOf(spans, colouring, rowBytes) {
  /** @type {Map<string, Key & {path: string}>} */
  const layers = new Map();
  for (const span of spans) {
    const key = colouring.keyOf(span);
    const layer = layers.get(key.colour) ?? {...key, path: ''};
    layer.path += wrappedPath(rowBytes, span.offset, span.bytes);
    layers.set(key.colour, layer);
  }
  const rank = (/** @type {Key} */ key) => (key.colour === 'bad' ? 'z' : key.colour);
  return [...layers.values()].sort((a, b) => rank(a).localeCompare(rank(b)));
}

/**
 * Lets the pointer and the arrow keys pick a span.
 * @param {HTMLElement} frame
 * @param {Span[]} spans At least one.
 * @param {{rowBytes: number, rows: number}} shape
 * @param {(span: Span) => void} show
 */
function listenForPicks(frame, spans, {rowBytes, rows}, show) {
  let picked = -1;
  const pick = (/** @type {number} */ index) => {
    picked = Math.min(Math.max(index, 0), spans.length - 1);
    show(spans[picked]);
  };
  const indexAt = (/** @type {number} */ offset) => {
    const index = spans.findIndex((span) => span.offset + span.bytes > offset);
    return index < 0 ? spans.length : index;
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const box = frame.getBoundingClientRect();
    const row = Math.floor((rows * (event.clientY - box.top)) / box.height);
    pick(indexAt(rowBytes * (row + (event.clientX - box.left) / box.width)));
  };
  frame.addEventListener('pointermove', follow);
  frame.addEventListener('pointerdown', follow);
  frame.addEventListener('keydown', (event) => {
    const offset = spans[Math.max(picked, 0)].offset;
    const index = new Map([
      ['ArrowLeft', picked - 1],
      ['ArrowRight', picked + 1],
      ['ArrowUp', Math.min(indexAt(offset - rowBytes), picked - 1)],
      ['ArrowDown', Math.max(indexAt(offset + rowBytes), picked + 1)],
      ['Home', 0],
      ['End', spans.length],
    ]).get(event.key);
    if (index !== undefined) {
      event.preventDefault();
      pick(index);
    }
  });
}

/**
 * @param {MemoryMap} map
 * @param {string[]} sites
 * @param {string} lineNoun
 * @returns {HTMLElement}
 */
function memoryMap(map, sites, lineNoun) {
  /** @type {Span[]} */
  const spans = map.spans.map(([offset, bytes, blocks, requested, site, line, owner, state]) => ({
    offset,
    bytes,
    blocks,
    requested,
    site: sites[site],
    line,
    owner,
    state,
  }));
  if (spans.length === 0) {
    return html('p', {}, 'No block is live.');
  }
  const rowBytes = 2 ** Math.ceil(Math.log2(Math.max(map.bytes / MAP_MOST_ROWS, 1024)));
  const rows = Math.ceil(map.bytes / rowBytes);
  const blocks = svg('g', {});
  const outline = svg('path', {class: 'picked'});
  const ticks = Array.from({length: Math.ceil(rows / 2)}, (_, i) => ({
    share: 1 - (2 * i + 0.5) / rows,
    label: addressAt(map, 2 * i * rowBytes),
  }));
  const frame = plot(
    rows * MAP_ROW_PIXELS,
    ticks,
    stretchedSvg(
      1000,
      rows,
      'The blocks, by address',
      svg('path', {d: wrappedPath(rowBytes, 0, map.bytes), fill: 'var(--well)'}),
      blocks,
      outline,
    ),
  );
  fill(
    frame,
    {
      'class': 'plot map',
      'tabindex': '0',
      'role': 'application',
      'aria-label': 'Map of the blocks. The arrow keys move between them.',
    },
    [],
  );
  frame.style.marginLeft = `${Math.max(68, 7 * addressAt(map, map.bytes).length + 10)}px`;

  if (map.damage !== undefined) {
    const left = (100 * (map.damage % rowBytes)) / rowBytes;
    const top = MAP_ROW_PIXELS * (Math.floor(map.damage / rowBytes) + 0.5);
    frame.append(html('span', {class: 'damage', style: `left: ${left}%; top: ${top}px`}));
  }

  const caption = html(
    'p',
    {'class': 'picked-text', 'aria-live': 'polite'},
    map.damage !== undefined &&
      `The ring is at ${addressAt(map, map.damage)}, the first inconsistency. `,
    `A row is ${roundBytes(rowBytes)}. Point at a block, or focus the map and use the arrow keys.`,
  );
  listenForPicks(frame, spans, {rowBytes, rows}, (span) => {
    outline.setAttribute('d', wrappedPath(rowBytes, span.offset, span.bytes));
    caption.textContent = describeSpan(map, span, lineNoun);
  });

  const colourings = colouringsOf(spans);
  const choice = html('select', {}, ...colourings.map(({name}) => html('option', {}, name)));
  const keys = html('div', {});
  const colour = () => {
    const layers = layersOf(spans, colourings[choice.selectedIndex], rowBytes);
    blocks.replaceChildren(
      ...layers.map((layer) => svg('path', {d: layer.path, fill: `var(--${layer.colour})`})),
    );
    keys.replaceChildren(legend(layers));
  };
  choice.addEventListener('change', colour);
  colour();
  return html(
    'div',
    {},
    html('label', {class: 'controls quiet'}, 'Colour by', choice),
    keys,
    frame,
    caption,
  );
}
