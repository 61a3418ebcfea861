import {call} from './api.js';
import {colourOf, html, problem, show} from './dom.js';
import {title} from './format.js';
import {capabilitiesPage} from './pages/capabilities.js';
import {queriesPage} from './pages/queries.js';
import {queryPage} from './pages/query.js';
import {rollupsPage} from './pages/rollups.js';
import {sourcesPage} from './pages/sources.js';
import {systemPage} from './pages/system.js';

// A page is a function of {server, signal} that returns its content. The signal is aborted when the visitor leaves.
const PAGES = {
  sources: sourcesPage, query: queryPage, queries: queriesPage, capabilities: capabilitiesPage, rollups: rollupsPage,
};
const LABELS = {query: 'Query', queries: 'Activity'};

const main = document.querySelector('main');
let visit = new AbortController();

function open(pages, server) {
  const asked = location.hash.slice(2);
  const name = pages.has(asked) ? asked : 'sources';
  const label = page => LABELS[page] ?? title(page);
  visit.abort();
  visit = new AbortController();
  document.title = `${label(name)} · Mullion`;
  document.getElementById('outage').hidden = true;
  show(document.querySelector('nav'), [...pages.keys()].map(page =>
    html('a', {href: `#/${page}`, 'aria-current': page === name && 'page'}, label(page))));
  show(main, pages.get(name)({server, signal: visit.signal}));
  main.querySelector('[autofocus]')?.focus();
}

try {
  const server = await call('server');
  server.sources.forEach(colourOf);
  // Every other system table gets a plain page, unless it is listed above.
  const pages = new Map(Object.entries(PAGES));
  server.tables.filter(table => !pages.has(table)).forEach(table => pages.set(table, visit => systemPage(table, visit)));
  show(document.getElementById('visitor'),
    server.login ? [html('b', {}, server.user), server.admin && ' · admin'] : 'No login',
    server.version && ` · ${server.version}`);
  addEventListener('hashchange', () => open(pages, server));
  open(pages, server);
} catch (failure) {
  show(main, problem(failure));
}
