import {call, poll} from '../api.js';
import {arrange, badge, empty, heading, html, problem, show, sourceTag, update} from '../dom.js';
import {count, counted, duration, moment} from '../format.js';
import {edit} from './query.js';

export function queriesPage({server, signal}) {
  const running = html('div', {class: 'card list', id: 'running'});
  const recent = html('div', {class: 'card list', id: 'recent'});
  const [runningCount, recentCount] = [html('span', {class: 'quiet'}), html('span', {class: 'quiet'})];
  const search = html('input', {
    type: 'search', placeholder: 'Text, user, source, state or error', 'aria-label': 'Filter', input: () => refresh(),
  });
  const failedOnly = html('input', {type: 'checkbox', change: () => refresh()});
  let entries = new Map();

  const refresh = poll('queries', () => ({filter: search.value, failed: failedOnly.checked}), 1000, signal, answer => {
    const kept = new Map();
    const fill = (list, queries, none) => {
      const elements = queries.map(query => {
        kept.set(query.id, entries.get(query.id) ?? entry(query));
        return kept.get(query.id)(query);
      });
      arrange(list, elements.length ? elements : [empty(search.value || failedOnly.checked ? 'None matches.' : none)]);
    };
    fill(running, answer.running, 'Nothing is running.');
    fill(recent, answer.recent, 'Nothing has run yet.');
    update(runningCount, answer.running.length > 0 && count(answer.running.length));
    update(recentCount, answer.ended > answer.recent.length && `the last ${answer.recent.length} to end, of `,
      answer.ended > 0 && count(answer.ended));
    entries = kept;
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
    update(state, badge(query.state));
    update(sources, query.sources.map(sourceTag));
    update(rows, query.state === 'failed' ? html('code', {class: 'alarm'}, query.error.code) : counted(query.rows, 'row'));
    update(time, duration(query.millis));
    if (ended) {
      kill.remove();
      show(error, query.error && problem(query.error));
    }
    return element;
  };
}
