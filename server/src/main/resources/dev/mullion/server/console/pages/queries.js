import {call, poll} from '../api.js';
import {arrange, badge, empty, heading, html, problem, show, sourceTag} from '../dom.js';
import {count, counted, duration, moment} from '../format.js';
import {edit} from './query.js';

export function queriesPage({server, signal}) {
  const running = html('div', {class: 'card list', id: 'running'});
  const recent = html('div', {class: 'card list', id: 'recent'});
  const [runningCount, recentCount] = [html('span', {class: 'quiet'}), html('span', {class: 'quiet'})];
  const search = html('input', {type: 'search', placeholder: 'Text, user, source or id', 'aria-label': 'Filter', input: draw});
  const failedOnly = html('input', {type: 'checkbox', change: draw});
  let latest = {running: [], recent: []};
  let entries = new Map();

  function draw() {
    const word = search.value.toLowerCase();
    const matches = query => [query.text, query.user, query.id, ...query.sources].join('\n').toLowerCase().includes(word);
    const kept = new Map();
    const fill = (list, label, queries, none) => {
      const elements = queries.map(query => {
        kept.set(query.id, entries.get(query.id) ?? entry(query));
        return kept.get(query.id)(query);
      });
      show(label, queries.length > 0 && count(queries.length));
      arrange(list, elements.length ? elements : [empty(none)]);
    };
    fill(running, runningCount, latest.running.filter(matches), word ? 'None matches.' : 'Nothing is running.');
    fill(recent, recentCount, latest.recent.filter(query => matches(query) && (query.error || !failedOnly.checked)),
      latest.recent.length ? 'None matches.' : 'Nothing has run yet.');
    entries = kept;
  }

  poll('queries', {}, 1000, signal, answer => {
    latest = answer;
    draw();
  });
  return [
    heading('Activity', server.admin ? 'The statements of every user' : 'Your statements',
      html('label', {}, failedOnly, 'Errors only'), search),
    html('h2', {class: 'section'}, 'Running ', runningCount), running,
    html('h2', {class: 'section'}, 'Recent ', recentCount), recent,
  ];
}

/** Gives the function that brings a statement's entry up to date. */
function entry({id, text, user, started}) {
  const [state, sources, rows, time, error] = ['state', 'sources', 'rows number', 'time number', 'error']
    .map(style => html('span', {class: style}));
  const details = html('details', {},
    html('summary', {},
      state, html('code', {class: 'text'}, text.slice(0, 300)), sources, html('span', {class: 'user quiet'}, user),
      html('span', {class: 'started quiet number'}, moment(started)), rows, time),
    html('div', {class: 'more'}, html('pre', {}, text), error,
      html('p', {class: 'quiet'}, 'Id ', html('code', {}, id), ' · ',
        html('button', {class: 'link', click: () => edit(text, false)}, 'Open in the query box'))));
  const kill = html('button', {class: 'danger', click: async () => {
    // A row may move under the pointer as others start and end, so one click is not enough.
    if (kill.textContent === 'Kill') {
      kill.textContent = 'Sure?';
      return;
    }
    kill.disabled = true;
    try {
      await call('kill', {id});
    } catch (failure) {
      show(error, problem(failure));
      details.open = true;
      kill.disabled = false;
    }
  }, blur: () => show(kill, 'Kill')}, 'Kill');
  const element = html('div', {class: 'entry'}, details, kill);
  let ended = false;
  return query => {
    if (ended) return element;
    ended = ['finished', 'failed', 'cancelled'].includes(query.state);
    show(state, badge(query.state));
    show(sources, query.sources.map(sourceTag));
    show(rows, query.state === 'failed' ? html('code', {class: 'alarm'}, query.error.code) : counted(query.rows, 'row'));
    show(time, duration(query.millis));
    if (ended) {
      kill.remove();
      show(error, query.error && problem(query.error));
    }
    return element;
  };
}
