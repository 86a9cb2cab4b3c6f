// Builds the page for the command that wrote it.

{
  const byId = (/** @type {string} */ id) =>
    /** @type {HTMLElement} */ (document.getElementById(id));
  const data = JSON.parse(byId('data').textContent ?? '');
  /** @type {Record<string, (data: any) => Child[]>} */
  const pages = {replay: replayPage, compare: comparePage, inspect: inspectPage};
  fill(byId('report'), {}, pages[data.command](data));
  // Left open, it is what a reader without scripts sees.
  byId('as-text').removeAttribute('open');
}
