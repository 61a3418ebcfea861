import {COLOURS, empty, html, show, svg} from '../dom.js';
import {count, isNumber} from '../format.js';
import {extent, isTime, numberTicks, reader, timeTicks} from './scale.js';

const MOST_GROUPS = 16;
const DOTTED_POINTS = 60;
const DASHES = [null, null, '5 4', '1 4', '9 3 2 3'];
const NONE = -1;

/** A result as lines: a colour for each group, with the last value bold and the others faint or dashed. */
export function chart(result) {
  const {columns, rows} = result;
  const indexes = test => [...columns.keys()].filter(index => test(columns[index]));
  const numbers = indexes(isNumber);
  if (!numbers.length || !rows.length) return empty('A chart needs some rows and a column of numbers.');
  const choice = guess(result, numbers, indexes(isTime));
  const plot = html('div');
  const redraw = () => show(plot, figure(result, choice));
  const picker = (label, field, none, options) => html('label', {}, label, html('select', {change: event => {
    choice[field] = Number(event.target.value);
    redraw();
  }}, [NONE, ...options].map(index =>
    html('option', {value: index, selected: index === choice[field]}, columns[index]?.name ?? none))));
  const values = numbers.map(index => html('label', {}, html('input', {
    type: 'checkbox',
    checked: choice.values.includes(index),
    change: ({target}) => {
      choice.values = numbers.filter(each => each === index ? target.checked : choice.values.includes(each));
      redraw();
    },
  }), columns[index].name));
  redraw();
  return [
    html('div', {class: 'toolbar chart-tools'},
      picker('Along', 'along', 'row number', indexes(column => isTime(column) || isNumber(column))),
      picker('A line per', 'group', 'nothing', [...columns.keys()]),
      html('span', {class: 'values'}, values)),
    plot,
  ];
}

/** A window's result is the last column. The column it smooths is drawn too, found by having much the same mean. */
function guess({columns, rows}, numbers, times) {
  const last = numbers.at(-1);
  const along = times[0] ?? (numbers.length > 1 ? numbers[0] : NONE);
  const mean = index => rows.reduce((sum, row) => sum + (Number(row[index]) || 0), 0) / rows.length;
  const smoothed = numbers.find(index => index !== last && index !== along && Math.abs(mean(index) / mean(last) - 1) < 0.1);
  const group = columns.findIndex((column, index) => {
    const groups = new Set(rows.map(row => row[index])).size;
    return column.type === 'VARCHAR' && groups > 1 && groups < rows.length;
  });
  return {along, group, values: smoothed === undefined ? [last] : [smoothed, last]};
}

function linesOf({columns, rows}, {along, group, values}) {
  const readX = along === NONE ? null : reader(columns[along]);
  const groups = new Map();
  rows.forEach((row, index) => {
    const x = readX ? readX(row[along]) : index + 1;
    const name = group === NONE ? '' : row[group];
    if (!groups.has(name)) groups.set(name, []);
    if (Number.isFinite(x)) groups.get(name).push({x, row});
  });
  const lines = [...groups].slice(0, MOST_GROUPS).flatMap(([name, members], groupIndex) => {
    members.sort((a, b) => a.x - b.x);
    const readY = reader({type: 'DOUBLE'});
    return values.map((value, valueIndex) => ({
      label: group === NONE ? columns[value].name : `${name ?? 'NULL'} · ${columns[value].name}`,
      colour: `colour-${(group === NONE ? valueIndex : groupIndex) % COLOURS}`,
      minor: group !== NONE && valueIndex < values.length - 1,
      dash: group !== NONE && DASHES[(values.length - 1 - valueIndex) % DASHES.length],
      points: members.map(({x, row}) => ({x, y: readY(row[value]), place: row[along] ?? `row ${x}`})),
    }));
  });
  return {lines, groups: groups.size};
}

function figure(result, choice) {
  const {lines, groups} = linesOf(result, choice);
  if (!lines.some(line => line.points.some(isDrawn))) return empty('There is nothing to draw; choose a column that has values.');
  const area = html('div', {class: 'chart'});
  const hidden = new Set();
  const draw = () => area.clientWidth > 0
    && show(area, drawing(lines.filter(line => !hidden.has(line)), result.columns[choice.along], area));
  new ResizeObserver(draw).observe(area);
  const key = line => html('button', {'aria-pressed': 'true', click: ({currentTarget}) => {
    if (!hidden.delete(line)) hidden.add(line);
    currentTarget.setAttribute('aria-pressed', !hidden.has(line));
    draw();
  }}, swatch(line), line.label);
  return [
    result.more && html('p', {class: 'warning'}, `Only the first ${count(result.rows.length)} rows are drawn.`),
    groups > MOST_GROUPS && html('p', {class: 'warning'}, `Only the first ${MOST_GROUPS} of ${count(groups)} groups are drawn.`),
    area, html('div', {class: 'legend'}, lines.map(key)),
  ];
}

function rounded(value) {
  return value.toLocaleString('en-US', Math.abs(value) < 1e4 ? {maximumSignificantDigits: 6} : {maximumFractionDigits: 2});
}

function isDrawn(point) {
  return Number.isFinite(point.y);
}

function swatch({colour, minor, dash}) {
  return svg('svg', {width: 22, height: 8, class: minor ? `${colour} minor` : colour},
    svg('path', {class: 'line', d: 'M1 4H21', 'stroke-dasharray': dash}));
}

function drawing(lines, along, {clientWidth: width, clientHeight: height}) {
  const points = lines.flatMap(line => line.points).filter(isDrawn);
  if (!points.length) return null;
  const xRange = extent(points.map(point => point.x));
  const [low, high] = extent(points.map(point => point.y));
  const yRange = [low - (high - low) / 20, high + (high - low) / 20];
  const yTicks = numberTicks(yRange, height / 55);
  const left = 22 + 7 * Math.max(1, ...yTicks.map(([, label]) => label.length));
  const [right, top, bottom] = [width - 36, 12, height - 30];
  const scale = ([from, to], start, end) => value => start + (value - from) / (to - from) * (end - start);
  const [x, y] = [scale(xRange, left, right), scale(yRange, bottom, top)];
  const xTicks = along && isTime(along)
    ? timeTicks(xRange, (right - left) / 90)
    : numberTicks(xRange, (right - left) / 80, points.every(point => Number.isInteger(point.x)));
  const marks = svg('g');
  const tip = html('div', {class: 'tip', hidden: true});

  function pointAt({offsetX}) {
    const nearest = points.reduce((best, point) => Math.abs(x(point.x) - offsetX) < Math.abs(x(best.x) - offsetX) ? point : best);
    const here = lines.flatMap(line =>
      line.points.filter(point => point.x === nearest.x && isDrawn(point)).slice(0, 1).map(point => ({line, point})));
    show(marks, svg('path', {class: 'rule', d: `M${x(nearest.x)} ${top}V${bottom}`}),
      here.map(({line, point}) => svg('circle', {class: `dot ${line.colour}`, cx: x(point.x), cy: y(point.y), r: 4.5})));
    show(tip, html('b', {}, nearest.place),
      here.map(({line, point}) => html('p', {}, swatch(line), line.label, html('b', {}, rounded(point.y))))).hidden = false;
    const beside = x(nearest.x) > width / 2 ? x(nearest.x) - tip.offsetWidth - 12 : x(nearest.x) + 12;
    tip.style.left = `${Math.max(0, Math.min(beside, width - tip.offsetWidth))}px`;
  }

  const leave = () => {
    show(marks);
    tip.hidden = true;
  };
  return [
    svg('svg', {width, height, role: 'img', 'aria-label': 'Line chart', pointermove: pointAt, pointerleave: leave},
      yTicks.map(([value, label]) => [
        svg('path', {class: 'gridline', d: `M${left} ${y(value)}H${right}`}),
        svg('text', {x: left - 8, y: y(value) + 4, 'text-anchor': 'end'}, label)]),
      xTicks.map(([value, label]) => svg('text', {x: x(value), y: bottom + 20, 'text-anchor': 'middle'}, label)),
      lines.map(line => trace(line, x, y)), marks),
    tip,
  ];
}

/** A NULL breaks the line. A point with no neighbour would not show, so it gets a dot, as do all of a short line. */
function trace({points, colour, minor, dash}, x, y) {
  const joined = index => index in points && isDrawn(points[index]);
  const path = points.map((point, index) =>
    isDrawn(point) ? `${joined(index - 1) ? 'L' : 'M'}${x(point.x).toFixed(1)} ${y(point.y).toFixed(1)}` : '');
  const dots = points.filter((point, index) =>
    isDrawn(point) && (points.length <= DOTTED_POINTS || !(joined(index - 1) || joined(index + 1))));
  return svg('g', {class: `series ${colour}${minor ? ' minor' : ''}`},
    svg('path', {class: 'line', d: path.join(''), 'stroke-dasharray': dash}),
    dots.map(point => svg('circle', {class: 'dot', cx: x(point.x), cy: y(point.y), r: 2.5})));
}
