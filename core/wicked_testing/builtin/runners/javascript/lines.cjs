// Asks V8 which of the changed lines ran in this process. lines.py reads the answer.
'use strict';

// Taken now, since tests replace them.
const { readFileSync, realpathSync, writeFileSync } = require('fs');
const { fileURLToPath } = require('url');
const { stringify } = JSON;
const { root, lines: watched } = require('./settings.json');

const MOCHA = /\/node_modules\/mocha\//;
const RUNS_NO_PROJECT_CODE =
  /\/(npm|pnpm|yarn|corepack|turbo|typescript|eslint|prettier|cross-env|npm-run-all2?|rimraf|c8|standard|@biomejs)\/|\/(p?np[mx]|yarn)[^/]*$/;
const notes = `${__dirname}/lines/${process.pid}-${require('worker_threads').threadId}-${process.hrtime.bigint()}`;

function findProgram() {
  try {
    return realpathSync(process.argv[1]);
  } catch {
    return ''; // There is none, or it is a pattern for --test.
  }
}

// `node --test` gives each test file a process of its own, unless it is told to run code itself.
function onlyStartsTestFiles() {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(' ');
  return process.execArgv.includes('--test') && !/test-isolation[= ]none|test-global-setup|test-coverage/.test(flags);
}

// Until the process ends well, its notes are empty. That says that it may have run anything.
function watch() {
  const program = findProgram();
  const isPackage = program.includes('/node_modules/') || !program.startsWith(`${root}/`);
  if (isPackage && RUNS_NO_PROJECT_CODE.test(program)) return;
  if (onlyStartsTestFiles()) return;
  writeFileSync(notes, '');
  // Asking V8 would reset the counts of the user's own coverage. Other runners rewrite the code that they run.
  if (process.env.NODE_V8_COVERAGE || process.execArgv.includes('--experimental-test-coverage')) return;
  if (program.includes('/node_modules/') && !MOCHA.test(program)) return;
  const session = new (require('inspector').Session)();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  process.on('exit', () => {
    session.post('Profiler.takePreciseCoverage', (error, coverage) => {
      try {
        writeFileSync(notes, stringify(summarise(coverage.result)));
      } catch {
        // The notes stay empty.
      }
    });
  });
}

function summarise(scripts) {
  const found = { ran: {}, rewritten: [], loaded: [] };
  for (const { url, functions } of scripts) {
    const path = url.startsWith('file:') ? fileURLToPath(url) : url;
    if (!path.startsWith(`${root}/`) || path.includes('/node_modules/')) continue;
    const name = path.slice(root.length + 1);
    found.loaded.push(name);
    if (!Object.hasOwn(watched, name)) continue;
    const ran = findLinesThatRan(readFileSync(path, 'utf8'), functions, watched[name], [url, path]);
    if (ran) found.ran[name] = [...(found.ran[name] || []), ...ran];
    else found.rewritten.push(name);
  }
  return found;
}

// V8 counts in the text that it was given. Only when that has the file's length are its places the file's.
function findLinesThatRan(text, functions, numbers, names) {
  const ranges = functions.flatMap((each) => each.ranges);
  ranges.sort((one, other) => one.startOffset - other.startOffset || other.endOffset - one.endOffset);
  const { endOffset: length } = ranges[0];
  // node strips types by blanking them, and adds a comment.
  const endings = [0, ...names.map((name) => `\n\n//# sourceURL=${name}`.length)];
  const source = [text, text.replace(/^\ufeff/, '')].find((each) => endings.includes(length - each.length));
  if (source === undefined) return null;
  const counted = new Uint8Array(length);
  for (const { startOffset, endOffset, count } of ranges) counted.fill(count ? 1 : 0, startOffset, endOffset);
  const lines = source.split('\n');
  const starts = [0];
  for (const line of lines) starts.push(starts.at(-1) + line.length + 1);
  const hasRun = (number) => [...lines[number - 1].matchAll(/\w/g)].some(({ index }) => counted[starts[number - 1] + index]);
  return numbers.filter(hasRun);
}

module.exports = { watch };
