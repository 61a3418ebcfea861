export function count(number) {
  return number.toLocaleString('en-US');
}

export function counted(number, noun, plural = `${noun}s`) {
  return `${count(number)} ${number === 1 ? noun : plural}`;
}

export function duration(millis) {
  if (millis < 10) return `${millis.toFixed(1)} ms`;
  if (millis < 1000) return `${Math.floor(millis)} ms`;
  const seconds = Math.floor(millis / 1000);
  if (seconds < 60) return `${(millis / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

let zone = 'UTC';

/** Takes the user's own zone, in which the server also writes the times in rows. */
export function showTimesIn(id) {
  zone = id.replace(/^(UTC|UT|GMT)(?=[+-])/, '').replace(/^(Z|UT)$/, 'UTC');
}

export function zoneName() {
  return zone;
}

/** The time of day, with the date unless that is today. */
export function moment(epochMillis) {
  const [day, clock] = new Date(epochMillis).toLocaleString('sv', {timeZone: zone}).split(' ');
  return day === new Date().toLocaleDateString('sv', {timeZone: zone}) ? clock : `${day} ${clock}`;
}

export function title(name) {
  return name[0].toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** A name as both languages read it. */
export function quoted(name) {
  return /^[a-z][a-z0-9_]*$/.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
}

export function isNumber(column) {
  return /^(INTEGER|BIGINT|REAL|DOUBLE|DECIMAL)/.test(column.type);
}
