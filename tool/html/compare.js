// The page of `allot compare`.

/**
 * It has the figures if its outcome is "fits".
 * @typedef {{allocator: string, outcome: string, note: string, ram_bytes: number,
 *     requested_bytes: number, header_bytes: number, padding_bytes: number, hole_bytes: number,
 *     longest_search: ?number}} Candidate
 */
/**
 * @typedef {{events: number, peak_requested_bytes: number, alignment: number,
 *     allocators: Candidate[], advice: string, caveats: Caveat[]}} CompareResult
 */
/** @typedef {TraceData & {result: CompareResult, pictures: Record<string, Picture>}} CompareData */

/** @typedef {'requested_bytes' | 'header_bytes' | 'padding_bytes' | 'hole_bytes'} RamPart */

/** @type {(Key & {field: RamPart})[]} */
const RAM_PARTS = [
  {field: 'requested_bytes', colour: 'c0', label: 'Requested'},
  {field: 'header_bytes', colour: 'c2', label: 'Headers'},
  {field: 'padding_bytes', colour: 'c3', label: 'Padding'},
  {field: 'hole_bytes', colour: 'c1', label: 'Holes'},
];

/** A bar is cut off at this many times the shortest, or one arena would flatten all the others. */
const LONGEST_BAR = 1.6;

/**
 * @param {CompareResult} result
 * @param {Candidate[]} served The least RAM first.
 * @returns {HTMLElement}
 */
function ramCard({allocators, peak_requested_bytes: peak}, served) {
  const whole = Math.max(
    ...served.map((row) => Math.min(row.ram_bytes, LONGEST_BAR * served[0].ram_bytes)),
  );
  /** @type {(row: Candidate) => HTMLElement} */
  const parts = (row) =>
    fill(
      bar(
        whole,
        ...RAM_PARTS.map(
          ({field, colour}) => /** @type {[number, string]} */ ([row[field], colour]),
        ),
      ),
      {class: row.ram_bytes > whole ? 'bar cut' : 'bar'},
      [],
    );
  /** @type {(holes: ?number) => string} */
  const search = (holes) =>
    holes === null ? 'linear' : holes === 0 ? 'none' : counted(holes, 'hole');
  const rows = [
    ...served.map((row) => [
      row.allocator,
      html('b', {}, grouped(row.ram_bytes)),
      parts(row),
      peak === 0 ? '-' : (row.ram_bytes / peak).toFixed(2),
      ...RAM_PARTS.slice(1).map(({field}) => grouped(row[field])),
      search(row.longest_search),
    ]),
    ...allocators
      .filter((row) => row.outcome !== 'fits')
      .map((row) => [row.allocator, row.outcome.replace('_', ' ')]),
  ];
  return card(
    'RAM needed',
    `In bytes, split at the peak of ${exactBytes(peak)} requested. Headers include the allocator's state.`,
    legend(RAM_PARTS),
    table(
      ['Allocator', 'RAM', '', '× peak', 'Headers', 'Padding', 'Holes', 'Longest search'],
      rows,
    ),
    html(
      'ul',
      {class: 'quiet notes'},
      ...allocators.map((row) => row.note && html('li', {}, `${row.allocator}: ${row.note}.`)),
    ),
  );
}

/**
 * @param {CompareData} data
 * @param {Candidate[]} served
 * @returns {HTMLElement}
 */
function compareTimeline(data, served) {
  const use = usePlot(data.moments, 1.1 * data.result.peak_requested_bytes || 1);
  const panels = served.map(({allocator}) => {
    const picture = data.pictures[allocator];
    return {
      allocator,
      picture,
      frame: addressPlot(picture, 150),
      gap: html('span', {class: 'quiet'}),
    };
  });
  const readout = html('div', {class: 'indented'});
  const show = (/** @type {number} */ index) => {
    readout.replaceChildren(figureList('readout', momentFigures(data, index)));
    for (const {picture, gap} of panels) {
      gap.textContent = ` largest gap ≈ ${roundBytes(picture.gaps[index])}`;
    }
  };
  const frames = [use, ...panels.map(({frame}) => frame)];
  return card(
    'Over time',
    'The bytes requested, then the offsets that each allocator uses in the RAM that it needs.',
    use,
    scrubber(data.moments, frames, 'End', peakIndex(data.moments), show),
    readout,
    html(
      'div',
      {class: 'columns'},
      ...panels.map(({allocator, frame, gap}) =>
        html('div', {}, html('h3', {class: 'indented'}, allocator, gap), frame),
      ),
    ),
  );
}

/**
 * @param {CompareData} data
 * @returns {Child[]}
 */
function comparePage(data) {
  const {subject, result} = data;
  const served = result.allocators
    .filter((row) => row.outcome === 'fits')
    .sort((a, b) => a.ram_bytes - b.ram_bytes);
  const headline =
    served.length === 0
      ? 'No allocator serves this trace'
      : `Least RAM: ${served[0].allocator}, with ${exactBytes(served[0].ram_bytes)}`;
  const facts = [subject, `aligned to ${result.alignment}`, counted(result.events, 'event')];
  return [
    pageHeader(
      'compare',
      facts,
      served.length > 0,
      headline,
      `${result.advice.replaceAll('`', '')} The figures hold for this trace only.`,
    ),
    caveatCard(result.caveats),
    ramCard(result, served),
    compareTimeline(data, served),
    ...profileCards(data, 'at the peak'),
  ];
}
