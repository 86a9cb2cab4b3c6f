// The page of `allot inspect`.

/**
 * @typedef {{maps: MemoryMap[], region_count: number, size_classes: number[],
 *     hole_classes: number[], sizes: Groups, sites: Groups, owners: Groups}} DumpBlocks
 */
/**
 * @typedef {{owner: number, blocks: number, bytes: number, peak: number, quota: ?number}} Account
 */
/**
 * Empty notes say nothing. `blockers` and `unreachable` describe the first few such blocks.
 * @typedef {DumpBlocks & {name: string, verdict: string, notes: string[], total_bytes: number,
 *     used_bytes: number, free_bytes: number, failures: number, lowest_free_bytes?: number,
 *     used_blocks?: number, free_blocks?: number, largest_hole_bytes?: number,
 *     blocker_count: number, blockers: string[], unreachable: string[],
 *     accounts: Account[], is_searched: boolean}} FoundAllocator
 */
/**
 * @typedef {{subject: string, verdict: string, explanation: string, notes: string[],
 *     dump_bytes: number, allocator_count: number,
 *     allocators: FoundAllocator[], sites: string[]}} InspectData
 */

/**
 * @param {FoundAllocator} found
 * @returns {Figure[]}
 */
function allocatorFigures(found) {
  /** @type {(count: number | undefined, noun: string) => string} */
  const bytesIn = (count, noun) =>
    count === undefined ? 'bytes' : `bytes, in ${counted(count, noun)}`;
  /** @type {[string, number | undefined, string][]} */
  const figures = [
    ['Total', found.total_bytes, 'bytes'],
    ['Used', found.used_bytes, bytesIn(found.used_blocks, 'block')],
    [
      'Free',
      found.free_bytes,
      bytesIn(found.free_blocks, found.largest_hole_bytes === undefined ? 'slot' : 'hole'),
    ],
    ['Largest hole', found.largest_hole_bytes, 'bytes'],
    ['Low-water mark', found.lowest_free_bytes, 'bytes free'],
    ['Failures', found.failures || undefined, 'on record'],
  ];
  return figures.flatMap(([label, value, note]) =>
    value === undefined ? [] : [{label, value: grouped(value), note}],
  );
}

/**
 * @param {string[]} blocks
 * @param {number} count
 * @returns {HTMLElement}
 */
function blockList(blocks, count) {
  return html(
    'ul',
    {class: 'notes'},
    ...blocks.map((block) => html('li', {}, html('code', {}, block))),
    count > blocks.length && html('li', {}, `and ${grouped(count - blocks.length)} more`),
  );
}

/**
 * @param {FoundAllocator} found
 * @param {InspectData} data
 * @returns {Child[]}
 */
function blockCards(found, data) {
  const {size, site, owner} = groupingsOf(found, data.sites);
  const leaked = found.sizes.leaked;
  const accounts = found.accounts.map(({owner: number, blocks, bytes, peak, quota}) => [
    ownerName(number),
    ...[blocks, bytes, peak].map(grouped),
    quota === null ? 'none' : grouped(quota),
  ]);
  return [
    card('Live blocks', 'What holds the memory.', rankingTable(site ?? size, 'live')),
    owner &&
      card(
        'Owners',
        'In bytes requested.',
        accounts.length === 0
          ? rankingTable(owner, 'live')
          : table(['Owner', 'Blocks', 'Bytes', 'Peak', 'Quota'], accounts),
      ),
    card(
      'Sizes',
      'Of the live blocks.',
      histogram(['Size', 'Blocks'], classRows(found.size_classes, roundBytes)),
    ),
    (found.largest_hole_bytes ?? 0) > 0 &&
      card(
        'Holes',
        'By the request that each would hold.',
        histogram(['Size', 'Holes'], classRows(found.hole_classes, roundBytes)),
      ),
    found.is_searched &&
      (leaked.blocks === 0
        ? card('Unreachable blocks', 'None: something points to every live block.')
        : card(
            'Unreachable blocks',
            `Nothing points to ${exactBytes(leaked.bytes)} in ${counted(leaked.blocks, 'block')}.`,
            rankingTable(site ?? size, 'leaked'),
            blockList(found.unreachable, leaked.blocks),
          )),
  ];
}

/**
 * @param {FoundAllocator} found
 * @param {InspectData} data
 * @returns {Child[]}
 */
function allocatorCards(found, data) {
  const unmapped = found.region_count - found.maps.length;
  return [
    html(
      'header',
      {class: 'part'},
      html(
        'h2',
        {},
        `${found.name}: `,
        html('span', {class: found.verdict === 'healthy' ? 'good' : 'bad'}, found.verdict),
      ),
      ...found.notes.map((note) => note && html('p', {}, note)),
    ),
    found.total_bytes > 0 && figureList('tiles', allocatorFigures(found)),
    found.verdict === 'fragmented' &&
      found.blocker_count > 0 &&
      card(
        'In the way',
        'Freeing these would serve the request.',
        blockList(found.blockers, found.blocker_count),
      ),
    found.maps.length > 0 &&
      card(
        'Map',
        `Blank is free memory and headers.${unmapped > 0 ? ` ${counted(unmapped, 'region')} not drawn.` : ''}`,
        ...found.maps.map((map) => memoryMap(map, data.sites, 'line')),
      ),
    found.sizes.live.blocks > 0 && html('div', {class: 'columns'}, ...blockCards(found, data)),
  ];
}

/**
 * @param {InspectData} data
 * @returns {Child[]}
 */
function inspectPage(data) {
  const facts = [
    data.subject,
    roundBytes(data.dump_bytes),
    counted(data.allocator_count, 'allocator'),
  ];
  const omitted = data.allocator_count - data.allocators.length;
  const notes = [
    ...data.notes,
    omitted > 0 ? `Only the text below has the last ${counted(omitted, 'allocator')}.` : '',
  ];
  return [
    pageHeader(
      'inspect',
      facts,
      data.verdict === 'healthy',
      capitalised(data.verdict),
      data.explanation,
    ),
    caveatCard(notes.filter(Boolean).map((message) => ({message}))),
    ...data.allocators.flatMap((found) => allocatorCards(found, data)),
  ];
}
