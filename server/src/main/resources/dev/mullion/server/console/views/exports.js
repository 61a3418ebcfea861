import {file, job} from '../api.js';
import {html, problem, show} from '../dom.js';
import {counted} from '../format.js';
import {tabbed} from './grid.js';

const FORMATS = {csv: 'CSV', xlsx: 'Excel', json: 'JSON', parquet: 'Parquet'};

/** Copy and Download, of all the rows of a script's last query. `result` is what the page has of them. */
export function exportTools(text, result) {
  const note = html('span', {class: 'quiet', id: 'exported', role: 'status'});
  const tools = html('span', {class: 'exports'});

  async function work(doing, task) {
    const stop = new AbortController();
    const buttons = [...tools.querySelectorAll(':scope > button')];
    buttons.forEach(button => button.disabled = true);
    show(note, `${doing}… `, html('button', {class: 'link', click: () => stop.abort()}, 'Cancel'));
    const warnings = [];
    const whole = async format => {
      const made = await job('download', {text, format}, stop.signal);
      warnings.push(...made.warnings);
      return file(made.file);
    };
    show(note, await task(whole).catch(problem), warnings.map(warning => html('span', {class: 'warning'}, warning)));
    buttons.forEach(button => button.disabled = false);
  }

  const copy = () => work('Copying', async whole => {
    const rows = result.more ? await allRows(await whole('jsonl')) : result.rows;
    await toClipboard(tabbed({columns: result.columns, rows}));
    return `Copied ${counted(rows.length, 'row')}.`;
  });
  const download = format => work('Running it again for the file', async whole => {
    const link = html('a', {href: URL.createObjectURL(await whole(format)), download: `result.${format}`});
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    return `Saved all rows as result.${format}.`;
  });
  return show(tools, note, (result.query || !result.more) && html('button', {click: copy}, 'Copy'),
    result.query && [html('span', {class: 'quiet'}, 'Download'),
      Object.entries(FORMATS).map(([format, name]) => html('button', {click: () => download(format)}, name))]);
}

/** Each value as its text, in the columns' order: JSON.parse would round a number, and move a key that is one. */
async function allRows(lines) {
  const member = /"(?:[^"\\]|\\.)*":("(?:[^"\\]|\\.)*"|[^,}]+)/g;
  const value = ([, json]) => json === 'null' || json.startsWith('"') ? JSON.parse(json) : json;
  return (await lines.text()).split('\n').filter(Boolean).map(line => [...line.matchAll(member)].map(value));
}

/** A page that is served without TLS from another machine is given no navigator.clipboard. */
async function toClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = event => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser did not allow the copy; download the rows instead.');
}
