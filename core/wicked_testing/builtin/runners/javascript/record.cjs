// Writes the records of one start of a runner. records.py reads them.
'use strict';

// Taken now, since tests replace them.
const { closeSync, openSync, realpathSync, writeSync } = require('fs');
const { basename, dirname, join, relative, resolve } = require('path');
const { fileURLToPath } = require('url');
const { inspect } = require('util');
const { stringify } = JSON;
const settings = require('./settings.json');

// A runner puts the path of its records here, for its workers and for any runner that a test starts.
const VARIABLE = 'WICKED_TESTING_JS_RECORDS';
const inherited = process.env[VARIABLE] || '';
const hasRunnerAbove = Object.values(settings.results).includes(dirname(inherited));
const pytestTest = process.env.PYTEST_CURRENT_TEST;
const nested = hasRunnerAbove || Boolean(pytestTest && pytestTest !== settings.outerPytestTest);
const startFolder = process.cwd();
const fileNames = new Map();
let starts = 0;

function fileName(path) {
  if (!path) return '';
  if (!fileNames.has(path)) {
    let full = path.startsWith('file:') ? fileURLToPath(path) : resolve(startFolder, path);
    try {
      if (!full.startsWith(`${settings.root}/`)) full = realpathSync(full);
    } catch {
      // A virtual file keeps the path that its runner gave it.
    }
    fileNames.set(path, relative(settings.root, full));
  }
  return fileNames.get(path);
}

function testName(path, titles) {
  return [fileName(path), ...titles].filter(Boolean).join(' > ');
}

function describeError(error) {
  if (typeof error === 'string') return error;
  if (!error || typeof error.message !== 'string') return inspect(error);
  const frames = String(error.stack).split('\n').filter((line) => /^\s+at /.test(line));
  return [`${error.name || 'Error'}: ${error.message.trim()}`, ...frames].join('\n');
}

// Half of a surrogate pair, as in a title that was cut short, cannot be stored as UTF-8.
function wellFormed(key, value) {
  return typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value;
}

class Recording {
  constructor(path) {
    this.path = path;
    this.unwritten = '';
  }

  static start(runner) {
    const order = `${String(process.hrtime.bigint()).padStart(20, '0')}-${starts++}`;
    const recording = new Recording(join(settings.results[runner], `${order}-${process.pid}.jsonl`));
    recording.note('start', { folder: fileName(startFolder) || '.', nested });
    process.env[VARIABLE] = recording.path;
    return recording;
  }

  // That of the runner whose worker this process is, if it is one.
  static ofParent(runner) {
    const isParents = basename(inherited).endsWith(`-${process.ppid}.jsonl`);
    return isParents && dirname(inherited) === settings.results[runner] ? new Recording(inherited) : null;
  }

  note(kind, fields) {
    this.unwritten += `${stringify({ kind, ...fields }, wellFormed)}\n`;
    try {
      const descriptor = openSync(this.path, 'a');
      try {
        writeSync(descriptor, this.unwritten);
        this.unwritten = '';
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // A test may have mocked the file system. The next record takes this one along.
    }
  }

  test(path, titles, outcome, fields) {
    this.note('test', { name: testName(path, titles), file: fileName(path), outcome, ...fields });
  }

  end(finished) {
    this.note(finished ? 'end' : 'cut');
  }

  // Makes a function safe for the runner to call. After a surprise, no record of this start is believed.
  guard(action) {
    return (...given) => {
      try {
        return action(...given);
      } catch (error) {
        this.note('abandon', { reason: String(error) });
        return undefined;
      }
    };
  }
}

module.exports = { Recording, describeError, fileName, nested, settings, testName };
