import {call} from '../api.js';
import {empty, html, problem, show} from '../dom.js';
import {count, quoted} from '../format.js';

const LISTED_TABLES = 200;
const REMEMBERED_MILLIS = 10_000;

const asked = new Map();

/** Completion asks at every letter, so an answer serves for a few seconds. */
function ask(name, body) {
  const key = JSON.stringify([name, body]);
  if (!asked.has(key)) {
    asked.set(key, call(name, body));
    setTimeout(() => asked.delete(key), REMEMBERED_MILLIS);
  }
  return asked.get(key);
}

/** A source's tables, each with the names by which a query reaches it. */
export async function tablesOf(source) {
  const {tables, default_schema: usual} = await ask('tables', {source});
  return tables.map(([schema, table]) => ({source, schema, table, path: schema === usual ? [table] : [schema, table]}));
}

async function columnsOf({source, schema, table}) {
  return (await ask('columns', {source, schema, table})).columns;
}

/** Sources, views and their columns as a tree. A click on a name hands it to `insert`. */
export function browser(sources, insert) {
  const name = (label, text) => html('button', {class: 'link', title: 'Put this name in the box', click: event => {
    event.preventDefault();
    insert(text);
  }}, label);
  const tableNode = table => lazy(name(table.path.join('.'), [table.source, ...table.path].map(quoted).join('.')), async () =>
    (await columnsOf(table)).map(column => html('p', {}, name(column.name, quoted(column.name)), html('small', {}, column.type))));
  return sources.map(source => lazy(html('b', {}, source), async () => tableList(await tablesOf(source), tableNode)));
}

/** Some of many tables, with a field to find the others. */
export function tableList(tables, node) {
  const list = html('div', {class: 'tables'});
  const filter = word => {
    const found = tables.filter(table => table.path.join('.').toLowerCase().includes(word.toLowerCase()));
    show(list, found.slice(0, LISTED_TABLES).map(node),
      found.length > LISTED_TABLES && html('p', {class: 'quiet'}, `and ${count(found.length - LISTED_TABLES)} more`),
      found.length === 0 && html('p', {class: 'quiet'}, 'None'));
  };
  filter('');
  const label = `Find among ${count(tables.length)} tables`;
  return [
    tables.length > 10
      && html('input', {type: 'search', placeholder: label, 'aria-label': label, input: event => filter(event.target.value)}),
    list,
  ];
}

/** A section that reads its content each time that it is opened. */
export function lazy(label, load) {
  const content = html('div');
  const details = html('details', {toggle: async () => {
    if (!details.open) return;
    show(content, empty('Reading…'));
    show(content, await load().catch(problem));
  }}, html('summary', {}, label), content);
  return details;
}

/** The names that may follow some dotted ones: a source's tables, or the columns of the tables that the text names. */
export async function completions(sources, path, text) {
  const same = (first, second) => first?.toLowerCase() === second?.toLowerCase();
  const tablesIn = async name => {
    const source = sources.find(each => same(each, name));
    return source ? tablesOf(source).catch(() => []) : [];
  };
  const inSource = (await tablesIn(path[0])).filter(table => path.slice(1).every((part, index) => same(part, table.path[index])));
  const next = inSource.map(table => table.path[path.length - 1]).filter(Boolean);
  if (next.length) return next.map(quoted);
  const uses = [...text.matchAll(/([\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+){1,2})(?=(?:\s+(?:as\s+)?([\p{L}\p{N}_]+))?)/giu)];
  const columns = await Promise.all(uses.map(async ([, written, alias]) => {
    const [source, ...rest] = written.split('.');
    if (path.length && !same(path.at(-1), alias) && !same(path.at(-1), rest.at(-1))) return [];
    const table = (await tablesIn(source)).find(each => same(each.table, rest.at(-1)) && (rest.length > 1 ? same(each.schema, rest[0]) : each.path.length === 1));
    return table ? columnsOf(table).catch(() => []) : [];
  }));
  return [...columns.flat().map(column => column.name), ...path.length ? [] : sources].map(quoted);
}
