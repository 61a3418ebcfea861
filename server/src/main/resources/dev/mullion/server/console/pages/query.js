import {job} from '../api.js';
import {empty, heading, html, problem, show} from '../dom.js';
import {counted, duration} from '../format.js';
import {chart} from '../views/chart.js';
import {grid} from '../views/grid.js';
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

// The page lasts as long as the tab, so its text and results are there after a visit to another. Nothing is stored,
// since a statement may hold what a shared browser should not keep.
const editor = html('textarea', {
  rows: 5, spellcheck: 'false', autocapitalize: 'off', autofocus: true, 'aria-label': 'Statements',
  placeholder: 'SQL or algebra. Separate statements with ;',
  keydown: event => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      start('rows');
    }
  },
});
const actions = [
  html('button', {class: 'primary', id: 'run', title: 'Ctrl+Enter', click: () => start('rows')}, 'Run'),
  html('button', {id: 'explain', title: 'Draw the plan without running it', click: () => start('plan')}, 'Explain'),
  html('button', {id: 'analyze', title: 'Run it, and draw the plan with rows and times', click: () => start('analyze')}, 'Analyze'),
];
const stop = html('button', {class: 'danger', id: 'stop', hidden: true, click: () => working?.abort()}, 'Stop');
const status = html('span', {class: 'quiet', id: 'status'});
const tabs = html('div', {class: 'tabs', role: 'group', 'aria-label': 'View'});
const notes = html('div');
const output = html('div', {id: 'output'});

let working = null;
let view = 'Rows';
/** The text that was last run, and the answers for its rows and its plan, where they were asked for. */
let last = {};

/** Opens the query box on a text. */
export function edit(text, run = true) {
  editor.value = text;
  location.hash = '#/query';
  if (run) start('rows');
}

export function queryPage() {
  const symbols = Object.entries(SYMBOLS).map(([symbol, name]) => html('button', {title: name, 'aria-label': name, click: () => {
    editor.setRangeText(`${symbol} `, editor.selectionStart, editor.selectionEnd, 'end');
    editor.focus();
  }}, symbol));
  if (!output.hasChildNodes()) draw();
  return [
    heading('Query', 'Each run is a session of its own, with your grants.'),
    html('div', {class: 'card editor'}, editor,
      html('div', {class: 'toolbar'}, actions, stop, status, html('span', {class: 'symbols'}, symbols))),
    notes, tabs, output,
  ];
}

function start(mode) {
  if (working || !editor.value.trim()) return;
  last = {text: editor.value, rows: mode !== 'rows' && last.text === editor.value ? last.rows : undefined};
  view = mode !== 'rows' ? 'Plan' : view === 'Plan' ? 'Rows' : view;
  ask(mode);
}

async function ask(mode) {
  const began = performance.now();
  const clock = setInterval(() => show(status, `Running, ${duration(performance.now() - began)}`), 100);
  setWorking(new AbortController());
  show(status, 'Running');
  const answer = await job('run', {text: last.text, mode}, working.signal)
    .catch(error => ({error, results: [], warnings: []}));
  clearInterval(clock);
  setWorking(null);
  last[mode === 'rows' ? 'rows' : 'plan'] = answer;
  draw();
  if (answer.error?.line && editor.value === last.text) point(answer.error);
}

function setWorking(controller) {
  working = controller;
  stop.hidden = !working;
  output.setAttribute('aria-busy', Boolean(working));
  [...actions, ...tabs.children].forEach(button => button.disabled = Boolean(working));
}

/** Selects the word at an error's place. The server counts columns in code points. */
function point({line, column}) {
  const lines = editor.value.split('\n');
  const before = [...lines.slice(0, line - 1), [...lines[line - 1] ?? ''].slice(0, column - 1).join('')].join('\n').length;
  editor.focus();
  editor.setSelectionRange(before, before + (editor.value.slice(before).match(/^([\p{L}\p{N}_]+|.)/u)?.[0].length ?? 0));
}

function choose(name) {
  view = name;
  if (name === 'Plan' && !last.plan) ask('plan');
  else draw();
}

function draw() {
  if (last.text === undefined) {
    show(output, html('div', {class: 'card'}, empty(
      'Rows, a chart and the plan appear here. Pick a table under ', html('a', {href: '#/sources'}, 'Sources'), ', or ',
      html('button', {class: 'link', click: () => edit(EXAMPLE)}, 'try a rolling average'), '.')));
    return;
  }
  const answer = view === 'Plan' ? last.plan : last.rows;
  const result = answer?.results.at(-1);
  show(tabs, ['Rows', 'Chart', 'Plan'].map(name =>
    html('button', {'aria-pressed': String(name === view), click: () => choose(name)}, name)));
  show(status, answer && !answer.error
    && [result && `${result.more ? 'First ' : ''}${counted(result.rows.length, 'row')} · `, duration(answer.millis)]);
  show(notes, answer?.error && problem(answer.error), answer?.warnings.map(warning => html('p', {class: 'warning'}, warning)));
  show(output, content(answer, result).map(part => html('div', {class: 'card'}, part)));
}

function content(answer, result) {
  if (!answer) return [empty('Run it to see its rows.')];
  if (view === 'Plan') return answer.plan ? [plan(answer.plan)] : [];
  if (!result) return answer.error ? [] : [empty('Done. There are no rows to show.')];
  return view === 'Chart' ? [chart(result)] : answer.results.map(grid);
}
