// The page of `allot replay`.

/**
 * @typedef {{event: number, line: number, live_blocks: number, live_bytes: number,
 *     used_bytes: number, free_bytes: number, free_slot_bytes: number, holes: number,
 *     largest_hole_bytes: number, largest_request_bytes: number, fragmentation: number}} Snapshot
 */
/** @typedef {Snapshot & {reason: string, call: string, requested_bytes: number}} Failure */
/**
 * What --json prints. It has `at_peak` and its two figures if it has no `failure`.
 * @typedef {{allocator: string, events: number, heap_bytes: number, pool_bytes?: number,
 *     alignment: number, overhead_bytes: number, peak_requested_bytes: number,
 *     peak_used_bytes: number, lowest_free_bytes: number, at_peak: Snapshot, failure?: Failure,
 *     caveats: Caveat[]}} ReplayResult
 */
/**
 * @typedef {TraceData & {result: ReplayResult, picture: Picture & {map: MemoryMap},
 *     failed_site: number}} ReplayData
 */

/** @type {Record<string, string>} */
const FAILURE_REASONS = {
  exhausted: 'not enough is free',
  fragmented: 'enough is free, but no hole is large enough',
  passed_over: 'a hole is large enough, but the constant-time search does not try it',
  stranded: 'enough is free, but in slots of other sizes',
  unaligned: 'a hole is large enough, but not with the room to align the block',
};

/**
 * @param {ReplayData} data
 * @returns {HTMLElement}
 */
function replayHeader({subject, result, sites, failed_site: failedSite, line_noun: lineNoun}) {
  const {failure} = result;
  const heap = result.heap_bytes;
  const room =
    (heap % 1024 === 0 ? `${grouped(heap / 1024)} KiB` : exactBytes(heap)) +
    (result.pool_bytes ? ` and ${exactBytes(result.pool_bytes)} of pools` : '');
  const facts = [
    subject,
    `${result.allocator} of ${exactBytes(result.heap_bytes)}`,
    `aligned to ${result.alignment}`,
    counted(result.events, 'event'),
  ];
  if (!failure) {
    return pageHeader(
      'replay',
      facts,
      true,
      `Fits in ${room}`,
      `At the fullest moment ${exactBytes(result.lowest_free_bytes)} stay free. ` +
        'That holds for this trace only: another run may need more.',
    );
  }
  const caller = failedSite in sites ? ` from ${sites[failedSite]}` : '';
  return pageHeader(
    'replay',
    facts,
    false,
    `Does not fit in ${room}: ${failure.reason.replace('_', ' ')}`,
    `At ${lineNoun} ${failure.line}, ${failure.call === 'alloc' ? 'an alloc for' : 'a realloc to'} ` +
      `${exactBytes(failure.requested_bytes)}${caller} fails: ${FAILURE_REASONS[failure.reason]}.`,
  );
}

/**
 * @param {ReplayResult} result
 * @returns {Figure[]}
 */
function replayFigures(result) {
  const {failure} = result;
  const peak = {
    label: 'Peak requested',
    value: grouped(result.peak_requested_bytes),
    note: failure ? 'bytes, whole trace' : 'bytes live at once',
  };
  if (!failure) {
    return [
      peak,
      {label: 'Peak used', value: grouped(result.peak_used_bytes), note: 'bytes with overheads'},
      {label: 'Low-water mark', value: grouped(result.lowest_free_bytes), note: 'bytes free'},
      {
        label: 'Largest request',
        value: grouped(result.at_peak.largest_request_bytes),
        note: 'bytes, at the peak',
      },
      {
        label: 'Fragmentation',
        value: percent(result.at_peak.fragmentation),
        note: `in ${counted(result.at_peak.holes, 'hole')}, at the peak`,
      },
    ];
  }
  return [
    {label: 'Wanted', value: grouped(failure.requested_bytes), note: 'bytes'},
    {label: 'Largest hole', value: grouped(failure.largest_hole_bytes), note: 'bytes'},
    {
      label: 'Free',
      value: grouped(failure.free_bytes),
      note:
        `bytes, in ${counted(failure.holes, 'hole')}` +
        (failure.free_slot_bytes > 0 ? ' and in slots' : ''),
    },
    {
      label: 'Used',
      value: grouped(failure.used_bytes),
      note: `bytes, in ${counted(failure.live_blocks, 'block')}`,
    },
    peak,
  ];
}

/**
 * @param {ReplayData} data
 * @returns {HTMLElement}
 */
function replayTimeline(data) {
  const {
    moments,
    picture,
    result: {failure},
  } = data;
  const wanted = failure?.requested_bytes ?? Infinity;
  const plots = [usePlot(moments, picture.bytes, picture.gaps, wanted), addressPlot(picture, 256)];
  const keys = [
    {colour: 'c0', label: 'Requested and live'},
    {colour: 'c1', label: 'Largest gap between blocks'},
    ...(wanted <= picture.bytes ? [{colour: 'bad', label: 'The request that fails'}] : []),
  ];
  const readout = html('div', {class: 'indented'});
  const strip = html('canvas', {
    'class': 'strip',
    'width': `${picture.columns[0].length}`,
    'height': '1',
    'role': 'img',
    'aria-label': 'Which addresses are in use at this moment',
  });
  let column = picture.columns[0];
  const drawStrip = shade(strip, (x) => column.charCodeAt(x));
  const show = (/** @type {number} */ index) => {
    column = picture.columns[index];
    drawStrip();
    readout.replaceChildren(
      figureList('readout', [
        ...momentFigures(data, index),
        {
          label: 'Largest gap',
          value: `≈ ${roundBytes(picture.gaps[index])}`,
          note: 'between blocks',
        },
      ]),
    );
  };
  return card(
    failure ? 'Up to the failure' : 'Over time',
    'Above, how much is in use; below, at which offsets. Drag the cursor, or use the slider.',
    html('div', {class: 'indented'}, legend(keys)),
    ...plots,
    scrubber(
      moments,
      plots,
      failure ? 'Failure' : 'End',
      failure ? moments.length - 1 : peakIndex(moments),
      show,
    ),
    readout,
    html(
      'div',
      {class: 'indented'},
      strip,
      html(
        'div',
        {class: 'axis'},
        html('span', {}, '0'),
        html('span', {}, 'the heap at this moment'),
        html('span', {}, roundBytes(picture.bytes)),
      ),
    ),
  );
}

/**
 * @param {ReplayData} data
 * @returns {Child[]}
 */
function replayPage(data) {
  const {result} = data;
  const moment = result.failure ? 'at the failure' : 'at the peak';
  const {line, live_blocks: blocks} = result.failure ?? result.at_peak;
  return [
    replayHeader(data),
    caveatCard(result.caveats),
    figureList('tiles', replayFigures(result)),
    replayTimeline(data),
    card(
      `The heap ${moment}`,
      `${capitalised(data.line_noun)} ${line}, with ${counted(blocks, 'block')} live. Blank is ` +
        `${result.allocator === 'arena' ? 'freed blocks, ' : ''}free memory, headers and the allocator's own state.`,
      memoryMap(data.picture.map, data.sites, data.line_noun),
    ),
    ...profileCards(data, moment),
  ];
}
