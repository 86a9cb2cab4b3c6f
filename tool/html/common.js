// Elements and numbers. Text reaches the page only as text nodes and attribute values.

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {{label: string, value: string, note?: string}} Figure */
/** @typedef {{message: string}} Caveat */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  for (const child of children) {
    if (child) {
      node.append(child);
    }
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @type {(number: number) => string} */
const grouped = new Intl.NumberFormat('en-US', {maximumFractionDigits: 1}).format;

/** @type {(number: number, noun: string) => string} */
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;

/** @type {(bytes: number) => string} */
const exactBytes = (bytes) => counted(bytes, 'byte');

/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @type {(owner: number) => string} */
const ownerName = (owner) => (owner === 0 ? 'Nobody' : `Owner ${owner}`);

/** @type {(text: string) => string} */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} bytes
 * @returns {string} Such as "96 KiB" or "1.5 MiB".
 */
function roundBytes(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${grouped(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/**
 * @param {string} command
 * @param {string[]} facts
 * @param {boolean} isGood
 * @param {string} headline
 * @param {string} lead
 * @returns {HTMLElement}
 */
function pageHeader(command, facts, isGood, headline, lead) {
  return html(
    'header',
    {},
    html('p', {class: 'quiet'}, [`allot ${command}`, ...facts].join(' · ')),
    html('h1', {class: isGood ? 'good' : 'bad'}, headline),
    html('p', {}, lead),
  );
}

/**
 * @param {string} title
 * @param {string} explanation
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function card(title, explanation, ...children) {
  return html(
    'section',
    {},
    html('h2', {}, title),
    html('p', {class: 'quiet'}, explanation),
    ...children,
  );
}

/**
 * @param {Caveat[]} caveats
 * @returns {Child}
 */
function caveatCard(caveats) {
  return (
    caveats.length > 0 &&
    html(
      'section',
      {class: 'caveats'},
      html('h2', {}, 'About this capture'),
      html('ul', {}, ...caveats.map((caveat) => html('li', {}, caveat.message))),
    )
  );
}

/**
 * @param {'tiles' | 'readout'} look
 * @param {Figure[]} figures
 * @returns {HTMLElement}
 */
function figureList(look, figures) {
  return html(
    'dl',
    {class: look},
    ...figures.map(({label, value, note}) =>
      html(
        'div',
        {},
        html('dt', {}, label),
        html('dd', {}, value),
        note && html('dd', {class: 'quiet'}, note),
      ),
    ),
  );
}

/**
 * @param {string[]} titles
 * @param {Child[][]} rows The first cell of each names it.
 * @param {number[]} [wordColumns] Those that hold text that may wrap.
 * @returns {HTMLElement}
 */
function table(titles, rows, wordColumns = []) {
  /** @type {(tag: 'th' | 'td', child: Child, column: number) => HTMLElement} */
  const cell = (tag, child, column) =>
    html(tag, wordColumns.includes(column) ? {class: 'words'} : {}, child);
  return html(
    'div',
    {class: 'scroller'},
    html(
      'table',
      {},
      html('thead', {}, html('tr', {}, ...titles.map((title, i) => cell('th', title, i)))),
      html(
        'tbody',
        {},
        ...rows.map((row) =>
          html('tr', {}, ...row.map((child, i) => cell(i === 0 ? 'th' : 'td', child, i))),
        ),
      ),
    ),
  );
}
