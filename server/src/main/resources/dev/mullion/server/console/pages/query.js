import {call, follow} from '../api.js';
import {empty, heading, html, problem, show, update} from '../dom.js';
import {counted, duration} from '../format.js';
import {keep, kept} from '../store.js';
import {browser, completions} from '../views/browser.js';
import {chart} from '../views/chart.js';
import {editorIn, mark, unmark} from '../views/editor.js';
import {exportTools} from '../views/exports.js';
import {grid} from '../views/grid.js';
import {remember, showHistory} from '../views/history.js';
import {plan} from '../views/plan.js';

const SYMBOLS = {
  'σ': 'select', 'π': 'project', 'ρ': 'rename', 'τ': 'sort', 'λ': 'limit', 'γ': 'group', 'δ': 'distinct', '⋈': 'join', '∪': 'union', '→': 'name',
};
const EXAMPLE = `Readings := [
| sensor | day | level |
| north  | 1   | 10    |
| north  | 2   | 14    |
| north  | 3   | 11    |
| south  | 1   | 8     |
| south  | 2   | 9     |
| south  | 3   | 12    |
];
ROLLING AVG(level) OVER 2 ROWS SORT day PER sensor AS smooth (Readings)`;

// The page's parts last as long as the tab, so its results are there after a visit to another.
const box = html('div');
const actions = [
  html('button', {class: 'primary', id: 'run', title: 'Ctrl+Enter', click: () => start('rows')}, 'Run'),
  html('button', {id: 'explain', title: 'Draw the plan without running it', click: () => start('plan')}, 'Explain'),
  html('button', {id: 'analyze', title: 'Run it, and draw the plan with rows and times', click: () => start('analyze')}, 'Analyze'),
];
const stop = html('button', {class: 'danger', id: 'stop', hidden: true, click: () => working?.abort()}, 'Stop');
const status = html('span', {class: 'quiet', id: 'status'});
const replaced = html('span', {class: 'quiet', id: 'replaced'});
const tabs = html('div', {class: 'tabs', role: 'group', 'aria-label': 'View'});
const stale = html('p', {class: 'warning', id: 'stale', hidden: true});
const [notes, tree, scripts] = [html('div'), html('div', {class: 'tree'}), html('div', {class: 'scripts'})];
const output = html('div', {id: 'output'});

let editor;
let working = null;
let view = 'Rows';
/** The text that was last run, and the answers for its rows and its plan, where they were asked for. */
let last = {};

/** Takes up the user's draft, and the run that this tab had going before it was loaded anew. */
export function startQueryBox({browsable}) {
  editor = editorIn(box, {run: () => start('rows'), names: (path, text) => completions(browsable, path, text)});
  editor.setValue(kept('draft', '', sessionStorage) || kept('draft', ''));
  editor.clearHistory();
  editor.on('change', () => {
    // Each tab has its own, and a new tab starts with the latest.
    const stored = [sessionStorage, localStorage].map(storage => keep('draft', editor.getValue(), storage));
    show(replaced, !stored[0] && 'This draft is too long for the browser to keep.');
    markStale();
  });
  show(tree, browser(browsable, insert));
  showHistory(scripts, reopen);
  const running = kept('running', null, sessionStorage);
  if (running) {
    last = {text: running.text};
    view = running.mode === 'rows' ? 'Rows' : 'Plan';
    ask(running.mode, running);
  }
  draw();
}

/** Opens the query box on a text. The draft that was there goes to the history, and Undo brings it back. */
export function edit(text, run = true) {
  const before = editor.getValue();
  if (before !== text) {
    note(before);
    editor.setValue(text);
    if (before.trim()) show(replaced, 'Your draft is in the history. ', html('button', {class: 'link', click: () => editor.undo()}, 'Undo'));
  }
  location.hash = '#/query';
  if (run) start('rows');
}

export function queryPage() {
  const symbols = Object.entries(SYMBOLS).map(([symbol, name]) =>
    html('button', {title: name, 'aria-label': name, click: () => insert(`${symbol} `)}, symbol));
  queueMicrotask(() => {
    editor.refresh();
    editor.focus();
  });
  return [
    heading('Query', 'Each run is a session of its own, with your grants.'),
    html('div', {class: 'desk'},
      html('div', {class: 'card editor'}, box,
        html('div', {class: 'toolbar'}, actions, stop, status, replaced, html('span', {class: 'symbols'}, symbols))),
      html('aside', {class: 'card'}, html('div', {},
        html('details', {open: true}, html('summary', {}, 'Sources and views'), tree),
        html('details', {}, html('summary', {}, 'History'), scripts)))),
    notes, tabs, stale, output,
  ];
}

function insert(text) {
  editor.replaceSelection(text);
  editor.focus();
}

function reopen(text) {
  edit(text, false);
}

function note(text) {
  remember(text);
  showHistory(scripts, reopen);
}

function start(mode) {
  const text = editor.getValue();
  if (working || !text.trim()) return;
  note(text);
  unmark(editor);
  last = {text, rows: mode !== 'rows' && last.text === text ? last.rows : undefined};
  view = mode !== 'rows' ? 'Plan' : view === 'Plan' ? 'Rows' : view;
  ask(mode);
}

async function ask(mode, resumed) {
  const slot = mode === 'rows' ? 'rows' : 'plan';
  const began = resumed?.began ?? Date.now();
  const clock = setInterval(() => show(status, `Running, ${duration(Date.now() - began)}`), 100);
  working = new AbortController();
  last[slot] = undefined;
  draw();
  let answer;
  try {
    const ticket = resumed?.ticket ?? await call('run', {text: last.text, mode});
    keep('running', {ticket, mode, began, text: last.text}, sessionStorage);
    answer = await follow(ticket, working.signal, sofar => {
      if (!sofar.results || JSON.stringify(sofar) === JSON.stringify(last[slot])) return;
      last[slot] = sofar;
      draw();
    });
  } catch (error) {
    answer = {error, results: []};
  }
  keep('running', null, sessionStorage);
  clearInterval(clock);
  working = null;
  last[slot] = answer;
  draw();
  if (answer.error?.line && editor.getValue() === last.text) mark(editor, answer.error);
}

function choose(name) {
  view = name;
  if (name === 'Plan' && !last.plan) ask('plan');
  else draw();
}

function markStale() {
  stale.hidden = last.text === undefined || last.text === editor.getValue();
  output.classList.toggle('stale', !stale.hidden);
  show(stale, working ? 'An earlier text is still running. ' : 'This is the outcome of an earlier text. ',
    html('button', {class: 'link', click: () => reopen(last.text)}, 'Show that text'));
}

function draw() {
  stop.hidden = !working;
  actions.forEach(button => button.disabled = Boolean(working));
  markStale();
  if (last.text === undefined) {
    show(output, html('div', {class: 'card'}, empty(
      'Rows, a chart and the plan appear here. Pick a table under ', html('a', {href: '#/sources'}, 'Sources'), ', or ',
      html('button', {class: 'link', click: () => edit(EXAMPLE)}, 'try a rolling average'), '.')));
    return;
  }
  const answer = view === 'Plan' ? last.plan : last.rows;
  const result = answer?.results.at(-1);
  show(tabs, ['Rows', 'Chart', 'Plan'].map(name => html('button', {
    'aria-pressed': String(name === view), disabled: Boolean(working) && (name === 'Plan' || !result), click: () => choose(name),
  }, name)), result && !working && exportTools(last.text, answer.error ? {...result, query: false} : result));
  show(status, working ? 'Running' : answer && !answer.error
    && [result && `${result.more ? 'First ' : ''}${counted(result.rows.length, 'row')} · `, duration(answer.millis)]);
  const stopped = result?.stream && answer.error?.code === 'CANCELLED';
  show(notes, stopped ? html('p', {class: 'warning'}, `The stream was stopped after ${counted(result.rows.length, 'row')}.`)
    : answer?.error && problem(answer.error), answer?.warnings?.map(warning => html('p', {class: 'warning'}, warning)));
  // Emptied first, so that a fault in drawing cannot leave the last answer in view.
  const live = working && result && view === 'Rows';
  if (!live) show(output);
  update(output, content(answer, result, live).map(part => html('div', {class: 'card'}, part)));
}

function content(answer, result, live) {
  if (!answer) return [empty(working ? 'Running…' : 'Run it to see its rows.')];
  if (view === 'Plan') return answer.plan ? [plan(answer.plan)] : [];
  if (!result) {
    const done = answer.written === undefined ? 'Done. There are no rows to show.' : `Saved ${counted(answer.written, 'row')}.`;
    return answer.error ? [] : [empty(done)];
  }
  return view === 'Chart' ? [chart(result)] : answer.results.map(each => grid(each, live));
}
