// What the program asks for, whatever the allocator.

/**
 * The blocks that share a size, a call site or an owner. The lines are those of its leaks.
 * @typedef {{key: number, blocks: number, bytes: number, first_line: number,
 *     last_line: number}} Group
 */
/** @typedef {{groups: number, blocks: number, bytes: number, top: Group[]}} Ranking */
/** @typedef {{requests: Ranking, live: Ranking, leaked: Ranking}} Groups */
/**
 * @typedef {{size_classes: number[], lifetime_classes: number[], sizes: Groups, sites: Groups,
 *     owners: Groups}} Profile
 */
/** @typedef {{title: string, groups: Groups, name: (key: number) => Child}} Grouping */

/**
 * @param {{sizes: Groups, sites: Groups, owners: Groups}} profile
 * @param {string[]} sites
 * @returns {{size: Grouping, site: ?Grouping, owner: ?Grouping}} Null for what is not known.
 */
function groupingsOf(profile, sites) {
  /** @type {(grouping: Grouping, unknown: number) => ?Grouping} */
  const ifKnown = (grouping, unknown) =>
    Object.values(grouping.groups).some((ranking) =>
      ranking.top.some((group) => group.key !== unknown),
    )
      ? grouping
      : null;
  return {
    size: {title: 'Size', groups: profile.sizes, name: exactBytes},
    site: ifKnown(
      {
        title: 'Call site',
        groups: profile.sites,
        name: (key) => html('code', {}, sites[key] ?? 'unknown'),
      },
      -1,
    ),
    owner: ifKnown({title: 'Owner', groups: profile.owners, name: ownerName}, 0),
  };
}

/**
 * @param {Grouping} grouping
 * @param {keyof Groups} measure
 * @param {{titles: string[], cells: (group: Group) => Child[]}} [more] Further columns.
 * @returns {HTMLElement}
 */
function rankingTable({title, groups, name}, measure, more) {
  const ranking = groups[measure];
  const weight = measure === 'requests' ? 'blocks' : 'bytes';
  const most = ranking.top[0]?.[weight];
  const rows = ranking.top.map((group) => [
    name(group.key),
    bar(most, [group[weight], measure === 'leaked' ? 'c1' : 'c0']),
    grouped(group.blocks),
    grouped(group.bytes),
    ...(more?.cells(group) ?? []),
  ]);
  const rest = (/** @type {'blocks' | 'bytes'} */ sum) =>
    grouped(ranking.top.reduce((left, group) => left - group[sum], ranking[sum]));
  if (ranking.groups > rows.length) {
    rows.push([`${grouped(ranking.groups - rows.length)} more`, '', rest('blocks'), rest('bytes')]);
  }
  const titles = [title, '', measure === 'requests' ? 'Requests' : 'Blocks', 'Bytes'];
  return table([...titles, ...(more?.titles ?? [])], rows, title === 'Call site' ? [0] : []);
}

/**
 * @param {TraceData} data
 * @param {Grouping} grouping
 * @returns {HTMLElement}
 */
function leakCard({line_noun: lineNoun, last_line: lastLine}, grouping) {
  const {blocks, bytes} = grouping.groups.leaked;
  if (blocks === 0) {
    return card('Leaks', 'None: every block is freed by the end of the trace.');
  }
  /** @type {(group: Group) => Child[]} */
  const cells = ({first_line: first, last_line: last}) => [
    first === last ? `${first}` : `${first} to ${last}`,
    fill(bar(lastLine, [first - 1, 'well'], [last - first + 1, 'rest']), {class: 'bar track'}, []),
  ];
  return card(
    'Possible leaks',
    `The trace ends with ${exactBytes(bytes)} live in ${counted(blocks, 'block')}. Early ones may be ` +
      'meant to stay, and late ones still in use: suspect a row that spans the trace.',
    rankingTable(grouping, 'leaked', {titles: [`Allocated at ${lineNoun}`, 'Start to end'], cells}),
  );
}

/**
 * @param {TraceData} data
 * @param {string} moment Such as "at the peak".
 * @returns {Child[]}
 */
function profileCards(data, moment) {
  const {profile, sites} = data;
  const {size, site, owner} = groupingsOf(profile, sites);
  const leaked = profile.sizes.leaked;
  const chief = site ?? size;
  return [
    html(
      'div',
      {class: 'columns'},
      card(
        `Live ${moment}`,
        'What holds the memory, in bytes requested.',
        rankingTable(chief, 'live'),
      ),
      card(
        `Busiest ${site ? 'call sites' : 'sizes'}`,
        'By number of requests, in the whole trace.',
        rankingTable(chief, 'requests'),
      ),
    ),
    (site || owner) &&
      html(
        'div',
        {class: 'columns'},
        site &&
          card(
            'Busiest sizes',
            'A pool for one of these serves it faster, with no header.',
            rankingTable(size, 'requests'),
          ),
        owner && card('Owners', `Live ${moment}.`, rankingTable(owner, 'live')),
      ),
    html(
      'div',
      {class: 'columns'},
      card(
        'Sizes',
        'Of every alloc and realloc.',
        histogram(['Size', 'Requests'], classRows(profile.size_classes, roundBytes)),
      ),
      card(
        'Lifetimes',
        "In events, from a block's alloc to its free.",
        histogram(
          ['Events', 'Blocks'],
          [...classRows(profile.lifetime_classes, grouped), ['Never freed', leaked.blocks, 'c1']],
        ),
      ),
    ),
    leakCard(data, chief),
  ];
}
