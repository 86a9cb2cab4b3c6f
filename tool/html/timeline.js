// Time runs from left to right, one column for each moment, under a cursor that a slider moves.

/**
 * The state after `event` events, which is the fullest of its stretch of the trace. `least` is the
 * fewest bytes that are live in that stretch.
 * @typedef {{event: number, line: number, blocks: number, bytes: number, least: number,
 *     time?: number}} Moment
 */
/**
 * One allocator through the moments. A column has a letter for each part of the memory, from the
 * lowest address up: 'a' if it is empty, to 'z' if it is full.
 * @typedef {{bytes: number, columns: string[], gaps: number[], map?: MemoryMap}} Picture
 */
/**
 * @typedef {{subject: string, line_noun: string, last_line: number, ticks_per_second: number,
 *     sites: string[], moments: Moment[], profile: Profile}} TraceData
 */

/**
 * Keeps `canvas` showing a grid of shades, in the theme's colour.
 * @param {HTMLCanvasElement} canvas
 * @param {(x: number, y: number) => number} letterAt
 * @returns {() => void} Draws it again.
 */
function shade(canvas, letterAt) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const draw = () => {
    const {width, height} = canvas;
    const image = context.createImageData(width, height);
    for (let i = 0; i < width * height; i++) {
      const share = (letterAt(i % width, Math.floor(i / width)) - 97) / 25;
      image.data[4 * i + 3] = share === 0 ? 0 : 255 * (0.2 + 0.8 * share ** 1.5);
    }
    context.putImageData(image, 0, 0);
    context.globalCompositeOperation = 'source-in';
    context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue('--c0');
    context.fillRect(0, 0, width, height);
  };
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
  draw();
  return draw;
}

/**
 * @param {Picture} picture
 * @param {number} height
 * @returns {HTMLElement}
 */
function addressPlot({bytes, columns}, height) {
  const rows = columns[0].length;
  const canvas = html('canvas', {
    'width': `${columns.length}`,
    'height': `${rows}`,
    'role': 'img',
    'aria-label': 'Which addresses are in use, over time',
  });
  shade(canvas, (x, y) => columns[x].charCodeAt(rows - 1 - y));
  return plot(height, byteTicks(bytes), canvas);
}

/**
 * @param {Moment[]} moments
 * @param {number} whole The bytes at the top.
 * @param {number[]} [gaps]
 * @param {number} [wanted] The size of a request that fails.
 * @returns {HTMLElement}
 */
function usePlot(moments, whole, gaps, wanted = Infinity) {
  const width = moments.length;
  const y = (/** @type {number} */ bytes) => (1000 * (1 - bytes / whole)).toFixed(1);
  const steps = (/** @type {number[]} */ values) =>
    values.map((bytes, x) => `V${y(bytes)}H${x + 1}`).join('');
  /** @type {(values: number[], opacity: string) => SVGElement} */
  const area = (values, opacity) =>
    svg('path', {d: `M0 1000${steps(values)}V1000z`, fill: 'var(--c0)', opacity});
  /** @type {(values: number[], colour: string) => SVGElement} */
  const curve = (values, colour) =>
    svg('path', {
      class: 'curve',
      d: `M0 ${y(values[0])}${steps(values)}`,
      stroke: `var(--${colour})`,
    });

  const ticks = byteTicks(whole);
  const highs = moments.map((moment) => moment.bytes);
  return plot(
    150,
    ticks,
    stretchedSvg(
      width,
      1000,
      'Bytes in use, over time',
      svg('path', {
        class: 'grid',
        d: ticks.map(({share}) => `M0 ${y(share * whole)}H${width}`).join(''),
      }),
      area(highs, '0.25'),
      area(
        moments.map((moment) => moment.least),
        '0.2',
      ),
      curve(highs, 'c0'),
      gaps && curve(gaps, 'c1'),
      wanted <= whole && svg('path', {class: 'curve wanted', d: `M0 ${y(wanted)}H${width}`}),
    ),
  );
}

/**
 * @param {TraceData} data
 * @param {number} index
 * @returns {Figure[]}
 */
function momentFigures(data, index) {
  const {event, line, blocks, bytes, time} = data.moments[index];
  const figures = [
    {label: 'After event', value: grouped(event), note: `${data.line_noun} ${line}`},
    {label: 'Requested', value: exactBytes(bytes), note: `in ${counted(blocks, 'block')}`},
  ];
  if (time === undefined) {
    return figures;
  }
  const value =
    data.ticks_per_second > 0
      ? `${(time / data.ticks_per_second).toFixed(3)} s`
      : counted(time, 'tick');
  return [...figures, {label: 'Time', value}];
}

/**
 * A slider, and a cursor on each of `plots` that follows it and can be dragged.
 * @param {Moment[]} moments
 * @param {HTMLElement[]} plots
 * @param {string} lastName What the last moment is.
 * @param {number} first The moment to begin at.
 * @param {(index: number) => void} show
 * @returns {HTMLElement}
 */
function scrubber(moments, plots, lastName, first, show) {
  const last = moments.length - 1;
  const slider = html('input', {
    'type': 'range',
    'min': '0',
    'max': `${last}`,
    'aria-label': 'Moment',
  });
  const cursors = plots.map((frame) => frame.appendChild(html('div', {class: 'cursor'})));
  const go = (/** @type {number} */ wanted) => {
    const index = Math.min(Math.max(wanted, 0), last);
    slider.valueAsNumber = index;
    slider.setAttribute(
      'aria-valuetext',
      `event ${grouped(moments[index].event)}, ${exactBytes(moments[index].bytes)} requested`,
    );
    for (const cursor of cursors) {
      cursor.style.left = `${(100 * (index + 0.5)) / moments.length}%`;
    }
    show(index);
  };
  slider.addEventListener('input', () => go(slider.valueAsNumber));
  for (const frame of plots) {
    const drag = (/** @type {PointerEvent} */ event) => {
      const box = frame.getBoundingClientRect();
      if (event.buttons === 1) {
        go(Math.floor((moments.length * (event.clientX - box.left)) / box.width));
      }
    };
    frame.classList.add('scrubbed');
    frame.addEventListener('pointerdown', drag);
    frame.addEventListener('pointermove', drag);
  }
  /** @type {(name: string, index: number) => HTMLElement} */
  const jump = (name, index) => {
    const button = html('button', {}, name);
    button.addEventListener('click', () => go(index));
    return button;
  };
  go(first);
  return html(
    'div',
    {class: 'indented'},
    slider,
    html(
      'div',
      {class: 'axis'},
      html('span', {}, 'start'),
      html('span', {}, `event ${grouped(moments[last].event)}`),
    ),
    html('div', {class: 'controls'}, jump('Peak', peakIndex(moments)), jump(lastName, last)),
  );
}

/**
 * @param {Moment[]} moments
 * @returns {number} Of the first that has the most bytes.
 */
function peakIndex(moments) {
  const most = Math.max(...moments.map((moment) => moment.bytes));
  return moments.findIndex((moment) => moment.bytes === most);
}
